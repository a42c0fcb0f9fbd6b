"""The commands that list rules and strategies, and print one as a file to edit."""

import sys
from contextlib import redirect_stdout
from typing import Any

import click

from dossim.cli import options
from dossim.cli.output import print_json
from simulator.config.values import plain_word, settings_text, written
from simulator.rules.options import OPTIONS, PRESET_MEANINGS, PRESETS, Rules, differences

STRATEGY_COLUMNS = ("Strategies", "Name", "How it plays, and its parameters")


def show_lists(title: str, hint: str, lists: dict[tuple[str, str, str], list[list[str]]]) -> None:
    from reports.page import Cell, Grid, Page, Section
    from reports.views import terminal

    tables = [
        Grid(
            heading, list(columns), [[Cell(text) for text in row] for row in rows], in_terminal=True
        )
        for (heading, *columns), rows in lists.items()
    ]
    terminal.show(Page(title, hint, [], [Section("", [*tables])]))


@click.command(short_help="List the rules, or print a rule set as a file to edit.")
@click.argument("name", required=False)
@options.together(options.changes, options.as_json)
def rules(name: str | None, set: tuple[str, ...], as_json: bool) -> None:
    """List the presets and the options. With the NAME of a preset or a file, print its rules.

    To start a house rule of your own: dossim rules official > house.toml
    """
    from simulator.rules.changes import changed, read_changes
    from simulator.rules.files import load_rules, rules_as_file

    if name or set:
        chosen = changed(load_rules(name), read_changes(set))
        if as_json:
            print_json(chosen.to_dict())
        else:
            click.echo(rules_as_file(chosen), nl=False)
    elif as_json:
        described = {
            key: {"official": each.default, "allowed": each.kind.allowed, "meaning": each.meaning}
            for key, each in OPTIONS.items()
        }
        print_json({"presets": {k: v.to_dict() for k, v in PRESETS.items()}, "options": described})
    else:
        presets = [
            [key, f"{PRESET_MEANINGS[key]}. {settings_text(differences(Rules(), preset))}".strip()]
            for key, preset in PRESETS.items()
        ]
        keys = [
            [f"{key}={written(each.default)}", f"{each.meaning} ({each.kind.allowed})"]
            for key, each in OPTIONS.items()
        ]
        lists = {
            ("Presets", "Name", "What it is"): presets,
            ("Options", "Official", "Meaning"): keys,
        }
        show_lists("Rules", "To print one as a file to edit: dossim rules NAME > house.toml", lists)


@click.command(short_help="List the strategies, or print one as a file to edit.")
@click.argument("name", required=False)
@click.option("--words", is_flag=True, help="List what a strategy can know about a move.")
@options.as_json
def strategies(name: str | None, words: bool, as_json: bool) -> None:
    """List the built-in strategies. With a NAME, print that one; with a file, check it.

    To start a strategy of your own: dossim strategies greedy > mine.py
    """
    if words:
        show_words(as_json)
    elif name:
        show_strategy(name, as_json)
    else:
        list_strategies(as_json)


def list_strategies(as_json: bool) -> None:
    from strategies.builtin.catalogue import NAMES
    from strategies.players import read_players
    from strategies.traits import TRAIT_MEANINGS

    found = [described(player) for player in read_players(NAMES)]
    if as_json:
        return print_json({"strategies": found})
    lists = {
        STRATEGY_COLUMNS: [strategy_row(each) for each in found],
        ("Traits of any player", "Trait", "Meaning"): [*map(list, TRAIT_MEANINGS.items())],
    }
    hint = "Give settings after a colon: wild-hoarder:release_at=3,slip=0.1"
    return show_lists("Players", hint, lists)


def show_strategy(name: str, as_json: bool) -> None:
    from simulator.running.replays import events_of
    from simulator.running.tables import TableSetup
    from strategies.builtin.catalogue import NAMES, source_of
    from strategies.players import read_players

    if plain_word(name) in NAMES and not as_json:
        return click.echo(source_of(plain_word(name)), nl=False)
    with redirect_stdout(sys.stderr):  # Whatever a plug-in prints must not spoil the JSON.
        players = read_players([name, "greedy"])
        if plain_word(name) not in NAMES:  # Some faults show only in play.
            list(events_of(TableSetup(Rules(target_score=10_000, round_limit=20), players, 0), 0))
    found = described(players[0])
    if as_json:
        return print_json({"strategies": [found]})
    hint = "It played a trial game without a fault."
    return show_lists(name, hint, {STRATEGY_COLUMNS: [strategy_row(found)]})


def described(player: Any) -> dict[str, Any]:
    """Every word is a parameter of a TOML strategy, so those without a weight are left out."""
    is_toml = hasattr(player.strategy, "weights")
    parameters = {key: value for key, value in player.parameters.items() if value or not is_toml}
    return {"name": player.name, "about": player.strategy.about, "parameters": parameters}


def strategy_row(strategy: dict[str, Any]) -> list[str]:
    parameters = strategy["parameters"]
    settings = settings_text(parameters) if len(parameters) <= 8 else f"{len(parameters)} numbers."
    return [strategy["name"], f"{strategy['about']} {settings}".strip()]


def show_words(as_json: bool) -> None:
    from strategies.features.vocabulary import glossary

    if as_json:
        return print_json({owner: glossary(owner) for owner in ("move", "view")})
    lists = {
        (f"Words of {owner}", "Word", "Meaning"): [list(each) for each in glossary(owner).items()]
        for owner in ("move", "view")
    }
    return show_lists("Words", "What a strategy can know. True counts as 1, and false as 0.", lists)


COMMANDS = [rules, strategies]
