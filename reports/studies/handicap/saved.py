"""What `handicap` saves for its report: its arguments, the tags of its tables, and its notes.

At every table the weak player is the first.
"""

from dataclasses import dataclass
from typing import NotRequired, TypedDict, cast

from simulator.results.arguments import Arguments
from simulator.results.saved_study import SavedStudy
from simulator.results.tags import Tags


@dataclass(frozen=True, kw_only=True)
class HandicapArguments(Arguments):
    """The defaults here are for studies saved without the field, and must never change."""

    weak: str
    strong: str
    by: str = "either"
    games: int | None = 40_000
    precision: float | None = None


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


class FoundHandicap(TypedDict):
    player: str  # The weak player's spec, with the handicap set.
    cards: int
    head_start: int


class HandicapNotes(TypedDict):
    handicap: NotRequired[FoundHandicap]  # Absent until the search ends, and if none is needed.


def notes_of(study: SavedStudy) -> HandicapNotes:
    return cast(HandicapNotes, study.notes)
