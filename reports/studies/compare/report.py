"""Reports on variants against a baseline: what each house rule changes, and for whom."""

from collections.abc import Sequence
from typing import TypedDict

import pandas as pd

from reports.analysis import Analysis
from reports.frames import to_frame
from reports.metrics import Pace
from reports.page import Block, Code, Page, ReplayBlock, Section
from reports.stats.statistic import Statistic
from reports.stats.verdicts import Verdict, best_first
from reports.studies.captions import pace_note, subtitle
from reports.studies.cautions import people_caution
from reports.studies.closing import BASELINE_RULES, finish_analysis
from reports.studies.compare import charts, grids
from reports.studies.compare.changes import SKILL, Change, OptionChange, Variant
from reports.studies.compare.findings import findings
from reports.studies.compare.good_play import good_play_grids
from reports.studies.compare.measuring import read_variants
from reports.studies.compare.ranking import read_entrants
from reports.studies.compare.saved import (
    BASELINE_REPLAY,
    TYPICAL,
    VARIANT_REPLAY,
    CompareArguments,
    LevelSkillTable,
    SideTags,
    notes_of,
)
from reports.studies.skill import skill_lineup, skill_notes
from reports.studies.tables import total_games
from reports.wording import join_sentences
from simulator.results.saved_study import Entrant, Replay, SavedStudy

MAX_VARIANTS_IN_TITLE = 3
# The metrics of dossim 0.1. Rows for any others come last, so that these keep their places.
FIRST_METRICS = (
    *("minutes", "turns_per_round", "rounds_per_game", "median_turns", "long_game_turns"),
    *("starter_wins_round", "starter_wins_game", "skill", "lead_changes", "comebacks"),
    *("winning_margin", "shutouts", "turns_with_choice", "turns_without_match", "short_rounds"),
    *("points_per_round", "wild_points", "largest_hand", "largest_row", "reshuffles", "unfinished"),
)
METHOD = (
    "Each metric has a smallest change that matters. The verdict is higher or lower when the "
    "change is shown to be larger than that, same when it is shown to be smaller, and otherwise "
    "undecided. Holm's correction keeps the chance of any wrong verdict on a variant below 5%."
)
LEVELS_NOTE = (
    "A novice table is all child players, a typical one all casual and a skilled one all {}."
)


class VariantRow(TypedDict):
    """How one variant differs from the baseline."""

    name: str
    differs: dict[str, OptionChange]
    changed_no_game: bool
    identical: list[list[str]]  # Groups of strategies that play identically under it.


class ChangeRow(TypedDict):
    """One metric at one kind of table, under the baseline and under one variant."""

    variant: str
    table: str  # The level of play.
    players: int
    metric: str
    before: Statistic
    after: Statistic
    difference: Statistic
    verdict: Verdict
    caveat: str | None  # Why the verdict says nothing of the rule, if it does not.


class PlayerRow(TypedDict):
    """One player's share of the games at one kind of table, before and after one variant."""

    variant: str
    table: str
    players: int
    name: str
    before: Statistic
    after: Statistic
    difference: Statistic


class WinRateRow(PlayerRow):
    """The same for a player given with --play, whose win rate gets a verdict of its own."""

    verdict: Verdict


class RatingRow(TypedDict):
    """One strategy's rating, under the baseline and under one variant."""

    variant: str
    name: str
    before: Statistic
    after: Statistic
    difference: Statistic


class CompareSummary(TypedDict):
    """The keys that `compare` adds to the JSON."""

    games: int
    baseline: str | None
    variants: list[VariantRow]
    changes: list[ChangeRow]
    ranking: list[RatingRow]
    win_rates: list[WinRateRow]
    strong_player: list[PlayerRow]


def analyse(study: SavedStudy) -> Analysis:
    """Report on `compare`."""
    arguments = CompareArguments.from_json(study.arguments)
    pace = Pace(arguments.pace, arguments.round_pace)
    variants, entrants = read_variants(study, pace), notes_of(study).get("entrants", [])
    summary = summarise(study, variants, entrants)
    return finish_analysis(
        study,
        build_page(study, variants, read_entrants(study, entrants), pace),
        summary,
        build_frames(summary),
        method=method_notes(study, variants, pace),
        rules_title=BASELINE_RULES,
    )


def summarise(study: SavedStudy, variants: list[Variant], entrants: list[str]) -> CompareSummary:
    """Gather the JSON."""
    changes = [row for variant in variants for row in change_rows(variant)]
    return CompareSummary(
        games=total_games(study.tables),
        baseline=variants[0].before.name if variants else None,
        variants=[variant_row(variant, entrants) for variant in variants],
        changes=sorted(changes, key=lambda row: row["metric"] not in FIRST_METRICS),
        ranking=[row for variant in variants for row in rating_rows(variant, entrants)],
        win_rates=[row for variant in variants for row in win_rate_rows(variant)],
        strong_player=[row for variant in variants for row in strong_player_rows(variant)],
    )


def variant_row(variant: Variant, entrants: Sequence[str]) -> VariantRow:
    """Describe one variant for the JSON."""
    return VariantRow(
        name=variant.name,
        differs=variant.changed_options,
        changed_no_game=variant.changed_no_game,
        identical=[[entrants[k] for k in group] for group in variant.after.identical],
    )


def change_rows(variant: Variant) -> list[ChangeRow]:
    """List one variant's changes for the JSON."""
    return [
        ChangeRow(
            variant=variant.name,
            table=change.table_kind.level,
            players=change.table_kind.size,
            metric=change.metric.name,
            before=change.before,
            after=change.after,
            difference=change.difference,
            verdict=change.verdict,
            caveat=change.caveat.value if change.caveat else None,
        )
        for change in variant.changes
    ]


def player_row(variant: Variant, change: Change) -> PlayerRow:
    """Describe a change in one player's win rate for the JSON."""
    return PlayerRow(
        variant=variant.name,
        table=change.table_kind.level,
        players=change.table_kind.size,
        name=change.metric.label,
        before=change.before,
        after=change.after,
        difference=change.difference,
    )


def win_rate_rows(variant: Variant) -> list[WinRateRow]:
    return [
        {**player_row(variant, change), "verdict": change.verdict}
        for table in variant.win_rates
        for change in table
    ]


def strong_player_rows(variant: Variant) -> list[PlayerRow]:
    skills = variant.changes_in(SKILL)
    return [player_row(variant, change.stands_for) for change in skills if change.stands_for]


def rating_rows(variant: Variant, entrants: Sequence[str]) -> list[RatingRow]:
    """List the entrants' ratings under the baseline and under one variant, for the JSON."""
    ratings = zip(entrants, variant.before.ratings, variant.after.ratings, strict=True)
    return [
        RatingRow(variant=variant.name, name=name, before=old, after=new, difference=new - old)
        for name, old, new in ratings
    ]


def build_frames(summary: CompareSummary) -> dict[str, pd.DataFrame]:
    """Make the frames, by name."""
    statistics = ("before", "after", "difference")
    change_columns = ["variant", "table", "players", "metric", "verdict"]
    player_columns = ["variant", "table", "players", "name"]
    changes = to_frame(summary["changes"], change_columns, *statistics)
    return {
        "changes": changes.assign(caveat=[row["caveat"] or "" for row in summary["changes"]]),
        "win_rates": to_frame(summary["win_rates"], [*player_columns, "verdict"], *statistics),
        "strong_player": to_frame(summary["strong_player"], player_columns, *statistics),
        "ranking": to_frame(summary["ranking"], ["variant", "name"], *statistics),
    }


def build_page(
    study: SavedStudy, variants: list[Variant], entrants: list[Entrant], pace: Pace
) -> Page:
    """Lay out the findings and the sections, from the summaries down to every verdict."""
    played = [variant for variant in variants if variant.changes]
    note = join_sentences(pace_note(pace), people_caution(study.tables))
    overview = [*grids.glance_grids(played), grids.changed_options_grid(variants)]
    wins = [grid for each in played for grid in grids.win_rate_grids(each)]
    wins += [grid for each in played for grid in grids.strong_player_grids(each)]
    sections = [
        Section("What changes", [*overview, *grids.summary_grids(played, note)]),
        Section("Who wins", wins),
        Section("How good play changes", good_play_grids(played)),
        Section("How large the changes are", charts.forest_plots(played)),
        Section("Length, skill and scoring", charts.metric_charts(study, played, pace)),
        Section("The strategies", ranking_blocks(played, entrants)),
        Section("One deal under both sets of rules", replay_blocks(study.replays, variants)),
        Section("Strategies tuned afresh", retuned_strategy_blocks(study)),
        *(Section(f"Every verdict on {each.name}", grids.verdict_grids(each)) for each in played),
    ]
    about = subtitle(study, rules_prefix="compared with ")
    names = [entrant.name for entrant in entrants]
    return Page(page_title(variants), about, findings(variants, entrants), sections, names)


def page_title(variants: Sequence[Variant]) -> str:
    """Ask what changes, naming the variants if there are only a few."""
    if not 0 < len(variants) <= MAX_VARIANTS_IN_TITLE:
        return "DOS: what changes with each variant?"
    return (
        f"DOS: what changes with {', or with '.join(each.phrase(brief=True) for each in variants)}?"
    )


def method_notes(study: SavedStudy, variants: Sequence[Variant], pace: Pace) -> list[str]:
    """Explain the verdicts and the pace, and whichever levels and skill tables were played."""
    notes = [METHOD, pace_note(pace)]
    if any(kind.level == TYPICAL for variant in variants for kind in variant.table_kinds):
        notes.append(LEVELS_NOTE.format(CompareArguments.from_json(study.arguments).skilled))
    return notes + skill_notes(
        f"{skill_lineup(table)} for {tags.table} tables"
        for tags, table in study.tables_of(LevelSkillTable)
    )


def ranking_blocks(variants: Sequence[Variant], entrants: Sequence[Entrant]) -> list[Block]:
    """Show the ratings as a chart and as a grid, once the baseline has any."""
    if not variants or not best_first(variants[0].before.ratings):
        return []
    return [charts.ratings_chart(variants, entrants), grids.ratings_grid(variants, entrants)]


def replay_blocks(replays: Sequence[Replay], variants: Sequence[Variant]) -> list[Block]:
    """Show one deal under the baseline and under each variant, marking where they first differ."""
    kept = {(SideTags.from_json(replay.tags).side, replay.role): replay for replay in replays}
    blocks: list[Block] = []
    for variant in variants:
        before = kept.get((variant.side_number, BASELINE_REPLAY))
        after = kept.get((variant.side_number, VARIANT_REPLAY))
        if before and after:
            mark = first_difference(before, after)
            blocks.append(ReplayBlock(f"Before: {variant.before.name}", before, mark))
            deal = "the same deal" if mark != 0 else "other cards, since the deal itself changes,"
            blocks.append(ReplayBlock(f"After: {deal} with {variant.name}", after, mark))
    return blocks


def first_difference(before: Replay, after: Replay) -> int | None:
    """Find the index of the first event at which two games differ."""
    pairs = enumerate(zip(before.events, after.events, strict=False))
    return next((index for index, (old, new) in pairs if old != new), None)


def retuned_strategy_blocks(study: SavedStudy) -> list[Block]:
    """Show the file of each strategy that --retune found."""
    notes = notes_of(study)
    return [
        Code(f"For {notes['sides'][each['side']]['name']}, {each['players']} players", each["toml"])
        for each in notes.get("retuned", [])
    ]
