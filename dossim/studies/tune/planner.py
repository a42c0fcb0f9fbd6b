import os
from dataclasses import replace
from pathlib import Path
from typing import Any, cast

from dossim import limits
from dossim.running.execution import study
from dossim.running.planning import Plan, StoppingRule, StudyContext
from simulator.config.toml_files import read_file
from simulator.config.values import Name, read_value
from simulator.errors import InputError
from simulator.results.tags import Json
from simulator.results.writing import write_whole
from simulator.rules.options import TABLE_SIZE
from simulator.running.runner import Runner
from simulator.running.tables import Player, TableSetup
from strategies.players import split_spec
from strategies.tuning.search import Tuning, blank_slate, saved_text
from strategies.tuning.tips import habits_of

USUAL_TRIAL = 250


@study
def tune(
    setting: StudyContext,
    player: Any = None,
    *,
    against: Any = (),
    save: str | os.PathLike[str] | None = None,
    table_size: int = 2,
    generations: int = 100,
    trial_games: int | str | None = None,
    games: int | str | None = None,
    precision: float | None = None,
) -> Plan:
    """What is the best simple strategy under these rules?

    Each candidate of each generation plays `trial_games`. The result is then measured on fresh
    deals, with `games` at each table.
    """
    roster, amount = setting.roster, StoppingRule.read(games, precision, 20_000)
    before = roster.player("greedy" if player is None else roster.spec_of(player))
    specs = roster.specs_of(against)
    if trial_games is None:
        trial_games = min(USUAL_TRIAL, amount.games or USUAL_TRIAL)
    tuning = Tuning(
        start=starting_player(before, setting),
        opponents=roster.players(specs or ["greedy"]),
        grows_field=not specs,
        size=read_value("players", TABLE_SIZE, table_size),
        rules=setting.rules,
        seed=setting.seed,
        generations=read_value("generations", limits.GENERATIONS, generations),
        games=read_value("trial_games", limits.GAMES, trial_games),
    )
    path = None if save is None else file_to_save(roster.base, save, before)
    name = (path and Name().convert(path.stem[:80])) or f"{before.name[:74]} tuned"

    def play(runner: Runner) -> None:
        record = runner.record
        found = tuning.search(runner, record.notes["history"], "Tuning")
        about = f"Found by `dossim tune` for {tuning.size} players."
        described = replace(cast(Any, found.strategy), about=about)
        tuned = replace(found, name=name, spec=str(save or name), strategy=described)
        text = saved_text(tuned, source_from(path, before.spec, roster.base))
        record.notes["tuned"] = {"name": name, "text": text} | numbers_of(tuning, tuned)
        if path:
            write_whole(path, f"# {record.output['command']}\n{text}".encode(errors="replace"))
        tables = strength_tables(tuning, before, tuned) + tip_tables(tuning, tuned)
        amount.play(runner, tables, "Measuring on fresh deals")

    arguments = {
        "player": before.spec,
        "against": specs,
        "save": save and str(save),
        "table_size": tuning.size,
        "generations": tuning.generations,
        "trial_games": tuning.games,
    }
    to_compile = [table for _, table in strength_tables(tuning, before, tuning.start)]
    return Plan(arguments | amount.arguments(), play, to_compile, saves=path, notes={"history": []})


def numbers_of(tuning: Tuning, tuned: Player) -> Json:
    return {
        "weights": {dial.name: tuned.parameters[dial.name] for dial in tuning.dials},
        "start": {dial.name: dial.start for dial in tuning.dials},
    }


def strength_tables(tuning: Tuning, before: Player, after: Player) -> list[tuple[Json, TableSetup]]:
    """The search plays other seeds, so the study's own seed gives fresh deals."""
    return [
        ({"role": role, "opponent": rival.name}, tuning.table(subject, rival, tuning.seed))
        for rival in tuning.opponents
        for role, subject in (("before", before), ("after", after))
    ]


def tip_tables(tuning: Tuning, tuned: Player) -> list[tuple[Json, TableSetup]]:
    tables = []
    for habit in habits_of(tuned, tuning.start, tuning.rules):
        lacking = replace(tuned, name="without the habit", parameters=habit.without)
        tables.append(
            ({"role": "tip", "tip": habit.tip}, tuning.table(lacking, tuned, tuning.seed))
        )
    return tables


def starting_player(player: Player, setting: StudyContext) -> Player:
    """`greedy` has no numbers of its own, so it stands for a weight on every word."""
    if player.strategy.fingerprint != "greedy":
        return player
    slate = blank_slate(setting.rules)
    weights = {name: parameter.default for name, parameter in slate.parameters.items()}
    return replace(player, strategy=slate, parameters=weights)


def file_to_save(base: Path, save: Any, player: Player) -> Path:
    if player.spec.startswith("<"):
        raise InputError(
            f"A saved strategy can only be based on a file. Move {player.name} into one."
        )
    path = (base / os.path.expanduser(str(save))).absolute()
    if path.suffix.lower() != ".toml":
        raise InputError(f"A tuned strategy is saved as TOML. End the name {path.name} in .toml.")
    return path


def source_from(path: Path | None, spec: str, base: Path) -> str:
    """How the saved file names a Python strategy that it is based on."""
    source = split_spec(spec)[0]
    file, colons, function = source.partition("::")
    if file.lower().endswith(".toml"):
        return source_from(
            path, str(read_file(base / file).get("based_on", "")), (base / file).parent
        )
    if not path or not file.lower().endswith(".py"):
        return source
    return Path(os.path.relpath(base / file, path.parent)).as_posix() + colons + function
