"""Reports what head starts and hand sizes give each of three or more players a fair share."""

from collections.abc import Iterator, Sequence
from typing import TypedDict

from reports.analysis import Analysis, to_frame
from reports.page import Finding, Page, Section
from reports.stats.estimates import win_rate
from reports.stats.statistic import Statistic
from reports.studies.captions import NOTHING_PLAYED, subtitle
from reports.studies.closing import finish_analysis
from reports.studies.handicap.group.blocks import result_blocks, search_blocks
from reports.studies.handicap.group.evenness import Search, is_even
from reports.studies.handicap.group.findings import findings
from reports.studies.handicap.players import PlayerRow, handicaps_at, player_rows, retry_findings
from reports.studies.naming import full_name
from reports.studies.tables import total_games
from reports.wording import prose_list
from simulator.results.saved_study import SavedStudy

METHOD = (
    "The search fits everyone's head start first. Only if that leaves the game uneven does it try "
    "other hand sizes too, choosing those that its earlier tries suggest. Its closest handicaps "
    "are then played on fresh deals, since the best of many tries looks better than it is. A game "
    "is even when each player's share of the games that finish is within 2 percentage points of a "
    "fair share."
)


class TrialRow(TypedDict):
    """One player's wins at one table, from any stage of the study."""

    stage: str
    trial: int  # Counts the tables in the order played, from 0 for the unaided one.
    name: str
    cards: int
    head_start: int
    games: int
    win_rate: Statistic


class GroupSummary(TypedDict):
    """The keys that `handicap` adds to the JSON."""

    games: int
    even: bool
    players: Sequence[PlayerRow]
    trials: list[TrialRow]


def analyse(study: SavedStudy) -> Analysis:
    """Report on `handicap` for three or more players."""
    search = Search.from_study(study)
    even = bool(search.final and is_even(search.final.by_team.tally))
    summary = GroupSummary(
        games=total_games(study.tables),
        even=even,
        players=player_rows(search.unaided, search.final, even),
        trials=list(trial_rows(search)),
    )
    handicap = ["name", "cards", "head_start"]
    frames = {
        "players": to_frame(summary["players"], handicap, "win_rate", "unaided_win_rate"),
        "trials": to_frame(summary["trials"], ["stage", "trial", *handicap, "games"], "win_rate"),
    }
    shown = [table for table in (search.unaided, search.confirming) if table]
    page = build_page(study, search)
    return finish_analysis(study, page, summary, frames, method=[METHOD], tables=shown)


def trial_rows(search: Search) -> Iterator[TrialRow]:
    tables = filter(None, [search.unaided, *search.trials, search.confirming])
    for number, table in enumerate(tables):
        for at, handicap in enumerate(handicaps_at(table)):
            yield TrialRow(
                stage=table.tags["role"],
                trial=number,
                name=table.by_team.names[at],
                cards=handicap["cards"],
                head_start=handicap["head_start"],
                games=table.tally.games,
                win_rate=win_rate(table.by_team.tally, at),
            )


def build_page(study: SavedStudy, search: Search) -> Page:
    """Lay out the findings, the result and the search."""
    unaided = search.unaided
    if not unaided:
        return Page("DOS: making an even game", subtitle(study), [Finding(NOTHING_PLAYED)], [])
    return Page(
        title=f"DOS: an even game for {prose_list(map(full_name, unaided.by_team.players))}",
        subtitle=subtitle(study),
        findings=[*findings(search, unaided), *retry_findings(study)],
        sections=[
            Section("The result", result_blocks(unaided, search.confirming)),
            Section("The search", search_blocks(search.trials)),
        ],
        players=unaided.names,
    )
