"""What `tune` saves for its report: the tags of its tables, and its notes.

At every table the player being measured is the first.
"""

from dataclasses import dataclass
from typing import NotRequired, TypedDict, cast

from simulator.results.saved_study import SavedStudy
from simulator.results.tags import Generation, Tags


@dataclass(frozen=True)
class BeforeTable(Tags):
    """The player as given, against one opponent."""

    role = "before"
    opponent: str


@dataclass(frozen=True)
class StartTable(Tags):
    """The weights that the search began from, if they are not the player as given."""

    role = "start"
    opponent: str


@dataclass(frozen=True)
class AfterTable(Tags):
    """The tuned player, against one opponent."""

    role = "after"
    opponent: str


@dataclass(frozen=True)
class TipTable(Tags):
    """The tuned player without one habit, against copies that keep it."""

    role = "tip"
    tip: str


class TunedStrategy(TypedDict):
    name: str
    text: str  # The strategy as a TOML file.
    weights: dict[str, float]  # What the search found for each number that it adjusted,
    start: dict[str, float]  # and where it began.


class TuneNotes(TypedDict):
    history: list[Generation]
    tuned: NotRequired[TunedStrategy]  # Absent until the search ends.
    start_is_unknown: NotRequired[bool]  # The weights that it began from were never measured.


def notes_of(study: SavedStudy) -> TuneNotes:
    return cast(TuneNotes, study.notes)
