"""What `handicap` saves for its report: the tags of its tables, and its one note.

A *side* is a player as they were given, with any partners. Of two sides, the first is the weak one.
"""

from dataclasses import dataclass
from typing import NamedTuple, NotRequired, TypedDict, cast

from simulator.results.saved_study import SavedStudy
from simulator.results.tags import Tags


class Handicap(NamedTuple):
    """A side's hand size and head start."""

    cards: int
    head_start: int


Handicaps = tuple[Handicap, ...]  # One for each side.


@dataclass(frozen=True)
class HandicapTags(Tags):
    """The handicaps at one table. Each list has an item for each side."""

    cards: list[int]
    head_starts: list[int]

    @property
    def handicaps(self) -> Handicaps:
        return tuple(map(Handicap, self.cards, self.head_starts))


class UnaidedTable(HandicapTags):
    """The players as they were given."""

    role = "unaided"


class TrialTable(HandicapTags):
    """Some handicaps that the search tried."""

    role = "trial"


class ConfirmingTable(HandicapTags):
    """The search's closest handicaps, on fresh deals. There is none if nobody needs help."""

    role = "confirm"


class HandicapNotes(TypedDict):
    retries: NotRequired[list[int]]  # The games at each table of any searches after the first.


def notes_of(study: SavedStudy) -> HandicapNotes:
    return cast(HandicapNotes, study.notes)
