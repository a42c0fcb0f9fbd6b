"""Planning `tune`: a search, and then tables that measure its result and its habits."""

import os
from dataclasses import replace
from pathlib import Path

from dossim.execution.planning import Arguments, StudyContext, StudyPlan
from dossim.execution.stalls import all_hopeless
from dossim.execution.stopping import StoppingRule, TaggedTable
from dossim.limits import DEFAULT_GAMES, DEFAULT_GENERATIONS, TRIAL_GAMES
from dossim.studies.seating import usual_size
from reports.studies.tune.saved import (
    AfterTable,
    BeforeTable,
    StartTable,
    TipTable,
    TunedStrategy,
    TuneNotes,
    notes_of,
)
from simulator.config.toml_files import read_file
from simulator.config.values import Name
from simulator.errors import InputError
from simulator.results.folders import partial_of
from simulator.results.writing import write_whole
from simulator.running.runner import Runner
from simulator.running.tables import Player
from strategies.python.strategy import PythonStrategy
from strategies.specs import split_spec
from strategies.tuning.parameters import saved_text, starting_player
from strategies.tuning.search import Tuning
from strategies.tuning.tips import habits_of
from strategies.weighted.strategy import WeightedStrategy


def plan(context: StudyContext, given: Arguments) -> StudyPlan:
    """Check the options of `tune`, and say what to play."""
    roster, stopping = context.roster, StoppingRule.read(given, DEFAULT_GAMES)
    before = roster.player("greedy" if given.player is None else roster.spec_of(given.player))
    arguments = given.replace(
        player=before.spec,
        against=roster.specs_of(given.against),
        save=None if given.save is None else str(given.save),
        table_size=given.table_size or usual_size(2, [context.rules]),
        trial_games=given.trial_games or min(TRIAL_GAMES, stopping.games or TRIAL_GAMES),
        **stopping.arguments,
    )
    tuning = tuning_for(context, before, arguments)
    path = None if arguments.save is None else file_to_save(roster.base, arguments.save, before)

    def play(runner: Runner) -> None:
        notes, search = notes_of(runner.study), tuning
        is_default = stopping.is_default and arguments.generations == DEFAULT_GENERATIONS
        if is_default and len(notes["history"]) <= 1 and all_hopeless(runner, setups):
            search = replace(tuning, generations=1)
        tuned = named(search.search(runner, notes["history"], "Tuning"), before, path, arguments)
        text = saved_text(tuned, source_from(path, before.spec, roster.base))
        notes["tuned"] = tuned_note(tuning, tuned, text)
        tables = strength_tables(tuning, before, tuned) + tip_tables(tuning, tuned)
        tables += start_tables(tuning, before)
        stopping.play(runner, tables, "Measuring on fresh deals")
        if path:  # Not yet under its own name: resuming may need the player's file that is there.
            content = f"# {runner.study.output['command']}\n{text}".encode(errors="replace")
            write_whole(partial_of(path, runner.study), content)

    setups = [table for _, table in strength_tables(tuning, before, tuning.start)]
    typed = {"save": arguments.save or "tuned.toml"}  # Only the command insists on a file.
    return StudyPlan(arguments, play, setups, TuneNotes(history=[]), saves=path, typed_as=typed)


def tuning_for(context: StudyContext, player: Player, arguments: Arguments) -> Tuning:
    return Tuning(
        start=starting_player(player, context.rules),
        opponents=context.roster.players(arguments.against or ["greedy"]),
        plays_itself=not arguments.against,
        table_size=arguments.table_size,
        rules=context.rules,
        seed=context.seed,
        generations=arguments.generations,
        games=arguments.trial_games,
    )


def named(found: Player, before: Player, path: Path | None, arguments: Arguments) -> Player:
    """Give the player that the search found a name and a description of its own."""
    name = (path and Name().convert(path.stem[:80])) or f"{before.name[:74]} tuned"
    about = f"Found by `dossim tune` for {arguments.table_size} players."
    assert isinstance(found.strategy, PythonStrategy | WeightedStrategy)  # No other can be tuned.
    strategy = replace(found.strategy, about=about)
    return replace(found, name=name, spec=arguments.save or name, strategy=strategy)


def tuned_note(tuning: Tuning, tuned: Player, text: str) -> TunedStrategy:
    return TunedStrategy(
        name=tuned.name,
        text=text,
        weights={each.name: tuned.parameters[each.name] for each in tuning.tunable},
        start={each.name: each.start for each in tuning.tunable},
    )


def strength_tables(tuning: Tuning, before: Player, after: Player) -> list[TaggedTable]:
    """Seat the player, before and after tuning, against each opponent.

    The search plays other seeds, so the study's own seed gives fresh deals.
    """
    return [
        (role(rival.name), tuning.table(subject, rival, tuning.seed))
        for rival in tuning.opponents
        for role, subject in ((BeforeTable, before), (AfterTable, after))
    ]


def start_tables(tuning: Tuning, before: Player) -> list[TaggedTable]:
    """Seat the search's starting weights against each opponent, if they are not the player's."""
    if tuning.start.identity == before.identity:
        return []
    start = replace(tuning.start, name="starting weights", spec="starting weights")
    return [
        (StartTable(rival.name), tuning.table(start, rival, tuning.seed))
        for rival in tuning.opponents
    ]


def tip_tables(tuning: Tuning, tuned: Player) -> list[TaggedTable]:
    """Seat the tuned player without each of its habits, against copies that keep it."""
    tables: list[TaggedTable] = []
    for habit in habits_of(tuned, tuning.start, tuning.rules):
        lacking = replace(tuned, name="without the habit", parameters=habit.without)
        tables.append((TipTable(habit.tip), tuning.table(lacking, tuned, tuning.seed)))
    return tables


def file_to_save(base: Path, save: str, player: Player) -> Path:
    """Check that the tuned player can be saved under this name, and return the full path."""
    if player.spec.startswith("<"):
        raise InputError(
            f"A saved strategy can only be based on a file. Move {player.name} into one."
        )
    path = (base / os.path.expanduser(save)).absolute()
    if path.suffix.lower() != ".toml":
        raise InputError(f"A tuned strategy is saved as TOML. End the name {path.name} in .toml.")
    return path


def source_from(path: Path | None, spec: str, base: Path) -> str:
    """Return `based_on` for a file saved at `path`: the Python strategy behind a spec."""
    source = split_spec(spec)[0]
    file, colons, function = source.partition("::")
    if file.lower().endswith(".toml"):
        based_on = str(read_file(base / file).get("based_on", ""))
        return source_from(path, based_on, (base / file).parent)
    if not path or not file.lower().endswith(".py"):
        return source
    return Path(os.path.relpath(base / file, path.parent)).as_posix() + colons + function
