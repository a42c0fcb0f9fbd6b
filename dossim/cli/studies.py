"""The commands that play a study."""

from typing import Any

import click

from dossim.cli import options
from dossim.cli.output import call, run_study, show

PLAYER = """\b
A PLAYER is a name from `dossim strategies`, FILE.toml, FILE.py or FILE.py::NAME,
with optional settings: wild-hoarder:release_at=3,slip=0.1"""

players = click.argument("players", nargs=-1, metavar="[PLAYER]...")


@click.command(epilog=PLAYER, short_help="Who wins at this table, and how do the games go?")
@players
@options.together(options.amount("1M"), options.every_study, options.save_games, options.pace)
def run(**given: Any) -> None:
    """Who wins at this table, and how do the games go?

    With no players: early-double wild-hoarder colour-first greedy.
    """
    run_study("run", given)


@click.command(epilog=PLAYER, short_help="What does this house rule change?")
@click.argument("variants", nargs=-1, required=True, metavar="VARIANT...")
@click.option(
    "--play",
    multiple=True,
    metavar="PLAYER",
    help="Seat these, in place of the three usual tables.",
)
@click.option("--players", "table_sizes", metavar="N,N...", help="Table sizes. [default: 2,3,4]")
@click.option("--retune", is_flag=True, help="Also play a strategy tuned afresh for each rule set.")
@options.together(options.amount("30k"), options.every_study, options.save_games, options.pace)
def compare(**given: Any) -> None:
    """What does this house rule change?

    A VARIANT is a preset, a rule file or KEY=VALUE[,KEY=VALUE]. Each is played on the same deals
    as the baseline (--rules), at novice, typical and skilled tables. --set applies to both sides.
    """
    run_study("compare", given)


@click.command(epilog=PLAYER, short_help="How does the game respond to one or two settings?")
@click.argument("settings", nargs=-1, required=True, metavar="KEY=VALUES [KEY=VALUES]")
@click.option("--play", multiple=True, metavar="PLAYER", help="Seat these. [default: casual]")
@options.table_size("4, or as many as --play names")
@click.option(
    "--want", multiple=True, metavar="METRIC=LOW..HIGH", help="List the settings that meet this."
)
@options.together(options.amount("20k"), options.every_study, options.save_games, options.pace)
def sweep(**given: Any) -> None:
    """How does the game respond to one or two settings?

    \b
    Such as: hand_size=5..9   bonus_draw=0,1,2   target_score=100..500:50
             players=2..6     1.slip=0,0.1 (a setting of the first player)
    """
    run_study("sweep", given)


@click.command(epilog=PLAYER, short_help="What head start or hand size makes this an even game?")
@click.argument("weak")
@click.argument("strong")
@click.option("--by", metavar="head-start|cards", help="Use only this. [default: either]")
@options.together(options.amount("40k"), options.every_study)
def handicap(**given: Any) -> None:
    """What head start or hand size for the WEAK player makes an even game against the STRONG?"""
    run_study("handicap", given)


@click.command(epilog=PLAYER, short_help="Which strategy is best?")
@players
@options.together(options.table_size("2"), options.amount("20k, or 10k with over 50 tables"))
@options.together(options.every_study, options.save_games)
def tournament(**given: Any) -> None:
    """Which strategy is best? With no players: the built-in heuristics."""
    run_study("tournament", given)


@click.command(epilog=PLAYER, short_help="What is the best simple strategy under these rules?")
@click.argument("player", required=False)
@click.option("--save", required=True, metavar="FILE", help="The TOML file to save it in.")
@click.option(
    "--against",
    multiple=True,
    metavar="PLAYER",
    help="[default: greedy and its own earlier versions]",
)
@options.table_size("2")
@click.option("--generations", metavar="N", help="Rounds of the search. [default: 100]")
@click.option(
    "--trial-games",
    metavar="N",
    help="Games for each candidate. [default: 250, or --games if fewer]",
)
@options.together(options.amount("20k"), options.every_study)
def tune(**given: Any) -> None:
    """What is the best simple strategy under these rules?

    Tunes PLAYER's weights or parameters, or with no PLAYER a weight for every word. The result is
    then measured on fresh deals, with --games at each table.
    """
    run_study("tune", given)


@click.command(short_help="What should I play here?")
@click.option(
    "--hand", required=True, metavar="CARDS", help='Your cards: "R7 b3, green 10, Y# W2".'
)
@click.option("--row", required=True, metavar="CARDS", help="The centre row.")
@click.option(
    "--opponents",
    metavar="N,N...",
    help="Their hand sizes, next player first. [default: one full hand]",
)
@click.option("--discards", metavar="CARDS", help="Cards that you know to be discarded.")
@click.option("--drawn", metavar="CARD", help="You have just drawn this card of your hand.")
@click.option("--lays", metavar="N", help="You have matched, and now have N cards to lay.")
@click.option("--rollouts", metavar="N", help="Rounds played out for each move. [default: 20k]")
@options.together(options.setting, options.as_json)
def advise(**given: Any) -> None:
    """What should I play here? Ranks the moves by their chance of winning the round."""
    show(call("advise", given), given["as_json"])


COMMANDS = [run, compare, sweep, handicap, tournament, tune, advise]
