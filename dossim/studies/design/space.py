"""The space that a design searches: its candidates, and how far each is from the baseline."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from itertools import combinations, islice, product
from math import prod
from typing import NamedTuple, Self

from dossim.studies.axes import PLAYER_KEY, Variations, as_setting
from reports.measurement.figures import Choice, SettingValue
from reports.studies.axes import as_number, as_numbers
from simulator.config.values import plain_key
from simulator.errors import InputError
from simulator.rules.additions import is_addition, locate
from simulator.rules.entries import fields_of
from simulator.rules.options import Rules
from simulator.running.tables import Player, TableSetup

Point = tuple[int, ...]  # A candidate: for each dimension, the index of one of its values.
UNLISTED = -1  # In place of an index: the baseline's value, where that is not one to be tried.


class Cost(NamedTuple):
    """How far a candidate is from the baseline. Fewer changes come first, and then smaller ones."""

    changes: int
    size: float
    point: Point  # Settles ties.


@dataclass(frozen=True)
class Dimension:
    """One setting that may change."""

    key: str
    values: list[SettingValue]  # In order, if they are numbers.
    baseline: SettingValue
    follows: str = ""  # Another setting that gives this one its value, unless it has its own.

    @cached_property
    def baseline_index(self) -> int:
        """The index of the baseline's value."""
        return self.values.index(self.baseline) if self.baseline in self.values else UNLISTED

    @cached_property
    def span(self) -> float | None:
        """The range of its values and the baseline's, if they are numbers."""
        numbers = as_numbers([*self.values, self.baseline])
        return max(numbers) - min(numbers) if numbers else None

    def size_of(self, value: SettingValue, usual: SettingValue) -> float:
        """Measure a change as a share of the range. A change of word or switch counts in full."""
        new, old = as_number(value), as_number(usual)
        return 1.0 if new is None or old is None or not self.span else abs(new - old) / self.span


@dataclass(frozen=True)
class Space:
    """Every combination of some dimensions' values."""

    dimensions: list[Dimension]

    @classmethod
    def of(cls, varied: Variations, pace: float) -> Self:
        """`pace` is the study's, which a player has unless given another."""
        table = varied.table({})
        return cls([dimension_of(key, values, table, pace) for key, values in varied.axes.items()])

    @property
    def size(self) -> int:
        return prod(len(each.values) for each in self.dimensions)

    @cached_property
    def baseline(self) -> Point:
        return tuple(each.baseline_index for each in self.dimensions)

    @cached_property
    def nearest(self) -> Point:
        """The candidate that is most like the baseline."""
        return tuple(map(nearest_index, self.dimensions))

    def departures(self, point: Point) -> Iterator[tuple[Dimension, SettingValue, SettingValue]]:
        """Yield each dimension that a candidate changes, with its value and its usual one."""
        pairs = zip(self.dimensions, point, strict=True)
        values = {each.key: each.values[index] for each, index in pairs if index != UNLISTED}
        for each in self.dimensions:
            usual = values.get(each.follows, each.baseline)
            if values.get(each.key, usual) != usual:
                yield each, values[each.key], usual

    def changes(self, point: Point) -> Choice:
        return {each.key: value for each, value, _ in self.departures(point)}

    def cost(self, point: Point) -> Cost:
        sizes = [each.size_of(value, usual) for each, value, usual in self.departures(point)]
        return Cost(len(sizes), round(sum(sizes), 9), point)

    def simpler(self, point: Point) -> Iterator[Point]:
        """Yield a candidate with each of its changes undone, or made a step smaller, in turn."""
        for place, (index, nearest) in enumerate(zip(point, self.nearest, strict=True)):
            if index != nearest:
                for other in (nearest, index + (1 if nearest > index else -1)):
                    yield (*point[:place], other, *point[place + 1 :])

    def with_changes(self, count: int) -> Iterator[Point]:
        """Yield the candidates that change this many of the settings that could stay the same."""
        indices = [range(len(each.values)) for each in self.dimensions]
        fixed = [
            everything if usual == UNLISTED else [usual]
            for everything, usual in zip(indices, self.baseline, strict=True)
        ]
        others = {
            place: [index for index in indices[place] if index != usual]
            for place, usual in enumerate(self.baseline)
            if usual != UNLISTED and len(indices[place]) > 1
        }
        for moved in combinations(others, count):
            yield from product(
                *(others[at] if at in moved else own for at, own in enumerate(fixed))
            )

    def simplest(self, most: int) -> list[Point]:
        """List all the candidates with no change, then one, then two, while `most` allows."""
        points: list[Point] = []
        for count in range(len(self.dimensions) + 1):
            more = list(islice(self.with_changes(count), most + 1))
            if len(points) + len(more) > most:
                break
            points += more
        return points


def nearest_index(dimension: Dimension) -> int:
    if dimension.baseline_index != UNLISTED:
        return dimension.baseline_index
    sizes = [dimension.size_of(value, dimension.baseline) for value in dimension.values]
    return sizes.index(min(sizes))


def dimension_of(
    key: str, values: list[SettingValue], baseline: TableSetup, pace: float
) -> Dimension:
    """Make an axis a dimension, by finding what the baseline table has for its setting."""
    if as_numbers(values):
        values = sorted(values, key=lambda value: as_number(value) or 0)
    if key == "players":
        return Dimension(key, values, len(baseline.players))
    if is_addition(key):
        return Dimension(key, values, field_value(key, values, baseline.rules))
    if not (found := PLAYER_KEY.fullmatch(key)):
        return Dimension(key, values, as_setting(getattr(baseline.rules, key)))
    player = baseline.players[int(found[1]) - 1]
    if found[2] == "cards" and not player.traits.cards:
        return Dimension(key, values, baseline.rules.hand_size, follows="hand_size")
    return Dimension(key, values, player_value(found[2], player, pace))


def player_value(name: str, player: Player, pace: float) -> SettingValue:
    """Return one of a player's traits or parameters. A word that has no weight has 0."""
    traits = {trait: value for trait, value in vars(player.traits).items() if value is not None}
    parameters = {plain_key(key): value for key, value in player.parameters.items()}
    return as_setting(({"label": player.name, "pace": pace} | traits | parameters).get(name, 0.0))


def field_value(key: str, values: list[SettingValue], rules: Rules) -> SettingValue:
    """Return what the rules have for a key such as cards.Skip.copies, or nothing if it is unset.

    An effect's cards can be spelt in several ways, so any value that changes nothing comes first.
    """
    for value in values:
        with suppress(InputError):
            if rules.replace(name=None, **{key: value}) == rules:
                return value
    entries = rules.entries(key)
    index, field = locate(key, entries)
    own = fields_of(entries[index]).get(field) if field else True
    return own if isinstance(own, int | str) else ""
