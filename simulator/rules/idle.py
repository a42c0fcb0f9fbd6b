"""Settings and effects that are allowed, but can never matter under the rest of the rules."""

from collections.abc import Iterator

import numpy as np

from simulator.cards import WILD_DOS, Card, rank_of
from simulator.rules.deck import deck_of
from simulator.rules.effects import Effect, cards_passing
from simulator.rules.matching import matches_under, matching_of
from simulator.rules.options import Rules
from simulator.rules.terms import MATCH_KINDS

OFFICIAL = Rules()
WRITE_W2 = 'The 2s in the deck are Wild DOS cards: write "W2" in its cards.'
BONUS_SIZES = {"both": (1, 2, 3), "single": (1,), "double": (2, 3), "off": ()}


def idle_warnings(rules: Rules, players: int) -> list[str]:
    """Say in a sentence each what cannot matter at a table of this size, or is likely a slip."""
    return [*setting_warnings(rules, players), *effect_warnings(rules, players)]


def effect_warnings(rules: Rules, players: int) -> Iterator[str]:
    for effect in rules.effects:
        twos = f" {WRITE_W2}" if misses_the_twos(effect, rules) else ""
        if reason := why_never(effect, rules):
            yield f"The effect “{effect.name}” can never happen: {reason}.{twos}"
        elif twos:
            yield f"The effect “{effect.name}” lists a 2, but no 2 sets it off.{twos}"
        elif reason := why_idle(effect, rules, players):
            yield f"The effect “{effect.name}” can never matter: {reason}."


def misses_the_twos(effect: Effect, rules: Rules) -> bool:
    """Say whether an effect lists a plain 2 and not Wild DOS, which is the deck's only 2."""
    listed, deck = set(cards_passing(effect.cards, rules.cards)), set(deck_of(rules))
    lists_a_two = not {2, "R2", "G2", "B2", "Y2"}.isdisjoint(effect.cards or ())
    has_plain_twos = not deck.isdisjoint(cards_passing((2,), rules.cards))
    return lists_a_two and not has_plain_twos and WILD_DOS in deck - listed


def setting_warnings(rules: Rules, players: int) -> Iterator[str]:
    if rules.single_round and rules.scoring != OFFICIAL.scoring:
        keys = "scoring and elimination do" if rules.elimination else "scoring does"
        yield f"{keys} not matter with single_round=true, since the first player out wins."
    elif rules.elimination and players == 2:
        yield "elimination does not matter with two players, since the game ends as one leaves."
    if rules.rounds and rules.target_score != OFFICIAL.target_score:
        yield f"target_score does not matter with rounds={rules.rounds}, which ends the game."
    if rules.rounds > rules.round_limit:
        yield "No game can finish, since round_limit is below rounds. Raise round_limit."
    to_target = not rules.rounds and not rules.single_round
    if rules.scoring == "rounds-won" and to_target and rules.target_score == OFFICIAL.target_score:
        yield (
            f"With scoring=rounds-won, it takes {rules.target_score} rounds won to win a game. "
            "For a shorter one, set target_score=3 or rounds=5."
        )
    if rules.call_at != OFFICIAL.call_at and not rules.call_penalty:
        yield "call_at does not matter with call_penalty=0, since a missed call costs nothing."


def why_never(effect: Effect, rules: Rules) -> str:
    """Explain why an effect cannot fire, or return nothing if it may."""
    deck = set(deck_of(rules))
    cards = deck.intersection(cards_passing(effect.cards, rules.cards))
    match = f"{effect.match} match" if effect.match else "match"
    if effect.when in ("no-match", "turn-end"):
        return ""
    if not cards:
        return "the deck has none of its cards"
    if effect.when in ("drawn", "turned-up", "last-card"):
        return ""
    if effect.when == "laid":
        return "" if anyone_lays(rules) else "under these rules nobody ever lays a card"
    if not has_match(effect.match, deck, deck, rules):
        return f"these rules have no {match}"
    centres, played = (deck, cards) if effect.when == "played" else (cards, deck)
    if not has_match(effect.match, centres, played, rules):
        return f"none of its cards can be {effect.when} in a {match}"
    return ""


def anyone_lays(rules: Rules) -> bool:
    deck = set(deck_of(rules))
    by_effect = any(effect.do == "lay" for effect in rules.effects)
    return rules.lay_after_draw or by_effect or has_match("bonus", deck, deck, rules)


def has_match(word: str | None, centres: set[Card], played: set[Card], rules: Rules) -> bool:
    """Say whether a match that an effect's `match` allows can put one of `played` on a centre."""
    matches, kind = matches_under(matching_of(rules)), MATCH_KINDS[word]
    sizes, needs_bonus = kind.sizes, kind.needs_bonus
    singles = matches.singles_by_number if needs_bonus else matches.singles
    on, first, other = (list({*map(rank_of, each)}) for each in (centres, played, deck_of(rules)))
    found = {
        1: singles[np.ix_(list(centres), list(played))],
        2: matches.doubles[np.ix_(on, first, other)],
        3: matches.triples[np.ix_(on, first, other, other)],
    }
    allowed = BONUS_SIZES[rules.colour_bonus] if needs_bonus else sizes
    return any(found[size].any() for size in sizes if size in allowed)


def why_idle(effect: Effect, rules: Rules, players: int) -> str:
    """Explain why carrying an effect out changes nothing, or return nothing if it may."""
    if effect.do == "score" and rules.single_round:
        return "with single_round=true the first player out wins, whatever the scores"
    if effect.do == "reverse" and players == 2:
        return "with two players, play goes the same way in either direction"
    return ""
