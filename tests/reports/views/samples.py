"""Made-up pages and a game, with the names and sizes that are hardest to show."""

import math

from reports.page import (
    Cell,
    Code,
    ColumnGroup,
    Curves,
    Distribution,
    Grid,
    Heatmap,
    Intervals,
    Link,
    Mark,
    Page,
    Quartiles,
    ReplayBlock,
    Scorecard,
    Section,
    Series,
    Topic,
)
from reports.stats.statistic import Estimate
from simulator.results.saved_study import Replay

AWKWARD = ["<b>$a_$ Nguyễn</b>", "_mine", "[red]", "=1+1"]
TEN = [
    *AWKWARD,
    "wild-hoarder:release_at=3,slip=0.1,overlook=0.25",
    "Grandmother's patient and extremely careful way of playing (2)",
    "W" * 45,
    "小明",
    "greedy",
    "R7",
]


def event(kind, **fields):
    return {"event": kind, **fields}


def two_rounds(names=("Ann", "Bo")):
    """Every kind of event. Seat 0 wins 12 points, then seat 1 wins 40; other seats never play."""
    others = [["R1", "G3", "B4", "Y5", "B10", "Y#", "W2"]] * (len(names) - 2)
    first = [["R4", "W2", "R3", "B9"], ["Y1", "G5", "G5"], *others]
    second = [["G#"], ["B6"], *others]
    return [
        event("deal", game=3, starter=0, hands=first, row=["R7", "Y8"], seating=list(names)),
        event("match", seat=0, on="R7", cards=["R3", "R4"], bonus=True),
        event("refill", card="G1"),
        event("lay", seat=0, card="B9"),
        event("draw", seat=1, card="B1", why="bonus"),
        event("end_turn", seat=0),
        event("reshuffle"),
        event("draw", seat=1, card="R1", why="turn"),
        event("lay", seat=1, card="Y1"),
        event("end_turn", seat=1),
        event("end_round", winner=0, points=12, scores=[12, 5] + [0] * len(others)),
        event("deal", starter=1, hands=second, row=["Y6", "B10"], seating=list(names)),
        event("match", seat=1, on="Y6", cards=["B6"], bonus=False),
        event("refill", card="R8"),
        event("end_turn", seat=1),
        event("end_round", winner=1, points=40, scores=[12, 45] + [0] * len(others)),
        event("end_game", winner=1, scores=[12, 45] + [0] * len(others)),
    ]


def replay(names=("Ann", "Bo"), keep=None):
    head_starts = [0, 5] + [0] * (len(names) - 2)
    return Replay("typical", 3, two_rounds(names)[:keep], head_starts, cut=keep is not None)


def around(value, reach=0.01):
    return Estimate(value, value - reach, value + reach)


def rate_cell(rate):
    return Cell(f"{rate:.2%}", rate, f"{rate - 0.001:.2%} to {rate + 0.001:.2%}")


def rates_table(names, columns=2):
    rows = [
        [Cell(name, player=name), Cell(f"{1_234_567 * (i + 1):,}", 1_234_567 * (i + 1))]
        + [rate_cell(0.02 + (i * 7 + j * 3) % 19 / 100) for j in range(columns)]
        for i, name in enumerate(names)
    ]
    headings = ["Player", "Wins", *(f"Win rate from seat {j + 1}" for j in range(columns))]
    return Grid("Who wins", headings, rows, "Ranges are 95% intervals.", in_terminal=True)


def scorecard(names, sizes=(2, 3, 4)):
    levels = ("Children", "Casual players", "Experts")
    groups = [ColumnGroup(Cell(level), [Cell(str(size)) for size in sizes]) for level in levels]
    figure = Cell("34%", 0.34, mark=Mark("▲", "higher", "higher"))
    rows = [[Cell(name), *[figure] * (3 * len(sizes))] for name in names]
    return Scorecard(groups, [Topic(Cell("Skill", note=names[0]), rows)], "changes", "players")


def titled(slug):
    title = f"{AWKWARD[0]} wins far more often than anyone else at this table ({slug})"
    return {"slug": slug, "title": title, "alt": f'A "{slug}" chart', "caption": "What it shows."}


def dots(names, slug="dots"):
    points = [around(0.05 + i / 50) for i in range(len(names))]
    return Intervals(
        **titled(slug),
        labels=names,
        series=[Series("win rate", points)],
        axis="share of games won",
        reference=(1 / len(names), "fair share"),
        percent=True,
    )


def forest(slug="forest"):
    series = [
        Series(level, [around(5 * math.sin(i) + j, 0.3 + i % 3) for i in range(19)] + [Estimate()])
        for j, level in enumerate(["novice", "typical", "skilled"])
    ]
    return Intervals(
        **titled(slug),
        labels=["Turns per round", "Rounds that end before someone has had two turns"] * 10,
        series=series,
        axis="change, in multiples of the smallest change that matters",
        reference=(0, "no change"),
        band=(-1, 1, "too small to matter"),
    )


def histogram(names, slug="histogram"):
    shares = {
        name: [math.exp(-(((x - 8 - i) / 5) ** 2)) / 9 for x in range(30)]
        for i, name in enumerate(names)
    }
    quartiles = {name: Quartiles(55 + i, 80 + i, 110 + i) for i, name in enumerate(names)}
    edges = [10 * x for x in range(31)]
    return Distribution(
        **titled(slug),
        edges=edges,
        shares=shares,
        axis="points",
        share_axis="share of rounds",
        quartiles=quartiles,
    )


def curves(names, x=(5, 6, 7, 8, 9), slug="curves"):
    series = [
        Series(
            name,
            [Estimate() if (i, j) == (0, 1) else around(9 + i + j, 0.3) for j in range(len(x))],
        )
        for i, name in enumerate(names)
    ]
    return Curves(
        **titled(slug),
        x=list(x),
        series=series,
        x_axis="cards dealt",
        y_axis="minutes a game",
        band=(10, 12, "wanted"),
    )


def matrix(names, slug="matrix", centre=0.5):
    places = range(len(names))
    values = [
        [None if i == j else 0.5 + math.tanh((j - i) / 6) / 2 for j in places] for i in places
    ]
    return Heatmap(
        **titled(slug),
        rows=names,
        columns=names,
        values=values,
        texts=[["" if value is None else f"{value:.0%}" for value in row] for row in values],
        row_axis="player",
        column_axis="opponent",
        scale="win rate",
        centre=centre,
        percent=True,
    )


def every_chart(names):
    return [
        dots(names),
        histogram(names),
        curves(names),
        curves(["baseline", "variant"], ["after-winner", "rotate", "lowest-score"], "words"),
        forest(),
        matrix(names),
        matrix([str(n) for n in range(1, 31)], "large", centre=None),
    ]


def page_of(*blocks, players=(), findings=()):
    return Page("Title", "", list(findings), [Section("Evidence", list(blocks))], list(players))


def full_page(names):
    games = [
        ReplayBlock(f"A typical game of {names[0]}", replay(names), first_difference=7),
        ReplayBlock("The longest game", replay(names, keep=13)),
    ]
    method = [
        f"Each deal was played once from every seat by {', '.join(names)}.",
        Code("To reproduce this", "dossim run " + " ".join(names) + " --seed 1"),
        Link(names[0], "first study/report.html"),
    ]
    return Page(
        f"{names[0]} against the rest",
        "1,000,000 games under the official rules · seed 1",
        [f"{name} wins 31.2% ± 0.1 of games, 2× as many as the next → −3." for name in names[:4]],
        [
            Section("Who wins", [rates_table(names), rates_table(names, len(names))]),
            Section("How the games go", every_chart(names)),
            Section("Replays", games),
            Section("Rules and method", method),
        ],
        players=names,
        lead=[scorecard(names)],
        warnings=["This is incomplete: it was stopped after 40% of its games."],
    )
