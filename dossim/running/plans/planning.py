"""Turning a study's options into a checked plan. Nothing is played or written here."""

import json
import secrets
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from typing import Self

from dossim import limits
from dossim.running.plans.command_lines import command_for
from dossim.running.plans.kinds import StudyKind
from simulator.config.values import read_value
from simulator.errors import InputError, reading
from simulator.results.arguments import Arguments
from simulator.results.pace import SECONDS
from simulator.results.saved_study import Output, SavedStudy
from simulator.results.tags import Json
from simulator.rules.changes import changed, read_changes
from simulator.rules.files import load_rules
from simulator.rules.options import MAX_PLAYERS, Rules
from simulator.running.runner import Runner
from simulator.running.tables import TableSetup
from simulator.version import VERSION
from strategies.players import Roster

CONTEXT_OPTIONS = ("rules", "set", "seed")


@dataclass(frozen=True)
class StudyContext:
    """What every planner is given: the rules, the seed, and the roster that reads its players."""

    rules: Rules
    changes: dict[str, object]  # From --set, and already in `rules`.
    seed: int
    roster: Roster
    # The rules' name with those changes. It is only shown: a saved study is known by `rules.name`.
    title: str | None = None

    @classmethod
    def read(cls, roster: Roster, rules: object, changes: object, seed: object) -> Self:
        """Read the CONTEXT_OPTIONS, choosing a seed if there is none."""
        seed = secrets.randbelow(10**9) if seed is None else read_value("seed", limits.SEED, seed)
        with reading(rules):
            given = load_rules(rules, roster.base)
        with reading(changes):
            checked = read_changes(changes)
            new = changed(given, checked)
        return cls(new if new == given else new.replace(name=None), checked, seed, roster, new.name)

    def default_seats(self, players: object) -> list[str]:
        """Read the players of one table. If nobody was named, the usual ones form a team each."""
        specs = self.roster.specs_of(players)
        if players is limits.DEFAULT_TABLE:
            size = self.rules.team_size
            return [spec for spec in specs[: MAX_PLAYERS // size] for _ in range(size)]
        return specs

    def checked_spec(self, player: object) -> str:
        """Write a player as a spec, and refuse it now if it is wrong, even if it never plays."""
        return self.roster.player(self.roster.spec_of(player)).spec

    def table(self, specs: Iterable[str], rules: Rules | None = None) -> TableSetup:
        return TableSetup(rules or self.rules, self.roster.players(specs), self.seed)


@dataclass(frozen=True)
class Plan:
    """What a planner returns: a study that has been checked, and is ready to play."""

    arguments: Arguments
    play: Callable[[Runner], None]
    tables: list[TableSetup]  # Enough of them to compile every strategy, and the largest.
    notes: Mapping[str, object] = field(default_factory=dict)  # Those known before any play.
    saves: Path | None = None  # A file outside the results folder. `play` writes its partial file.
    own_files: Sequence[str] = ()  # What it may write inside that folder, as no other study does.
    # For the command that reproduces it: any arguments that are typed differently there.
    typed_as: Mapping[str, object] = field(default_factory=dict)
    versions: Mapping[str, int] = field(default_factory=dict)  # Besides those of its strategies.
    overlaps_training: bool = False  # `play` starts with tables that need no training.


@dataclass(frozen=True)
class PlannedStudy:
    """A plan, and the study as it would be saved before any play."""

    study: SavedStudy
    plan: Plan
    roster: Roster


def plan_study(kind: StudyKind, roster: Roster, options: Mapping[str, object]) -> PlannedStudy:
    """Check a study's own options and its CONTEXT_OPTIONS, and plan it."""
    own = {name: value for name, value in options.items() if name not in CONTEXT_OPTIONS}
    with naming_option(options):
        context = StudyContext.read(roster, *map(options.get, CONTEXT_OPTIONS))
        plan = kind.planner(context, **kind.defaults | own)
    roster.check_new_cards([context.rules, *(table.rules for table in plan.tables)])
    rules, arguments = context.rules, plan.arguments.to_json()
    shared = {"seed": context.seed, "rules": rules.to_dict(), "rules_name": rules.name}
    command = command_for(kind, {**arguments, **plan.typed_as}, context.seed, rules)
    study = SavedStudy(
        kind.name,
        as_saved(arguments | shared),
        roster.fingerprints,
        versions=roster.versions | dict(plan.versions),
        notes=as_saved(plan.notes),
        output=Output(command=command, base=str(roster.base.absolute()), dossim=VERSION),
    )
    if context.title and not rules.name:
        study.output["rules_title"] = context.title
    return PlannedStudy(study, plan, roster)


@contextmanager
def naming_option(options: Mapping[str, object]) -> Iterator[None]:
    """Give an input error the option that holds what was being read, or else that is its field."""
    try:
        yield
    except InputError as error:
        for name, value in options.items():
            items = value if isinstance(value, list | tuple) else ()
            if any(str(each) == error.argument for each in [value, *items]):
                error.option, error.field = name, error.field or name
                break
        else:
            error.option = error.field if error.field in options else None
        raise


def as_saved(document: Mapping[str, object]) -> Json:
    """Copy some data through JSON, so that it has lists for tuples, as a resumed study would."""
    return dict(json.loads(json.dumps(document)))


def read_pace(name: str, seconds: object) -> float:
    return read_value(name, SECONDS, seconds)
