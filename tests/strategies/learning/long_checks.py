"""Checks of the learner, at its default training, that take too long for the test suite.

python -m tests.strategies.learning.long_checks mixes    it is never worse than a fixed strategy
python -m tests.strategies.learning.long_checks seeds    the luck of training is covered
"""

import random
import sys
from pathlib import Path

import pandas as pd

import dossim
from reports.stats.estimates import rate
from reports.stats.verdicts import HIGHER, LOWER, shown_signs
from tests.oracle.mixes import OPTIONS, mixed_table

RIVALS = ("greedy", "planner", "tuned")
# Games are played in full, so the limits are left alone, and so are the largest hands and rows.
CHOICES = {key: values for key, values in OPTIONS.items() if not key.endswith("_limit")}
CHOICES |= {"hand_size": [1, 2, 3, 5, 12], "row_size": [1, 3, 4]}
LONGEST_GAME = 600  # Turns, on average.
EXAMPLES = Path(__file__).parents[3] / "examples" / "rules"
# Each with its number of players. All have a target of 200.
RULE_SETS = [
    (EXAMPLES / "cut-throat.toml", 2),
    ("official", 2),
    (EXAMPLES / "party.toml", 4),
    ("no-colour-bonus", 3),
    ("simplified", 3),
]
SEEDS = range(1, 12)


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


def null_comparison(rules, size, seed):
    """A default comparison that moves the target by one point, which changes nothing real."""
    variant, skilled = {"target_score": 200 + (-1) ** seed}, f"learner:training_seed={seed}"
    return dossim.compare([variant], rules=rules, table_sizes=size, skilled=skilled, seed=seed)


def false_alarms(result):
    shown = result.changes[result.changes["verdict"].isin([HIGHER, LOWER])]
    told = [each for each in result.findings if "good play" in each.lower()]
    return [*(shown["metric"] + " at a " + shown["table"] + " table"), *told]


def coverage(results):
    """Whether each of the baseline's intervals at a skilled table holds the other seeds' mean."""
    rows = pd.concat([each.changes for each in results], ignore_index=True)
    rows = rows[rows["table"] == "skilled"].dropna(subset=["before_low"])
    by_metric = rows.groupby("metric")["before"]
    others = (by_metric.transform("sum") - rows["before"]) / (by_metric.transform("count") - 1)
    return others.between(rows["before_low"], rows["before_high"])[by_metric.transform("std") > 0]


def seeds():
    alarms, covered = [], []
    for rule_set in RULE_SETS:
        results = []
        for seed in SEEDS:
            results.append(null_comparison(*rule_set, seed))
            alarms.append(false_alarms(results[-1]))
            print(*rule_set, f"seed {seed}:", alarms[-1], flush=True)
        covered.append(coverage(results))
        print(f"{covered[-1].sum()} of {len(covered[-1])} intervals cover.", flush=True)
    print(f"{sum(map(bool, alarms))} of {len(alarms)} comparisons claim a change.")
    print(f"{pd.concat(covered).mean():.1%} of the intervals cover the other seeds' mean.")


if __name__ == "__main__":
    {"mixes": mixes, "seeds": seeds}[sys.argv[1]]()
