"""Reports which strategy is best: ratings, tiers, matchups, cycles and the equilibrium mix."""

from typing import TypedDict

from reports.analysis import Analysis, to_frame
from reports.page import Finding, Page, Section
from reports.stats.matchups import cycles
from reports.studies.captions import NOTHING_PLAYED, subtitle
from reports.studies.closing import finish_analysis
from reports.studies.tables import total_games
from reports.studies.tournament.blocks import (
    matchups_grid,
    matchups_heatmap,
    mix_blocks,
    ranking_grid,
    ratings_chart,
)
from reports.studies.tournament.findings import findings
from reports.studies.tournament.standings import MatchupRow, MixRow, RankingRow, Standings
from reports.wording import counted
from simulator.results.saved_study import SavedStudy

METHOD = (
    "Ratings come from a Bradley–Terry fit to the games won, with half a win added for each "
    "strategy so that one that never wins has a finite rating. Claims that one strategy is ahead "
    "of another have Holm's correction over all pairs."
)
NOBODY_RATED = "Too few games had a winner for any strategy to be rated."


class TournamentSummary(TypedDict):
    """The keys that `tournament` adds to the JSON."""

    table_size: int
    games: int
    ranking: list[RankingRow]
    matchups: list[MatchupRow]
    cycles: list[list[str]]
    identical: list[list[str]]
    equilibrium: list[MixRow] | None


def analyse(study: SavedStudy) -> Analysis:
    """Report on `tournament`."""
    standings = Standings.from_study(study)
    summary = summarise(study, standings)
    frames = {
        "ranking": to_frame(summary["ranking"], ["name", "tier"], "rating"),
        "matchups": to_frame(summary["matchups"], ["player", "opponent", "games"], "win_rate"),
    }
    return finish_analysis(study, build_page(study, standings), summary, frames, method=[METHOD])


def summarise(study: SavedStudy, standings: Standings) -> TournamentSummary:
    """Gather the JSON."""
    return TournamentSummary(
        table_size=standings.table_size,
        games=total_games(study.tables),
        ranking=standings.ranking_rows(),
        matchups=standings.matchup_rows(),
        cycles=[standings.names_of(cycle) for cycle in cycles(standings.beats)],
        identical=[standings.names_of(group) for group in standings.identical],
        equilibrium=standings.equilibrium_mix or None,
    )


def build_page(study: SavedStudy, standings: Standings) -> Page:
    """Lay out the findings, the ranking, the matchups and the mix."""
    title = f"DOS: a tournament at tables of {standings.table_size}"
    about = subtitle(study, counted(len(standings.names), "strategy", "strategies"))
    if not standings.order:
        why = NOBODY_RATED if total_games(study.tables) else NOTHING_PLAYED
        return Page(title, about, [Finding(why)], sections=[], players=standings.names)
    mix = mix_blocks(standings.equilibrium_mix)
    sections = [
        Section("The ranking", [ratings_chart(standings), ranking_grid(standings)]),
        Section("Head to head", [matchups_heatmap(standings), matchups_grid(standings)]),
        Section("If you had to pick without knowing your opponent", mix),
    ]
    return Page(title, about, [*findings(standings)], sections, players=standings.names)
