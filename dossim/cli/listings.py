"""The commands that list rules and strategies, and print one as a file to edit."""

import logging
import sys
from collections.abc import Mapping
from contextlib import redirect_stdout
from pathlib import Path
from typing import TYPE_CHECKING, TypedDict

import click

from dossim.cli.commands import print_json
from dossim.options import JSON, OVERWRITE_FILE, SET, flag, switch
from reports.views.text import one_line
from simulator.cards import MAX_NEW_CARDS
from simulator.config.values import ValueType, plain_key, plain_word, settings_text, written
from simulator.errors import InputError, quoted
from simulator.invocation import program
from simulator.rules.answers import ANSWER_MEANINGS, ANSWER_TYPES, MAX_ANSWERS
from simulator.rules.changes import changed, read_changes
from simulator.rules.effects import EFFECT_MEANINGS, EFFECT_TYPES, MAX_EFFECTS
from simulator.rules.files import load_rules, rules_as_file
from simulator.rules.new_cards import CARD_MEANINGS, CARD_TYPES
from simulator.rules.options import OPTIONS, PRESET_MEANINGS, PRESETS, Rules, differences
from simulator.rules.terms import ACTIONS, CONDITION_WORDS, REPLIES, TARGETS, TRIGGERS

if TYPE_CHECKING:
    from simulator.running.tables import Player
    from strategies.card_mentions import CardMention
    from strategies.features.vocabulary import Owner

OWNERS: tuple["Owner", ...] = ("move", "view")
NAME = click.Argument(["name"], required=False)
WORDS = switch("--words", "List what a strategy can know about a move.")
SHEET = flag("--sheet", "FILE.html", "Write a rule sheet to print and play from.")
PLAY = flag(
    "--play",
    "PLAYER",
    "Seat these, and put their head starts and hand sizes on the sheet.",
    multiple=True,
)
CARDS = flag(
    "--cards", "FILE.html", "Write the cards that a box of DOS lacks, to print and cut out."
)
ALL = click.Option(["--all", "whole_deck"], is_flag=True, help="With --cards: the whole deck.")
TRIAL_RULES = flag("--rules", "NAME|FILE", "Check a strategy file under these rules.")
TO_PRINT = "to open in a browser and print"
LONG_GAME = {"target_score": 10_000, "round_limit": 20, "turn_limit": 1_000}
STRATEGY_COLUMNS = ("Strategies", "Name", "How it plays, and its parameters")


class StrategyListing(TypedDict):
    name: str
    about: str
    parameters: dict[str, float]


def show_lists(title: str, hint: str, lists: dict[tuple[str, str, str], list[list[str]]]) -> None:
    """Print some lists of two columns. Each key of `lists` is a title and the two headings."""
    from reports.page import Cell, Grid, Page, Section
    from reports.views import terminal

    tables = [
        Grid(
            heading, list(columns), [[Cell(text) for text in row] for row in rows], in_terminal=True
        )
        for (heading, *columns), rows in lists.items()
    ]
    terminal.show(Page(title, hint, [], [Section("", [*tables])]))


@click.command(
    short_help="List the rules, or print a rule set as a file, a sheet or cards.",
    epilog=f"To start a house rule of your own: {program()} rules official > house.toml",
    params=[NAME, SET, SHEET, PLAY, CARDS, ALL, OVERWRITE_FILE, JSON],
)
def rules(
    name: str | None,
    set: tuple[str, ...],
    sheet: str | None,
    play: tuple[str, ...],
    cards: str | None,
    whole_deck: bool,
    overwrite: bool,
    as_json: bool,
) -> None:
    """List the presets and the options. With the NAME of a preset or a file, print its rules."""
    if play and sheet is None:
        raise InputError("--play seats the players of a rule sheet. Add --sheet FILE.html.")
    if whole_deck and cards is None:
        raise InputError("--all prints the whole deck. Add --cards FILE.html.")
    is_printing = sheet is not None or cards is not None
    if not name and not set and not is_printing:
        return list_rules(as_json)
    chosen = changed(load_rules(name), read_changes(set))
    if is_printing:
        from dossim.sheets import card_sheet, page_path, rule_sheet

        # This is checked first, so that a refusal leaves neither file written.
        cards_path = None if cards is None else page_path(cards, "A sheet of cards", overwrite)
        if sheet and cards_path and cards_path.resolve() == Path(sheet).resolve():
            raise InputError("--sheet and --cards name the same file. Give each its own.")
        if sheet is not None:
            path = rule_sheet(sheet, chosen, play=play, overwrite=overwrite)
            click.echo(f"Rule sheet, {TO_PRINT}: {one_line(str(path))}", err=True)
        if cards is not None:
            path = card_sheet(cards, chosen, all=whole_deck, overwrite=overwrite)
            click.echo(f"Cards, {TO_PRINT}: {one_line(str(path))}", err=True)
    elif not as_json:
        click.echo(rules_as_file(chosen), nl=False)
    return print_json(chosen.to_dict(described=True)) if as_json else None


def fields_listed(
    meanings: Mapping[str, str], types: Mapping[str, ValueType[object]]
) -> dict[str, dict[str, str]]:
    """Describe each field of a new card, an effect or an answer."""
    return {key: {"allowed": types[key].allowed, "meaning": meanings[key]} for key in meanings}


def field_rows(fields: Mapping[str, Mapping[str, str]]) -> list[list[str]]:
    return [[key, f"{each['meaning']} ({each['allowed']})"] for key, each in fields.items()]


def list_rules(as_json: bool) -> None:
    cards = fields_listed(CARD_MEANINGS, CARD_TYPES)
    effects = fields_listed(EFFECT_MEANINGS, EFFECT_TYPES)
    answers = fields_listed(ANSWER_MEANINGS, ANSWER_TYPES)
    terms = {
        "triggers": {k: v.phrase.format(card="a card", match="") for k, v in TRIGGERS.items()},
        "conditions": {word: each.phrase for word, each in CONDITION_WORDS.items()},
        "actions": {word: each.meaning for word, each in ACTIONS.items()},
        "targets": {word: each.phrase for word, each in TARGETS.items()},
        "replies": {word: each.phrase for word, each in REPLIES.items()},
    }
    if as_json:
        options = {
            key: {"official": o.default, "allowed": o.value_type.allowed, "meaning": o.meaning}
            for key, o in OPTIONS.items()
        }
        presets = {name: preset.to_dict() for name, preset in PRESETS.items()}
        additions = {"cards": cards, "effects": effects, "answers": answers, **terms}
        return print_json({"presets": presets, "options": options, **additions})
    preset_rows = [
        [name, f"{PRESET_MEANINGS[name]}. {settings_text(differences(Rules(), preset))}".strip()]
        for name, preset in PRESETS.items()
    ]
    option_rows = [
        [f"{key}={written(each.default)}", f"{each.meaning} ({each.value_type.allowed})"]
        for key, each in OPTIONS.items()
    ]
    rows = {key: [list(each) for each in meanings.items()] for key, meanings in terms.items()}
    lists = {
        ("Presets", "Name", "What it is"): preset_rows,
        ("Options", "Official", "Meaning"): option_rows,
        (f"New cards (up to {MAX_NEW_CARDS})", "[[cards]]", "Meaning"): field_rows(cards),
        (f"Effects (up to {MAX_EFFECTS})", "[[effects]]", "Meaning"): field_rows(effects),
        ("What sets an effect off", "when", "It fires when"): rows["triggers"],
        ("What an effect can ask of its player", "if", "Meaning"): rows["conditions"],
        ("What an effect can do", "do", "What happens"): rows["actions"],
        ("Whom an effect falls on", "who", "Meaning"): rows["targets"],
        (f"Answers (up to {MAX_ANSWERS})", "[[answers]]", "Meaning"): field_rows(answers),
        ("What an answer can do", "do", "The effect that a player answers"): rows["replies"],
    }
    hint = (
        "To print a preset as a file to edit, with examples of cards, effects and answers: "
        f"{program()} rules official > house.toml"
    )
    return show_lists("Rules", hint, lists)


@click.command(
    short_help="List the strategies, or print one as a file to edit.",
    epilog=f"To start a strategy of your own: {program()} strategies greedy > mine.py",
    params=[NAME, WORDS, TRIAL_RULES, JSON],
)
def strategies(name: str | None, words: bool, rules: str | None, as_json: bool) -> None:
    """List the built-in strategies. With a NAME, print that one; with a file, check it."""
    from strategies.builtin.catalogue import NAMES

    if words and name:
        logging.getLogger("dossim").warning(
            f"Warning: --words is the same for every strategy, so {quoted(name)} is set aside."
        )
    if rules and (words or not name or plain_word(name) in NAMES):
        logging.getLogger("dossim").warning(
            "Warning: --rules is for checking a strategy file, so it is set aside."
        )
    if words:
        show_words(as_json)
    elif name:
        show_strategy(name, rules, as_json)
    else:
        list_strategies(as_json)


def list_strategies(as_json: bool) -> None:
    from strategies.builtin.catalogue import NAMES
    from strategies.players import read_players
    from strategies.settings import TRAITS

    found = [listing_of(player) for player in read_players(NAMES)]
    if as_json:
        return print_json({"strategies": found})
    lists = {
        STRATEGY_COLUMNS: [strategy_row(each) for each in found],
        ("Traits of any player", "Trait", "Meaning"): [[k, v.meaning] for k, v in TRAITS.items()],
    }
    hint = "Give settings after a colon: wild-hoarder:release_at=3,slip=0.1"
    return show_lists("Players", hint, lists)


def show_strategy(name: str, rules: str | None, as_json: bool) -> None:
    """Print a built-in strategy as a file, or check a user's file by playing it."""
    from strategies.builtin.catalogue import NAMES, source_of
    from strategies.players import read_players

    if plain_word(name) in NAMES and not as_json:
        return click.echo(source_of(plain_word(name)), nl=False)
    with redirect_stdout(sys.stderr):  # Whatever a plug-in prints must not spoil the JSON.
        player = read_players(name)[0] if plain_word(name) in NAMES else play_trial(name, rules)
    found = listing_of(player)
    if as_json:
        return print_json({"strategies": [found]})
    hint = "It played a trial game without a fault."
    return show_lists(name, hint, {STRATEGY_COLUMNS: [strategy_row(found)]})


def play_trial(spec: str, given_rules: str | None) -> "Player":
    """Play a strategy against `greedy`, since some faults show only in play, and return it."""
    from simulator.running.replays import events_of
    from simulator.running.tables import TableSetup
    from strategies.players import Roster

    roster = Roster()
    player = roster.player(spec)
    if given_rules:
        rules = load_rules(given_rules)
        roster.check_new_cards([rules])
    else:
        rules = rules_with([each for s in roster.sources.values() for each in s.strategy.mentions])
    players = roster.players(each for each in (spec, "greedy") for _ in range(rules.team_size))
    list(events_of(TableSetup(rules.replace(name=None, **LONG_GAME), players, 0), 0))
    return player


def rules_with(mentions: list["CardMention"]) -> Rules:
    """Add the new cards that a strategy names to the official rules, so that it meets them."""
    from reports.wording import prose_list

    # A name that is compared as text needs its capitals, and so comes last and is kept.
    ordered = sorted(mentions, key=lambda mention: not mention.word)
    names = list({plain_key(mention.card): mention.card for mention in ordered}.values())
    if names:
        logging.getLogger("dossim").warning(
            f"Warning: this strategy takes {prose_list(map(repr, names))} for the name of a new "
            "card. To check that against your rules, add --rules FILE."
        )
    return Rules(cards=[{"name": name} for name in names[:MAX_NEW_CARDS]])


def listing_of(player: "Player") -> StrategyListing:
    """Describe a strategy. A TOML one has a parameter for every word, so zeros are left out."""
    from strategies.weighted.strategy import WeightedStrategy

    is_toml = isinstance(player.strategy, WeightedStrategy)
    parameters = {key: value for key, value in player.parameters.items() if value or not is_toml}
    return StrategyListing(name=player.name, about=player.about, parameters=parameters)


def strategy_row(strategy: StrategyListing) -> list[str]:
    parameters = strategy["parameters"]
    settings = settings_text(parameters) if len(parameters) <= 8 else f"{len(parameters)} numbers."
    return [strategy["name"], f"{strategy['about']} {settings}".strip()]


def show_words(as_json: bool) -> None:
    from strategies.features.vocabulary import glossary

    if as_json:
        return print_json({owner: glossary(owner) for owner in OWNERS})
    lists = {
        (f"Words of {owner}", "Word", "Meaning"): [list(each) for each in glossary(owner).items()]
        for owner in OWNERS
    }
    return show_lists("Words", "What a strategy can know. True counts as 1, and false as 0.", lists)
