"""Reports what head start or hand size makes a game between a weak and a strong player even."""

from collections.abc import Sequence
from typing import TypedDict

from reports.analysis import Analysis, to_frame
from reports.page import Finding, Page, Section
from reports.stats.estimates import win_rate
from reports.stats.statistic import UNKNOWN, Statistic
from reports.studies.captions import NOTHING_PLAYED, subtitle
from reports.studies.closing import finish_analysis
from reports.studies.handicap.pair.blocks import result_blocks, search_blocks
from reports.studies.handicap.pair.evenness import Search, is_even, weak_share
from reports.studies.handicap.pair.findings import findings
from reports.studies.handicap.players import PlayerRow, player_rows, retry_findings
from reports.studies.handicap.saved import (
    ConfirmingTable,
    HandicapTags,
    TrialTable,
    UnaidedTable,
)
from reports.studies.naming import full_name
from reports.studies.tables import tables_with_games, total_games
from simulator.results.saved_study import PlayedTable, SavedStudy
from simulator.results.tags import Tags

METHOD = (
    "The search tries head starts first, and other hand sizes only if none will do. Its closest "
    "handicap is then played on fresh deals, since the best of many tries looks better than it is. "
    "A game is even when the weak player wins 48% to 52% of the games that finish."
)
STAGES: tuple[type[Tags], ...] = (UnaidedTable, TrialTable, ConfirmingTable)  # In playing order.


class TrialRow(TypedDict):
    """The weak player's wins at one table, from any stage of the study."""

    stage: str
    cards: int | None  # None at the unaided table, as is `head_start`.
    head_start: int | None
    games: int
    win_rate: Statistic


class HandicapSummary(TypedDict):
    """The keys that `handicap` adds to the JSON."""

    games: int
    even: bool
    player: str | None  # The weak player's spec with the closest handicap, if that is even.
    closest: str | None  # The same spec, whether it is even or not.
    cards: int | None
    head_start: int | None
    win_rate: Statistic
    share_of_finished: Statistic
    unaided_win_rate: Statistic
    players: Sequence[PlayerRow]
    trials: list[TrialRow]


def analyse(study: SavedStudy) -> Analysis:
    """Report on `handicap` for two players."""
    search = Search.from_study(study)
    summary = summarise(study, search)
    columns = ["stage", "cards", "head_start", "games"]
    frames = {"trials": to_frame(summary["trials"], columns, "win_rate")}
    shown = [table for table in (search.unaided, search.confirming) if table]
    page = build_page(study, search)
    return finish_analysis(study, page, summary, frames, method=[METHOD], tables=shown)


def summarise(study: SavedStudy, search: Search) -> HandicapSummary:
    """Gather the JSON. If no handicap is needed, its answer is the weak player as given."""
    closest, unaided = search.closest, search.unaided
    final, spec = search.confirming, closest["player"] if closest else None
    if search.needs_no_handicap:
        final, spec = unaided, study.arguments["weak"]
    even = bool(final and is_even(final))
    return HandicapSummary(
        games=total_games(study.tables),
        even=even,
        player=spec if even else None,
        closest=spec,
        cards=closest["cards"] if closest else None,
        head_start=closest["head_start"] if closest else None,
        win_rate=win_rate(final.tally, 0) if final else UNKNOWN,
        share_of_finished=weak_share(final) if final else UNKNOWN,
        unaided_win_rate=win_rate(unaided.tally, 0) if unaided else UNKNOWN,
        players=player_rows(unaided, final, even),
        trials=[trial_row(*each) for stage in STAGES for each in tables_with_games(study, stage)],
    )


def trial_row(tags: Tags, table: PlayedTable) -> TrialRow:
    """Measure the weak player's wins at one table."""
    handicap = tags if isinstance(tags, HandicapTags) else None
    return TrialRow(
        stage=tags.role,
        cards=handicap.cards if handicap else None,
        head_start=handicap.head_start if handicap else None,
        games=table.tally.games,
        win_rate=win_rate(table.tally, 0),
    )


def build_page(study: SavedStudy, search: Search) -> Page:
    """Lay out the findings, the result and the search."""
    unaided = search.unaided
    if not unaided:
        return Page("DOS: making an even game", subtitle(study), [Finding(NOTHING_PLAYED)], [])
    return Page(
        title=f"DOS: an even game for {' against '.join(map(full_name, unaided.by_team.players))}",
        subtitle=subtitle(study),
        findings=[*findings(search, unaided), *retry_findings(study)],
        sections=[
            Section("The result", result_blocks(search, unaided)),
            Section("The search", search_blocks(search.trials, weak=unaided.by_team.names[0])),
        ],
        players=unaided.names,
    )
