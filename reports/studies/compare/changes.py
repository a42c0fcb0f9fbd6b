"""What a comparison consists of: its sides, its kinds of table, and the changes between sides.

A side is one set of rules: side 0 is the baseline, and each variant is a further side.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from enum import StrEnum
from functools import cached_property
from typing import TypedDict

import numpy as np

from reports.metrics import METRICS, Metric, MetricValues
from reports.stats.looks import MAIN_WEIGHT, ONLY_LOOK, Look
from reports.stats.statistic import UNKNOWN, Statistic
from reports.stats.verdicts import (
    HIGHER,
    LOWER,
    Claim,
    OrderedPairs,
    Verdict,
    change_claim,
    shown_ahead,
)
from reports.studies.captions import MAX_RULES_SPELT_OUT
from reports.studies.compare.saved import (
    CUSTOM,
    RETUNED,
    TYPICAL,
    LevelSkillTable,
    LevelTable,
    SideTags,
)
from reports.words.changes import changes_phrase, rule_changes
from simulator.results.saved_study import PlayedTable
from simulator.rules.options import Rules

BASELINE = 0
JUDGED_METRICS = [metric for metric in METRICS.values() if not metric.restates]
MINUTES, SKILL, UNFINISHED = METRICS["minutes"], METRICS["skill"], METRICS["unfinished"]
STARTER_WINS = METRICS["starter_wins_game"]
HEADLINES = {"Length": MINUTES, "Skill": SKILL, "Fairness": STARTER_WINS}  # Always reported.
WIN_RATE_GROUP = "Win rates"  # Of the metrics that follow one player, and are not among METRICS.


@dataclass(frozen=True)
class TableKind:
    """A level of play and a number of players. Each side has one table of each kind."""

    level: str
    size: int

    def __str__(self) -> str:
        level = "" if self.level == CUSTOM else f"{self.level} "
        return f"{level}table of {self.size}"

    def tags(self, side: int) -> LevelTable:
        return LevelTable(side=side, table=self.level, players=self.size)

    def skill_tags(self, side: int) -> LevelSkillTable:
        return LevelSkillTable(side=side, table=self.level, players=self.size)

    def grid_slug(self, side: int) -> str:
        """Name the grid of one variant's verdicts at this kind of table."""
        return f"verdicts-{side}-{self.level}-{self.size}"


@dataclass(frozen=True)
class TablePair:
    """One table, as played under the baseline and under a variant."""

    tags: SideTags  # Those of the variant's table.
    before: PlayedTable
    after: PlayedTable
    look: Look  # The last that both have reached.

    @cached_property
    def played_alike(self) -> bool:
        """Whether every count is equal on the two sides, which means that no game changed."""
        return all(
            np.array_equal(counts, self.after.tally.counts.get(name, counts))
            for name, counts in self.before.tally.counts.items()
        )

    @cached_property
    def stalled_shares(self) -> tuple[float, float]:
        """The share of games that had no winner, before and after."""
        before, after = (
            float(table.tally["game.unfinished"].sum()) / table.tally.games
            for table in (self.before, self.after)
        )
        return before, after


class Caveat(StrEnum):
    """Why a verdict says nothing of the rule, and so makes no finding. Grids show the value."""

    INAPPLICABLE = "does not apply"
    UNUSED = "rule not used"
    STALLS = "distorted by stalls"
    UNLEARNT = "learning failed"
    TEAMS = "fair share differs"
    LENGTH = "follows game length"


@dataclass(frozen=True)
class Change:
    """One metric at one kind of table, under the baseline and under a variant."""

    table_kind: TableKind
    metric: Metric
    before: Statistic
    after: Statistic
    verdict: Verdict
    tables: TablePair  # Where it was measured.
    grid: str  # The slug of the grid that shows it.
    caveat: Caveat | None = None
    subject: str = ""  # Whose win rate it is, if it is one.
    stands_for: "Change | None" = None  # The win rate that this rescales.

    @cached_property
    def difference(self) -> Statistic:
        return self.after - self.before

    @cached_property
    def relative_difference(self) -> Statistic:
        """The difference as a share of the baseline. It is unknown for a rate, or from zero."""
        if self.metric.is_rate or not self.before.value > 0 or not self.after.known:
            return UNKNOWN
        ratio = self.after.value / self.before.value
        return (self.after - self.before.scaled(ratio)).scaled(1 / self.before.value, ratio - 1)

    @property
    def is_main(self) -> bool:
        """Whether its table plays on until it is settled, if the games are not given."""
        return (
            self.metric in (*HEADLINES.values(), UNFINISHED) or self.metric.group == WIN_RATE_GROUP
        )

    @cached_property
    def claim(self) -> Claim:
        """The verdict that the figures point to, to be judged with all the others."""
        look = self.tables.look
        weight = MAIN_WEIGHT if self.is_main and look != ONLY_LOOK else 1.0
        claim = change_claim(self.before, self.after, self.metric.band)
        return claim._replace(share=look.share, weight=weight)

    @property
    def is_open(self) -> bool:
        """Whether its table should play on for its sake."""
        return self.is_main and self.telling and self.tables.look.is_open(self.claim, self.verdict)

    @property
    def quoted(self) -> "Change":
        """The change whose figures a sentence gives. A win rate is easier to picture than skill."""
        return self.stands_for or self

    @property
    def applies(self) -> bool:
        return self.caveat is not Caveat.INAPPLICABLE

    @property
    def telling(self) -> bool:
        """Whether it was measured, and says something of the rule."""
        return self.caveat is None and self.difference.known

    @property
    def outcome(self) -> str:
        """The verdict, or else why it is to be ignored."""
        return str(self.caveat or self.verdict)

    @property
    def matters(self) -> bool:
        """Whether the rule is shown to move the metric beyond its band."""
        return self.outcome in (HIGHER, LOWER)

    @property
    def importance(self) -> float:
        """The size of the change in bands, for putting findings in order. 0 unless it matters."""
        if not self.matters:
            return 0
        return self.metric.band.change_size(self.before.value, self.after.value)


@dataclass(frozen=True)
class Side:
    """Everything that was measured under one set of rules."""

    name: str
    rules: Rules
    metrics: dict[TableKind, MetricValues]
    strong_win_rates: dict[TableKind, Statistic]
    ratings: list[Statistic]  # One for each entrant of the two-player round robin.
    identical: list[list[int]]  # Groups of entrants who played identically.

    @cached_property
    def rated_above(self) -> OrderedPairs:
        return shown_ahead(self.ratings)


class OptionChange(TypedDict):
    """The values of one rule option under the baseline and under a variant."""

    before: object
    after: object


@dataclass(frozen=True)
class Variant:
    """One variant, set against the baseline."""

    side_number: int
    before: Side
    after: Side
    changes: list[Change]
    win_rates: list[list[Change]]  # With --play: at each table, a change for each player.
    table_pairs: list[TablePair]

    @property
    def name(self) -> str:
        return self.after.name

    @cached_property
    def changed_options(self) -> dict[str, OptionChange]:
        """The options in which it differs from the baseline, `cards` and `effects` among them."""
        old, new = self.before.rules.to_dict(), self.after.rules.to_dict()
        changed = [key for key in new if new[key] != old[key]]
        return {key: OptionChange(before=old[key], after=new[key]) for key in changed}

    def phrase(self, brief: bool = False) -> str:
        """Say what the variant means, in words that follow "with": "no colour bonus".

        One that has a name of its own goes by that if it changes many options, or, where the phrase
        has to be `brief`, more than one. A card or an effect cannot be described briefly, so then
        any variant goes by its name, which may be the settings that were typed.
        """
        changed, is_typed = rule_changes(self.before.rules, self.after.rules), "=" in self.name
        too_many = len(changed) > (1 if brief else MAX_RULES_SPELT_OUT) and not is_typed
        if not changed or too_many or (brief and any(each.detail for each in changed)):
            return self.name if changed and is_typed else f'the rules "{self.name}"'
        return changes_phrase(self.before.rules, self.after.rules)

    @cached_property
    def table_kinds(self) -> list[TableKind]:
        """The kinds of table that have been played on both sides."""
        return list(dict.fromkeys(change.table_kind for change in self.changes))

    @cached_property
    def main_kinds(self) -> list[TableKind]:
        """The kinds of table but for the retuned ones, which get findings of their own."""
        return [kind for kind in self.table_kinds if kind.level != RETUNED]

    @cached_property
    def changed_no_game(self) -> bool:
        return bool(self.table_pairs) and all(pair.played_alike for pair in self.table_pairs)

    def changes_in(self, metric: Metric) -> list[Change]:
        return [change for change in self.changes if change.metric is metric]

    def main_changes_in(self, metric: Metric) -> list[Change]:
        return [each for each in self.changes_in(metric) if each.table_kind.level != RETUNED]

    def changes_at(self, table_kind: TableKind) -> list[Change]:
        return [change for change in self.changes if change.table_kind == table_kind]


def example_table_kind(kinds: Sequence[TableKind]) -> TableKind:
    """Choose the table that examples are drawn from: typical players, at the middle size."""
    typical = [kind for kind in kinds if kind.level == TYPICAL]
    not_retuned = [kind for kind in kinds if kind.level != RETUNED]
    by_size = sorted(typical or not_retuned or kinds, key=lambda kind: kind.size)
    return by_size[(len(by_size) - 1) // 2]


def example_change(changes: Sequence[Change]) -> Change:
    """Choose which of one metric's changes to quote. For stalls it is the worst table's."""
    if changes[0].metric is UNFINISHED:
        return max(changes, key=lambda change: max(change.tables.stalled_shares))
    kind = example_table_kind([change.table_kind for change in changes])
    return next(change for change in changes if change.table_kind == kind)
