"""The chart and grids of a group's handicaps: the result, and the search that led to it."""

from collections.abc import Sequence

from reports.page import Block, Cell, Grid, Intervals, Series
from reports.studies.captions import INTERVALS_NOTE
from reports.studies.cautions import people_caution
from reports.studies.handicap.group.evenness import is_even
from reports.studies.handicap.group.findings import (
    is_unhandicapped,
    needs_starting_scores,
    starting_scores,
)
from reports.studies.handicap.players import (
    EVEN_WITHIN,
    RESULT_GRID,
    SEARCH_NOTE,
    handicaps_at,
    shares,
)
from reports.wording import count_cell, counted, estimate_cell, join_sentences, player_cell
from simulator.results.saved_study import PlayedTable

HELPED = "with the handicaps"


def result_blocks(unaided: PlayedTable, confirming: PlayedTable | None) -> list[Block]:
    """Show each player's share as given, and with the closest handicaps on fresh deals."""
    tables = {"with no handicap" if is_unhandicapped(unaided) else "as given": unaided}
    title = "Each player's share of the games"
    if confirming:
        tables[HELPED] = confirming
        is_found = is_even(confirming.by_team.tally)
        title = "The handicaps about even the game" if is_found else "These handicaps come closest"
    return [result_chart(tables, title), result_grid(tables)]


def result_chart(tables: dict[str, PlayedTable], title: str) -> Intervals:
    first = next(iter(tables.values()))
    return Intervals(
        slug="handicap",
        title=title,
        alt=f"Each player's share of the finished games, {' and '.join(tables)}. {title}.",
        percent=True,
        labels=first.by_team.names,
        series=[
            Series(label, [share.estimate for share in shares(table.by_team.tally)])
            for label, table in tables.items()
        ],
        axis="share of finished games won",
        reference=(first.fair_share, "fair share"),
        band=(first.fair_share - EVEN_WITHIN, first.fair_share + EVEN_WITHIN, "even"),
    )


def result_grid(tables: dict[str, PlayedTable]) -> Grid:
    final = list(tables.values())[-1]
    columns = {
        "Player": [*map(player_cell, final.by_team.names)],
        "Cards": [count_cell(each["cards"]) for each in handicaps_at(final)],
        "Head start": [count_cell(each["head_start"]) for each in handicaps_at(final)],
    }
    if needs_starting_scores(final):
        columns["First score"] = [*map(count_cell, starting_scores(final))]
    columns |= {f"Won {label}": share_cells(table) for label, table in tables.items()}
    rows = [list(row) for row in zip(*columns.values(), strict=True)]
    caption = join_sentences(INTERVALS_NOTE, people_caution([final]))
    return Grid(
        "Finished games won", list(columns), rows, caption, in_terminal=True, slug=RESULT_GRID
    )


def share_cells(table: PlayedTable) -> list[Cell]:
    return [estimate_cell(share.estimate, percent=True) for share in shares(table.by_team.tally)]


def search_blocks(trials: Sequence[PlayedTable]) -> list[Block]:
    """List every trial in the order played, with a row for each player."""
    rows = [
        [
            Cell(f"Try {number}, {counted(table.tally.games, 'game')}"),
            player_cell(name),
            count_cell(handicap["cards"]),
            count_cell(handicap["head_start"]),
            share,
        ]
        for number, table in enumerate(trials, 1)
        for name, handicap, share in zip(
            table.by_team.names, handicaps_at(table), share_cells(table), strict=True
        )
    ]
    columns = ["", "Player", "Cards", "Head start", "Finished games won"]
    caption = join_sentences(SEARCH_NOTE, INTERVALS_NOTE)
    return [Grid("Every set of handicaps tried", columns, rows, caption)] if rows else []
