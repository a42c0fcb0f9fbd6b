"""Writing the cards to print and a rule sheet, whose worked example is chosen from some rounds."""

import logging
from pathlib import Path

from dossim.execution.planning import nearest
from dossim.options import FilePath, Players, Settings
from reports.sheet.faces import cards_to_print, overflow_warnings, render_cards
from reports.sheet.page import render
from reports.sheet.play import Start
from reports.studies.cautions import idle_head_start_warning
from simulator.errors import InputError, quoted
from simulator.results.saved_study import Event
from simulator.results.writing import check_writable, write_whole
from simulator.rules.changes import changed, read_changes
from simulator.rules.files import RuleSource, load_rules
from simulator.rules.idle import idle_warnings
from simulator.rules.options import Rules
from simulator.running.replays import events_of
from simulator.running.tables import Player, TableSetup, sizes_fitting
from strategies.players import Roster, read_players

ROUNDS = 200
LONGEST_ROUND = 200  # In turns. A round that lasts longer is taken to have stalled.
MANY_STALLS = 5  # Of those rounds. A whole game has several, so it stalls far more often.
USUAL_SIZE = 3  # The fewest players among whom "next" and "previous" differ.


def rule_sheet(
    file: FilePath,
    rules: RuleSource = None,
    *,
    set: Settings | None = None,
    play: Players = (),
    overwrite: bool = False,
) -> Path:
    """Write a printable rule sheet as an HTML file, and return its path.

    With the players in `play`, one for each seat, it gives their head starts and hand sizes.
    """
    chosen = changed(load_rules(rules), read_changes(set or ()))
    path = page_path(file, "A rule sheet", overwrite)
    write_whole(path, sheet_of(chosen, read_players(play)))
    return path


def sheet_of(chosen: Rules, players: list[Player]) -> bytes:
    """Render a rule sheet, and warn of what is amiss in its rules."""
    sizes = chosen.players or chosen.table_sizes
    starts = starts_at(TableSetup(chosen, players, seed=0)) if players else []
    # If the deck is too small for any table, setting the smallest one says so.
    dealt = chosen.table_sizes if players else sizes
    size = nearest(len(players) or USUAL_SIZE, dealt or sizes_fitting(chosen)[:1])
    rounds = trial_rounds(chosen, size)
    idle = [each.name for each in players if each.traits.head_start and chosen.single_round]
    for warning in [
        *idle_warnings(chosen, size),
        *(idle_head_start_warning(name, single_round=True) for name in idle),
        *stall_warnings(rounds, size),
    ]:
        logging.getLogger("dossim").warning(f"Warning: {warning}")
    return render(chosen, [len(players)] if players else sizes, starts, rounds)


def card_sheet(
    file: FilePath,
    rules: RuleSource = None,
    *,
    set: Settings | None = None,
    all: bool = False,
    overwrite: bool = False,
) -> Path:
    """Write the cards that a box of DOS lacks as an HTML file to print, and return its path.

    With `all`, it has the whole deck.
    """
    chosen = changed(load_rules(rules), read_changes(set or ()))
    path, cards = page_path(file, "A sheet of cards", overwrite), cards_to_print(chosen, all)
    for warning in overflow_warnings(cards, chosen):
        logging.getLogger("dossim").warning(f"Warning: {warning}")
    write_whole(path, render_cards(chosen, all))
    return path


def page_path(file: FilePath, what: str, overwrite: bool) -> Path:
    """Check the name of a page that is about to be written."""
    path = Path(file)
    if path.suffix.lower() not in (".html", ".htm"):
        raise InputError(
            f"{what} is a web page, so {quoted(file)} will not do as its name. Give one such "
            "as sheet.html. A browser can then print it, or save it as a PDF."
        )
    check_writable(path, overwrite)
    return path


def starts_at(table: TableSetup) -> list[Start]:
    scores = zip(table.players, table.starting_scores, strict=True)
    return [Start(player.name, score, player.hand_size(table.rules)) for player, score in scores]


def trial_rounds(rules: Rules, size: int) -> list[list[Event]]:
    """Play the first round of some games. The seed is fixed, so that a sheet can be made again."""
    short = rules.replace(round_limit=1, turn_limit=min(rules.turn_limit, LONGEST_ROUND))
    table = TableSetup(short, Roster().players(["greedy"] * size), seed=0)
    return [list(events_of(table, game)) for game in range(ROUNDS)]


def stall_warnings(rounds: list[list[Event]], size: int) -> list[str]:
    stalled = [
        sum(event["event"] == "end_turn" for event in events)
        for events in rounds
        if any(event["event"] == "end_round" and event["winner"] is None for event in events)
    ]
    if len(stalled) < MANY_STALLS:
        return []
    return [
        f"In {len(stalled)} of {len(rounds)} trial rounds with {size} players, nobody had gone out "
        f"after {stalled[0]} turns. Try these rules with `run` before anyone plays them."
    ]
