"""Measures a design's candidates, and says in words how each differs from the baseline."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from math import prod
from typing import Self

from reports.metrics import METRICS, Metric, MetricInputs, MetricValues, measure_all
from reports.studies.axes import Choice, SettingValue
from reports.studies.design.saved import (
    RULE_FILE,
    CandidateTags,
    FinalistSkillTable,
    FinalistTable,
    Outcome,
    Trial,
    notes_of,
)
from reports.studies.judging import judge, why_left_out
from reports.studies.naming import COPY_NUMBER
from reports.studies.skill import best_player_win_rate, skill_table_win_rate
from reports.studies.tables import table_with_games, total_games
from reports.studies.trouble import breaks_down
from reports.targets.status import Judgement, TargetStatus, judged_together, overall_status
from reports.targets.wanted import Target
from reports.wording import counted, prose_list
from reports.words.changes import rule_changes
from simulator.cards import NewCard
from simulator.config.values import settings_text
from simulator.results.saved_study import PlayedTable, SavedStudy
from simulator.rules.changes import changed
from simulator.rules.options import Rules

BASELINE = "Baseline"


@dataclass(frozen=True)
class Candidate:
    """One set of changes, with the tables that played it and what was measured there."""

    changes: Choice
    table: PlayedTable
    skill_table: PlayedTable | None
    inputs: MetricInputs
    judgements: list[Judgement]  # One for each target.
    name: str = ""  # What the report calls it. For one of the best, that is its rule file.

    @cached_property
    def metrics(self) -> MetricValues:
        """Every metric. Screening needs only those wanted, and would be slowed by the rest."""
        return measure_all(self.table, self.inputs.strong_win_rate, self.inputs.pace)

    @property
    def status(self) -> TargetStatus:
        return overall_status(self.judgements)

    @property
    def tables(self) -> list[PlayedTable]:
        return [self.table, self.skill_table] if self.skill_table else [self.table]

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

    def left_out(self, metric: Metric) -> str:
        """Say why a metric's value here would mislead, or return nothing if it would not."""
        return why_left_out(metric, self.table, self.tables[-1], breaks_down(self.table))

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


def measured(study: SavedStudy, main: CandidateTags, beside: CandidateTags) -> Candidate | None:
    """Measure a candidate from its table and any skill table, if it has played."""
    if not (table := table_with_games(study, main)):
        return None
    if skill_table := study.table_with(beside):
        strong_wins = skill_table_win_rate(skill_table)
    else:
        strong_wins = best_player_win_rate(table, chosen_at=table)
    inputs, targets = MetricInputs(table, strong_wins, study.pace), notes_of(study)["want"]
    names = METRICS.keys() & (target["metric"] for target in targets)
    wanted = {name: METRICS[name].measure(inputs) for name in names}
    judgements = judge(targets, table, wanted, skill_table)
    return Candidate(main.changes, table, skill_table, inputs, judgements)


def finalists(study: SavedStudy, chosen: Sequence[Choice]) -> list[Candidate]:
    """Measure those of some finalists that have played, and judge them together."""
    tried = (measured(study, FinalistTable(each), FinalistSkillTable(each)) for each in chosen)
    found = [each for each in tried if each]
    judged = judged_together([each.judgements for each in found])
    return [replace(each, judgements=own) for each, own in zip(found, judged, strict=True)]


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
        found = finalists(study, [tags.changes for tags, _ in study.tables_of(FinalistTable)])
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
