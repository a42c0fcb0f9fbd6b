import os
from dataclasses import replace
from pathlib import Path
from typing import Any

from dossim import limits
from dossim.execution import study
from dossim.planning import Amount, Plan, Setting
from simulator.errors import InputError
from simulator.files import write_whole
from simulator.reading import read_file
from simulator.rules import TABLE_SIZE
from simulator.runner import Runner
from simulator.table import Player
from simulator.values import Name, read_value
from strategies.players import split_spec
from strategies.tips import habits_of
from strategies.tuning import Tuning, blank_slate, dials_of, saved_text, table_against


@study
def tune(
    setting: Setting,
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
    roster, rules, seed = setting.roster, setting.rules, setting.seed
    spec = "greedy" if player is None else roster.spec_of(player)
    before, specs = roster.player(spec), roster.specs_of(against)
    start, opponents = starting_player(before, setting), roster.players(specs or ["greedy"])
    size, amount = (
        read_value("players", TABLE_SIZE, table_size),
        Amount.read(games, precision, 20_000),
    )
    generations = read_value("generations", limits.GENERATIONS, generations)
    usual_trial = min(250, amount.games or 250)
    trial = read_value(
        "trial_games", limits.GAMES, usual_trial if trial_games is None else trial_games
    )
    tuning = Tuning(start, opponents, not specs, size, rules, seed, generations, trial)
    path = None if save is None else file_to_save(roster.base, save)
    name = Name().convert(path.stem[:80]) if path else f"{before.name[:74]} tuned"
    if path and spec.startswith("<"):
        raise InputError(f"A saved strategy can only be based on a file. Move {spec} into one.")
    names = [dial.name for dial in dials_of(start)]

    def play(runner: Runner) -> None:
        notes = runner.record.notes
        found = tuning.search(runner, notes.setdefault("history", []), "Tuning")
        tuned = replace(found, name=name or "tuned", spec=str(save or name))
        about = f"Found by `dossim tune` for {size} players."
        text = saved_text(tuned, tuned.name, about, source_from(path, spec, roster.base))
        notes["tuned"] = {"name": tuned.name, "text": text}
        for key, each in (("weights", tuned), ("start", start)):
            notes["tuned"][key] = {name: each.parameters[name] for name in names}
        if path:
            write_whole(
                path, f"# {runner.record.output['command']}\n{text}".encode(errors="replace")
            )
        tables = [
            (
                {"role": role, "opponent": rival.name},
                table_against(subject, rival, size, rules, seed),
            )
            for rival in opponents
            for role, subject in (("before", before), ("after", tuned))
        ]
        for habit in habits_of(tuned, start, rules):
            lacking = replace(tuned, name="without the habit", parameters=habit.without)
            tables.append(
                (
                    {"role": "tip", "tip": habit.tip},
                    table_against(lacking, tuned, size, rules, seed),
                )
            )
        amount.play(runner, tables, "Measuring on fresh deals")

    arguments = {"player": spec, "against": specs, "save": save and str(save), "table_size": size}
    arguments |= {"generations": generations, "trial_games": trial} | amount.arguments()
    tables = [
        table_against(each, o, size, rules, seed) for each in (before, start) for o in opponents
    ]
    return Plan(arguments, play, tables, saves=path)


def starting_player(player: Player, setting: Setting) -> Player:
    """`greedy` has no numbers of its own, so it stands for a weight on every word."""
    if player.strategy.fingerprint != "greedy":
        return player
    slate = blank_slate(setting.rules)
    weights = {name: parameter.default for name, parameter in slate.parameters.items()}
    return replace(player, strategy=slate, parameters=weights)


def file_to_save(base: Path, save: Any) -> Path:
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
