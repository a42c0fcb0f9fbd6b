"""What a planner is given, and what it returns."""

import secrets
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import cycle, islice
from pathlib import Path
from types import SimpleNamespace
from typing import Self

from dossim import limits
from simulator.config.values import read_value
from simulator.errors import reading
from simulator.results.saved_study import SavedStudy
from simulator.rules.changes import changed, changes_text, read_changes
from simulator.rules.files import load_rules
from simulator.rules.options import MAX_PLAYERS, PRESETS, Rules
from simulator.running.runner import Runner
from simulator.running.tables import TableSetup
from strategies.players import Roster

CONTEXT_OPTIONS = ("rules", "set", "seed")


class Arguments(SimpleNamespace):
    """A study's own options, as attributes. Its function in functions.py declares them."""

    def replace(self, **resolved: object) -> Self:
        return type(self)(**vars(self) | resolved)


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
            size, ranged = self.rules.team_size, self.rules.players
            seats = (
                nearest(len(specs) * size, ranged)
                if ranged
                else min(len(specs) * size, MAX_PLAYERS)
            )
            return [spec for spec in islice(cycle(specs), seats // size) for _ in range(size)]
        return specs

    def checked_spec(self, player: object) -> str:
        """Write a player as a spec, and refuse it now if it is wrong, even if it never plays."""
        return self.roster.player(self.roster.spec_of(player)).spec

    def table(self, specs: Iterable[str], rules: Rules | None = None) -> TableSetup:
        return TableSetup(rules or self.rules, self.roster.players(specs), self.seed)


@dataclass(frozen=True)
class StudyPlan:
    """What a planner returns: a study that has been checked, and is ready to play."""

    # As they are saved: plain data, from which the same study is planned again.
    arguments: Arguments
    play: Callable[[Runner], None]
    tables: list[TableSetup]  # Enough of them to compile every strategy, and the largest.
    notes: Mapping[str, object] = field(default_factory=dict)  # Those known before any play.
    saves: Path | None = None  # A file outside the results folder. `play` writes its partial file.
    own_files: Sequence[str] = ()  # What it may write inside that folder, as no other study does.
    # For the command that reproduces it: any arguments that are typed differently there.
    typed_as: Mapping[str, object] = field(default_factory=dict)
    versions: Mapping[str, int] = field(default_factory=dict)  # Besides those of its strategies.
    trains_later: bool = False  # `play` starts with tables that need no training, and then trains.


@dataclass(frozen=True)
class PlannedStudy:
    """A plan, and the study as it would be saved before any play."""

    study: SavedStudy
    plan: StudyPlan
    roster: Roster


def nearest(wanted: int, sizes: Iterable[int]) -> int:
    """Pick the table size that is nearest to the one wanted, and of two the smaller."""
    return min(sorted(sizes), key=lambda size: abs(size - wanted))


def preset_of(rules: Rules) -> str | None:
    return next((name for name, preset in PRESETS.items() if preset == rules), None)


def rule_words(rules: Rules) -> list[str]:
    """Write a rule set as options: a preset by name, and anything else with --set."""
    if preset := preset_of(rules):
        return [] if preset == "official" else ["--rules", preset]
    return ["--set", changes_text(Rules(), rules)]
