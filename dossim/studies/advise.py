from collections import Counter
from typing import Any

from dossim import limits
from dossim.execution import study
from dossim.planning import Plan, Setting
from simulator.cards import NO_CARD, card_name, parse_cards
from simulator.digests import derived_seed
from simulator.engine.moves import PASS, centre_of
from simulator.engine.positions import has_bonus, set_position
from simulator.errors import InputError, located
from simulator.record import Json
from simulator.replays import cards_played
from simulator.rules import MAX_PLAYERS, Rules, copies_of, deck_of
from simulator.runner import Runner
from simulator.values import Whole, listed, read_value
from strategies.built_in import built_in
from strategies.search import compiled_sampler


@study
def advise(
    setting: Setting,
    hand: Any,
    row: Any,
    *,
    opponents: Any = None,
    discards: Any = None,
    drawn: str | None = None,
    lays: int = 0,
    rollouts: int | str = 20_000,
) -> Plan:
    """What should I play here? `opponents` are their hand sizes, from the next player on.

    It is the start of the turn, unless the card `drawn` has just been drawn (it is in the hand) or
    the player owes `lays`.
    """
    rules, piles = setting.rules, {}
    for name, typed in {"hand": hand, "row": row, "discards": discards, "drawn": drawn}.items():
        with located(name):
            piles[name] = parse_cards(typed or "")
    typed_sizes = (
        opponents.replace(",", " ").split() if isinstance(opponents, str) else listed(opponents)
    )
    sizes = [read_value("An opponent's hand size", Whole(1, 2_000), size) for size in typed_sizes]
    sizes = sizes or [rules.hand_size]
    lays, rollouts = (
        read_value("lays", Whole(0, 100), lays),
        read_value("rollouts", limits.ROLLOUTS, rollouts),
    )
    check_possible(piles, sizes, rules)

    def play(runner: Runner) -> None:
        _, moves = position(piles, sizes, lays, rules)
        passing = "Lay nothing" if lays else "Make no match" if piles["drawn"] else "Draw a card"
        found = runner.record.notes.setdefault("moves", [])
        left = moves[len(found) :]
        calls = [(piles, sizes, lays, rules, move, rollouts, setting.seed) for move in left]
        for move, (wins, points, squares) in zip(left, runner.answers(sample, calls), strict=True):
            text = passing if move == PASS else move_text(move, rules)
            sums = {"wins": wins, "points": points, "points_squared": squares}
            found.append({"text": text, "rollouts": rollouts, **sums})

    names = {name: " ".join(map(card_name, cards)) for name, cards in piles.items()}
    arguments: Json = {name: text or None for name, text in names.items()}
    arguments |= {"opponents": sizes, "lays": lays, "rollouts": rollouts}
    situation = (
        f"You hold {names['hand']}, the row is {names['row']}, and the "
        f"{'opponent holds' if len(sizes) == 1 else 'opponents hold'} "
        f"{', '.join(map(str, sizes))} {'card' if sizes == [1] else 'cards'}."
    )
    return Plan(arguments, play, [], notes={"situation": situation})


def check_possible(piles: dict[str, list[int]], sizes: list[int], rules: Rules) -> None:
    for name in ("hand", "row"):
        if not piles[name]:
            raise InputError(f"The {name} is empty. Give its cards, such as 'R7 B10'.")
    if len(piles["drawn"]) > 1 or not set(piles["drawn"]) <= set(piles["hand"]):
        raise InputError("drawn must be one card, and the hand must include it.")
    if len(sizes) >= MAX_PLAYERS:
        raise InputError(f"There can be {MAX_PLAYERS - 1} opponents at most, not {len(sizes)}.")
    seen = Counter(piles["hand"] + piles["row"] + piles["discards"])
    for card, count in seen.items():
        if count > copies_of(card, rules):
            hint = " Did you mean Wild DOS, W2?" if card // 4 == 2 else " Check the cards."
            raise InputError(
                f"That position is impossible: it shows {count} of {card_name(card)}, and the deck "
                f"has {copies_of(card, rules) or 'none'}.{hint}"
            )
    if sum(sizes) > (unseen := len(deck_of(rules)) - seen.total()):
        raise InputError(
            f"That position is impossible: the opponents hold {sum(sizes)} cards, and only "
            f"{unseen} are out of sight. Check their hand sizes."
        )


def position(
    piles: dict[str, list[int]], sizes: list[int], lays: int, rules: Rules
) -> tuple[Any, list[int]]:
    drawn = piles["drawn"][0] if piles["drawn"] else NO_CARD
    games, moves = set_position(rules, piles["hand"], piles["row"], drawn, lays)
    table, me = games["table"][0], games["players"][0, 0]
    table["size"], table["discarded"] = 1 + len(sizes), len(piles["discards"])
    table["hand_sizes"][: 1 + len(sizes)] = [len(piles["hand"]), *sizes]
    table["discards"][: len(piles["discards"])] = piles["discards"]
    built_in("tuned").install(me, {})
    me["helper"] = me["chooser"]
    return games, moves


def sample(
    piles: dict[str, list[int]],
    sizes: list[int],
    lays: int,
    rules: Rules,
    move: int,
    rollouts: int,
    seed: int,
) -> Any:
    """The position is set up here, since it holds addresses that mean nothing on a cluster."""
    games, _ = position(piles, sizes, lays, rules)
    return compiled_sampler()(games, move, rollouts, derived_seed(seed, move))


def move_text(move: int, rules: Rules) -> str:
    cards = " + ".join(cards_played(move))
    if centre_of(move) == NO_CARD:
        return f"Lay {cards}"
    bonus = " (colour bonus)" if has_bonus(move, rules) else ""
    return f"Play {cards} on {card_name(centre_of(move))}{bonus}"
