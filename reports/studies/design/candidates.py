"""Measures a design's candidates, and says in words how each differs from the baseline."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import chain
from math import prod
from typing import Self

from reports.measurement.changes import Change, change, example_change, judged, largest_findings
from reports.measurement.figures import Case, Choice, Measurement, SettingValue
from reports.measurement.metrics import JUDGED_METRICS, METRICS_AT_ANY_SIZE, MINUTES, SKILL, Metric
from reports.measurement.players import PLAYERS, wins_of
from reports.measurement.skill import strong_at, strong_beside
from reports.measurement.targets import (
    Judgement,
    Target,
    TargetStatus,
    as_wanted,
    judge,
    judge_alone,
    metric_of,
    overall_status,
    sizes_in,
)
from reports.studies.design.saved import (
    RULE_FILE,
    CandidateTags,
    FinalistSkillTable,
    FinalistTable,
    Outcome,
    ScreeningSkillTable,
    ScreeningTable,
    Trial,
    at_each_size,
    notes_of,
)
from reports.studies.naming import COPY_NUMBER
from reports.studies.tables import table_with_games, total_games
from reports.wording import counted, prose_list
from reports.words.changes import rule_changes
from simulator.cards import NewCard
from simulator.config.values import settings_text
from simulator.digests import digest
from simulator.results.saved_study import PlayedTable, SavedStudy
from simulator.rules.changes import changed
from simulator.rules.options import Rules

BASELINE = "Baseline"


@dataclass(frozen=True)
class Candidate:
    """One set of changes, and how it does against the targets."""

    changes: Choice
    cases: list[Case]  # One for each table size, from the smallest.
    judgements: list[Judgement]  # One for each target.
    name: str = ""  # What the report calls it. For one of the best, that is its rule file.

    @property
    def table(self) -> PlayedTable:
        """Its smallest table, which has every player that a change can name."""
        return self.cases[0].table

    @property
    def status(self) -> TargetStatus:
        return overall_status(self.judgements)

    @property
    def tables(self) -> list[PlayedTable]:
        tables = (table for case in self.cases for table in (case.table, case.table_for(SKILL)))
        return list({id(table): table for table in tables}.values())

    @property
    def games(self) -> int:
        return total_games(self.tables)

    @property
    def specs(self) -> list[str]:
        return [player.spec for player in self.table.players]

    @property
    def table_changes(self) -> Choice:
        """Its changes to the players or their number, which a rule file cannot hold."""
        return {key: v for key, v in self.changes.items() if key == "players" or key[0].isdigit()}

    def phrase(self, baseline: Rules) -> str:
        """Describe its changes, in words that can follow "with"."""
        parts = [seat_phrase(key, value, self.table) for key, value in self.table_changes.items()]
        rules = rules_phrase(baseline, self.table.rules, self.changes)
        return ", plus ".join(filter(None, [rules, prose_list(parts)])) or "no change"


def rules_phrase(before: Rules, after: Rules, changes: Choice) -> str:
    """Describe some changes of rule. A new card's copies are given without all its other facts."""
    cards = [card for card in after.cards if f"cards.{card.name}.copies" in changes]
    recounted = changed(before, {f"cards.{card.name}.copies": card.copies for card in cards})
    others = [
        f"{change.phrase} ({change.detail})" if change.detail else change.phrase
        for change in rule_changes(recounted, after)
    ]
    return prose_list([*others, *map(copies_phrase, cards)])


def copies_phrase(card: NewCard) -> str:
    if not card.copies:
        return f"no {card.name} cards"
    return counted(card.copies, f"{card.name} card") + ("" if card.wild else " in each colour")


def seat_phrase(key: str, value: SettingValue, table: PlayedTable) -> str:
    """Describe a change to the table's size, or to one player."""
    if key == "players":
        return f"{value} players"
    place, _, setting = key.partition(".")
    change = settings_text({setting: value})
    if setting == "head_start" and isinstance(value, int):
        change = f"a head start of {counted(value, 'point')}" if value else "no head start"
    elif setting == "cards" and isinstance(value, int):
        change = f"a hand of {counted(value, 'card')}"
    return f"{change} for player {place} ({COPY_NUMBER.sub('', table.names[int(place) - 1])})"


def cases_of(
    study: SavedStudy, changes: Choice, main: type[CandidateTags], beside: type[CandidateTags]
) -> list[Case]:
    """Find a candidate's table and any skill table at each size, or none until all have played."""
    cases = []
    for settings in at_each_size(changes, notes_of(study)["want"]):
        if not (table := table_with_games(study, main(settings))):
            return []
        strong = strong_beside(study.table_with(beside(settings))) or strong_at(table)
        key, name = f"candidate-{digest(settings_text(settings))}", settings_text(changes)
        cases.append(Case(key, name, table, study.pace, strong, settings=changes))
    return cases


def screened(study: SavedStudy, changes: Choice) -> Candidate | None:
    """Judge one candidate on its own, as screening does, if it has played."""
    cases = cases_of(study, changes, ScreeningTable, ScreeningSkillTable)
    judgements = [each for case in cases for each in judge_alone(case, notes_of(study)["want"])]
    return Candidate(changes, cases, judgements) if cases else None


def finalists(study: SavedStudy, chosen: Sequence[Choice]) -> list[Candidate]:
    """Measure those of some finalists that have played, and judge them together."""
    played = [cases_of(study, each, FinalistTable, FinalistSkillTable) for each in chosen]
    judgements = list(judge(chain.from_iterable(played), notes_of(study)["want"]))
    return [
        Candidate(changes, cases, [each for each in judgements if each.case in cases])
        for changes, cases in zip(chosen, played, strict=True)
        if cases
    ]


def finalists_begun(study: SavedStudy) -> list[Choice]:
    """List the changes of each finalist that has a table."""
    tagged = [tags.changes for tags, _ in study.tables_of(FinalistTable)]
    if not (sizes := sizes_in(notes_of(study)["want"])):
        return tagged
    smallest = (each for each in tagged if each["players"] == sizes[0])
    return [{key: each[key] for key in each if key != "players"} for each in smallest]


def named(found: Sequence[Candidate], chosen: Sequence[Choice], name: str) -> list[Candidate]:
    """Pick some finalists, and name them by a pattern that has a {} for their number."""
    picked = (each for changes in chosen for each in found if each.changes == changes)
    return [replace(each, name=name.format(n)) for n, each in enumerate(picked, 1)]


@dataclass(frozen=True)
class Design:
    """All that a design found."""

    rules: Rules  # The baseline's.
    targets: list[Target]
    combinations: int
    trials: list[Trial]
    outcome: Outcome | None  # None unless the study is finished.
    baseline: Candidate | None
    best: list[Candidate]
    nearest: list[Candidate]

    @classmethod
    def from_study(cls, study: SavedStudy) -> Self:
        notes = notes_of(study)
        outcome = notes.get("outcome") if study.complete else None
        found = finalists(study, finalists_begun(study))
        return cls(
            rules=study.rules,
            targets=notes["want"],
            combinations=prod(len(axis["values"]) for axis in notes["axes"]),
            trials=notes["trials"],
            outcome=outcome,
            baseline=next(iter(named(found, [{}], BASELINE)), None),
            best=named(found, outcome["best"] if outcome else [], RULE_FILE),
            nearest=named(found, outcome["nearest"] if outcome else [], "Miss {}"),
        )

    @property
    def wanted(self) -> list[Target]:
        """The targets as they were asked for. `targets` repeats them for each table size."""
        return as_wanted(self.targets)

    @property
    def sizes(self) -> list[int]:
        """The table sizes, if there are several."""
        return sizes_in(self.targets)

    @property
    def shown(self) -> list[Candidate]:
        """The finalists that the report lists, and then the baseline."""
        return [*self.best, *self.nearest, *([self.baseline] if self.baseline else [])]

    @property
    def tables(self) -> list[PlayedTable]:
        """The tables of those shown, once each, since one of them may be the baseline."""
        return list({id(table): table for each in self.shown for table in each.tables}.values())

    @property
    def latest_trials(self) -> list[Trial]:
        """Each candidate's screening with the most games, in the order first tried."""
        return list({settings_text(each["changes"]): each for each in self.trials}.values())

    @property
    def tried(self) -> int:
        return self.outcome["tried"] if self.outcome else len(self.latest_trials)

    @property
    def is_whole(self) -> bool:
        """Whether every combination of the settings was tried."""
        return self.tried == self.combinations

    @cached_property
    def side_effects(self) -> Measurement[Change]:
        """How each of the best differs from the baseline in what was not asked of it."""
        if not (baseline := self.baseline):
            return Measurement.of([])
        by_candidate = (
            judged(
                change(before, after, metric)
                for metric in self.unasked(baseline, each)
                for before, after in zip(baseline.cases, each.cases, strict=True)
            )
            for each in self.best
            if each.changes
        )
        return Measurement.of(chain.from_iterable(by_candidate))

    @cached_property
    def largest_side_effects(self) -> list[Change]:
        """Those of the first of the best, with at most one from each group of metrics."""
        if not self.best:
            return []
        own = self.side_effects.where(variant=self.best[0].cases[0].variant).by("metric")
        return [example_change(finding.shifts[0]) for finding in largest_findings(own)]

    def unasked(self, baseline: Candidate, candidate: Candidate) -> list[Metric]:
        """List the metrics that are not wanted, and whose change would not follow from those."""
        wanted = [*map(metric_of, self.targets)]
        names = {metric.name for metric in wanted} | {metric.restates for metric in wanted}
        groups = {metric.group for metric in wanted} & {MINUTES.group, PLAYERS}
        if candidate.table_changes:  # The strong player's wins then measure more than the rules.
            groups.add(SKILL.group)
        metrics = METRICS_AT_ANY_SIZE
        if baseline.table.teams == candidate.table.teams:
            metrics = [wins_of(*each) for each in enumerate(baseline.table.names)] + JUDGED_METRICS
        return [each for each in metrics if each.name not in names and each.group not in groups]
