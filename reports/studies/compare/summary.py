"""A comparison for programs and spreadsheets: its keys of the JSON, and its frames."""

from collections.abc import Sequence
from typing import TypedDict

import pandas as pd

from reports.frames import to_frame
from reports.stats.statistic import Statistic
from reports.stats.verdicts import Verdict
from reports.studies.compare.changes import SKILL, Change, OptionChange, Variant
from reports.studies.compare.targets import (
    SideTargetRow,
    Standing,
    target_rows,
)
from reports.studies.tables import total_games
from simulator.results.saved_study import SavedStudy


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
    games: int  # Under the variant, at the table where it was measured.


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
    targets: list[SideTargetRow]


def summarise(
    study: SavedStudy, variants: list[Variant], entrants: list[str], sides: list[Standing]
) -> CompareSummary:
    """Gather the JSON."""
    changes = [row for variant in variants for row in change_rows(variant)]
    return CompareSummary(
        games=total_games(study.tables),
        baseline=variants[0].before.name if variants else None,
        variants=[variant_row(variant, entrants) for variant in variants],
        changes=changes,
        ranking=[row for variant in variants for row in rating_rows(variant, entrants)],
        win_rates=[row for variant in variants for row in win_rate_rows(variant)],
        strong_player=[row for variant in variants for row in strong_player_rows(variant)],
        targets=target_rows(sides),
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
            games=change.tables.after.tally.games,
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
        "targets": targets_frame(summary["targets"]),
    }


def targets_frame(rows: Sequence[SideTargetRow]) -> pd.DataFrame:
    """Make the frame of targets, in which `low` and `high` are an interval's as in any other."""
    frame = to_frame(rows, ["variant", "table", "players", "metric", "meets"], "estimate")
    return frame.assign(
        at_least=pd.Series([row["low"] for row in rows], dtype=float),
        at_most=pd.Series([row["high"] for row in rows], dtype=float),
    )
