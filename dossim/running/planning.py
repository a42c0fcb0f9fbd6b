"""What the studies share in turning their options into a checked plan."""

import json
import secrets
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field, replace
from inspect import Parameter, signature
from pathlib import Path
from typing import Any

from dossim import limits
from dossim.running.command_lines import command_for
from reports.stats.estimates import win_rates
from simulator.config.values import read_value
from simulator.errors import InputError
from simulator.results.saved_study import SavedStudy
from simulator.results.tags import Json
from simulator.results.tallies import Tally
from simulator.rules.changes import changed, read_changes
from simulator.rules.files import load_rules
from simulator.rules.options import Rules
from simulator.running.runner import Job, Runner
from simulator.running.tables import TableSetup
from strategies.players import Roster

SHARED = ("rules", "set", "seed")
FIRST_CHECK = 256  # Games. Fewer would give too rough an idea of the interval's width.


@dataclass(frozen=True)
class StudyContext:
    """What every study is given."""

    rules: Rules
    changes: Json  # From --set, and already in `rules`.
    seed: int
    roster: Roster

    @classmethod
    def read(
        cls, roster: Roster, rules: Any = None, changes: Any = None, seed: Any = None
    ) -> "StudyContext":
        changes = read_changes(changes)
        seed = secrets.randbelow(10**9) if seed is None else read_value("seed", limits.SEED, seed)
        return cls(changed(load_rules(rules, roster.base), changes), changes, seed, roster)

    def table(self, specs: Iterable[str], rules: Rules | None = None) -> TableSetup:
        return TableSetup(rules or self.rules, self.roster.players(specs), self.seed)

    def arguments(self) -> Json:
        return {"seed": self.seed, "rules": self.rules.to_dict(), "rules_name": self.rules.name}


@dataclass(frozen=True)
class Plan:
    """A study that has been checked, and is ready to play."""

    arguments: Json  # The study's own options, in a form that plans the same study again.
    play: Callable[[Runner], None]
    tables: list[TableSetup]  # Enough of them to compile every strategy, and the largest.
    saves: Path | None = None  # A file outside the results folder.
    notes: Json = field(default_factory=dict)


@dataclass(frozen=True)
class Study:
    record: SavedStudy
    plan: Plan


def planner_of(kind: str) -> Callable[..., Plan]:
    import dossim

    return getattr(dossim, kind).__wrapped__


def parameters_of(planner: Callable[..., Plan]) -> list[Parameter]:
    """A study's own options, which follow its Setting."""
    return list(signature(planner).parameters.values())[1:]


def options_of(kind: str) -> list[str]:
    return [*(each.name for each in parameters_of(planner_of(kind))), *SHARED]


def prepare(kind: str, roster: Roster, /, *given: Any, **options: Any) -> Study:
    """Check a study's options, and plan it. Nothing is played or written."""
    setting = StudyContext.read(roster, *(options.pop(name, None) for name in SHARED))
    plan = planner_of(kind)(setting, *given, **options)
    arguments = as_saved(plan.arguments | setting.arguments())
    record = SavedStudy(kind, arguments, roster.fingerprints, notes=as_saved(plan.notes))
    record.output = {"command": command_for(kind, arguments), "base": str(roster.base.absolute())}
    return Study(record, plan)


def as_saved(document: Json) -> Json:
    """With lists for tuples, as a resumed study would have it."""
    return dict(json.loads(json.dumps(document)))


@dataclass(frozen=True)
class StoppingRule:
    """How much to play at each table: a number of games, or until win rates are precise enough."""

    games: int | None
    precision: float | None

    @classmethod
    def read(cls, games: Any, precision: Any, usual: int) -> "StoppingRule":
        if precision is None:
            return cls(read_value("games", limits.GAMES, usual if games is None else games), None)
        if games is not None:
            raise InputError("Give either games or precision, not both.")
        points = precision.strip().removesuffix("%") if isinstance(precision, str) else precision
        return cls(None, read_value("precision", limits.PRECISION, points))

    def arguments(self) -> Json:
        return {"games": self.games, "precision": self.precision}

    def play(
        self, runner: Runner, tables: list[tuple[Json, TableSetup]], label: str = "Playing"
    ) -> list[Tally]:
        jobs = [Job(tags, table, self.games or FIRST_CHECK) for tags, table in tables]
        if self.precision is None:
            return runner.play(jobs, label)
        with runner.stage(f"{label} to ±{self.precision:g}", None):
            return play_until_precise(runner, jobs, self.precision / 100)


def play_until_precise(runner: Runner, jobs: list[Job], margin: float) -> list[Tally]:
    """Widths are checked at fixed numbers of games, so chunking cannot move where a run stops."""
    while True:
        tallies = runner.play(jobs)
        # A resumed study is already past its earlier checks.
        on_the_mark = all(
            tally.deals == job.deals for tally, job in zip(tallies, jobs, strict=True)
        )
        games = jobs[0].games
        widest = max(map(widest_margin, tallies)) if on_the_mark else 1.0
        if widest <= margin or games >= limits.GAMES.high:
            return tallies
        jobs = [replace(job, games=min(games + games // 6, limits.GAMES.high)) for job in jobs]


def widest_margin(tally: Tally) -> float:
    return max(
        1.0
        if rate.value is None or rate.low is None or rate.high is None
        else max(rate.value - rate.low, rate.high - rate.value)
        for rate in win_rates(tally)
    )


def read_pace(pace: Any, round_pace: Any) -> Json:
    given = {"pace": pace, "round_pace": round_pace}
    return {name: read_value(name, limits.SECONDS, value) for name, value in given.items()}
