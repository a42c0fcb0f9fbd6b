"""Settings and effects that are allowed, but can never matter under the rest of the rules."""

from collections.abc import Iterator

from simulator.cards import numbers_of
from simulator.rules.card_filters import cards_passing
from simulator.rules.deck import copies_of
from simulator.rules.effects import CARD_TRIGGERS, Effect
from simulator.rules.options import Rules

OFFICIAL = Rules()


def idle_warnings(rules: Rules, players: int) -> list[str]:
    """Say in a sentence each what cannot matter at a table of this size, or is likely a slip."""
    effects = [
        f"The effect “{effect.name}” can never {'matter' if can_fire else 'happen'}: {reason}."
        for effect in rules.effects
        for can_fire, reason in enumerate(
            [why_never(effect, rules), why_idle(effect, rules, players)]
        )
        if reason
    ]
    return [*setting_warnings(rules), *effects]


def setting_warnings(rules: Rules) -> Iterator[str]:
    if rules.single_round and rules.scoring != OFFICIAL.scoring:
        keys = "scoring and elimination do" if rules.elimination else "scoring does"
        yield f"{keys} not matter with single_round=true, since the first player out wins."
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
    if effect.when not in CARD_TRIGGERS:
        return ""
    cards = [card for card in cards_passing(effect.cards, rules.cards) if copies_of(card, rules)]
    has_numberless = any(kind.number is None and kind.copies for kind in rules.cards)
    bonuses = {"both": {1, 2, 3}, "single": {1}, "double": {2, 3}, "off": set()}[rules.colour_bonus]
    sizes = {1} if rules.single_match != "off" else set()
    sizes |= ({2} if rules.double_match != "off" else set()) | (
        {3} if rules.triple_match else set()
    )
    possible = {
        None: True,
        "single": 1 in sizes or has_numberless,
        "double": 2 in sizes,
        "triple": 3 in sizes,
        "bonus": bool(sizes & bonuses),
        "double-bonus": bool(sizes & bonuses - {1}),
    }
    if not cards:
        return "the deck has none of its cards"
    if not possible[effect.match]:
        return f"these rules have no {effect.match} match"
    if effect.match not in (None, "single") and not any(numbers_of(c, rules.cards) for c in cards):
        return "a card without a number takes part only in singles, which earn it no bonus"
    earns_lays = possible["bonus"] or any(other.do == "lay" for other in rules.effects)
    if effect.when == "laid" and not earns_lays and not rules.lay_after_draw:
        return "under these rules nobody ever lays a card"
    return ""


def why_idle(effect: Effect, rules: Rules, players: int) -> str:
    """Explain why carrying an effect out changes nothing, or return nothing if it may."""
    if effect.do == "score" and rules.single_round:
        return "with single_round=true the first player out wins, whatever the scores"
    if effect.do == "reverse" and players == 2:
        return "with two players, play goes the same way in either direction"
    return ""
