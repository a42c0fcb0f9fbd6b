"""Who sits at which table, in the studies that have several."""

from collections import Counter
from itertools import combinations, cycle, islice
from math import comb

from dossim.running.planning import StudyContext
from simulator.results.tags import Json
from simulator.rules.options import Rules
from simulator.running.tables import Player, TableSetup
from strategies.players import numbered

MOST_TABLES = 130

# The strong player by whom skill is measured among these players. Any other players are measured
# the other way round, as one of them among `random` players.
STRONGER = {"random": "greedy", "child": "casual", "casual": "tuned"}
WEAKER = {"tuned": "greedy"}


def filled(specs: list[str], size: int) -> list[str]:
    return list(islice(cycle(specs), size))


def balanced_tables(entrants: int, size: int) -> list[list[int]]:
    """Tables at which every entrant sits equally often: all possible ones, if they are few."""
    if entrants <= size:
        starts = range(entrants if size % entrants else 1)
        return [[(start + seat) % entrants for seat in range(size)] for start in starts]
    if size == 2 or comb(entrants, size) <= MOST_TABLES:
        return [list(table) for table in combinations(range(entrants), size)]
    return shifted_tables(entrants, size)


def shifted_tables(entrants: int, size: int) -> list[list[int]]:
    """Shifting a table round a ring of the entrants seats each of them equally often.

    Two entrants then meet if the gap between them is one of that table's gaps, so each table is
    made from the gaps that have been used least, until all have been.
    """
    used: Counter[int] = Counter()
    tables: list[tuple[int, ...]] = []
    while len(tables) + entrants <= MOST_TABLES or len(used) < entrants // 2:
        first = [0]
        while len(first) < size:
            gaps = {
                new: [min((new - old) % entrants, (old - new) % entrants) for old in first]
                for new in range(entrants)
                if new not in first
            }
            first.append(min(gaps, key=lambda new: sum(used[gap] for gap in gaps[new])))
            used.update(gaps[first[-1]])
        tables += [tuple(sorted((e + by) % entrants for e in first)) for by in range(entrants)]
    return [list(table) for table in dict.fromkeys(tables)]


def round_robin(
    entrants: list[Player], size: int, rules: Rules, seed: int, tags: Json
) -> list[tuple[Json, TableSetup]]:
    return [
        (tags | {"entrants": seats}, TableSetup(rules, numbered(entrants[i] for i in seats), seed))
        for seats in balanced_tables(len(entrants), size)
    ]


def with_skill_table(
    setting: StudyContext, table: TableSetup, tags: Json
) -> list[tuple[Json, TableSetup]]:
    """Equal players say nothing of skill, so a table of unequal ones is played beside theirs."""
    tables = [(tags | {"role": "main"}, table)]
    if table.rotations > 1:
        return tables
    strong = weak = table.players[0]
    if weak.spec in STRONGER:
        strong = setting.roster.player(STRONGER[weak.spec])
    else:
        weak = setting.roster.player(WEAKER.get(strong.spec, "random"))
    players = numbered([strong, *[weak] * (len(table.players) - 1)])
    return [*tables, (tags | {"role": "skill"}, TableSetup(table.rules, players, table.seed))]
