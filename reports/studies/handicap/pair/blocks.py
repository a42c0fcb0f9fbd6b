"""The charts and grids of a handicap's report: the result, and the search that led to it."""

from collections.abc import Sequence

from reports.measurement.players import HANDICAPS, handicaps_of
from reports.page import Block, Cell, Curves, Grid, Intervals, Series
from reports.studies.captions import INTERVALS_NOTE
from reports.studies.cautions import people_caution
from reports.studies.handicap.pair.evenness import Search, Trial, is_even, weak_share
from reports.studies.handicap.players import EVEN_WITHIN, RESULT_GRID, SEARCH_NOTE, describe
from reports.studies.naming import full_name
from reports.wording import (
    capitalise,
    count_cell,
    counted,
    estimate_cell,
    format_with_bounds,
    join_sentences,
)
from simulator.results.saved_study import PlayedTable

MAX_HEAD_START_CURVES = 12
HALF_LINE = (0.5, "half")
EVEN_BAND = (0.5 - EVEN_WITHIN, 0.5 + EVEN_WITHIN, "even")


def result_blocks(search: Search, unaided: PlayedTable) -> list[Block]:
    """Show the weak player's share as given, and with the closest one on fresh deals."""
    weak, strong = unaided.by_team.players
    as_given = "as given" if handicaps_of(weak) or handicaps_of(strong) else "no handicap"
    tables, title = {as_given: unaided}, f"{full_name(weak)} against {full_name(strong)}"
    if search.closest and search.confirming:
        handicap = describe(search.closest, search.rules)
        tables[handicap] = search.confirming
        outcome = "about evens the game" if is_even(search.confirming) else "comes closest"
        title = f"{capitalise(handicap)} {outcome}"
    games_won = f"finished games won by {full_name(weak, without=HANDICAPS)}"
    chart = Intervals(
        slug="handicap",
        title=title,
        alt=f"The share of {games_won}, without and with the handicap. {title}.",
        percent=True,
        labels=list(tables),
        series=[Series("share won", [weak_share(table).estimate for table in tables.values()])],
        axis=f"share of {games_won}",
        reference=HALF_LINE,
        band=EVEN_BAND,
    )
    columns = ["Handicap", "Games", "Won"]
    rows = [[Cell(label), *result_cells(table)] for label, table in tables.items()]
    caption = join_sentences(INTERVALS_NOTE, people_caution([unaided]))
    grid = Grid(capitalise(games_won), columns, rows, caption, in_terminal=True, slug=RESULT_GRID)
    return [chart, grid]


def result_cells(table: PlayedTable) -> list[Cell]:
    """Make the cells for a table's number of games and the weak player's share of them."""
    return [count_cell(table.tally.games), estimate_cell(weak_share(table).estimate, percent=True)]


def search_blocks(trials: Sequence[Trial], weak: str) -> list[Block]:
    """Show every handicap that was tried, as curves and then as a grid."""
    if not trials:
        return []
    return [*head_start_curves(trials), *hand_size_curve(trials, weak), trials_grid(trials, weak)]


def head_start_curves(trials: Sequence[Trial]) -> list[Block]:
    """Draw the weak player's share against the head start, for each hand size that was tried."""
    hand_sizes = list(dict.fromkeys(tags.cards for tags, _ in trials))
    charts: list[Block] = []
    for cards in hand_sizes[:MAX_HEAD_START_CURVES]:
        tables = {tags.head_start: table for tags, table in trials if tags.cards == cards}
        axis = f"head start (points), with {counted(cards, 'card')}"
        charts += search_curve(tables, "head_start", axis, slug=f"head-start-{cards}")
    return charts


def hand_size_curve(trials: Sequence[Trial], weak: str) -> list[Block]:
    """Draw the weak player's share against the hand size, from the trials with no head start."""
    tables = {tags.cards: table for tags, table in trials if not tags.head_start}
    return search_curve(tables, "cards", f"cards dealt to {weak}, with no head start", slug="cards")


def search_curve(tables: dict[int, PlayedTable], trait: str, axis: str, slug: str) -> list[Block]:
    """Draw the weak player's share at each value of a trait, if there are two points or more."""
    shares = {value: weak_share(tables[value]) for value in sorted(tables)}
    shares = {value: share for value, share in shares.items() if share.known}
    if len(shares) < 2:
        return []
    closest = min(shares, key=lambda value: abs(shares[value].value - 0.5))
    closest_share = format_with_bounds(shares[closest].estimate, percent=True)
    title = f"In the search, {trait}={closest} came closest to even: {closest_share}"
    x: list[float] = list(shares)
    chart = Curves(
        slug=slug,
        title=title,
        alt=f"The weak player's share of wins against {axis}. {title}.",
        percent=True,
        x=x,
        series=[Series("share won", [share.estimate for share in shares.values()])],
        x_axis=axis,
        y_axis="share of finished games won",
        reference=HALF_LINE,
        band=EVEN_BAND,
    )
    return [chart]


def trials_grid(trials: Sequence[Trial], weak: str) -> Grid:
    """List every trial, from the largest hand to the smallest and then by head start."""
    rows = [
        [count_cell(tags.cards), count_cell(tags.head_start), *result_cells(table)]
        for tags, table in sorted(trials, key=lambda trial: (-trial[0].cards, trial[0].head_start))
    ]
    columns = ["Cards", "Head start", "Games", f"Won by {weak}"]
    return Grid("Every handicap tried", columns, rows, join_sentences(SEARCH_NOTE, INTERVALS_NOTE))
