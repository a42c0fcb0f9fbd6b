"""Reports what tuning gained, on fresh deals only, and the habits that a person could copy."""

from dataclasses import replace
from typing import TypedDict

import pandas as pd

from reports.analysis import Analysis, to_frame
from reports.page import Page, Section
from reports.studies.captions import subtitle
from reports.studies.closing import finish_analysis
from reports.studies.tables import tables_with_games, total_games
from reports.studies.tune.blocks import history_blocks, strategy_blocks, strength_blocks, tip_blocks
from reports.studies.tune.findings import findings
from reports.studies.tune.gains import (
    Strength,
    StrengthRow,
    TipRow,
    strength_rows,
    tip_rows,
    weight_rows,
)
from reports.studies.tune.saved import (
    AfterTable,
    BeforeTable,
    StartTable,
    TipTable,
    notes_of,
)
from reports.wording import counted
from simulator.results.saved_study import PlayedTable, SavedStudy
from simulator.results.tags import Tags

METHOD = (
    "The weights were searched for with CMA-ES. Strength is measured afterwards on deals that the "
    "search never saw, with Holm's correction over the opponents and over the tips."
)
STRENGTH_STATISTICS = ("before", "after", "difference", "start", "search_gain")

CUT_SHORT = (
    "Since the games stall, the search was stopped after one generation, so the strategy is hardly "
    "tuned. To search regardless, give --generations a number other than its default."
)


class TuneSummary(TypedDict):
    """The keys that `tune` adds to the JSON."""

    name: str | None  # The tuned strategy's. None until the search ends.
    table_size: int
    weights: dict[str, float]
    strength: list[StrengthRow]
    tips: list[TipRow]


def analyse(study: SavedStudy) -> Analysis:
    """Report on `tune`."""
    arguments, tuned = study.arguments, notes_of(study).get("tuned")
    summary = TuneSummary(
        name=tuned["name"] if tuned else None,
        table_size=arguments["table_size"],
        weights=tuned["weights"] if tuned else {},
        strength=strength_rows(study),
        tips=tip_rows(study),
    )
    page, frames = build_page(study, summary), build_frames(study, summary)
    if tuned and len(notes_of(study)["history"]) < arguments["generations"]:
        page = replace(page, warnings=[*page.warnings, CUT_SHORT])
    shown = tables_in(study, BeforeTable, AfterTable)
    return finish_analysis(study, page, summary, frames, method=[METHOD], tables=shown)


def tables_in(study: SavedStudy, *roles: type[Tags]) -> list[PlayedTable]:
    """List the tables of these roles, without their tags."""
    return [table for role in roles for _, table in study.tables_of(role)]


def build_frames(study: SavedStudy, summary: TuneSummary) -> dict[str, pd.DataFrame]:
    """Make the frames, by name."""
    notes = notes_of(study)
    weights = weight_rows(tuned) if (tuned := notes.get("tuned")) else []
    history = to_frame(notes.get("history", []), ["generation", "games", "win_rate"])
    return {
        "strength": to_frame(summary["strength"], ["opponent"], *STRENGTH_STATISTICS),
        "tips": to_frame(summary["tips"], ["tip"], "worth"),
        "weights": to_frame(weights, ["name", "start", "tuned"]),
        # The longer name keeps it from being taken for a measure of strength.
        "history": history.rename(columns={"win_rate": "training_win_rate"}),
    }


def build_page(study: SavedStudy, summary: TuneSummary) -> Page:
    """Lay out the findings, the strength, the tips, the strategy and the search."""
    notes, strength = notes_of(study), Strength.from_study(study, summary["strength"])
    tips, tips_tried = summary["tips"], bool(tables_with_games(study, TipTable))
    strategy = strategy_blocks(notes.get("tuned"), study.output.get("saved"))
    in_teams = ", partnered by copies of itself" if study.rules.team_size > 1 else ""
    player = study.arguments["player"]
    return Page(
        title=f"DOS: tuning {player} for tables of {summary['table_size']}{in_teams}",
        subtitle=subtitle(study, games=games_phrase(study)),
        findings=[*findings(strength, tips, tips_tried)],
        sections=[
            Section("Strength on fresh deals", strength_blocks(strength)),
            Section("Tips", tip_blocks(tips)),
            Section("The tuned strategy", strategy),
            Section("The search", history_blocks(notes.get("history", []))),
        ],
        players=[row["opponent"] for row in summary["strength"]],
    )


def games_phrase(study: SavedStudy) -> str:
    """Count the search's games and the fresh ones apart, for the subtitle."""
    history = notes_of(study).get("history", [])
    searched = counted(sum(generation["games"] for generation in history), "game")
    measured = total_games(tables_in(study, BeforeTable, StartTable, AfterTable, TipTable))
    return f"{searched} to search, and {measured:,} on fresh deals to measure the result"
