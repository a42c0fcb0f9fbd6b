"""The parts of a screen that come from a study: a scorecard, the cards' worth or a search."""

from collections.abc import Callable, Hashable, Mapping
from dataclasses import dataclass, replace
from functools import lru_cache

import numpy as np

from dossim.execution.outputs import RunOptions
from dossim.execution.playing import execute
from dossim.execution.result import Result
from dossim.kinds import STUDIES
from dossim.lab.edition import OFFICIAL, Edition, Figures, Version
from dossim.lab.goals import design_options
from dossim.lab.jobs import Job
from dossim.lab.pages import render
from dossim.studies import plan_study
from dossim.studies.seating import usual_size
from reports.distributions import distribution_chart
from reports.measurement.figures import TYPICAL, Case, Lineup
from reports.measurement.metrics import MINUTES, STARTER_WINS, STRONG_WINS, Metric
from reports.measurement.targets import SURELY
from reports.page import Cell, Distribution, Scorecard, Topic
from reports.studies import analyse
from reports.studies.compare.blocks import main_metrics, scorecard
from reports.studies.compare.comparison import Comparison
from reports.studies.design import findings, report
from reports.studies.design.candidates import Design
from reports.words.figures import score_cell
from simulator.engine.recording.counters import TICKS_PER_MINUTE
from simulator.invocation import program
from simulator.results.saved_study import SavedStudy
from simulator.results.tallies import LENGTH_EDGES, Tally
from simulator.rules.options import PRESETS, Rules
from simulator.running.progress import Progress
from strategies.players import Roster

SEED = 1  # Every version is played on the same deals, so that its figures are the same each time.
USUAL_PLAYERS = 4
LONGEST_NAME = 50  # Of an edition, so that its version fits after it.


@lru_cache(maxsize=4)
def known_under(_: Rules) -> dict[Hashable, Tally]:
    """Return the tallies played so far under some rules. Each edit meets the same baseline."""
    return {}


def run_study(
    job: Job,
    kind: str,
    options: Mapping[str, object],
    preview: Callable[[SavedStudy], None] | None = None,
) -> Result:
    """Play a study as its command does. `preview` is shown it after each stage that adds games.

    A stage ends where the study planned to stop and look, so its verdicts hold there.
    """
    planned, games = plan_study(STUDIES[kind], Roster(), {"seed": SEED, **options}), [0]
    study = planned.study

    def watch(progress: Progress) -> None:
        job.progress = progress
        if preview and progress.is_over and progress.done == progress.total:
            games.append(sum(table.tally.games for table in study.tables))
            if games[-1] > games[-2] and not job.stop.is_set():
                preview(replace(study, complete=True))

    job.result = execute(
        planned, RunOptions(progress=watch, stop=job.stop), known_under(study.rules)
    )
    return job.result


def command_of(study: SavedStudy) -> str:
    return program() + study.output["command"].removeprefix("dossim")


@dataclass(frozen=True)
class Subject:
    """A version, and all else that the designer has chosen and that its figures depend on."""

    edition: Edition
    version: Version
    against: int
    players: int
    pace: float | None

    @classmethod
    def of(cls, edition: Edition, version: Version) -> "Subject":
        choices = edition.choices
        against = choices.against if choices.against in edition.versions else OFFICIAL
        subject = cls(edition, version, against, USUAL_PLAYERS, choices.pace)
        sizes, usual = subject.sizes, usual_size(USUAL_PLAYERS, [version.rules])
        fitting = [size for size in (choices.players, usual, *sizes) if size and size in sizes]
        return replace(subject, players=[*fitting, usual][0])

    @property
    def key(self) -> tuple[int, int, int, float | None]:
        return self.version.number, self.against, self.players, self.pace

    @property
    def rules(self) -> Rules:
        name = str(self.version.rules.name)[:LONGEST_NAME]
        return self.version.rules.replace(name=f"{name}, version {self.version.number}")

    @property
    def baseline(self) -> Rules:
        if self.against == OFFICIAL:
            return PRESETS["official"]
        return self.edition.versions[self.against].rules.replace(name=f"version {self.against}")

    @property
    def sizes(self) -> list[int]:
        """The numbers of players that both the version and its baseline can seat."""
        return [
            size for size in self.version.rules.table_sizes if size in self.baseline.table_sizes
        ]

    @property
    def is_unchanged(self) -> bool:
        return self.version.rules.to_dict() == self.baseline.to_dict()

    @property
    def pacing(self) -> dict[str, float]:
        return {"pace": self.pace} if self.pace else {}

    def compare(self, job: Job) -> None:
        """Show the scorecard as it fills, and then the findings."""

        def show(study: SavedStudy, result: Result | None = None) -> None:
            comparison = Comparison.of(study.pooled())
            casual = [side.cases.get(Lineup(TYPICAL, self.players)) for side in comparison.sides]
            before, after = casual
            if not (before and after):
                return
            figures, is_same = scorecard(comparison, main_metrics(comparison)), self.is_unchanged
            html = render(
                "figures.html",
                subject=self,
                scorecard=with_one_side(figures) if is_same else figures,
                minutes=[figure_text(case, MINUTES) for case in (before, after)],
                lengths=lengths_chart(before, after),
                page=result and result._analysis.page,
                command=command_of(study),
            )
            job.show(html)
            self.edition.record(self.version.number, main_figures(after))
            earlier = self.edition.versions.get(self.against or 1)
            if earlier and earlier.number != self.version.number and earlier.rules == self.baseline:
                self.edition.record(earlier.number, main_figures(before))

        options = {"variants": [self.rules], "rules": self.baseline, "table_sizes": self.players}
        result = run_study(job, "compare", options | self.pacing, show)
        show(result._study, result)

    def cards(self, job: Job) -> None:
        def show(study: SavedStudy) -> None:
            page, command = analyse(study).page, command_of(study)
            is_partial = all(table.tags["table"] == TYPICAL for table in study.tables)
            context = {"page": page, "command": command, "is_partial": is_partial}
            job.show(render("worth.html", subject=self, **context))

        options = {"rules": self.rules, "table_size": self.players}
        show(run_study(job, "cards", options, show)._study)

    def design(self, job: Job) -> None:
        wish = self.edition.choices.wish
        assert wish, "No search is begun without one."
        options = design_options(wish, self.rules) | {"table_size": self.players}
        result = run_study(job, "design", {"rules": self.rules, **options, **self.pacing})
        design = Design.from_study(result._study.pooled())
        best = [replace(each, name=f"Option {at}") for at, each in enumerate(design.best, 1)]
        design = replace(design, best=best)
        if best and best[0].status == SURELY and not best[0].changes:
            best = best[:1]
        sentences = findings.findings(design)
        if best:  # The options say the first, and the lab has no flags to give.
            sentences = [each for each in sentences[1:] if "--" not in each]
        html = render(
            "search.html",
            subject=self,
            options=[(each, each.phrase(design.rules), each.status == SURELY) for each in best],
            scorecards=report.scorecard(design),
            findings=sentences,
            page=result._analysis.page,
            command=command_of(result._study),
        )
        job.show(html)


def with_one_side(figures: Scorecard) -> Scorecard:
    """Keep only the first of two sides that are the same, so that there is nothing to judge."""
    topics = [
        Topic(heading, [[Cell(""), *before[1:]], *others])
        for heading, (before, _, *others) in figures.topics
    ]
    return replace(figures, topics=topics)


def figure_text(case: Case, metric: Metric) -> str:
    return str(score_cell(case.figure(metric), is_cited=False).text)


def main_figures(case: Case) -> Figures:
    return Figures(
        players=case.lineup.size,
        minutes=figure_text(case, MINUTES),
        skill=figure_text(case, STRONG_WINS) if case.strong else "",
        starter=figure_text(case, STARTER_WINS),
    )


def lengths_chart(before: Case, after: Case) -> Distribution | None:
    """Chart how many minutes the games last, with both sides' games binned by whole minutes."""
    if before.breakdown or after.breakdown:
        return None
    minutes = np.arange(LENGTH_EDGES[-1] // TICKS_PER_MINUTE + 1)[:2_000]

    def by_minute(case: Case) -> np.ndarray:
        counts = case.table.tally["lengths.game_times"].sum(axis=0)
        below = np.interp(minutes * TICKS_PER_MINUTE, LENGTH_EDGES, [0, *counts.cumsum()])
        return np.diff(below)

    charts = distribution_chart(
        {"before": by_minute(before), "after": by_minute(after)},
        minutes,
        slug="lengths",
        title="How long casual players' games last",
        axis="minutes",
        population="games",
    )
    return charts[0] if charts else None
