"""The events of a turn in words, for the transcript and the viewer."""

from collections.abc import Iterable, Iterator
from itertools import groupby, permutations, product
from typing import NamedTuple

from reports.views.replay.board import Board
from reports.views.replay.phrases import CardName, Phrase, card_list, interleaved
from reports.wording import counted, prose_list
from simulator.cards import new_card_of, numbers_of
from simulator.results.saved_study import Event
from simulator.rules.options import ALLOWED, OPERATIONS

DRAW_REASONS = {
    "turn": "",
    "bonus": " for the double colour match",
    "unmatched": " for what is left unmatched",
    "call": " for not calling “DOS!”",
    "effect": "",  # The effect has just been told.
}
OPERATORS = {
    "sum": " and ",
    "difference": " minus ",
    "product": " times ",
    "quotient": " divided by ",
}
EFFECT_WORDS = {
    "draw": "makes {targets} draw {cards}{each}",
    "skip": "costs {targets} a turn{each}",
    "reverse": "reverses the direction of play",
    "play-again": "gives {player} another turn",
    "swap-hands": "makes {player} swap hands with {targets}",
    "pass-hands": "moves every hand to the next player",
    "clear-row": "clears the row",
    "lay": "gives {player} {cards} to lay",
    "score": "adds {points} to the score of {teams}",
    "count": "is counted",
}


def describe(events: list[Event], board: Board, implied: int | None = None) -> Phrase:
    """Describe one event, or a run of like ones. The seat that is `implied` goes unnamed."""

    def who(seat: int) -> Phrase:
        return [] if seat == implied else [board.names[seat], " "]

    event = events[0]
    match event["event"]:
        case "match":
            return [*who(event["seat"]), *match_words(event, board)]
        case "draw":
            by_seat = groupby(events, lambda each: each["seat"])
            draws = [[*who(seat), "draws ", *cards_of(own)] for seat, own in by_seat]
            return [*interleaved(draws, ", "), DRAW_REASONS[event["why"]]]
        case "lay":
            return [*who(event["seat"]), "lays ", *cards_of(events)]
        case "refill":
            return ["the row gets ", *cards_of(events)]
        case "effect":
            return [effect_words(event, board)]
        case "clear_row":
            return [clearing_words(event, board)]
        case "skip":
            return [*who(event["seat"]), "misses a turn"]
    return ["the discards are shuffled into a new pile"]


def match_words(event: Event, board: Board) -> Phrase:
    centre, cards = event["on"], event["cards"]
    bonus = [" for a colour bonus"] if event["bonus"] else []
    staying = board.card_staying(event)
    stays = [", and ", staying, " stays in the row"] if staying else []
    played = (single_words if len(cards) == 1 else arithmetic_words)(centre, cards, board)
    return ["matches ", CardName(centre), " with ", *played, *bonus, *stays]


def single_words(centre: str, cards: list[str], board: Board) -> Phrase:
    """Name the card of a single, and say so if it has only its colour to match by."""
    pair, new_cards = [board.cards[name] for name in (centre, *cards)], board.rules.cards
    one, other = (new_card_of(card, new_cards) for card in pair)
    by_number = numbers_of(pair[0], new_cards) & numbers_of(pair[1], new_cards)
    return [CardName(cards[0]), *([] if by_number or (one and one == other) else [" by colour"])]


class Arithmetic(NamedTuple):
    """How the cards of a double or a triple make the centre card's number."""

    operation: str
    cards: tuple[str, ...]  # In the order that the operation takes them.
    numbers: tuple[int, ...]  # What they stand for.
    result: int


def arithmetic_of(centre: str, cards: list[str], board: Board) -> Arithmetic | None:
    numbers = {name: numbers_of(board.cards[name], board.rules.cards) for name in (centre, *cards)}
    operations = ALLOWED[board.rules.double_match] if len(cards) == 2 else ("sum",)
    for name, ordered in product(operations, permutations(cards)):
        for values in product(*map(numbers.__getitem__, ordered)):
            result = sum(values) if name == "sum" else OPERATIONS[name](*values)
            in_order = values[0] >= values[1] or name in ("sum", "product")
            if in_order and result is not None and result in numbers[centre]:
                return Arithmetic(name, ordered, values, result)
    return None


def arithmetic_words(centre: str, cards: list[str], board: Board) -> Phrase:
    """Join the cards of a double or a triple by what is done with them: "R8 divided by W2"."""
    found = arithmetic_of(centre, cards, board)
    return (
        card_list(found.cards, OPERATORS[found.operation]) if found else card_list(cards, " and ")
    )


def effect_words(event: Event, board: Board) -> str:
    amount, targets = board.amounts[event["name"]], event["targets"]
    action = EFFECT_WORDS[event["do"]].format(
        player=board.names[event["seat"]],
        targets=prose_list(board.names[seat] for seat in targets),
        teams=prose_list(dict.fromkeys(map(board.team_name, targets)), "and of"),
        each=" each" if len(targets) > 1 else "",
        cards=counted(amount, "card"),
        points=counted(amount, "point"),
    )
    return f"“{event['name']}” {action}"


def clearing_words(event: Event, board: Board) -> str:
    """Say that the row is discarded, and why, unless an effect has just been told as the cause."""
    causes = (each for each in board.turn_events if each is event or each.get("do") == "clear-row")
    turns = counted(board.rules.clear_row_after, "turn")
    return "the row is discarded" + f" after {turns} with no match" * (next(causes) is event)


def cards_of(events: Iterable[Event]) -> Phrase:
    return card_list((event["card"] for event in events if event["card"]), " and ") or ["nothing"]


def like_runs(events: list[Event]) -> Iterator[list[Event]]:
    """Group the draws, refills and lays that can be told together. Anything else stands alone."""
    for (kind, _), run in groupby(events, lambda event: (event["event"], event.get("why"))):
        alike = list(run)
        yield from [alike] if kind in ("draw", "refill", "lay") else ([event] for event in alike)


def whole_turn(board: Board) -> Phrase:
    """Describe the latest turn. Its player goes unnamed until something else is the subject."""
    player = board.to_play
    parts, implied = list[Phrase](), True
    for run in like_runs(board.turn_events):
        words = describe(run, board, player if implied else None)
        if parts and "seat" not in run[0]:
            parts[-1] = with_aside(parts[-1], words)
        else:
            parts.append(words)
        implied &= all(e.get("seat", player) == player and e["event"] != "effect" for e in run)
    held = len(board.hands[player])
    who = [] if implied else [board.names[player], " "]
    ending = [*who, f"has {counted(held, 'card')} left." if held else "goes out."]
    return interleaved([*(parts or [["passes"]]), ending], "; ")


def with_aside(phrase: Phrase, aside: Phrase) -> Phrase:
    """Add some words in brackets, or to the brackets that a phrase already ends with."""
    opening = [*phrase[:-1], "; "] if phrase[-1] == ")" else [*phrase, " ("]
    return [*opening, *aside, ")"]
