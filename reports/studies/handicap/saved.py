"""What `handicap` saves for its report: the tags of its tables, and its notes.

Of two players, the weak one is the first at every table. Three or more make a *group*, and sit in
the order given.
"""

from dataclasses import dataclass
from typing import NotRequired, TypedDict, cast

from simulator.results.saved_study import SavedStudy
from simulator.results.tags import Tags


@dataclass(frozen=True)
class UnaidedTable(Tags):
    role = "unaided"


@dataclass(frozen=True)
class HandicapTags(Tags):
    cards: int
    head_start: int


@dataclass(frozen=True)
class TrialTable(HandicapTags):
    """One handicap that the search tried."""

    role = "trial"


@dataclass(frozen=True)
class ConfirmingTable(HandicapTags):
    """The search's closest handicap, on fresh deals."""

    role = "confirm"


@dataclass(frozen=True)
class GroupTags(Tags):
    """Each list has an item for each player of the group."""

    cards: list[int]
    head_starts: list[int]


@dataclass(frozen=True)
class GroupTrialTable(GroupTags):
    """One set of handicaps that the search tried."""

    role = "trial"


@dataclass(frozen=True)
class GroupConfirmingTable(GroupTags):
    """The search's closest set of handicaps, on fresh deals."""

    role = "confirm"


class FoundHandicap(TypedDict):
    player: str  # The player's spec, with the handicap set.
    cards: int
    head_start: int


class HandicapNotes(TypedDict):
    """Each handicap is absent until the search ends, and if none is needed."""

    handicap: NotRequired[FoundHandicap]  # For the weak one of two players.
    handicaps: NotRequired[list[FoundHandicap]]  # For each player of a group.
    retries: NotRequired[list[int]]  # The games at each table of any searches after the first.


def notes_of(study: SavedStudy) -> HandicapNotes:
    return cast(HandicapNotes, study.notes)
