"""Playing a table with the engine, and holding its games to the oracle."""

from collections import Counter

from simulator.running.replays import events_of
from simulator.running.tables import TableSetup
from strategies.players import Roster
from tests.oracle.game import Game
from tests.oracle.players import Player, greedy

SCORES = {"greedy": greedy, "random": None}
ROSTER = Roster()  # It reads each strategy's file only once.


def games_of(mix, games, seed):
    specs = [
        f"{strategy}:" + ",".join(f"{k}={v}" for k, v in {"label": f"P{at}", **traits}.items())
        for at, (strategy, traits) in enumerate(mix.seats)
    ]
    table = TableSetup(mix.rules, ROSTER.players(specs), seed)
    return [list(events_of(table, number)) for number in range(games)]


def check(mix, games=1, seed=1, scores=SCORES, referee=Game, decides=()):
    """Hold some games to the oracle, and count what happened in them.

    `decides` has the kinds of decision that the strategies which are not in SCORES take themselves.
    """
    players = {
        f"P{at}": Player(scores[strategy], decides=() if strategy in SCORES else decides, **traits)
        for at, (strategy, traits) in enumerate(mix.seats)
    }
    seen = Counter()
    for events in games_of(mix, games, seed):
        seen += referee(mix.oracle_rules, players, events).check()
        seen["events"] += len(events)
    return seen
