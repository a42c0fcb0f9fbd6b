"""Play the games behind the manual's figures, and rewrite the tables that hold them.

    python scripts/findings.py            all of them: about ten minutes on two cores
    python scripts/findings.py ladder     just these

A table stands in a page of docs/ between <!-- NAME --> and <!-- end -->. The sentences round it are
not generated, so read them again when a table moves.
"""

import re
import sys
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any

import dossim
from strategies.builtin.catalogue import HEURISTICS

DOCS = Path(__file__).resolve().parent.parent / "docs"
SEED = 2026  # `tuned` was not tuned on it.


def table(columns: Sequence[str], rows: Iterable[Sequence[object]]) -> str:
    lines = [columns, ["---"] * len(columns), *rows]
    return "\n".join(f"| {' | '.join(map(str, line))} |" for line in lines)


def percent(estimate: dict[str, float]) -> str:
    value, low, high = (100 * estimate[key] for key in ("value", "low", "high"))
    digits = 0 if high - low > 3 else 1
    return f"{value:.{digits}f}% ({low:.{digits}f} to {high:.{digits}f})"


def run(players: list[str], games: int, **options: Any) -> dict[str, Any]:
    return dossim.run(players, games=games, seed=SEED, progress=True, **options).to_dict()


def first_wins(players: list[str], games: int, **options: Any) -> str:
    return percent(run(players, games, **options)["players"][0]["win_rate"])


def ladder() -> str:
    steps = [
        ("greedy", "random", 200_000),
        ("tuned", "greedy", 200_000),
        ("expert", "greedy", 1_000),
        ("expert", "tuned", 1_000),
    ]
    rows = [
        [
            f"`{strong}`",
            f"`{weak}`",
            first_wins([strong, weak], games),
            first_wins([strong, *[weak] * 3], games),
            f"{games:,}",
        ]
        for strong, weak, games in steps
    ]
    return table(["player", "against", "wins against one", "wins against three", "games"], rows)


def budgets() -> str:
    rows = [
        [f"{rollouts:,}", first_wins([f"expert:rollouts={rollouts}", "tuned"], 1_000)]
        for rollouts in (25, 50, 100, 200, 400, 800, 1600)
    ]
    return table(["rollouts", "wins against `tuned`, of 1,000 games"], rows)


def ranking() -> str:
    entrants = [*HEURISTICS, "tuned", "casual", "child"]
    result = dossim.tournament(entrants, games=10_000, seed=SEED, progress=True).to_dict()
    against_greedy = {
        each["player"]: percent(each["win_rate"])
        for each in result["matchups"]
        if each["opponent"] == "greedy"
    }
    rows = [
        [
            f"`{each['name']}`",
            "{value:+.0f} ({low:+.0f} to {high:+.0f})".format(**each["rating"]),
            against_greedy.get(each["name"], ""),
        ]
        for each in result["ranking"]
    ]
    return table(["strategy", "rating (Elo)", "wins against `greedy`"], rows)


def table_sizes() -> str:
    shown = {
        "minutes": "{:.0f}",
        "rounds_per_game": "{:.1f}",
        "starter_wins_round": "{:.0%}",
        "starter_wins_game": "{:.0%}",
        "short_rounds": "{:.0%}",
        "comebacks": "{:.0%}",
    }
    rows = []
    for size in (2, 3, 4, 6):
        metrics = run(["casual"] * size, 200_000)["metrics"]
        rows.append([size, *(form.format(metrics[name]["value"]) for name, form in shown.items())])
    return table(["players", *(f"`{name}`" for name in shown)], rows)


def no_colour_bonus() -> str:
    result = dossim.compare("no-colour-bonus", seed=SEED, progress=True)
    return "\n".join(f"> - {finding}" for finding in result.findings)


def child_and_adult() -> str:
    rule_sets = {
        "official": {},
        "no colour bonus": {"colour_bonus": "off"},
        "one round": {"single_round": True},
        "one round, no colour bonus": {"single_round": True, "colour_bonus": "off"},
    }
    adults = ("casual", "greedy", "tuned")
    rows = [
        [name, *(first_wins(["child", adult], 100_000, set=changes) for adult in adults)]
        for name, changes in rule_sets.items()
    ]
    return table(["rules", *(f"`child` against `{adult}`" for adult in adults)], rows)


def kinds_of_child() -> str:
    children = {
        "only chooses badly": "greedy:slip=0.5",
        "only misses doubles": "greedy:overlook=0.2",
        'only forgets "DOS!"': "greedy:forget=0.15",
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


FIGURES = [
    ranking,
    table_sizes,
    no_colour_bonus,
    child_and_adult,
    kinds_of_child,
    handicaps,
    ladder,
    budgets,
]


def rewrite(name: str, text: str) -> None:
    place = re.compile(rf"(?<=<!-- {name} -->\n).*?(?=<!-- end -->)", re.DOTALL)
    (page,) = [path for path in DOCS.glob("*.md") if place.search(path.read_text("utf-8"))]
    page.write_text(place.sub(lambda _: f"{text}\n", page.read_text("utf-8"), count=1), "utf-8")


if __name__ == "__main__":
    figures = {figure.__name__: figure for figure in FIGURES}
    if not set(sys.argv[1:]) <= set(figures):
        sys.exit(f"Choose from: {', '.join(figures)}.")
    for name in sys.argv[1:] or figures:
        rewrite(name, figures[name]())
