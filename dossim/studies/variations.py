"""The tables that a sweep or a design can play: some players and rules, with settings to vary."""

from dataclasses import dataclass
from math import prod
from typing import Self, cast

from dossim.running.plans.planning import StudyContext
from dossim.studies.axes import PLAYER_KEY, assignments, read_axes
from dossim.studies.seating import read_size, repeated_to
from dossim.studies.targets import read_targets
from reports.measurement.figures import Choice, SettingValue
from reports.measurement.targets import Target
from reports.studies.axes import Axis
from simulator.config.values import read_value
from simulator.errors import InputError
from simulator.rules.options import TABLE_SIZE, Rules, is_rule
from simulator.running.tables import TableSetup
from strategies.specs import with_settings


@dataclass(frozen=True)
class Variations:
    """A baseline table, and the values to try for some of its settings."""

    context: StudyContext
    specs: list[str]  # From --play. They repeat to fill the table.
    size: int
    axes: dict[str, list[SettingValue]]

    @classmethod
    def read(
        cls, context: StudyContext, settings: object, play: object, table_size: object
    ) -> Self:
        specs = context.roster.specs_of(play) or ["casual"]
        default_size = len(specs) if len(specs) > 1 else 4
        size = read_size(table_size, default_size, [context.rules])
        axes = read_axes(context, assignments(settings), repeated_to(specs, max(size, len(specs))))
        if "team_size" in axes and "players" not in axes:
            teams = [Rules(team_size=each) for each in axes["team_size"]]
            size = read_size(table_size, default_size, teams)
        return cls(context, specs, size, axes)

    @property
    def combinations(self) -> int:
        return prod(map(len, self.axes.values()))

    @property
    def table_sizes(self) -> list[int]:
        return cast(list[int], self.axes.get("players", [self.size]))

    @property
    def saved_axes(self) -> list[Axis]:
        return [Axis(key=key, values=values) for key, values in self.axes.items()]

    def targets(self, want: object, table_sizes: list[int]) -> list[Target]:
        """Read --want. A label that is varied cannot serve as a player's name."""
        specs = [] if any(key.endswith(".label") for key in self.axes) else self.specs
        teams = self.context.rules.team_size > 1 or "team_size" in self.axes
        return read_targets(want, table_sizes, specs, teams)

    def table(self, settings: Choice) -> TableSetup:
        """Apply some settings to the table's size, its players and its rules."""
        size = read_value("players", TABLE_SIZE, settings.get("players", self.size))
        seated = repeated_to(self.specs, size)
        if size < len(self.specs):
            raise InputError(
                f"--play names {len(self.specs)} players, too many for a table of {size}."
            )
        for key, value in settings.items():
            if found := PLAYER_KEY.fullmatch(key):
                place = int(found[1]) - 1
                if place >= size:
                    raise InputError(f"A table of {size} has no player {found[1]}.")
                seated[place] = with_settings(seated[place], {found[2]: value})
        changes = {key: value for key, value in settings.items() if is_rule(key)}
        return self.context.table(seated, self.context.rules.replace(name=None, **changes))
