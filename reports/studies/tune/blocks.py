"""The charts and grids of a tuning report: strength, tips, the tuned strategy and the search."""

from collections.abc import Sequence
from pathlib import PurePath

from reports.page import Block, Cell, Code, Curves, Grid, Intervals, Series
from reports.stats.statistic import Estimate, Statistic
from reports.studies.captions import INTERVALS_NOTE
from reports.studies.naming import entrant_cell
from reports.studies.tune.findings import STRENGTH_GRID, TIPS_GRID, headline
from reports.studies.tune.gains import Strength, TipRow, weight_rows
from reports.studies.tune.saved import TunedStrategy
from reports.wording import capitalise, estimate_cell, join_sentences
from simulator.results.tags import Generation

Columns = dict[str, list[Statistic]]  # By heading, with a statistic for each opponent.

TIPS_NOTE = (
    "A tip is worth the games in 100 that the tuned strategy loses by dropping that one habit, "
    "against players who keep it. A tip to keep a card is about matching, not laying."
)
WEIGHTS_NOTE = (
    "These are the numbers that the search adjusted. They work together, not singly. A move gains "
    "each weight times what its word measures: played_7 counts the 7s played, and laid_7 and "
    "matched_7 those laid and matched. `dossim strategies --words` explains every word."
)


def strength_blocks(strength: Strength | None) -> list[Block]:
    """Show the win rates at each stage of tuning, as a chart and as a grid."""
    if not strength:
        return []
    rows, title = strength.rows, headline(strength)
    stages = {"untuned": [row["before"] for row in rows]}
    gains = {"Gain": [row["difference"] for row in rows]}
    if strength.began_elsewhere:
        stages["starting weights"] = [row["start"] for row in rows]
        gains = {"Search's gain": [row["search_gain"] for row in rows], "Whole gain": gains["Gain"]}
    stages["tuned"] = [row["after"] for row in rows]
    chart = Intervals(
        slug="strength",
        title=title,
        alt=f"Win rates before and after tuning, against each opponent. {title}.",
        percent=True,
        labels=[f"against {row['opponent']}" for row in rows],
        series=[Series(name, [each.estimate for each in rates]) for name, rates in stages.items()],
        axis="share of games won",
        reference=(strength.fair_share, "fair share"),
    )
    return [chart, strength_grid(strength, stages, gains)]


def strength_grid(strength: Strength, stages: Columns, gains: Columns) -> Grid:
    """List the win rates and the gains against each opponent."""
    rows = [
        [
            entrant_cell(strength.opponents[row["opponent"]]),
            *(estimate_cell(rates[k].estimate, percent=True) for rates in stages.values()),
            *(estimate_cell(gain[k].scaled(100).estimate, signed=True) for gain in gains.values()),
        ]
        for k, row in enumerate(strength.rows)
    ]
    columns = ["Against", *map(capitalise, stages), *gains]
    caption = join_sentences("Gains are in percentage points.", INTERVALS_NOTE)
    title = "Games won on fresh deals"
    return Grid(title, columns, rows, caption, in_terminal=True, slug=STRENGTH_GRID)


def tip_blocks(tips: Sequence[TipRow]) -> list[Block]:
    """Show the tips and their worth in a grid, if there are any."""
    if not tips:
        return []
    columns = ["Tip", "Worth (games in 100)"]
    rows = [[Cell(row["tip"]), estimate_cell(row["worth"].scaled(100).estimate)] for row in tips]
    caption = join_sentences(TIPS_NOTE, INTERVALS_NOTE)
    return [Grid("Habits worth copying", columns, rows, caption, in_terminal=True, slug=TIPS_GRID)]


def strategy_blocks(tuned: TunedStrategy | None, saved_path: str | None) -> list[Block]:
    """Show the tuned weights and the strategy's file, once the search has ended."""
    if not tuned:
        return []
    rows = [
        [Cell(row["name"]), weight_cell(row["start"]), weight_cell(row["tuned"])]
        for row in weight_rows(tuned)
    ]
    file_title = f"Saved as {PurePath(saved_path).name}" if saved_path else "The strategy file"
    return [
        Grid("Weights", ["Name", "At the start", "Tuned"], rows, WEIGHTS_NOTE),
        Code(file_title, tuned["text"]),
    ]


def weight_cell(weight: float) -> Cell:
    return Cell(f"{weight:.3g}", weight)


def history_blocks(history: Sequence[Generation]) -> list[Block]:
    """Draw the search's win rate by generation, if there are two generations or more."""
    if len(history) < 2:
        return []
    generations: list[float] = [row["generation"] for row in history]
    chart = Curves(
        slug="search",
        title=f"The search ran for {len(history)} generations",
        alt="The candidates' mean win rate on the training deals, by generation.",
        caption="This shows the search's progress and is no measure of strength: these are the "
        "deals that it learnt from, and its opponents may have improved along the way.",
        percent=True,
        x=generations,
        series=[Series("candidates", [Estimate(row["win_rate"]) for row in history])],
        x_axis="generation",
        y_axis="share of training games won",
    )
    return [chart]
