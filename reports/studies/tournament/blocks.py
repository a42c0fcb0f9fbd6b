"""The charts and grids of a tournament's report: the ranking, the matchups and the mix."""

from collections.abc import Sequence

from reports.page import Block, Cell, Grid, Heatmap, Intervals, Series
from reports.studies.captions import INTERVALS_NOTE, RATINGS_NOTE
from reports.studies.naming import entrant_cell
from reports.studies.tournament.findings import MATCHUPS_GRID, MIX_GRID, RANKING_GRID, headline
from reports.studies.tournament.standings import MixRow, Standings
from reports.wording import (
    UNKNOWN_TEXT,
    count_cell,
    counted,
    estimate_cell,
    format_value,
    join_sentences,
    player_cell,
    prose_list,
)

MAX_ENTRANTS_IN_TERMINAL = 4  # The grid of matchups has a column for each, and must fit.
TIERS_NOTE = "Everyone in a tier is shown to be ahead of everyone in the tiers below."
BOLD_NOTE = "Bold marks a win that is beyond luck."
MIX_NOTE = (
    "Picking a strategy at random with these chances does at least as well as any other here. "
    "It is worked out from the win rates as measured, so where they are close it could change."
)


def ratings_chart(standings: Standings) -> Intervals:
    """Draw the ratings with their intervals, best first."""
    names = standings.names_of(standings.order)
    return Intervals(
        slug="ratings",
        title=headline(standings),
        alt=f"Ratings with intervals, best first: {prose_list(names)}.",
        caption=RATINGS_NOTE,
        labels=names,
        series=[Series("rating", [standings.ratings[k].estimate for k in standings.order])],
        axis="rating (Elo points)",
        reference=(0, "average"),
    )


def ranking_grid(standings: Standings) -> Grid:
    """List every entrant's tier and rating."""
    name_cells = {player.name: entrant_cell(player) for player in standings.players.values()}
    rows = [
        [
            name_cells.get(row["name"], player_cell(row["name"])),
            count_cell(row["tier"]) if row["tier"] else Cell(UNKNOWN_TEXT),
            estimate_cell(row["rating"].estimate, signed=True),
        ]
        for row in standings.ranking_rows()
    ]
    caption = join_sentences(TIERS_NOTE, RATINGS_NOTE, INTERVALS_NOTE)
    columns = ["Strategy", "Tier", "Rating"]
    return Grid("Ranking", columns, rows, caption, in_terminal=True, slug=RANKING_GRID)


def matchups_note(standings: Standings) -> str:
    """Explain what a matchup's win rate is a share of, which depends on the table size."""
    if not standings.is_head_to_head:
        return "Of the games that either won at a table they shared, the row's share."
    return "The share of games that the row's strategy wins against the column's."


def matchups_title(standings: Standings) -> str:
    """Say how many rivals the top-rated entrant is shown to beat."""
    top, *rivals = standings.order
    beaten = sum((top, rival) in standings.beats for rival in rivals)
    if not beaten:
        return "The top-rated strategy is not shown to beat any rival"
    (name,) = standings.full_names([top])
    if beaten == len(rivals):
        return f"{name} is shown to beat every rival here"
    return f"{name} is shown to beat {beaten} of its {counted(len(rivals), 'rival')}"


def matchups_heatmap(standings: Standings) -> Heatmap:
    """Draw each entrant's win rate against each other one."""
    order, names = standings.order, standings.names_of(standings.order)
    by_pair = {pair: matchup.win_rate.estimate for pair, matchup in standings.matchups.items()}
    rates = [[by_pair.get((player, opponent)) for opponent in order] for player in order]
    return Heatmap(
        slug="matchups",
        title=matchups_title(standings),
        alt=f"A grid of win rates. {matchups_note(standings)}",
        caption=matchups_note(standings),
        percent=True,
        rows=names,
        columns=names,
        values=[[rate.value if rate else None for rate in row] for row in rates],
        texts=[[format_value(rate, percent=True) if rate else "" for rate in row] for row in rates],
        row_axis="strategy",
        column_axis="opponent",
        scale="share won",
        centre=0.5,
    )


def matchups_grid(standings: Standings) -> Grid:
    """List each entrant's win rate against each other one."""
    order = standings.order
    columns = ["Strategy", *standings.names_of(order)]
    rows = [
        [player_cell(standings.names[i]), *(matchup_cell(standings, (i, j)) for j in order)]
        for i in order
    ]
    caption = join_sentences(matchups_note(standings), BOLD_NOTE, INTERVALS_NOTE)
    fits = len(order) <= MAX_ENTRANTS_IN_TERMINAL
    return Grid("Win rates", columns, rows, caption, in_terminal=fits, slug=MATCHUPS_GRID)


def matchup_cell(standings: Standings, pair: tuple[int, int]) -> Cell:
    """Make the cell for one matchup: bold if the win is shown, and blank if the two never met."""
    if pair not in standings.matchups:
        return Cell("")
    win_rate = standings.matchups[pair].win_rate.estimate
    return estimate_cell(win_rate, percent=True, strong=pair in standings.beats)


def mix_blocks(mix: Sequence[MixRow]) -> list[Block]:
    """Show the equilibrium mix in a grid, if there is one."""
    if not mix:
        return []
    rows = [[player_cell(row["name"]), Cell(f"{row['share']:.0%}", row["share"])] for row in mix]
    return [Grid("The equilibrium mix", ["Strategy", "Chance"], rows, MIX_NOTE, slug=MIX_GRID)]
