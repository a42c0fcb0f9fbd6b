"""Play the games behind the manual's figures, and rewrite the tables that hold them.

    python scripts/findings.py                           all of them
    python scripts/findings.py child-against-adult.md    those of one page
    python scripts/findings.py ladder                    just these tables

A table stands in a page of docs/ between <!-- NAME --> and <!-- end -->. The sentences round it are
not generated, so read them again when a table moves.
"""

import re
import shlex
import shutil
import subprocess
import sys
from collections.abc import Callable, Iterable, Sequence
from functools import cache
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Unpack

import dossim
from dossim.hints import SharedOptions
from simulator.config.values import written
from simulator.results.tags import Json
from strategies.builtin.fixed import HEURISTICS
from strategies.builtin.learners import DEFAULT_ROLLOUTS

DOCS = Path(__file__).resolve().parent.parent / "docs"
SEED = 2026  # `tuned` was not tuned on it.
SHARED = SharedOptions(seed=SEED, progress=True)


def table(columns: Sequence[str], rows: Iterable[Sequence[object]]) -> str:
    lines = [columns, ["---"] * len(columns), *rows]
    return "\n".join(f"| {' | '.join(map(str, line))} |" for line in lines)


def percent(estimate: dict[str, float]) -> str:
    value, low, high = (100 * estimate[key] for key in ("value", "low", "high"))
    digits = 0 if high - low > 3 else 1
    return f"{value:.{digits}f}% ({low:.{digits}f} to {high:.{digits}f})"


def run(players: list[str], games: int, **options: Unpack[SharedOptions]) -> Json:
    return dossim.run(players, games=games, **options | SHARED).to_dict()


def first_wins(players: list[str], games: int, **options: Unpack[SharedOptions]) -> str:
    return percent(run(players, games, **options)["players"][0]["win_rate"])


def ladder() -> str:
    steps = [
        ("greedy", "random", 200_000),
        ("tuned", "greedy", 200_000),
        ("learner", "greedy", 100_000),
        ("learner", "tuned", 100_000),
        ("expert", "tuned", 2_000),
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


def adapting() -> str:
    cases = [
        ("learner", "colour_bonus=off"),
        ("learner", "double_match=difference"),
        ("learner:training=3m", ""),
    ]
    rows = [
        [
            f"`{player}`",
            f"`{rules}`" if rules else "official",
            first_wins([player, "tuned"], 50_000, set=rules or None),
        ]
        for player, rules in cases
    ]
    return table(["player", "rules", "wins against `tuned`, of 50,000 games"], rows)


def budgets() -> str:
    players = [f"expert:rollouts={each}" for each in (DEFAULT_ROLLOUTS // 4, DEFAULT_ROLLOUTS * 4)]
    rows = [[f"`{player}`", first_wins([player, "tuned"], 1_000)] for player in players]
    return table(["player", "wins against `tuned`, of 1,000 games"], rows)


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


# Each tip outranks all else, but no player draws when they could match.
TIPS = {
    "go for colour bonuses": ("colour_bonus", 10_000),
    "keep Wild DOS": ("wild_dos >= 1 and fewest_cards > 2 and not goes_out", -10_000),
    "keep every wild": (
        "wild_dos + wild_numbers >= 1 and fewest_cards > 2 and not goes_out",
        -10_000,
    ),
    "doubles early": ("is_double and cards_held >= 5", 10_000),
    "doubles early, without wilds": (
        "is_double and cards_held >= 5 and wild_dos + wild_numbers == 0",
        10_000,
    ),
}
MATCHES_IF_IT_CAN = "[weights]\nis_pass = -100000\n"
BASES = {
    "plays at random": MATCHES_IF_IT_CAN + '[[rules]]\nwhen = "true"\nadd = "random"\n',
    "sheds most points": MATCHES_IF_IT_CAN + "points = 1\n",
    "sheds most cards": MATCHES_IF_IT_CAN + "shed = 100\npoints = 1\n",
    "looks one match ahead": MATCHES_IF_IT_CAN + "shed = 100\nfollow_up = 100\npoints = 1\n",
}


def tips() -> str:
    """Play each kind of player, with each tip, against the same player without it."""
    rows = []
    with TemporaryDirectory() as folder:
        plain, advised = Path(folder, "plain.toml"), Path(folder, "advised.toml")
        for tip, (when, add) in TIPS.items():
            rows.append([tip])
            for base in BASES.values():
                plain.write_text(base)
                advised.write_text(f'{base}[[rules]]\nwhen = "{when}"\nadd = {add}\n')
                wins = run([str(advised), str(plain)], 20_000)["players"][0]["win_rate"]
                rows[-1].append(f"{wins['value']:.0%}")
    return table(["tip, added to a player who", *BASES], rows)


def fairer_forms() -> str:
    specs = ["early-double", "early-double:with_wilds=false"]
    specs += ["wild-hoarder", "wild-hoarder:all_wilds=true"]
    rows = [[f"`{spec}`", first_wins([spec, "greedy"], 50_000)] for spec in specs]
    return table(["player", "wins against `greedy`"], rows)


EDITIONS = DOCS / "complaint-to-edition.md"
COMPLAINTS = {
    "dead_row_turns": "{:.1%}",
    "turns_with_hit": "{:.0%}",
    "sums_per_turn": "{:.2f}",
    "short_rounds": "{:.1%}",
    "minutes": "{:.1f}",
}


@cache
def workshop() -> TemporaryDirectory[str]:
    """Make a folder for the worked study's results, which lasts until the script ends."""
    folder = TemporaryDirectory()
    shutil.copytree(DOCS.parent / "examples", Path(folder.name, "examples"))
    return folder


@cache
def edition(out: str) -> Json:
    """Run the very command of the worked study that has this --out, and return its result."""
    page = EDITIONS.read_text("utf-8").replace("\\\n", " ")
    (command,) = re.findall(rf"^dossim .* --out {out}\b.*", page, re.MULTILINE)
    for earlier in re.findall(r"(\w+)/1\.toml", command):
        edition(earlier)
    subprocess.run([sys.executable, "-m", *shlex.split(command)], cwd=workshop().name, check=True)
    return dossim.load(Path(workshop().name, out)).to_dict()


def changes_in(changes: Json) -> str:
    return ", ".join(f"`{key}={written(value)}`" for key, value in changes.items())


def complaints_table(rows: Iterable[tuple[str, Json]]) -> str:
    """Set some results, or some of a design's candidates, against the complaints."""
    figures = [
        [name, *(form.format(own["metrics"][key]["value"]) for key, form in COMPLAINTS.items())]
        for name, own in rows
    ]
    return table(["rules", *(f"`{name}`" for name in COMPLAINTS)], figures)


def complaints() -> str:
    rows = [("official", edition("official")), ("`party.toml`", edition("party")["baseline"])]
    return complaints_table(rows)


def party_editions() -> str:
    best = edition("party")["best"]
    return complaints_table(
        (f"`{each['name']}`: {changes_in(each['changes'])}", each) for each in best
    )


def party_verdicts() -> str:
    on_targets, *others = edition("pitch")["findings"]
    on_skill = [finding for finding in others if "skill counts" in finding]
    return "\n".join(f"> - {finding}" for finding in [on_targets, *on_skill])


def family_table(rows: Iterable[tuple[str, Json]]) -> str:
    times = ("minutes", "long_game_minutes")
    figures = [
        [
            name,
            *(f"{player['win_rate']['value']:.0%}" for player in own["players"]),
            *(f"{own['metrics'][key]['value']:.1f}" for key in times),
        ]
        for name, own in rows
    ]
    winners = [f"{who} wins" for who in ("younger child", "elder child", "parent")]
    return table(["changes", *winners, *(f"`{key}`" for key in times)], figures)


def family_handicap() -> str:
    helped = edition("even")["players"]
    usual = {"head_start": 0, "cards": dossim.Rules().hand_size}
    changes = {
        f"{number}.{key}": player[key]
        for number, player in enumerate(helped, 1)
        for key in usual
        if player[key] != usual[key]
    }
    played = run([each["player"] for each in helped], 20_000)
    return family_table([("none", edition("average")["baseline"]), (changes_in(changes), played)])


def best_of(design: Json) -> str:
    first = design["best"][0]
    return family_table([(changes_in(first["changes"]), first)])


def family_average() -> str:
    overrun = next(each for each in edition("average")["findings"] if "runs over" in each)
    return f"{best_of(edition('average'))}\n\n> {overrun}"


def family_edition() -> str:
    return best_of(edition("family"))


FIGURES = [
    ranking,
    table_sizes,
    no_colour_bonus,
    child_and_adult,
    one_round,
    tips,
    fairer_forms,
    kinds_of_child,
    handicaps,
    ladder,
    budgets,
    adapting,
    complaints,
    party_editions,
    party_verdicts,
    family_handicap,
    family_average,
    family_edition,
]


def rewrite(name: str, text: str) -> None:
    place = re.compile(rf"(?<=<!-- {name} -->\n).*?(?=<!-- end -->)", re.DOTALL)
    (page,) = [path for path in DOCS.glob("*.md") if place.search(path.read_text("utf-8"))]
    page.write_text(place.sub(lambda _: f"{text}\n", page.read_text("utf-8"), count=1), "utf-8")


def figures_by_name() -> dict[str, list[Callable[[], str]]]:
    """Say which figures each name stands for: a figure's own name, or a page's."""
    named: dict[str, list[Callable[[], str]]] = {figure.__name__: [figure] for figure in FIGURES}
    for page in sorted(DOCS.glob("*.md")):
        text = page.read_text("utf-8")
        if own := [figure for figure in FIGURES if f"<!-- {figure.__name__} -->" in text]:
            named[page.name] = [*own]
    return named


if __name__ == "__main__":
    choices, wanted = figures_by_name(), [Path(word).name for word in sys.argv[1:]]
    if not set(wanted) <= set(choices):
        sys.exit(f"Choose from: {', '.join(choices)}.")
    for figure in [each for name in wanted for each in choices[name]] or FIGURES:
        rewrite(figure.__name__, figure())
