"""What `sweep` saves for its report: the tags of its tables, and its notes."""

from dataclasses import dataclass
from typing import NotRequired, TypedDict, cast

from reports.measurement.figures import SettingValue
from reports.measurement.targets import Target
from reports.studies.axes import Axis
from simulator.config.values import settings_text
from simulator.results.saved_study import SavedStudy
from simulator.results.tags import Tags
from simulator.rules.options import Rules


@dataclass(frozen=True)
class CellTags(Tags):
    cell: int
    settings: dict[str, SettingValue]

    def variant(self, rules: Rules) -> str:
        return settings_text(self.settings, ",")


@dataclass(frozen=True)
class CellTable(CellTags):
    """The table at which one combination of settings is measured."""

    role = "main"


@dataclass(frozen=True)
class CellSkillTable(CellTags):
    """One strong player, the first, among weak ones. It stands beside a table of equals."""

    role = "skill"


class Refusal(TypedDict):
    """A combination of the settings that cannot be played."""

    settings: dict[str, SettingValue]
    reason: str


class SweepNotes(TypedDict):
    axes: list[Axis]
    want: list[Target]
    refused: NotRequired[list[Refusal]]


def notes_of(study: SavedStudy) -> SweepNotes:
    return cast(SweepNotes, study.notes)
