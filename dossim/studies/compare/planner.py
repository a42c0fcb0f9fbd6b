import os
from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any

from dossim.limits import MAX_VARIANTS
from dossim.running.execution import study
from dossim.running.planning import Plan, StoppingRule, StudyContext, read_pace
from dossim.studies.seating import filled, round_robin, with_skill_table
from reports.metrics import PACE, ROUND_PACE
from simulator.config.values import Flag, as_list, read_value
from simulator.errors import InputError, located, quoted
from simulator.results.saved_study import Replay
from simulator.results.tags import Json
from simulator.rules.changes import changed, changes_text, read_changes
from simulator.rules.files import load_rules
from simulator.rules.options import TABLE_SIZE, Rules
from simulator.running.replays import kept_replay
from simulator.running.runner import Job, Runner
from simulator.running.tables import Player, TableSetup
from strategies.builtin.catalogue import HEURISTICS
from strategies.players import numbered

LEVELS = {"novice": ["child"], "typical": ["casual"], "skilled": ["tuned"]}
USUAL_GAMES = 30_000
RETUNE_GENERATIONS, RETUNE_GAMES = 30, 200
RETUNE_STEP = 0.3  # Smaller than usual, since `tuned` is already near a good strategy.
GAMES_TRIED_FOR_A_DIFFERENCE = 12


@study
def compare(
    setting: StudyContext,
    variants: Any,
    *,
    play: Any = (),
    table_sizes: Any = None,
    retune: bool = False,
    games: int | str | None = None,
    precision: float | None = None,
    pace: float = PACE,
    round_pace: float = ROUND_PACE,
) -> Plan:
    """What does this house rule change? Plays each variant and the baseline on the same deals."""
    sides = read_sides(setting, as_list(variants))
    specs = setting.roster.specs_of(play)
    sizes = read_sizes(table_sizes, len(specs))
    amount, retune = (
        StoppingRule.read(games, precision, USUAL_GAMES),
        read_value("retune", Flag(), retune),
    )
    comparison = Comparison(setting, sides, specs, sizes, amount)
    tables, entrants = comparison.tables(), comparison.entrants()
    ranking = comparison.ranking_tables(entrants)

    def play_all(runner: Runner) -> None:
        amount.play(runner, tables)
        fewer = -(-(amount.games or USUAL_GAMES) // (1 if specs else 10))
        runner.play([Job(tags, table, fewer) for tags, table in ranking], "Ranking strategies")
        if retune:
            amount.play(runner, comparison.retuned_tables(runner), "Playing the retuned strategies")
        runner.record.replays = [
            each for side in range(1, len(sides)) for each in pair(tables, side)
        ]

    arguments = {
        "variants": [{"name": side.name} | side.to_dict() for side in sides[1:]],
        "play": specs,
        "table_sizes": sizes,
        "retune": retune,
    }
    notes: Json = {"sides": [{"name": side.name, "rules": side.to_dict()} for side in sides]}
    notes |= {"entrants": [entrant.name for entrant in entrants]} if ranking else {}
    arguments |= amount.arguments() | read_pace(pace, round_pace)
    to_compile = [table for _, table in tables + ranking]
    to_compile += [setting.table(["tuned", "greedy"])] if retune else []
    return Plan(arguments, play_all, to_compile, notes=notes)


def read_sides(setting: StudyContext, variants: list[Any]) -> list[Rules]:
    """The baseline and then the variants, each with a name of its own."""
    if not 1 <= len(variants) <= MAX_VARIANTS:
        raise InputError(
            f"Give 1 to {MAX_VARIANTS} variants to compare, such as no-colour-bonus or hand_size=5."
        )
    sides = [setting.rules.replace(name=setting.rules.name or "baseline")]
    for variant in (read_variant(setting, each) for each in variants):
        name = wanted = (variant.name or changes_text(setting.rules, variant) or "no change")[:74]
        number = 1
        while any(name == side.name for side in sides):
            number += 1
            name = f"{wanted} ({number})"
        sides.append(variant.replace(name=name))
    return sides


def read_variant(setting: StudyContext, given: Any) -> Rules:
    if isinstance(given, Mapping):
        options = dict(given)
        return setting.rules.replace(name=options.pop("name", None), **read_changes(options))
    if isinstance(given, str) and given.strip(",") != given:
        raise InputError(
            f"{quoted(given)} has a comma at its end. For one variant of several rules, put no "
            "space after the commas; for several variants, put no commas between them."
        )
    if isinstance(given, str) and "=" in given and not os.path.isfile(setting.roster.base / given):
        return setting.rules.replace(**read_changes(given))
    whole = load_rules(given, setting.roster.base)
    return changed(whole, setting.changes).replace(name=whole.name)


def read_sizes(given: Any, players_named: int) -> list[int]:
    if given is None:
        given = [players_named] if players_named > 1 else [2, 3, 4]
    typed = given.split(",") if isinstance(given, str) else as_list(given)
    sizes = sorted({read_value("players", TABLE_SIZE, size) for size in typed or [""]})
    if sizes[0] < players_named:
        raise InputError(
            f"--play names {players_named} players, which a table of {sizes[0]} cannot seat. "
            "Name fewer, or raise --players."
        )
    return sizes


@dataclass(frozen=True)
class Comparison:
    setting: StudyContext
    sides: list[Rules]
    specs: list[str]  # From --play.
    sizes: list[int]
    amount: StoppingRule

    def tables(self) -> list[tuple[Json, TableSetup]]:
        """The sides of one table follow each other, so that an interrupted study has pairs."""
        tables = []
        for level, specs in ({"custom": self.specs} if self.specs else LEVELS).items():
            for size in self.sizes:
                for side, rules in enumerate(self.sides):
                    players = self.setting.roster.players(filled(specs, size))
                    with located(str(rules.name)):
                        table = TableSetup(rules, players, self.setting.seed)
                    tags = {"side": side, "table": level, "players": size}
                    tables += with_skill_table(self.setting, table, tags)
        return tables

    def entrants(self) -> list[Player]:
        return self.setting.roster.players(dict.fromkeys(self.specs) or [*HEURISTICS, "tuned"])

    def ranking_tables(self, entrants: list[Player]) -> list[tuple[Json, TableSetup]]:
        seed = self.setting.seed
        return [
            table
            for side, rules in enumerate(self.sides if len(entrants) > 1 else [])
            for table in round_robin(entrants, 2, rules, seed, {"role": "ranking", "side": side})
        ]

    def retuned_tables(self, runner: Runner) -> list[tuple[Json, TableSetup]]:
        """Each side starts from `tuned` and gets the same effort, the baseline included."""
        from strategies.tuning.search import Tuning, saved_text

        start, greedy = self.setting.roster.players(["tuned", "greedy"])
        tables, found, seed = [], [], self.setting.seed
        for size in self.sizes:
            for side, rules in enumerate(self.sides):
                tuning = Tuning(
                    start=start,
                    opponents=[greedy, start],
                    grows_field=True,
                    size=size,
                    rules=rules,
                    seed=seed,
                    generations=RETUNE_GENERATIONS,
                    games=min(RETUNE_GAMES, self.amount.games or RETUNE_GAMES),
                    first_step=RETUNE_STEP,
                )
                searches = runner.record.notes.setdefault("searches", {})
                history = searches.setdefault(f"{side} {size}", [])
                best = tuning.search(runner, history, f"Retuning {rules.name} for {size}")
                tuned = replace(best, name="retuned")
                table = TableSetup(rules, numbered([tuned] * size), seed)
                tags = {"side": side, "table": "retuned", "players": size}
                tables += with_skill_table(self.setting, table, tags)
                found.append({"side": side, "players": size, "toml": saved_text(tuned)})
        runner.record.notes["retuned"] = found
        return tables


def pair(tables: list[tuple[Json, TableSetup]], side: int) -> list[Replay]:
    """One game under the baseline and under a variant: an early one that differs, if any does."""
    main = [(tags, table) for tags, table in tables if tags["role"] == "main"]
    shown = [each for each in main if each[0]["table"] == "typical"] or main
    before, after = (next(table for tags, table in shown if tags["side"] == s) for s in (0, side))
    for game in range(GAMES_TRIED_FOR_A_DIFFERENCE):
        old = kept_replay(before, game, "before", {"side": side})
        new = kept_replay(after, game, "after", {"side": side})
        if old.events != new.events:
            break
    return [old, new]
