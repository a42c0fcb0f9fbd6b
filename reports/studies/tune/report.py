"""Reports what tuning gained, on fresh deals only, and the habits that a person could copy."""

from collections.abc import Iterator, Sequence
from pathlib import PurePath
from typing import Literal

import pandas as pd

from reports.analysis import Analysis, Row, to_frame
from reports.page import Block, Cell, Code, Grid, Intervals, Page, Prose, Section, Series, cited
from reports.studies.captions import (
    FAIR_SHARE_NOTE,
    INTERVALS_NOTE,
    RANGES_NOTE,
    players_note,
    subtitle,
)
from reports.studies.closing import finish_analysis
from reports.studies.naming import conditions_of, entrant_cell, full_name, with_conditions
from reports.studies.tables import tables_with_games, total_games
from reports.studies.tune.gains import (
    Strength,
    StrengthRow,
    TipRow,
    strength_rows,
    tip_rows,
    weight_rows,
)
from reports.studies.tune.saved import AfterTable, BeforeTable, TipTable, TunedStrategy, notes_of
from reports.wording import (
    capitalise,
    counted,
    estimate_cell,
    format_exact_share,
    format_value,
    format_win_rate,
    join_sentences,
    prose_list,
    unit_after,
)
from simulator.results.saved_study import SavedStudy

Stage = Literal["before", "start", "after"]
Gain = Literal["search_gain", "difference"]

TIPS_IN_FINDINGS, OPPONENTS_IN_FINDINGS = 2, 3
STRENGTH_STATISTICS = ("before", "after", "difference", "start", "search_gain")
STAGES: dict[Stage, str] = {
    "before": "before tuning",
    "start": "a first guess",
    "after": "after tuning",
}
METHOD = (
    "The weights were searched for with CMA-ES. Strength is measured afterwards on deals that the "
    "search never saw, with Holm's correction over the opponents and over the tips."
)
TUNING_NOTE = (
    "Tuning searches, by trial and error, for the way of playing that wins most. The wins shown "
    "are from new games, played after the search."
)
CUT_SHORT = (
    "Since games get stuck, the search was stopped after its first step, so the strategy is hardly "
    "tuned. To search regardless, give --generations a number other than its default."
)
NOT_MEASURED = "The new strategy has not been tried on fresh deals, so its strength is unknown."
SEARCH_LONGER = "search for longer, with a larger --generations or --trial-games"
START_UNKNOWN = "Where the search began was not measured, so part of any gain may come from that."
TIPS_NOTE = (
    "A tip is worth the games in 100 that the new strategy loses by dropping that one habit, "
    "against players who keep it. A tip to keep a card is about matching, not laying."
)
WEIGHTS_NOTE = (
    "These are the numbers that the search adjusted. They work together, not singly. A move gains "
    "each weight times what its word measures: played_7 counts the 7s played, and laid_7 and "
    "matched_7 those laid and matched. `dossim strategies --words` explains every word."
)


def analyse(study: SavedStudy) -> Analysis:
    """Report on `tune`."""
    tuned, strength, tips = notes_of(study).get("tuned"), strength_rows(study), tip_rows(study)
    summary: Row = {
        "name": tuned["name"] if tuned else None,
        "table_size": study.arguments["table_size"],
        "weights": tuned["weights"] if tuned else {},
        "strength": strength,
        "tips": tips,
    }
    page = build_page(study, Strength.from_study(study, strength), tips)
    frames = build_frames(study, strength, tips)
    shown = [table for role in (BeforeTable, AfterTable) for _, table in study.tables_of(role)]
    return finish_analysis(study, page, summary, frames, method=[METHOD], tables=shown)


def build_frames(
    study: SavedStudy, strength: Sequence[StrengthRow], tips: Sequence[TipRow]
) -> dict[str, pd.DataFrame]:
    """Make the frames, by name."""
    notes = notes_of(study)
    weights = weight_rows(tuned) if (tuned := notes.get("tuned")) else []
    history = to_frame(notes.get("history", []), ["generation", "games", "win_rate"])
    return {
        "strength": to_frame(strength, ["opponent"], *STRENGTH_STATISTICS),
        "tips": to_frame(tips, ["tip"], "worth"),
        "weights": to_frame(weights, ["name", "start", "tuned"]),
        # The longer name keeps it from being taken for a measure of strength.
        "history": history.rename(columns={"win_rate": "training_win_rate"}),
    }


def build_page(study: SavedStudy, strength: Strength | None, tips: Sequence[TipRow]) -> Page:
    """Open with what was gained, and fold away its figures, the tips and the file."""
    arguments, notes = study.arguments, notes_of(study)
    tuned, history = notes.get("tuned"), notes.get("history", [])
    in_teams = ", partnered by copies of itself" if study.rules.team_size > 1 else ""
    title = f"DOS: tuning {arguments['player']} for {arguments['table_size']} players{in_teams}"
    about = subtitle(study, games=games_phrase(study))
    warnings = [CUT_SHORT] if tuned and len(history) < arguments["generations"] else []
    sections = [
        Section("Strength on fresh deals", [strength_grid(strength)] if strength else []),
        Section("Tips", [tips_grid(tips)]),
        Section("The new strategy", strategy_blocks(tuned, study.output.get("saved"))),
    ]
    if not strength:
        return Page(title, about, [NOT_MEASURED], sections, warnings=warnings)
    habits = [tip_finding(tip, place) for place, tip in enumerate(tips[:TIPS_IN_FINDINGS])]
    if not tips and tables_with_games(study, TipTable):
        habits = ["No single habit of the new strategy clearly helps on its own."]
    return Page(
        title=title,
        subtitle=about,
        findings=[*strength_findings(strength), *habits],
        sections=sections,
        players=[row["opponent"] for row in strength.rows],
        warnings=warnings,
        lead=[strength_chart(strength)],
        next_step=next_step(strength, arguments["save"] if study.output.get("saved") else None),
        notes=[TUNING_NOTE, players_note([strength.player, *strength.opponents.values()])],
    )


def games_phrase(study: SavedStudy) -> str:
    """Count the search's games and the fresh ones apart, for the subtitle."""
    history = notes_of(study).get("history", [])
    searched = counted(sum(generation["games"] for generation in history), "game")
    measured = total_games(study.tables)
    return f"{searched} to search, and {measured:,} on fresh deals to measure the result"


def outcome(signs: set[int], than: str) -> str:
    """Say what some gains show, in words that can follow "is"."""
    if signs == {0}:
        return f"not clearly stronger than {than}"
    some = " against some opponents" if len(signs) > 1 else ""
    return f"{'stronger' if 1 in signs else 'weaker'} than {than}{some}"


def headline(strength: Strength) -> str:
    return f"The new strategy is {outcome(strength.whole_gains, 'the original')}"


def strength_findings(strength: Strength) -> Iterator[str]:
    """Give the wins after and before tuning, and any part of the gain that is not the search's."""
    tuned = with_conditions("it", conditions_of(strength.player, without=strength.adjusted))
    fair = f", where a fair share is {format_exact_share(strength.fair_share)}"
    end = f"{fair}." if strength.fair_share < 0.5 else "."
    yield Prose(f"{headline(strength)}: {tuned} wins ", wins_phrase(strength, "after"), end)
    yield Prose(
        f"Untuned, {full_name(strength.player)} wins ", wins_phrase(strength, "before"), "."
    )
    if strength.began_elsewhere:
        yield Prose(
            f"The search did not begin from {strength.player.name}, but from dossim's first guess "
            "at good play, which wins ",
            wins_phrase(strength, "start"),
            f"; its result is {outcome(strength.search_gains, 'that guess')}.",
        )
    elif not strength.start_is_known:
        yield START_UNKNOWN


def wins_phrase(strength: Strength, stage: Stage) -> Prose:
    """Give the win rates at one stage of tuning, against the first few opponents."""
    return prose_list(
        Prose(
            cited(format_win_rate(row[stage].estimate), f"{stage}-{place}"),
            f" of games against {full_name(strength.opponents[row['opponent']])}",
        )
        for place, row in enumerate(strength.rows[:OPPONENTS_IN_FINDINGS])
    )


def tip_finding(tip: TipRow, place: int) -> str:
    """Give one tip, with what the tuned player loses by dropping it."""
    worth = cited(format_value(tip["worth"].scaled(100).estimate), f"tip-{place}")
    habit = f"A habit worth copying: “{tip['tip'].rstrip('.')}”. Dropping it costs about "
    wins = unit_after(worth, "wins")
    return Prose(habit, worth, f" {wins} in 100 games against players who keep it.")


def next_step(strength: Strength, saved_path: str | None) -> str:
    """Say how to use the new strategy if it is any better, and how to gain more."""
    if 1 not in strength.whole_gains:
        return f"Keep the original, or {SEARCH_LONGER}."
    file = saved_path or "tuned.toml"
    where = f"The new strategy is saved as {file}."
    if not saved_path:
        where = f"Copy the text under “The new strategy” into a file, such as {file}."
    found_nothing = strength.start_is_known and 1 not in strength.search_gains
    return join_sentences(
        f"To gain more, {SEARCH_LONGER}." if found_nothing else "",
        where,
        "To use it, give that file's name as a player in any command.",
    )


def stages_of(strength: Strength) -> list[Stage]:
    return [stage for stage in STAGES if stage != "start" or strength.began_elsewhere]


def strength_chart(strength: Strength) -> Intervals:
    """Draw the win rates at each stage of tuning."""
    rows, title = strength.rows, headline(strength)
    return Intervals(
        slug="strength",
        title=title,
        alt=f"Win rates before and after tuning, against each opponent. {title}.",
        caption=join_sentences(FAIR_SHARE_NOTE, RANGES_NOTE),
        percent=True,
        labels=[f"against {row['opponent']}" for row in rows],
        series=[
            Series(STAGES[stage], [row[stage].estimate for row in rows])
            for stage in stages_of(strength)
        ],
        axis="share of games won",
        reference=(strength.fair_share, "fair share"),
    )


def strength_grid(strength: Strength) -> Grid:
    """List the win rates and the gains against each opponent."""
    stages = stages_of(strength)
    gains: dict[Gain, str] = {"difference": "Gain"}
    if strength.began_elsewhere:
        gains = {"search_gain": "Search's gain", "difference": "Whole gain"}
    rows = [
        [
            entrant_cell(strength.opponents[row["opponent"]]),
            *(estimate_cell(row[s].estimate, percent=True, anchor=f"{s}-{place}") for s in stages),
            *(estimate_cell(row[gain].scaled(100).estimate, signed=True) for gain in gains),
        ]
        for place, row in enumerate(strength.rows)
    ]
    columns = ["Against", *(capitalise(STAGES[stage]) for stage in stages), *gains.values()]
    caption = join_sentences("Gains are in percentage points.", INTERVALS_NOTE)
    return Grid(
        "Games won on fresh deals", columns, rows, caption, in_terminal=True, csv="strength"
    )


def tips_grid(tips: Sequence[TipRow]) -> Grid:
    columns = ["Tip", "Worth (games in 100)"]
    rows = [
        [Cell(row["tip"]), estimate_cell(row["worth"].scaled(100).estimate, anchor=f"tip-{place}")]
        for place, row in enumerate(tips)
    ]
    caption = join_sentences(TIPS_NOTE, INTERVALS_NOTE)
    return Grid("Habits worth copying", columns, rows, caption, in_terminal=True, csv="tips")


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
        Grid("Weights", ["Name", "At the start", "Tuned"], rows, WEIGHTS_NOTE, csv="weights"),
        Code(file_title, tuned["text"]),
    ]


def weight_cell(weight: float) -> Cell:
    return Cell(f"{weight:.3g}", weight)
