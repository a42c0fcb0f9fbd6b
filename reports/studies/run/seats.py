"""Whether it matters where a player sits, and who starts."""

from reports.metrics import METRICS
from reports.page import Block, Cell, Grid, Intervals, Series
from reports.stats.estimates import Statistic, rate
from reports.stats.verdicts import (
    HIGHER,
    LOWER,
    SAME,
    UNDECIDED,
    against_band,
    best_first,
    verdicts,
)
from reports.studies.common import INTERVALS, MOSTLY_FINISHED
from reports.wording import cell, exact_percentage, joined, percentage
from simulator.results.tags import Json
from simulator.results.tallies import Tally

Metrics = dict[str, Statistic]

MATTERS = METRICS["starter_edge_game"].matters.amount
MATTERS_IN_WORDS = f"{MATTERS * 100:g} percentage points"
CAPTION = (
    "Seat 0 starts the first round of each game, and play moves up the seats. A seat matters when "
    f"it is more than {MATTERS_IN_WORDS} from a fair share of games."
)


def results(tally: Tally) -> list[Json]:
    wins, round_wins = tally["seat.wins"], tally["seat.round_wins"]
    return [
        {
            "seat": seat,
            "wins": int(wins[:, seat].sum()),
            "win_rate": rate(wins[:, seat], tally["game.games"], tally.deals),
            "round_win_rate": rate(round_wins[:, seat], tally["game.rounds"], tally.deals),
        }
        for seat in range(wins.shape[1])
    ]


def headline(by_seat: list[Json], metrics: Metrics) -> str:
    """Every seat is judged: the first may be fair while another is not."""
    if metrics["unfinished"].value > 1 - MOSTLY_FINISHED:
        return "Stalled games leave the seats short of a fair share"
    # A stalled game is lost by every seat alike, and is no mark against any.
    fair = metrics["unfinished"].scaled(-1 / len(by_seat), 1 / len(by_seat))
    judged = set(verdicts([against_band(row["win_rate"] - fair, MATTERS) for row in by_seat]))
    if judged == {SAME}:
        return f"Every seat is within {MATTERS_IN_WORDS} of a fair share of games"
    if judged & {HIGHER, LOWER}:
        return "The seat makes a real difference to who wins the game"
    return "It is not settled whether the seat matters"


def fairness(by_seat: list[Json], metrics: Metrics) -> str:
    rates = [row["win_rate"] for row in by_seat]
    if not rates[0].known:
        return ""
    shares = [percentage(each.estimate) for each in rates]
    said = [f"seat 0, which starts, won {shares[0]} of games"]
    if len(rates) > 2:
        best, *_, worst = best_first(rates)
        ends = {"most": best, "least": worst}
        said += [
            f"seat {seat} won {word}, with {shares[seat]}" for word, seat in ends.items() if seat
        ]
    fair = f"A fair share is {exact_percentage(1 / len(rates))}"
    found = f"{headline(by_seat, metrics)}. {fair}: {'; '.join(said)}."
    return joined(found, starting_a_round(metrics))


def starting_a_round(metrics: Metrics) -> str:
    if not metrics["starter_wins_round"].known or metrics["rounds_per_game"].value == 1:
        return ""
    wins = f"wins it {percentage(metrics['starter_wins_round'].estimate)} of the time"
    claim = against_band(
        metrics["starter_edge_round"], METRICS["starter_edge_round"].matters.amount
    )
    meaning = {HIGHER: "has an edge, and ", LOWER: "is worse off, and ", SAME: "", UNDECIDED: ""}
    return f"Whoever starts a round {meaning[verdicts([claim])[0]]}{wins}."


def blocks(by_seat: list[Json], metrics: Metrics) -> list[Block]:
    labels = [f"seat {row['seat']}" for row in by_seat]
    games, rounds = (
        [row[key].estimate for row in by_seat] for key in ("win_rate", "round_win_rate")
    )
    title = headline(by_seat, metrics)
    chart = Intervals(
        slug="seats",
        title=title,
        alt=f"Each seat's share of games and of rounds, with intervals. {title}.",
        caption=CAPTION,
        percent=True,
        labels=labels,
        series=[Series("games", games), Series("rounds", rounds)],
        axis="share won",
        reference=(1 / len(by_seat), "fair share"),
    )
    rows = [
        [Cell(label), cell(game, percent=True), cell(round_, percent=True)]
        for label, game, round_ in zip(labels, games, rounds, strict=True)
    ]
    return [chart, Grid("Win rates by seat", ["Seat", "Games won", "Rounds won"], rows, INTERVALS)]
