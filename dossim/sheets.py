"""Writing a rule sheet, and playing the rounds from which its worked example is chosen."""

import logging
from pathlib import Path

from dossim.options import FilePath, Players, Settings
from reports.sheet.page import render
from reports.sheet.play import Start
from reports.studies.cautions import idle_head_start_warning
from simulator.errors import InputError, quoted
from simulator.results.saved_study import Event
from simulator.results.writing import check_writable, write_whole
from simulator.rules.changes import changed, read_changes
from simulator.rules.deck import deck_of
from simulator.rules.files import RuleSource, load_rules
from simulator.rules.idle import idle_warnings
from simulator.rules.options import Rules
from simulator.running.replays import events_of
from simulator.running.tables import TableSetup, sizes_fitting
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
    path, chosen = Path(file), changed(load_rules(rules), read_changes(set or ()))
    if path.suffix.lower() not in (".html", ".htm"):
        raise InputError(
            f"A rule sheet is a web page, so {quoted(file)} will not do as its name. Give one such "
            "as sheet.html. A browser can then print it, or save it as a PDF."
        )
    check_writable(path, overwrite)
    players, sizes = read_players(play), sizes_dealt(chosen)
    starts = starts_at(TableSetup(chosen, players, seed=0)) if players else []
    # If the deck is too small for any table, setting the smallest one says so.
    wanted = len(players) or USUAL_SIZE
    size = min(sizes or sizes_fitting(chosen)[:1], key=lambda each: abs(each - wanted))
    rounds = trial_rounds(chosen, size)
    idle = [each.name for each in players if each.traits.head_start and chosen.single_round]
    for warning in [
        *idle_warnings(chosen, size),
        *(idle_head_start_warning(name, single_round=True) for name in idle),
        *stall_warnings(rounds, size),
    ]:
        logging.getLogger("dossim").warning(f"Warning: {warning}")
    write_whole(path, render(chosen, [len(players)] if players else sizes, starts, rounds))
    return path


def starts_at(table: TableSetup) -> list[Start]:
    scores = zip(table.players, table.starting_scores, strict=True)
    return [Start(player.name, score, player.hand_size(table.rules)) for player, score in scores]


def sizes_dealt(rules: Rules) -> list[int]:
    """List the table sizes that make whole teams, and for which the deck has cards enough."""
    most = (len(deck_of(rules)) - rules.row_size) // rules.hand_size
    return [size for size in sizes_fitting(rules) if size <= most]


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
