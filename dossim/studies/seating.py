"""Who sits at which table, in the studies that have several."""

from collections import Counter
from itertools import combinations, cycle, islice
from math import comb

from dossim.execution.planning import StudyContext, nearest
from reports.measurement.players import HANDICAPS
from simulator.errors import InputError
from simulator.rules.options import Rules
from simulator.running.tables import MISTAKES, Player, TableSetup, check_teams, sizes_fitting
from strategies.specs import one_among, with_settings, with_unique_names

MOST_TABLES = 130

UNTRAINED = "tuned"  # The strongest player that needs no training.
ORDINARY = "greedy"  # Among whom the skilled player sits, to measure skill for its own table.


def repeated_to(specs: list[str], size: int) -> list[str]:
    """Repeat a list of players until it fills a table."""
    return list(islice(cycle(specs), size))


def edition_sizes(rule_sets: list[Rules]) -> list[int]:
    """List the sizes that the first rule set is for, or else any other, which all of them seat."""
    stated = rule_sets[0].players or {size for each in rule_sets for size in each.players or ()}
    return [size for size in sorted(stated) if all(size in each.table_sizes for each in rule_sets)]


def fitting_teams(wanted: list[int], rule_sets: list[Rules]) -> list[int]:
    """Keep those of some table sizes that the teams fit, or else take the next that they do."""
    if not (fitting := sizes_fitting(*rule_sets)):
        raise InputError(
            "No table of up to 10 players makes whole teams under all of these rules. "
            "Study each team_size on its own."
        )
    larger = next((size for size in fitting if size > max(wanted)), fitting[-1])
    return [size for size in wanted if size in fitting] or [larger]


def usual_sizes(wanted: list[int], rule_sets: list[Rules]) -> list[int]:
    """Choose a study's table sizes: the edition's least, middle and most, or else those wanted."""
    if sizes := edition_sizes(rule_sets):
        return sorted({sizes[0], sizes[(len(sizes) - 1) // 2], sizes[-1]})
    return fitting_teams(wanted, rule_sets)


def usual_size(wanted: int, rule_sets: list[Rules]) -> int:
    """Choose the size of a study's one table: as near to that wanted as the edition allows."""
    return nearest(wanted, edition_sizes(rule_sets) or fitting_teams([wanted], rule_sets))


def balanced_tables(entrants: int, size: int) -> list[list[int]]:
    """List tables at which every entrant sits equally often: all possible ones, if they are few."""
    if entrants <= size:
        starts = range(entrants if size % entrants else 1)
        return [[(start + seat) % entrants for seat in range(size)] for start in starts]
    if size == 2 or comb(entrants, size) <= MOST_TABLES:
        return [list(table) for table in combinations(range(entrants), size)]
    return shifted_tables(entrants, size)


def shifted_tables(entrants: int, size: int) -> list[list[int]]:
    """List a sample of tables, made by shifting a few round a ring of the entrants.

    That seats each entrant equally often. Two entrants meet if the gap between them is one of a
    table's gaps, so each table is made from the gaps used least so far, until all have been used.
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
    entrants: list[Player], size: int, rules: Rules, seed: int
) -> list[tuple[list[int], TableSetup]]:
    """Seat the entrants at balanced tables. Each comes with the place of each side's entrant.

    With teams, an entrant partners copies of itself.
    """
    check_teams(rules, size)
    tables = []
    for sides in balanced_tables(len(entrants), size // rules.team_size):
        players = (entrants[side] for side in sides for _ in range(rules.team_size))
        tables.append((sides, TableSetup(rules, with_unique_names(players), seed)))
    return tables


def skill_table(context: StudyContext, table: TableSetup, skilled: Player) -> TableSetup | None:
    """Seat the skilled player among the players of a table, if they are all alike.

    Equal players say nothing of skill. A table of unequal ones needs no other, and gets None.
    Players who are skilled themselves have one of their number sit among ORDINARY ones.
    """
    if table.rotations > 1:
        return None
    own = table.players[0]
    # Both get the same handicaps, so that only their play differs.
    handicaps = {key: value for key, value in own.traits.non_defaults().items() if key in HANDICAPS}

    def handicapped(player: Player) -> Player:
        return context.roster.player(with_settings(player.spec, handicaps)) if handicaps else player

    strong, weak = handicapped(skilled), own
    makes_mistakes = MISTAKES.keys() & own.traits.non_defaults()
    if strong.identity == own.identity or (table.training_job_for(own) and not makes_mistakes):
        strong, weak = own, handicapped(context.roster.player(ORDINARY))
    players = one_among(strong, weak, len(table.players), table.rules)
    return TableSetup(table.rules, players, table.seed)
