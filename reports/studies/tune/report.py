"""What tuning gained, on fresh deals only, and the habits that a person could copy."""

from collections.abc import Sequence
from pathlib import PurePath

from reports.analysis import Analysis
from reports.frames import frame
from reports.page import Block, Cell, Code, Curves, Estimate, Grid, Intervals, Page, Section, Series
from reports.stats.estimates import Statistic, rate, win_rate
from reports.stats.verdicts import signs
from reports.studies.common import INTERVALS, conclude, first_played, games_in, subtitle
from reports.wording import cell, counted, exact_percentage, figure, joined, percentage, player_cell
from simulator.results.saved_study import PlayedTable, SavedStudy
from simulator.results.tags import Json

MOST_TIPS, TIPS_IN_FINDINGS, OPPONENTS_IN_FINDINGS = 5, 2, 3
TIP_WORTH = (
    "A tip is worth the games in 100 that the tuned strategy loses by dropping that one habit, "
    "against players who keep it."
)
WEIGHTS = "These are the numbers that the search adjusted. They work together, not singly."
METHOD = (
    "The weights were searched for with CMA-ES. Strength is measured afterwards on deals that the "
    "search never saw, with Holm's correction over the opponents and over the tips."
)


def analyse(record: SavedStudy) -> Analysis:
    tuned, history = record.notes.get("tuned") or {}, record.notes.get("history", [])
    strength, tips = strength_rows(record), tip_rows(record)
    weights = [
        {"name": name, "start": tuned["start"].get(name, 0.0), "tuned": value}
        for name, value in tuned.get("weights", {}).items()
    ]
    summary = {
        "name": tuned.get("name"),
        "table_size": record.arguments["table_size"],
        "weights": tuned.get("weights", {}),
        "strength": strength,
        "tips": tips,
    }
    frames = {
        "strength": frame(strength, ["opponent"], "before", "after", "difference"),
        "tips": frame(tips, ["tip"], "worth"),
        "weights": frame(weights, ["name", "start", "tuned"]),
        "history": frame(history, ["generation", "games", "win_rate"]).rename(
            columns={"win_rate": "training_win_rate"}
        ),
    }
    fair = 1 / record.arguments["table_size"]
    saved = record.output.get("saved")
    sections = [
        Section("Strength on fresh deals", strength_blocks(strength, fair)),
        Section("Tips", tip_blocks(tips)),
        Section("The tuned strategy", strategy_blocks(tuned, weights, saved)),
        Section("The search", history_blocks(history)),
    ]
    page = Page(
        f"DOS: tuning {record.arguments['player']} for tables of {record.arguments['table_size']}",
        subtitle(record, games=games_played(record, history)),
        findings(record, strength, tips, fair),
        sections,
        [row["opponent"] for row in strength],
    )
    shown = record.tagged(role="before") + record.tagged(role="after")
    return conclude(record, page, summary, frames, method=[METHOD], tables=shown)


def games_played(record: SavedStudy, history: list[Json]) -> str:
    searched = counted(sum(row["games"] for row in history), "game")
    measured = games_in(table for table in record.tables if table.tags["role"] != "training")
    return f"{searched} to search, and {measured:,} on fresh deals to measure the result"


def strength_rows(record: SavedStudy) -> list[Json]:
    rows = []
    for after in record.tagged(role="after"):
        before = first_played(record, role="before", opponent=after.tags["opponent"])
        if before and after.tally.deals:
            old, new = win_rate(before.tally, 0), win_rate(after.tally, 0)
            row = {"before": old, "after": new, "difference": new - old}
            rows.append({"opponent": after.tags["opponent"]} | row)
    return rows


def worth(table: PlayedTable) -> Statistic:
    """How far player 0 falls short of a fair share. A stalled game is no credit to the tip."""
    tally = table.tally
    finished = rate(tally["player.wins"].sum(axis=1), tally["game.games"], tally.deals)
    return finished.scaled(1 / len(table.players)) - win_rate(tally, 0)


def tip_rows(record: SavedStudy) -> list[Json]:
    tried = [
        {"tip": table.tags["tip"], "worth": worth(table)}
        for table in record.tagged(role="tip")
        if table.tally.deals
    ]
    shown = signs([row["worth"] for row in tried])
    helpful = [row for row, sign in zip(tried, shown, strict=True) if sign > 0]
    return sorted(helpful, key=lambda row: -row["worth"].value)[:MOST_TIPS]


def headline(strength: Sequence[Json]) -> str:
    shown = set(signs([row["difference"] for row in strength]))
    if shown == {1}:
        return "Tuning made the strategy stronger"
    if shown == {0}:
        return "Tuning is not shown to have helped"
    if 1 not in shown:
        return "Tuning made the strategy weaker"
    return "Tuning is shown to help against some opponents only"


def findings(record: SavedStudy, strength: list[Json], tips: list[Json], fair: float) -> list[str]:
    if not strength:
        return ["The tuned strategy has not been tried on fresh deals, so its strength is unknown."]
    results = "; ".join(
        f"{percentage(row['after'].estimate)} of games against {row['opponent']} "
        f"(before tuning, {figure(row['before'].estimate, percent=True)})"
        for row in strength[:OPPONENTS_IN_FINDINGS]
    )
    chance = f", where a fair share is {exact_percentage(fair)}" if fair < 0.5 else ""
    said = [f"{headline(strength)}: on fresh deals it wins {results}{chance}."]
    if 1 not in signs([row["difference"] for row in strength]):
        said.append("Keep the original, or search again with more --generations or --trial-games.")
    said += [
        f"{row['tip'].rstrip('.')}: that is worth about "
        f"{figure(row['worth'].scaled(100).estimate)} games in 100."
        for row in tips[:TIPS_IN_FINDINGS]
    ]
    if not tips and first_played(record, role="tip"):
        said.append("No single habit is shown to be worth anything on its own.")
    return said


def strength_blocks(strength: list[Json], fair: float) -> list[Block]:
    if not strength:
        return []
    chart = Intervals(
        slug="strength",
        title=headline(strength),
        alt=f"Win rates before and after tuning, against each opponent. {headline(strength)}.",
        percent=True,
        labels=[f"against {row['opponent']}" for row in strength],
        series=[
            Series(f"{side} tuning", [row[side].estimate for row in strength])
            for side in ("before", "after")
        ],
        axis="share of games won",
        reference=(fair, "fair share"),
    )
    rows = [
        [
            player_cell(row["opponent"]),
            *(cell(row[side].estimate, percent=True) for side in ("before", "after")),
            cell(row["difference"].scaled(100).estimate, signed=True),
        ]
        for row in strength
    ]
    columns = ["Against", "Before", "After", "Gain (percentage points)"]
    return [chart, Grid("Games won on fresh deals", columns, rows, INTERVALS, in_terminal=True)]


def tip_blocks(tips: list[Json]) -> list[Block]:
    rows = [[Cell(row["tip"]), cell(row["worth"].scaled(100).estimate)] for row in tips]
    caption = joined(TIP_WORTH, INTERVALS)
    return (
        [
            Grid(
                "Habits worth copying",
                ["Tip", "Worth (games in 100)"],
                rows,
                caption,
                in_terminal=True,
            )
        ]
        if rows
        else []
    )


def strategy_blocks(tuned: Json, weights: list[Json], saved: str | None) -> list[Block]:
    if not tuned:
        return []
    rows = [
        [Cell(row["name"]), *(Cell(f"{row[key]:.3g}", row[key]) for key in ("start", "tuned"))]
        for row in weights
    ]
    return [
        Grid("Weights", ["Name", "At the start", "Tuned"], rows, WEIGHTS),
        Code(f"Saved as {PurePath(saved).name}" if saved else "The strategy file", tuned["text"]),
    ]


def history_blocks(history: list[Json]) -> list[Block]:
    if len(history) < 2:
        return []
    chart = Curves(
        slug="search",
        title=f"The search ran for {len(history)} generations",
        alt="The candidates' mean win rate on the training deals, by generation.",
        caption="This shows the search's progress and is no measure of strength: these are the "
        "deals that it learnt from, and its opponents may have improved along the way.",
        percent=True,
        x=[row["generation"] for row in history],
        series=[Series("candidates", [Estimate(row["win_rate"]) for row in history])],
        x_axis="generation",
        y_axis="share of training games won",
    )
    return [chart]
