"""Reports whether it matters where a player sits, and who starts."""

from collections.abc import Sequence
from typing import TypedDict

from reports.metrics import METRICS, MetricValues
from reports.page import Block, Cell, Grid, Intervals, Series
from reports.stats.estimates import rate
from reports.stats.statistic import Statistic
from reports.stats.verdicts import (
    HIGHER,
    LOWER,
    SAME,
    best_first,
    difference_claim,
    lone_verdict,
    verdicts,
)
from reports.studies.captions import INTERVALS_NOTE
from reports.studies.cautions import too_many_stalls
from reports.wording import estimate_cell, format_exact_share, format_win_rate, join_sentences
from simulator.results.tallies import Tally

SEAT_BAND = METRICS["starter_edge_game"].band.amount  # A seat's edge matters beyond this.
SEAT_BAND_IN_WORDS = f"{SEAT_BAND * 100:g} percentage points"
CAPTION = (
    "Seat 0 starts the first round of each game, and play moves up the seats. A seat matters when "
    f"it is more than {SEAT_BAND_IN_WORDS} from a fair share of games."
)


class SeatRow(TypedDict):
    """The wins from one seat, whoever sat in it."""

    seat: int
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


def seats_headline(seats: Sequence[SeatRow], metrics: MetricValues) -> str:
    """Say whether the seat matters. Every seat is judged, as the first alone may be fair."""
    if too_many_stalls(metrics["unfinished"].value):
        return "Stalled games leave the seats short of a fair share"
    # A stalled game is lost by every seat alike, so a fair share is of the finished games.
    fair = metrics["unfinished"].scaled(-1 / len(seats), 1 / len(seats))
    judged = set(verdicts([difference_claim(row["win_rate"] - fair, SEAT_BAND) for row in seats]))
    if judged == {SAME}:
        return f"Every seat is within {SEAT_BAND_IN_WORDS} of a fair share of games"
    if judged & {HIGHER, LOWER}:
        return "The seat makes a real difference to who wins the game"
    return "It is not settled whether the seat matters"


def fairness_finding(seats: Sequence[SeatRow], metrics: MetricValues) -> str:
    """Say whether the seat matters, with figures for the first, the best and the worst seats."""
    win_rates = [row["win_rate"] for row in seats]
    if not win_rates[0].known:
        return ""
    shares = [format_win_rate(each.estimate) for each in win_rates]
    parts = [f"seat 0, which starts, won {shares[0]} of games"]
    if len(seats) > 2:
        best, *_, worst = best_first(win_rates)
        for seat, extreme in ((best, "most"), (worst, "least")):
            if seat != 0:
                parts.append(f"seat {seat} won {extreme}, with {shares[seat]}")
    return join_sentences(
        f"{seats_headline(seats, metrics)}.",
        f"A fair share is {format_exact_share(1 / len(seats))}: {'; '.join(parts)}.",
        round_starter_sentence(metrics),
    )


def round_starter_sentence(metrics: MetricValues) -> str:
    """Say how often the starter of a round wins it, or nothing if games have only one round."""
    if not metrics["starter_wins_round"].known or metrics["rounds_per_game"].value == 1:
        return ""
    wins = f"wins it {format_win_rate(metrics['starter_wins_round'].estimate)} of the time"
    verdict = lone_verdict(metrics["starter_edge_round"], METRICS["starter_edge_round"].band.amount)
    if verdict == HIGHER:
        return f"Whoever starts a round has an edge, and {wins}."
    if verdict == LOWER:
        return f"Whoever starts a round is worse off, and {wins}."
    return f"Whoever starts a round {wins}."


def seat_blocks(seats: Sequence[SeatRow], metrics: MetricValues) -> list[Block]:
    """Show each seat's share of the games and of the rounds, as a chart and as a grid."""
    labels = [f"seat {row['seat']}" for row in seats]
    games = [row["win_rate"].estimate for row in seats]
    rounds = [row["round_win_rate"].estimate for row in seats]
    title = seats_headline(seats, metrics)
    chart = Intervals(
        slug="seats",
        title=title,
        alt=f"Each seat's share of games and of rounds, with intervals. {title}.",
        caption=CAPTION,
        percent=True,
        labels=labels,
        series=[Series("games", games), Series("rounds", rounds)],
        axis="share won",
        reference=(1 / len(seats), "fair share"),
    )
    rows = [
        [Cell(label), estimate_cell(of_games, percent=True), estimate_cell(of_rounds, percent=True)]
        for label, of_games, of_rounds in zip(labels, games, rounds, strict=True)
    ]
    columns = ["Seat", "Games won", "Rounds won"]
    return [chart, Grid("Win rates by seat", columns, rows, INTERVALS_NOTE)]
