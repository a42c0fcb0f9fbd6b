"""Strategies head to head: win rates, identical play, cycles and the equilibrium mix."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import combinations

import numpy as np

from reports.stats.estimates import ENOUGH_DEALS, Floats, Statistic, rate
from reports.stats.verdicts import Pairs, directed
from simulator.results.saved_study import PlayedTable
from simulator.results.tallies import Tally


@dataclass(frozen=True)
class Matchup:
    games: int
    win_rate: Statistic
    share: Statistic  # of the games that either won


def wins_per_seat(table: PlayedTable, entrant: int) -> Floats:
    """An entrant who fills two seats has two chances, and is credited with the mean."""
    theirs = np.array(table.tags["entrants"]) == entrant
    return np.asarray(table.tally["player.wins"][:, theirs].mean(axis=1))


def matchups(tables: Sequence[PlayedTable]) -> dict[tuple[int, int], Matchup]:
    """Both directions of every pair of entrants who have met."""
    shared: dict[tuple[int, int], list[PlayedTable]] = {}
    for table in tables:
        if table.tally.deals:
            for pair in combinations(sorted(set(table.tags["entrants"])), 2):
                shared.setdefault(pair, []).append(table)
    found = {}
    for (i, j), met in shared.items():
        wins = {k: np.sum([wins_per_seat(table, k) for table in met], axis=0) for k in (i, j)}
        games = np.sum([table.tally["game.games"] for table in met], axis=0)
        deals = max(table.tally.deals for table in met)
        for player, opponent in ((i, j), (j, i)):
            share = rate(wins[player], wins[i] + wins[j], deals)
            win_rate = rate(wins[player], games, deals) if len(met[0].players) == 2 else share
            found[player, opponent] = Matchup(int(games.sum()), win_rate, share)
    return dict(sorted(found.items()))


def shown_to_beat(found: dict[tuple[int, int], Matchup]) -> Pairs:
    pairs = [(i, j) for i, j in found if i < j]
    return directed(pairs, [found[pair].share.scaled(1, -0.5) for pair in pairs])


def play_identically(tally: Tally) -> bool:
    """Two players who did exactly the same with the same cards, in every deal of a good many."""
    counters = [counts for name, counts in tally.counts.items() if name.startswith("player.")]
    return (
        tally.deals >= ENOUGH_DEALS
        and counters[0].shape[1] == 2
        and all(np.array_equal(counts[:, 0], counts[:, 1]) for counts in counters)
    )


def linked_groups(tables: Iterable[PlayedTable]) -> list[list[int]]:
    """The entrants, grouped by who is linked to whom through these tables."""
    groups: list[set[int]] = []
    for table in tables:
        seated = set(table.tags["entrants"])
        merged = seated.union(*(group for group in groups if group & seated))
        groups = [group for group in groups if not group & seated] + [merged]
    return sorted(sorted(group) for group in groups)


def identical_groups(tables: Sequence[PlayedTable]) -> list[list[int]]:
    return linked_groups(table for table in tables if play_identically(table.tally))


def cycles(beats: Pairs) -> list[list[int]]:
    """For each player who is on a cycle, the shortest one. Each member beats the next."""
    found = []
    for start in sorted({winner for winner, _ in beats}):
        cycle = shortest_cycle(start, beats)
        first = cycle.index(min(cycle)) if cycle else 0
        cycle = cycle[first:] + cycle[:first]
        if cycle and cycle not in found:
            found.append(cycle)
    return found


def shortest_cycle(start: int, beats: Pairs) -> list[int]:
    paths, reached, links = [[start]], {start}, sorted(beats)
    for path in paths:
        if (path[-1], start) in beats:
            return path
        for winner, loser in links:
            if winner == path[-1] and loser not in reached:
                reached.add(loser)
                paths.append([*path, loser])
    return []


def equilibrium(advantage: Floats) -> list[float]:
    """The mix of strategies that no strategy beats, given how far each row beats each column."""
    from scipy.optimize import linprog  # Slow to import, and only tournaments need it.

    size = len(advantage)
    solved = linprog(
        np.zeros(size), A_ub=advantage, b_ub=np.zeros(size), A_eq=np.ones((1, size)), b_eq=[1]
    )
    assert solved.x is not None, "every symmetric zero-sum game has an equilibrium"
    return [max(0.0, round(float(share), 6)) for share in solved.x]
