"""Questions that play no study: what happened in a game, and what matches what."""

from collections import Counter
from collections.abc import Iterator
from contextlib import closing
from typing import NamedTuple

from dossim import limits
from dossim.execution.planning import StudyContext
from dossim.execution.result import load
from dossim.options import Cards, Count, FilePath, Players, Settings
from simulator.cards import card_name, parse_cards
from simulator.config.values import IntRange, read_value
from simulator.engine.moves import PASS, centre_of
from simulator.errors import InputError
from simulator.results.saved_study import Event, SavedStudy
from simulator.rules.files import RuleSource, load_rules
from simulator.running.pools import Threads, usable_cores
from simulator.running.positions import has_bonus, set_position
from simulator.running.progress import ProgressCallback
from simulator.running.replays import cards_played, events_of
from simulator.running.runner import Runner
from simulator.running.tables import TableSetup
from strategies.players import Roster


class Match(NamedTuple):
    """One legal match: the centre card, the cards played on it, and whether it earns a bonus."""

    on: str
    cards: tuple[str, ...]
    bonus: bool


def legal_matches(hand: Cards, row: Cards, rules: RuleSource = None) -> list[Match]:
    """List the distinct matches that a hand can make on a row, whatever the deck holds."""
    rules = load_rules(rules)
    copies = Counter(parse_cards(hand, rules.cards))
    held = [card for card, count in copies.items() for _ in range(min(count, 3))]
    _, moves = set_position(rules, held, sorted(set(parse_cards(row, rules.cards))))
    return [
        Match(
            card_name(centre_of(move), rules.cards),
            tuple(cards_played(move, rules.cards)),
            has_bonus(move, rules),
        )
        for move in moves
        if move != PASS
    ]


def replay(
    players: Players = limits.DEFAULT_TABLE,
    *,
    game: Count = 0,
    games: Count = 1,
    rules: RuleSource = None,
    set: Settings | None = None,
    seed: Count | None = None,
    uncompiled: bool = False,
    learnt: FilePath | None = None,
) -> Iterator[Event]:
    """Yield the events of `games` games from number `game`, as a run with that seed plays them.

    `learnt` is that run's results folder, for the very weights that its learners played on.
    """
    context = StudyContext.read(Roster(uncompiled=uncompiled), rules, set, seed)
    table, numbers = games_to_replay(context, players, game, games)
    table = trained(table, learnt)
    return (event for number in numbers for event in events_of(table, number))


def games_to_replay(
    context: StudyContext, players: Players, game: Count, games: Count
) -> tuple[TableSetup, range]:
    """Check what is to be replayed, and return the table and the numbers of the games."""
    first = read_value("game", IntRange(0, limits.GAMES.high), game)
    numbers = range(first, first + read_value("games", limits.GAMES, games))
    table = context.table(context.default_seats(players))
    context.roster.check_new_cards([context.rules])
    return table, numbers


def trained(table: TableSetup, folder: FilePath | None, *callbacks: ProgressCallback) -> TableSetup:
    """Give a table's learners the weights in a results folder, or without one let them learn."""
    known = {} if folder is None else load(folder)._study.learnt
    if folder is not None and any(job.key not in known for job in table.training_jobs):
        raise InputError(
            f"No learner in {folder} was trained for these rules, this many players and these "
            "settings, by this version of dossim. Give the same ones as that study had, or leave "
            "the folder out."
        )
    with closing(Threads(usable_cores())) as pool:
        return Runner(SavedStudy("replay", {}, learnt=known), pool, [*callbacks]).trained(table)
