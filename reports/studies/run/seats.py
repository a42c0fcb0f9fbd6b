"""Reports whether it matters where a player sits, and who starts."""

from collections.abc import Sequence
from typing import TypedDict

from reports.measurement.metrics import METRICS, MetricValues
from reports.measurement.trouble import too_many_stalls
from reports.page import Block, Cell, Finding, Grid, Intervals, Series
from reports.stats.estimates import rate
from reports.stats.statistic import Statistic
from reports.stats.verdicts import (
    HIGHER,
    LOWER,
    SAME,
    Verdict,
    difference_claim,
    shown_signs,
    verdicts,
)
from reports.studies.captions import INTERVALS_NOTE
from reports.studies.run.games import metric_finding
from reports.wording import (
    estimate_cell,
    format_exact_share,
    format_value,
    format_win_rate,
    join_sentences,
    prose_list,
)
from simulator.results.saved_study import PlayedTable
from simulator.results.tallies import Tally

SEATS_GRID = "wins-by-seat"
SEAT_BAND = METRICS["starter_edge_game"].band.amount  # A seat's edge matters beyond this.
SEAT_BAND_IN_WORDS = f"{SEAT_BAND * 100:g} percentage points"
CAPTION = (
    "Seat 1 starts the first round of each game, and play moves up the seats. A seat matters when "
    f"it is more than {SEAT_BAND_IN_WORDS} from a fair share of games."
)


class SeatRow(TypedDict):
    """The wins from one seat, whoever sat in it."""

    seat: int  # From 0, as in all data. A page counts seats from 1.
    wins: int
    win_rate: Statistic
    round_win_rate: Statistic


def seat_rows(tally: Tally) -> list[SeatRow]:
    """Measure each seat's share of the games and of the rounds."""
    wins, round_wins = tally["seat.wins"], tally["seat.round_wins"]
    return [
        SeatRow(
            seat=seat,
            wins=int(wins[:, seat].sum()),
            win_rate=rate(wins[:, seat], tally["game.games"], tally.deals),
            round_win_rate=rate(round_wins[:, seat], tally["game.rounds"], tally.deals),
        )
        for seat in range(wins.shape[1])
    ]


def seat_name(row: SeatRow) -> str:
    return f"seat {row['seat'] + 1}"


def seat_verdicts(seats: Sequence[SeatRow], metrics: MetricValues) -> list[Verdict]:
    """Judge each seat's share of the games against a fair share, given one seat of each team."""
    # A stalled game is lost by every seat alike, so a fair share is of the finished games.
    fair = metrics["unfinished"].scaled(-1 / len(seats), 1 / len(seats))
    return verdicts([difference_claim(row["win_rate"] - fair, SEAT_BAND) for row in seats])


def seats_headline(seats: Sequence[SeatRow], metrics: MetricValues) -> str:
    """Say whether the seat matters. Every seat is judged, as the first alone may be fair."""
    if too_many_stalls(metrics["unfinished"].value):
        return "Stalled games leave the seats short of a fair share"
    judged = set(seat_verdicts(seats, metrics))
    if judged == {SAME}:
        games = "the finished games" if metrics["unfinished"].value else "games"
        return f"Every seat is within {SEAT_BAND_IN_WORDS} of a fair share of {games}"
    if judged & {HIGHER, LOWER}:
        return "The seat makes a real difference to who wins the game"
    return "It is not settled whether the seat matters"


def seat_finding(
    table: PlayedTable, all_seats: Sequence[SeatRow], metrics: MetricValues
) -> Finding:
    """Say whether the seat matters, with figures for the first and for the most uneven others."""
    seats = all_seats[: table.teams]  # Any further seats are their partners', and win with them.
    first = f"Seat 1 starts the game, and wins {seat_share(seats[0])} of games"
    if not metrics["unfinished"].value:
        first += f" where a fair share is {format_exact_share(1 / len(seats))}"
    sentences = [f"{seats_headline(seats, metrics)}.", f"{first}."]
    if len(seats) > 2 and (uneven := uneven_seats(seats, metrics)):
        shares = prose_list(f"{seat_name(row)} wins {seat_share(row)}" for row in uneven)
        sentences.append(f"Of the others, {shares}.")
    return Finding(join_sentences(*sentences), [SEATS_GRID], ["starter_wins_game"])


def seat_share(row: SeatRow) -> str:
    return format_win_rate(row["win_rate"].estimate)


def uneven_seats(seats: Sequence[SeatRow], metrics: MetricValues) -> list[SeatRow]:
    """Find the best and the worst seat after the first, if they are shown to be uneven."""
    judged = list(zip(seats, seat_verdicts(seats, metrics), strict=True))[1:]
    judged.sort(key=lambda pair: pair[0]["win_rate"].value)
    extremes = ((judged[-1], HIGHER), (judged[0], LOWER))
    return [row for (row, verdict), wanted in extremes if verdict == wanted]


def starter_finding(table: PlayedTable, metrics: MetricValues) -> Finding | None:
    """Say what starting a round does to a player's chance of winning it, if games have several."""
    if not (advantage := metrics.get("starting_advantage")):
        return None
    (sign,) = shown_signs([advantage])
    side = "team" if table.rules.team_size > 1 else "player"
    text = f"Starting a round is not shown to change a {side}'s chance of winning it."
    if sign:
        points = format_value(advantage.scaled(100 * sign).estimate)
        text = (
            f"Starting a round {'raises' if sign > 0 else 'lowers'} a {side}'s chance of winning "
            f"it by about {points} percentage {'point' if points == '1' else 'points'}."
        )
    return metric_finding(text, "starting_advantage")


def seat_blocks(table: PlayedTable, seats: Sequence[SeatRow], metrics: MetricValues) -> list[Block]:
    """Show each seat's share of the games, and of the rounds if games have several."""
    labels, title = [*map(seat_name, seats)], seats_headline(seats[: table.teams], metrics)
    series = [Series("games", [row["win_rate"].estimate for row in seats])]
    if "rounds_per_game" in metrics:
        series.append(Series("rounds", [row["round_win_rate"].estimate for row in seats]))
    shown = " and of ".join(each.name for each in series)
    chart = Intervals(
        slug="seats",
        title=title,
        alt=f"Each seat's share of {shown}, with intervals. {title}.",
        caption=CAPTION,
        percent=True,
        labels=labels,
        series=series,
        axis="share won",
        reference=(table.fair_share, "fair share"),
    )
    rows = [
        [Cell(label), *(estimate_cell(each.points[seat], percent=True) for each in series)]
        for seat, label in enumerate(labels)
    ]
    columns = ["Seat", *(f"{each.name.title()} won" for each in series)]
    return [chart, Grid("Win rates by seat", columns, rows, INTERVALS_NOTE, slug=SEATS_GRID)]
