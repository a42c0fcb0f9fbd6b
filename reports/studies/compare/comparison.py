"""What a comparison measures: each variant against the baseline, for each line-up of players.

A side is one set of rules: side 0 is the baseline, and each variant is a further side.
"""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self

from reports.measurement.changes import (
    Change,
    Finding,
    change,
    example_lineup,
    judged,
    largest_findings,
)
from reports.measurement.figures import (
    CUSTOM,
    NOVICE,
    RETUNED,
    SKILLED,
    TYPICAL,
    Case,
    Lineup,
    Measurement,
    caveat_at,
)
from reports.measurement.metrics import JUDGED_METRICS, Metric
from reports.measurement.players import wins_of
from reports.measurement.skill import StrongPlayer, is_skill_table, strong_at, strong_beside
from reports.measurement.targets import (
    UNMEASURED,
    Judgement,
    Target,
    TargetStatus,
    judge,
    overall_status,
)
from reports.stats.matchups import EntrantTable, identical_groups
from reports.stats.ratings import ratings
from reports.stats.statistic import ENOUGH_DEALS, UNKNOWN, Statistic
from reports.stats.verdicts import look_reached
from reports.studies.compare.habits import free_habits
from reports.studies.compare.saved import (
    LevelSkillTable,
    LevelTable,
    RankingTable,
    looks_of,
    notes_of,
)
from reports.studies.tables import table_with_games, tables_with_games
from simulator.results.saved_study import PlayedTable, SavedStudy
from simulator.results.tags import Json
from simulator.rules.options import Rules

BASELINE = 0
LEVELS = (NOVICE, TYPICAL, SKILLED, CUSTOM, RETUNED)  # In the order of a scorecard.


@dataclass(frozen=True, eq=False)
class Side:
    """The games that were played under one set of rules."""

    number: int
    rules: Rules  # With the side's name.
    cases: dict[Lineup, Case]
    tables: list[PlayedTable]  # With those for skill and for ranking.
    entrants: list[str]  # The names of the strategies that are ranked.

    @property
    def name(self) -> str:
        return str(self.rules.name)

    @property
    def round_robin(self) -> list[EntrantTable]:
        own = (table for table in self.tables if table.tags["role"] == RankingTable.role)
        return [EntrantTable(table.tags["entrants"], table.by_team.tally) for table in own]

    @cached_property
    def ratings(self) -> list[Statistic]:
        """One for each entrant. They average zero, so are comparable only if all are known."""
        rated = ratings(self.round_robin, len(self.entrants))
        return rated if all(each.known for each in rated) else [UNKNOWN] * len(rated)

    @cached_property
    def identical(self) -> list[list[int]]:
        """The groups of entrants who played identically."""
        return identical_groups(self.round_robin)


@dataclass(frozen=True, eq=False)
class Variant:
    """One side, set against the baseline. Each of its measurements is corrected on its own."""

    study: SavedStudy
    baseline: Side
    side: Side

    @property
    def name(self) -> str:
        return self.side.name

    @cached_property
    def pairs(self) -> list[tuple[Case, Case]]:
        """The cases before and after, for each line-up that both sides have played."""
        before, after = self.baseline.cases, self.side.cases
        return [(before[lineup], after[lineup]) for lineup in before if lineup in after]

    @cached_property
    def changes(self) -> Measurement[Change]:
        return self.measured((*pair, JUDGED_METRICS) for pair in self.pairs)

    @cached_property
    def wins(self) -> Measurement[Change]:
        """The changes in the wins of each player who was given with --play."""
        return self.measured(
            (before, after, [wins_of(*each) for each in enumerate(before.table.names)])
            for before, after in self.pairs
            if before.level == CUSTOM
        )

    @cached_property
    def habits(self) -> Measurement[Change]:
        """The changes in good play, leaving out any habit that the rules dictate."""
        habits = free_habits(self.baseline.rules, self.side.rules)
        return self.measured((*pair, habits) for pair in self.pairs if all(map(plays_well, pair)))

    def measured(
        self, wanted: Iterable[tuple[Case, Case, Sequence[Metric]]]
    ) -> Measurement[Change]:
        changes = (change(before, after, each) for before, after, own in wanted for each in own)
        return Measurement.of(judged(map(self.as_played, changes)))

    def as_played(self, change: Change) -> Change:
        """Note the look that a change's tables reached, and whether the rule came into play."""
        before, after = change.before.table, change.table
        looks = looks_of(self.study, has_learners=bool(after.tally.learners))
        look = look_reached(looks, min(before.tally.games, after.tally.games))
        return replace(change, look=look, is_unused=after.tags in self.unused_at)

    @cached_property
    def table_pairs(self) -> list[tuple[PlayedTable, PlayedTable]]:
        before = {repr(table.tags): table for table in self.baseline.tables}
        twins = (before.get(repr(table.tags | {"side": BASELINE})) for table in self.side.tables)
        return [(old, new) for old, new in zip(twins, self.side.tables, strict=True) if old]

    @cached_property
    def unchanged(self) -> list[PlayedTable]:
        """The variant's tables whose every count is the baseline's, so that no game changed."""
        return [new for old, new in self.table_pairs if old.tally.equals(new.tally)]

    @cached_property
    def unused_at(self) -> list[Json]:
        """The tags of the tables whose players never met or used the rule that was changed."""
        unchanged = [table.tags for table in self.unchanged if table.tally.deals >= ENOUGH_DEALS]
        return [*unchanged, *notes_of(self.study).get("no_lay_declined", [])]

    @property
    def changed_no_game(self) -> bool:
        return 0 < len(self.unchanged) == len(self.table_pairs)

    @cached_property
    def changed_options(self) -> list[str]:
        """The options in which it differs from the baseline, `cards` and `effects` among them."""
        old, new = self.baseline.rules.to_dict(), self.side.rules.to_dict()
        return [key for key in new if new[key] != old[key]]

    @cached_property
    def findings(self) -> list[Finding]:
        """Its largest changes, but for those among retuned players, which are told apart."""
        return largest_findings(self.main_changes.by("metric"))

    @cached_property
    def main_changes(self) -> Measurement[Change]:
        return Measurement.of(each for each in self.changes if each.case.level != RETUNED)

    def finding_on(self, metric: Metric) -> Finding:
        return Finding(list(self.main_changes.where(metric=metric.name)))


@dataclass(frozen=True)
class Comparison:
    """All the sides of a comparison, and how they do against any targets."""

    study: SavedStudy  # Pooled, and with each table's rules named after its side.
    sides: list[Side]
    variants: list[Variant]
    targets: list[Target]

    @classmethod
    def of(cls, study: SavedStudy) -> Self:
        notes = notes_of(study)
        rules = [Rules(name=each["name"], **each["rules"]) for each in notes.get("sides", [])]
        tables = [
            replace(table, rules=rules[table.tags["side"]]) if "side" in table.tags else table
            for table in study.tables
        ]
        study = replace(study, tables=tables)
        sides = [read_side(study, number, own) for number, own in enumerate(rules)]
        variants = [Variant(study, sides[BASELINE], side) for side in sides[1:]]
        return cls(study, sides, variants, notes.get("want", []))

    @property
    def played(self) -> list[Variant]:
        return [variant for variant in self.variants if variant.pairs]

    @property
    def cases(self) -> list[Case]:
        return [case for side in self.sides for case in side.cases.values()]

    @cached_property
    def lineups(self) -> list[Lineup]:
        lineups = {case.lineup for case in self.cases}
        return sorted(lineups, key=lambda each: (LEVELS.index(each.level), each.size))

    @cached_property
    def example(self) -> Lineup | None:
        """The line-up that speaks for each side, since a playing time cannot suit them all."""
        sides = [*self.sides[:1], *(variant.side for variant in self.played)]
        shared = [each for each in self.lineups if all(each in side.cases for side in sides)]
        return example_lineup(shared) if shared and self.played else None

    @cached_property
    def judgements(self) -> Measurement[Judgement]:
        return judge(self.cases if self.example else [], self.targets)

    def statuses_of(self, side: Side) -> dict[Lineup, TargetStatus]:
        """Say whether a side meets the targets, for each line-up."""
        by_case = self.judgements.where(variant=side.name).by("case")
        return {own[0].case.lineup: overall_status(own) for own in by_case}

    def status_of(self, side: Side) -> TargetStatus:
        """Say whether a side meets the targets for the example line-up."""
        return self.statuses_of(side).get(self.example, UNMEASURED) if self.example else UNMEASURED


def read_side(study: SavedStudy, number: int, rules: Rules) -> Side:
    cases = [
        Case(
            key=f"side-{number}-{tags.table}-{tags.players}",
            variant=str(rules.name),
            table=table,
            pace=study.pace,
            strong=strong_for(study, tags, table),
            level=tags.table,
            # It measures fairness more closely, so that a table need not play on for its sake.
            pools_later_rounds=bool(looks_of(study)),
        )
        for tags, table in tables_with_games(study, LevelTable)
        if tags.side == number
    ]
    if any(case.strong and case.strong.is_outplayed for case in cases):
        cases = [*map(without_expert, cases)]
    tables = [each for each in study.tables if each.tags.get("side") == number and each.tally.deals]
    entrants = notes_of(study).get("entrants", [])
    return Side(number, rules, {case.lineup: case for case in cases}, tables, entrants)


def without_expert(case: Case) -> Case:
    """Carry an expert's failure at one table to another, unless each has a learner of its own."""
    strong = case.strong
    if not strong or not is_skill_table(strong.table) or strong.table.players[0].evaluation:
        return case
    return replace(case, strong=strong._replace(is_outplayed=True))


def strong_for(study: SavedStudy, tags: LevelTable, table: PlayedTable) -> StrongPlayer | None:
    """Find a table's strong player. Chosen under the baseline, it is the same on every side."""
    if beside := table_with_games(study, LevelSkillTable(tags.side, tags.table, tags.players)):
        return strong_beside(beside)
    baseline = table_with_games(study, replace(tags, side=BASELINE))
    return strong_at(table, chosen_at=baseline) if baseline else None


def plays_well(case: Case) -> bool:
    """Say whether a table is all learners who passed evaluation and have no trait but a pace."""
    players = case.table.players
    learnt = all(each.evaluation and each.settings["traits"].keys() <= {"pace"} for each in players)
    return learnt and not caveat_at(case.table)


def open_tables(study: SavedStudy) -> list[Json]:
    """List the tags of the tables at which more games might settle a main verdict."""
    return [
        change.table.tags
        for variant in Comparison.of(study.pooled()).variants
        for change in (*variant.changes, *variant.wins)
        if change.is_open
    ]
