"""Strategies head to head: win rates, identical play, cycles and the equilibrium mix.

An entrant is one of the strategies being ranked, and is known here by its number alone.
"""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import combinations

import numpy as np

from reports.stats.estimates import rate
from reports.stats.statistic import ENOUGH_DEALS, Floats, Statistic
from reports.stats.verdicts import OrderedPairs, order_pairs
from simulator.results.tallies import Tally


@dataclass(frozen=True)
class EntrantTable:
    """The results at one table of a round robin, and which entrants played there."""

    entrants: list[int]  # One for each player. An entrant may fill several seats.
    tally: Tally


@dataclass(frozen=True)
class Matchup:
    """How one entrant did against another, over all the tables that they shared."""

    games: int
    win_rate: Statistic  # Of all games at a table of two. At larger tables, the same as `share`.
    share: Statistic  # Of the games that either of the two won.


Matchups = dict[tuple[int, int], Matchup]  # By player and opponent.


def matchups(tables: Sequence[EntrantTable]) -> Matchups:
    """Measure every pair of entrants who have met, in both directions."""
    shared_tables: dict[tuple[int, int], list[EntrantTable]] = {}
    for table in tables:
        if table.tally.deals:
            for pair in combinations(sorted(set(table.entrants)), 2):
                shared_tables.setdefault(pair, []).append(table)
    by_pair = {
        (player, opponent): matchup(shared, player, opponent)
        for (i, j), shared in shared_tables.items()
        for player, opponent in ((i, j), (j, i))
    }
    return dict(sorted(by_pair.items()))


def matchup(tables: Sequence[EntrantTable], player: int, opponent: int) -> Matchup:
    """Measure one entrant against another, given the tables that they shared."""
    wins, losses = (
        np.sum([wins_per_seat(table, entrant) for table in tables], axis=0)
        for entrant in (player, opponent)
    )
    games = np.sum([table.tally["game.games"] for table in tables], axis=0)
    deals = max(table.tally.deals for table in tables)
    share = rate(wins, wins + losses, deals)
    win_rate = rate(wins, games, deals) if len(tables[0].entrants) == 2 else share
    return Matchup(int(games.sum()), win_rate, share)


def wins_per_seat(table: EntrantTable, entrant: int) -> Floats:
    """Return an entrant's wins by bucket, averaged over its seats, since each seat is a chance."""
    own_seats = np.array(table.entrants) == entrant
    return np.asarray(table.tally["player.wins"][:, own_seats].mean(axis=1))


def shown_to_beat(by_pair: Matchups) -> OrderedPairs:
    """Find every (i, j) where entrant i is shown to win more often than j when they meet."""
    pairs = [(i, j) for i, j in by_pair if i < j]
    return order_pairs(pairs, [by_pair[pair].share.scaled(1, -0.5) for pair in pairs])


def play_identically(tally: Tally) -> bool:
    """Say whether a table has two players whose counters are all equal, over enough deals."""
    counters = [counts for name, counts in tally.counts.items() if name.startswith("player.")]
    return (
        tally.deals >= ENOUGH_DEALS
        and counters[0].shape[1] == 2
        and all(np.array_equal(counts[:, 0], counts[:, 1]) for counts in counters)
    )


def connected_groups(tables: Iterable[EntrantTable]) -> list[list[int]]:
    """Group the entrants who are linked by these tables, directly or through other entrants."""
    groups: list[set[int]] = []
    for table in tables:
        seated = set(table.entrants)
        merged = seated.union(*(group for group in groups if group & seated))
        groups = [group for group in groups if not group & seated] + [merged]
    return sorted(sorted(group) for group in groups)


def identical_groups(tables: Sequence[EntrantTable]) -> list[list[int]]:
    """Group the entrants who played identically. Those who are like no other are left out."""
    return connected_groups(table for table in tables if play_identically(table.tally))


def cycles(beats: OrderedPairs) -> list[list[int]]:
    """List the shortest cycle through each entrant that is on one. Each member beats the next."""
    distinct = []
    for start in sorted({winner for winner, _ in beats}):
        if cycle := shortest_cycle(start, beats):
            # Starting from its lowest member makes a cycle the same wherever it was entered.
            lowest = cycle.index(min(cycle))
            cycle = cycle[lowest:] + cycle[:lowest]
            if cycle not in distinct:
                distinct.append(cycle)
    return distinct


def shortest_cycle(start: int, beats: OrderedPairs) -> list[int]:
    """Search breadth first for a chain of wins from `start` back to itself. Return [] if none."""
    paths, reached, edges = [[start]], {start}, sorted(beats)
    for path in paths:  # The list is also the queue, and grows during the loop.
        if (path[-1], start) in beats:
            return path
        for winner, loser in edges:
            if winner == path[-1] and loser not in reached:
                reached.add(loser)
                paths.append([*path, loser])
    return []


def equilibrium(advantage: Floats) -> list[float]:
    """Find the mix of strategies that none of them beats: a Nash equilibrium.

    `advantage[i, j]` is how much more often i beats j than j beats i.
    """
    from scipy.optimize import linprog  # Slow to import, and few reports need it.

    size = len(advantage)
    solution = linprog(
        np.zeros(size), A_ub=advantage, b_ub=np.zeros(size), A_eq=np.ones((1, size)), b_eq=[1]
    )
    assert solution.x is not None, "every symmetric zero-sum game has an equilibrium"
    return [max(0.0, round(float(share), 6)) for share in solution.x]
