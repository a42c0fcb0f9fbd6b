"""What `compare` saves for its report: the tags of its tables, and its notes."""

from dataclasses import dataclass
from typing import NotRequired, TypedDict, cast

from reports.measurement.targets import Target
from reports.stats.verdicts import Look
from simulator.results.saved_study import SavedStudy
from simulator.results.tags import Generation, Json, Tags
from simulator.rules.options import Rules

BASELINE_REPLAY, VARIANT_REPLAY = "before", "after"  # The roles of a variant's two replays.
ALARM_REPLAY = "alarm"  # That of a game which shows what an alarm is about.


@dataclass(frozen=True)
class SideTags(Tags):
    side: int  # 0 for the baseline, and then each variant in turn.

    def variant(self, rules: Rules) -> str:
        return str(rules.name)


@dataclass(frozen=True)
class LevelTable(SideTags):
    """The table at which the metrics of one level of play and one size are measured."""

    role = "main"
    table: str  # the level
    players: int


@dataclass(frozen=True)
class LevelSkillTable(SideTags):
    """One strong player, the first, among weak ones. It stands beside a table of equals."""

    role = "skill"
    table: str  # the level
    players: int


@dataclass(frozen=True)
class RankingTable(SideTags):
    """One pair of the two-player round robin."""

    role = "ranking"
    entrants: list[int]  # For each player at the table, their place in the notes' `entrants`.


class SideNote(TypedDict):
    name: str
    rules: Json


class RetunedStrategy(TypedDict):
    side: int
    players: int
    toml: str


class CompareNotes(TypedDict):
    sides: list[SideNote]
    want: NotRequired[list[Target]]
    entrants: NotRequired[list[str]]  # The names of the ranked strategies, if there are several.
    searches: NotRequired[dict[str, list[Generation]]]  # By their names, with --retune.
    retuned: NotRequired[list[RetunedStrategy]]
    # For a variant that changes only bonus_lay: the tags of its tables where nobody declines one.
    no_lay_declined: NotRequired[list[Json]]
    # If tables stop when their verdicts are settled: where they may, and the games that each has
    # been set to reach so far, by "ROLE LEVEL SIZE".
    looks: NotRequired[list[Look]]
    learner_looks: NotRequired[list[Look]]  # The same, for tables that learners share.
    games_due: NotRequired[dict[str, int]]


def notes_of(study: SavedStudy) -> CompareNotes:
    return cast(CompareNotes, study.notes)


def looks_of(study: SavedStudy, has_learners: bool = False) -> list[Look]:
    """Return the looks at which a table may stop. With --games, there are none."""
    notes = notes_of(study)
    looks = notes.get("learner_looks", []) if has_learners else notes.get("looks", [])
    return [Look(*look) for look in looks]
