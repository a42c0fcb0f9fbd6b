"""Figures on a child against an adult."""

import dossim
from figures.common import SEED, first_wins, percent, run, table


def before_and_after(players: list[str]) -> str:
    """Give the first player's wins with the colour bonus and without, and what that shows."""
    rates = [
        run(players, 50_000, rules=rules)["players"][0]["win_rate"]
        for rules in ("official", "no-colour-bonus")
    ]
    before, after = rates
    verdict = "helps" if after["low"] > before["high"] else "unclear"
    if after["high"] < before["low"]:
        verdict = "hurts"
    return f"{before['value']:.1%} → {after['value']:.1%}, {verdict}"


def child_and_adult() -> str:
    children = {
        "goes for bonuses, often forgets to call": "child",
        "goes for bonuses, seldom forgets": "child:forget=0.05",
        "ignores colour, often forgets": "child:colour_blind=1",
        "ignores colour half the time, seldom forgets": "child:colour_blind=0.5,forget=0.05",
        "ignores colour, seldom forgets": "child:colour_blind=1,forget=0.05",
    }
    adults = ("casual", "greedy", "tuned")
    rows = [
        [f"{how} (`{child}`)", *(before_and_after([child, adult]) for adult in adults)]
        for how, child in children.items()
    ]
    return table(["a child who", *(f"against `{adult}`" for adult in adults)], rows)


def one_round() -> str:
    rows = [
        [
            f"`{child}`",
            *(first_wins([child, "casual"], 50_000, rules=r) for r in ("official", "first-out")),
        ]
        for child in ("child", "child:colour_blind=1", "child:colour_blind=1,forget=0.05")
    ]
    return table(["wins against `casual`", "full game", "one round"], rows)


def kinds_of_child() -> str:
    children = {
        "only chooses badly": "greedy:slip=0.5",
        "only misses doubles": "greedy:overlook=0.2",
        'only forgets "DOS!"': "greedy:forget=0.15",
        "only ignores colour": "greedy:colour_blind=1",
    }
    both = ("official", "no-colour-bonus")
    rows = [
        [f"{how} (`{spec}`)", *(first_wins([spec, "greedy"], 100_000, rules=r) for r in both)]
        for how, spec in children.items()
    ]
    return table(["a child who", "official", "no colour bonus"], rows)


def handicaps() -> str:
    rows = []
    for pair in (("child", "casual"), ("child", "tuned"), ("random", "greedy")):
        found = dossim.handicap(*pair, seed=SEED, progress=True).to_dict()
        wins = (percent(found[key]) for key in ("unaided_win_rate", "win_rate"))
        rows.append([*(f"`{each}`" for each in (*pair, found["player"])), *wins])
    return table(["weak", "strong", "handicap", "wins without", "wins with, on fresh deals"], rows)
