"""The head starts and the hands of the players for whom a sheet is made."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from reports.sheet.passages import Part, Passage
from reports.words.options import cards, points
from simulator.rules.options import Rules


class Start(NamedTuple):
    """How one player starts."""

    name: str
    score: int
    cards: int


def handicap_phrases(starts: Sequence[Start], rules: Rules) -> list[str]:
    """Name the kinds of handicap among some players, in words that can follow "with"."""
    kinds = {
        "head starts": has_head_starts(starts, rules),
        "players' own hand sizes": has_own_hands(starts, rules),
    }
    return [phrase for phrase, applies in kinds.items() if applies]


def has_head_starts(starts: Sequence[Start], rules: Rules) -> bool:
    return not rules.single_round and any(start.score for start in starts)


def has_own_hands(starts: Sequence[Start], rules: Rules) -> bool:
    return any(start.cards != rules.hand_size for start in starts)


def handicaps(starts: Sequence[Start], rules: Rules) -> Part:
    """Say how each player starts, unless all of them start as the rules say."""

    def sentences(start: Start) -> Iterator[str]:
        if has_head_starts(starts, rules):
            yield f"Starts the game with {points(start.score)}."
        if start.cards != rules.hand_size:
            yield f"Is dealt {cards(start.cards)} in each round, in place of {rules.hand_size}."
        elif has_own_hands(starts, rules):
            yield f"Is dealt the usual {cards(start.cards)}."

    passages = (Passage(start.name, list(sentences(start))) for start in starts)
    return Part("How each player starts", [each for each in passages if each.sentences])
