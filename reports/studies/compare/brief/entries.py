"""The columns of a brief: the baseline, and each candidate under a letter."""

from collections.abc import Sequence
from dataclasses import dataclass
from string import ascii_uppercase

from reports.studies.compare.changes import Change, Variant
from reports.studies.compare.targets import Standing
from reports.targets.status import Judgement
from reports.targets.wanted import Target, player_of
from simulator.results.saved_study import Entrant


@dataclass(frozen=True)
class Entry:
    """One set of rules, at the brief's table."""

    standing: Standing
    variant: Variant | None  # None for the baseline.

    @property
    def letter(self) -> str:
        return letter_of(self.standing)

    @property
    def label(self) -> str:
        return f"{self.letter}: {self.variant.name}" if self.variant else self.letter

    @property
    def changes(self) -> list[Change]:
        return self.variant.changes_at(self.standing.kind) if self.variant else []

    def measure(self, name: str) -> Judgement:
        """Measure anything that a target may name, noting if its figure would mislead."""
        anything = Target(metric=name, low=None, high=None)
        return self.standing.judge([anything], self.standing.kind)[0]

    def change_in(self, name: str) -> Change | None:
        """Find the verdict on a metric, or on a player's wins."""
        if (player := player_of(name)) is None:
            return next((each for each in self.changes if each.metric.name == name), None)
        tables = self.variant.win_rates if self.variant else []
        return next((t[player] for t in tables if t[0].table_kind == self.standing.kind), None)

    def player_in(self, name: str) -> Entrant:
        return self.standing.table.players[player_of(name) or 0]


def letter_of(standing: Standing) -> str:
    return ascii_uppercase[standing.number - 1] if standing.number else "Baseline"


def shortened(text: str, length: int) -> str:
    """Cut any excess from the middle, since names often differ only at the end."""
    if len(text) <= length:
        return text
    tail = (length - 1) // 3
    return f"{text[: length - 1 - tail]}…{text[-tail:]}"


def first_few(items: Sequence[str], length: int, noun: str) -> list[str]:
    """Keep as many items as fit in a length, and count the rest as "3 more NOUN"."""
    kept = [shortened(items[0], length)]
    for item in items[1:]:
        if sum(map(len, kept)) + len(item) > length:
            break
        kept.append(item)
    rest = len(items) - len(kept)
    return [*kept, f"{rest} more {noun}{'s' if rest > 1 else ''}"] if rest else kept
