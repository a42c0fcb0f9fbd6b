"""What `design` saves for its report: the tags of its tables, and its notes.

A candidate is known by its changes: the settings in which it differs from the baseline. In a
design for several table sizes it has tables at each, whose tags have `players` among the changes.
"""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import NotRequired, TypedDict, cast

from reports.measurement.figures import Choice
from reports.measurement.targets import Target, sizes_in
from reports.studies.axes import Axis
from simulator.results.saved_study import SavedStudy
from simulator.results.tags import Tags

RULE_FILE = "{}.toml"  # Of one of the best candidates, by its place among them.


@dataclass(frozen=True)
class CandidateTags(Tags):
    changes: Choice


@dataclass(frozen=True)
class FinalistTable(CandidateTags):
    """The table at which a candidate, or the baseline, is measured on fresh deals."""

    role = "main"


@dataclass(frozen=True)
class FinalistSkillTable(CandidateTags):
    """One strong player, the first, among weak ones. It stands beside a table of equals."""

    role = "skill"


@dataclass(frozen=True)
class ScreeningTable(CandidateTags):
    """A table of the search. Its figures are kept as a Trial, and it is not."""

    role = "screening"


@dataclass(frozen=True)
class ScreeningSkillTable(CandidateTags):
    role = "screening skill"


class Trial(TypedDict):
    """What is kept of one candidate at one level of screening."""

    changes: Choice
    games: int  # Those of the level,
    played: int  # and those played at all of its tables.
    figures: list[dict[str, float | None]]  # An Estimate for each target,
    left_out: list[str]  # and its Caveat, if it has no value as it would mislead.
    refusal: str  # Why the candidate cannot be played, if it cannot.


class Outcome(TypedDict):
    """What the search concluded."""

    tried: int  # Candidates.
    best: list[Choice]  # The finalists that surely meet the targets, or else those that may.
    undecided: list[Choice]  # Candidates that are simpler than the best, and may meet them too.
    # If there is no best: sets of targets, by their indices, that no candidate meets together,
    conflicts: list[list[int]]
    nearest: list[Choice]  # and the finalists that come nearest.


class DesignNotes(TypedDict):
    axes: list[Axis]
    baseline: Choice  # Its value on each axis.
    follows: dict[str, str]  # Unless it is changed, 1.cards has the value of hand_size.
    want: list[Target]
    approximated: list[int]  # The targets that were screened with a stand-in for a learner.
    trials: list[Trial]
    outcome: NotRequired[Outcome]  # Absent until the search ends.


def at_each_size(changes: Choice, targets: Iterable[Target]) -> list[Choice]:
    """List the settings of a candidate's tables, in the order of the targets."""
    return [changes | {"players": size} for size in sizes_in(targets)] or [changes]


def notes_of(study: SavedStudy) -> DesignNotes:
    return cast(DesignNotes, study.notes)
