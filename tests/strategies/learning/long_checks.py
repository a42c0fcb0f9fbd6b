"""Checks of the learner, at its default training, that take too long for the test suite.

python -m tests.strategies.learning.long_checks mixes    it is never worse than a fixed strategy
python -m tests.strategies.learning.long_checks seeds    training seeds give no finding
"""

import random
import sys
from dataclasses import replace

import dossim
from reports.stats.estimates import rate
from reports.stats.verdicts import HIGHER, LOWER, shown_signs
from reports.studies.compare.good_play import good_play
from reports.studies.compare.measuring import read_variants
from tests.oracle.mixes import OPTIONS, mixed_table

RIVALS = ("greedy", "planner", "tuned")
# Games are played in full, so the limits are left alone, and so are the largest hands and rows.
CHOICES = {key: values for key, values in OPTIONS.items() if not key.endswith("_limit")}
CHOICES |= {"hand_size": [1, 2, 3, 5, 12], "row_size": [1, 3, 4]}
LONGEST_GAME = 600  # Turns, on average.
SEEDS = 10


def finishing_mixes(count):
    chance = random.Random(2026)
    while count:
        mix = mixed_table(chance, ["greedy"], CHOICES, base={}, traits={})
        size = len(mix.seats)
        trial = dossim.run(["greedy"] * size, games=20, seed=1, rules=mix.rules).to_dict()
        if not trial["unfinished"] and trial["turns"] <= LONGEST_GAME * trial["games"]:
            count -= 1
            yield size, mix.rules


def edge_over(rival, size, rules):
    """How far the learner's share of the finished games is above a fair share."""
    players = ["learner"] * rules.team_size + [rival] * (size - rules.team_size)
    (table,) = dossim.run(players, games=2000, seed=2, rules=rules)._study.tables
    wins = table.by_team.tally["player.wins"]
    return rate(wins[:, 0], wins.sum(axis=1), table.tally.deals).scaled(1, -table.fair_share)


def mixes():
    edges = []
    for size, rules in finishing_mixes(30):
        edges += [edge_over(rival, size, rules) for rival in RIVALS]
        print(*(f"{edge.value:+.3f}" for edge in edges[-3:]), size, rules, flush=True)
    signs = shown_signs(edges)
    print(f"Of {len(edges)}: {signs.count(1)} shown better, {signs.count(-1)} shown worse.")
    print("Worse:", [(n // 3 + 1, RIVALS[n % 3]) for n, sign in enumerate(signs) if sign < 0])


def study_of(seed):
    """A comparison whose two sides play alike, since these players never forget a call."""
    player = f"learner:training_seed={seed}"
    return dossim.compare("call_at=3", play=player, games=30_000, seed=2026)._study


def changes_between(one, other):
    """What is shown to matter, if the variant's tables are those of another learner."""
    tables = [t for side, s in enumerate((one, other)) for t in s.tables if t.tags["side"] == side]
    (variant,) = read_variants(replace(one, tables=tables))
    habits = good_play(variant).changes
    return [
        f"{each.metric.name} at a {each.table_kind}" for each in variant.changes if each.matters
    ] + [each.habit.label for each in habits if each.verdict in (HIGHER, LOWER)]


def seeds():
    studies = [study_of(seed) for seed in range(1, SEEDS + 1)]
    found = [changes_between(studies[n - gap], studies[n]) for gap in (1, 2) for n in range(SEEDS)]
    print(f"{found.count([])} of {len(found)} pairs gave no finding.", *filter(None, found))


if __name__ == "__main__":
    {"mixes": mixes, "seeds": seeds}[sys.argv[1]]()
