"""Measuring a design's candidates by playing them: cheaply to screen, and in full to confirm."""

from collections.abc import Sequence
from dataclasses import asdict, dataclass, replace
from functools import cached_property

from dossim.execution.stopping import StoppingRule, TaggedTable
from dossim.studies.axes import Variations
from dossim.studies.design.population import Figures, Wanted
from dossim.studies.seating import UNTRAINED, skill_table
from reports.measurement.figures import Choice
from reports.measurement.targets import Target, wants_skill
from reports.stats.statistic import Estimate
from reports.studies.design.candidates import Candidate, finalists, screened
from reports.studies.design.saved import (
    FinalistSkillTable,
    FinalistTable,
    ScreeningSkillTable,
    ScreeningTable,
    Trial,
    at_each_size,
    notes_of,
)
from reports.wording import counted
from simulator.config.values import settings_text
from simulator.digests import derived_seed
from simulator.errors import InputError
from simulator.results.tags import Tags
from simulator.running.runner import Job, Runner
from simulator.running.tables import Player, TableSetup

BATCH = 32  # Candidates whose tallies are held at once.


@dataclass(frozen=True)
class CandidateTables:
    """Sets up the tables at which candidates are measured."""

    varied: Variations
    targets: Sequence[Target]
    skilled: Player | None  # None if there are no skill tables.

    def to_confirm(self, changes: Choice) -> list[TaggedTable]:
        """Return a candidate's table at each size, followed by one for skill if it needs one."""
        tables: list[TaggedTable] = []
        for settings in at_each_size(changes, self.targets):
            table = self.varied.table(settings)
            tables.append((FinalistTable(settings), table))
            if self.skilled and (beside := skill_table(self.varied.context, table, self.skilled)):
                tables.append((FinalistSkillTable(settings), beside))
        return tables

    def to_screen(self, changes: Choice) -> list[TaggedTable]:
        """Return the same tables with other deals and no training, and skill only if wanted."""
        roles: dict[type[Tags], type[Tags]] = {FinalistTable: ScreeningTable}
        if wants_skill(self.targets):
            roles[FinalistSkillTable] = ScreeningSkillTable
        return [
            (roles[type(tags)].from_json(tags.to_json()), self.cheapened(table))
            for tags, table in self.to_confirm(changes)
            if type(tags) in roles
        ]

    def cheapened(self, table: TableSetup) -> TableSetup:
        players = [
            self.stand_in(each) if table.training_job_for(each) else each for each in table.players
        ]
        return TableSetup(table.rules, players, derived_seed(table.seed, "screening"))

    def stand_in(self, learner: Player) -> Player:
        other = self.varied.context.roster.player(UNTRAINED)
        return replace(other, name=learner.name, traits=learner.traits)

    @cached_property
    def approximated(self) -> list[int]:
        """The indices of the targets that are screened with a stand-in at the table."""
        trained = {type(tags) for tags, table in self.to_confirm({}) if table.training_jobs}
        return [
            index
            for index, target in enumerate(self.targets)
            if FinalistTable in trained or (trained and wants_skill([target]))
        ]


@dataclass
class PlayingEvaluator:
    """Plays candidates. Of screening it keeps only the figures, in the study's notes."""

    tables: CandidateTables
    stopping: StoppingRule
    runner: Runner

    def __post_init__(self) -> None:
        # A candidate that stalls is dropped after its first few games, so needs no warning.
        self.runner.has_warned_of_stalls = True
        self.notes = notes_of(self.runner.study)
        self.confirmed: list[Choice] = []
        self.trials = {
            key_of(each["changes"], each["games"]): each for each in self.notes["trials"]
        }

    @property
    def approximated(self) -> Wanted:
        return self.tables.approximated

    def screen(self, candidates: Sequence[Choice], games: int) -> list[Figures]:
        new = [each for each in candidates if key_of(each, games) not in self.trials]
        with self.runner.stage(f"Screening {counted(len(new), 'candidate')}", None):
            for first in range(0, len(new), BATCH):
                self.screen_batch(new[first : first + BATCH], games)
        trials = (self.trials[key_of(each, games)] for each in candidates)
        return [[Estimate(**each) for each in trial["figures"]] for trial in trials]

    def screen_batch(self, candidates: Sequence[Choice], games: int) -> None:
        """Play some candidates, note their figures, and then drop their tables."""
        jobs, refusals = [], {}
        for index, changes in enumerate(candidates):
            try:
                tables = self.tables.to_screen(changes)
            except InputError as error:
                refusals[index] = str(error)
            else:
                jobs += [Job(tags, table, games, speed_group=tags.role) for tags, table in tables]
        self.runner.play(jobs)
        trials = [
            self.trial(changes, games, refusals.get(index, ""))
            for index, changes in enumerate(candidates)
        ]
        # The tables go first. If Ctrl-C left one behind, a later level would add to its games.
        for role in (ScreeningTable, ScreeningSkillTable):
            self.runner.forget(role, lambda tags: True)
        self.notes["trials"] += trials
        self.trials |= {key_of(each["changes"], games): each for each in trials}

    def trial(self, changes: Choice, games: int, refusal: str) -> Trial:
        """Sum up a candidate's screening. `refusal` says why it could not be played, if so."""
        study, targets = self.runner.study, self.tables.targets
        own = screened(study, changes)
        figures = figures_of(own) if own else [Estimate()] * len(targets)
        return Trial(
            changes=changes,
            games=games,
            played=own.games if own else 0,
            figures=[asdict(each) for each in figures],
            left_out=[str(each.caveat or "") for each in own.judgements] if own else [],
            refusal=refusal,
        )

    def confirm(self, candidates: Sequence[Choice]) -> list[Figures]:
        new = [each for each in candidates if each not in self.confirmed]
        self.confirmed += new
        tables = [table for changes in new for table in self.tables.to_confirm(changes)]
        self.stopping.play(self.runner, tables, "Confirming on fresh deals")
        return [*map(figures_of, finalists(self.runner.study.pooled(), candidates))]


def key_of(changes: Choice, games: int) -> tuple[str, int]:
    return settings_text(changes), games


def figures_of(candidate: Candidate) -> Figures:
    return [each.bounds for each in candidate.judgements]
