"""Says and shows how a run's games go: the metrics, the lengths, the seats and games to replay."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import TypedDict

import numpy as np

from reports.analysis import Row
from reports.distributions import distribution_chart
from reports.measurement.figures import Case, Figure
from reports.measurement.metrics import METRICS, UNFINISHED, overrun_metric
from reports.measurement.players import handicaps_of
from reports.measurement.skill import best_player
from reports.measurement.trouble import too_many_stalls
from reports.page import Block, Cell, Grid, Intervals, Prose, ReplayBlock, Series, cited
from reports.stats.estimates import Numbers, rate, read_counter
from reports.stats.statistic import ENOUGH_DEALS, Statistic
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
from reports.studies.naming import full_name
from reports.studies.run.players import (
    SCORE_EDGES,
    score_histograms,
    side_noun,
    winner_scores_hands,
)
from reports.studies.run.saved import BIGGEST_COMEBACK, LONGEST_GAME, TYPICAL_GAME
from reports.wording import (
    count_cell,
    counted,
    estimate_cell,
    format_exact_share,
    format_frequency,
    format_value,
    format_win_rate,
    join_sentences,
    prose_list,
    unit_after,
)
from reports.words.figures import WHY_UNJUDGED, cite, figure_cell
from simulator.results.saved_study import PlayedTable, Replay
from simulator.results.tallies import LENGTH_EDGES, VALUE_EDGES, Tally

AT_A_GLANCE = [
    *("minutes", "long_game_minutes", "rounds_per_game", "turns_per_round", "points_per_round"),
    *("lead_changes", "comebacks", "starter_wins_game", "starting_advantage", "turns_with_choice"),
    *("turns_without_match", "dead_row_turns", "turns_with_hit", "sums_per_turn", "skill"),
]
# These take their place where the game breaks down.
SIGNS_OF_TROUBLE = ["unfinished", "largest_hand", "largest_row", "reshuffles"]
# The time that people would set aside for a game: below so many minutes, a multiple of so many.
SLOT_STEPS = ((4, 1), (60, 5))
SEAT_BAND = METRICS["starter_edge_game"].band.amount  # A seat's edge matters beyond this.
SEATS_NOTE = (
    "Seat 1 starts the first round of each game, and play moves up the seats. A seat matters when "
    f"it is more than {SEAT_BAND * 100:g} percentage points from a fair share of finished games."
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


def game_lengths(tally: Tally) -> Numbers:
    """Return the histogram of the turns in a game, over all buckets."""
    return read_counter(tally, "lengths.game_turns").sum(axis=0)


def histogram_rows(table: PlayedTable) -> list[Row]:
    """List every bin that is not empty, from every one of a table's histograms."""
    rows = list(bin_rows("game_turns", None, game_lengths(table.tally), LENGTH_EDGES))
    for key, counts in table.tally.counts.items():
        family, _, measure = key.partition(".")
        if family != "histogram" or measure.endswith("_below"):
            continue
        if counts.ndim == 1:
            rows += bin_rows(measure, None, counts, VALUE_EDGES)
        else:
            for name, own in zip(table.names, score_histograms(table.tally, key), strict=True):
                rows += bin_rows(measure, name, own, SCORE_EDGES)
    return rows


def bin_rows(measure: str, name: str | None, counts: Numbers, edges: Numbers) -> Iterator[Row]:
    """Yield the bins of one histogram that are not empty. `name` is its player's, if it has one."""
    for index in np.flatnonzero(counts > 0):
        span = {"least": int(edges[index]), "most": int(edges[index + 1]) - 1}
        yield {"measure": measure, "name": name, **span, "count": int(counts[index])}


def seat_share(row: SeatRow) -> Prose:
    return cited(format_win_rate(row["win_rate"].estimate), f"seat-{row['seat'] + 1}")


@dataclass(frozen=True)
class Games:
    """A run's games. A method that makes a sentence returns nothing if there is none to make."""

    case: Case
    figures: dict[str, Figure]  # By metric: those that are known, and that apply.

    @property
    def table(self) -> PlayedTable:
        return self.case.table

    @property
    def are_telling(self) -> bool:
        """Whether the figures are sound, and from enough games, to be put in sentences."""
        return not self.figures["minutes"].caveat and self.table.tally.deals >= ENOUGH_DEALS

    def paragraph(self, *sentences: str) -> list[Block]:
        return [join_sentences(*sentences)] if self.are_telling and any(sentences) else []

    def findings(self) -> list[str]:
        """Say what a round is worth, how long a game takes, and whether the seat matters."""
        if self.figures["unfinished"].statistic.value == 1:
            return []  # The finding on who wins has already said that nobody did.
        if caveat := self.figures["minutes"].caveat:
            return [f"Nothing is said of how the games go, because {WHY_UNJUDGED[caveat]}."]
        if not self.are_telling:
            played = counted(self.table.tally.games, "game")
            return [f"With only {played}, little can be said about how the game goes."]
        return [*filter(None, [self.points(), self.length(), self.first_seat()])]

    def points(self) -> str:
        if not (points := self.figures.get("points_per_round")):
            return ""
        if winner_scores_hands(self.table.rules):
            return Prose("Winning a round is worth ", cite(points, "points"), " on average.")
        left = cite(points, "points")
        return Prose("The losers of a round are left with ", left, " between them on average.")

    def length(self) -> str:
        rounds = self.figures.get("rounds_per_game")
        return Prose(
            "An average game takes about ",
            cite(self.figures["minutes"], "minutes"),
            ": ",
            cite(rounds, "rounds") if rounds else "one round",
            " of ",
            cite(self.figures["turns_per_round"], "turns"),
            ", counting everyone's turns.",
        )

    def metric_blocks(self, pace_note: str) -> list[Block]:
        """Show the main metrics in one grid, and the others in a second."""
        main = SIGNS_OF_TROUBLE if self.case.breakdown else AT_A_GLANCE
        if self.table.tally["game.unfinished"].any():
            main = list(dict.fromkeys([UNFINISHED.name, *main]))
        others = [name for name in self.figures if name not in main]
        times = "" if self.case.breakdown else pace_note
        return [
            self.metric_grid("At a glance", main, times, in_terminal=True),
            self.metric_grid("The other measures", others, times),
        ]

    def metric_grid(
        self, title: str, names: Iterable[str], pace_note: str, in_terminal: bool = False
    ) -> Grid:
        sides = self.table.by_team
        strong = full_name(sides.players[best_player(sides)])
        # Skill would count the wins that a handicap gave.
        hidden = "skill" if any(map(handicaps_of, self.table.players)) else ""
        rows = [
            [
                Cell(metric.label, note=metric.definition.replace("the strongest player", strong)),
                figure_cell(self.figures[metric.name]),
                Cell("" if self.figures[metric.name].caveat else metric.unit_words),
            ]
            for metric in (METRICS[n] for n in names if n in self.figures and n != hidden)
        ]
        caption = join_sentences(pace_note, INTERVALS_NOTE)
        return Grid(title, ["Measure", "Value", "Unit"], rows, caption, in_terminal, csv="metrics")

    @cached_property
    def overruns(self) -> dict[int, Figure]:
        """The games that outlast the first few round numbers of minutes above the average."""
        average = self.figures["minutes"].statistic.value
        step = next((step for below, step in SLOT_STEPS if average < below), None)
        if not step or "median_minutes" not in self.figures:
            return {}
        slots = (step * (int(average // step) + more) for more in (1, 2, 3))
        return {slot: self.case.figure(overrun_metric(slot)) for slot in slots}

    def length_blocks(self) -> list[Block]:
        """Say and show how much the games vary in length."""
        rows = [[count_cell(slot), figure_cell(each)] for slot, each in self.overruns.items()]
        columns = ["Minutes set aside", "Games that take longer"]
        grid = Grid("Games that overrun", columns, rows, INTERVALS_NOTE)
        return [*self.paragraph(*self.spread()), *self.length_charts(), grid]

    def spread(self) -> Iterator[str]:
        """Say how much playing time varies, and how many games overrun the average, rounded up."""
        median, long = map(self.figures.get, ("median_minutes", "long_game_minutes"))
        if median and long:
            half = Prose("Half of the games ended within ", cite(median, "minutes"))
            yield Prose(half, ", and nine in ten within ", cite(long), ".")
        for slot, overrun in [*self.overruns.items()][:1]:
            time = cited(counted(slot, "minute"), overrun.anchor)
            share = cited(format_frequency(overrun.statistic.estimate, "game"), overrun.anchor)
            if overrun.statistic.value:
                yield Prose("In ", share, ", play went on for more than ", time, ".")
            else:
                yield Prose("There was no game in which play went on for more than ", time, ".")

    def length_charts(self) -> list[Block]:
        """Draw the turns in a game and, if there are several, the rounds and their turns."""
        figures, tally = self.figures, self.table.tally
        if "median_turns" not in figures:
            return []
        median, long = cite(figures["median_turns"], "turns"), cite(figures["long_game_turns"])
        charts = distribution_chart(
            {"games": game_lengths(tally)},
            LENGTH_EDGES,
            slug="game-length",
            title=f"Half of the games ended within {median}, and nine in ten within {long}",
            axis="turns in a game",
            population="games",
        )
        if "rounds_per_game" not in figures:
            return [*charts]
        charts += distribution_chart(
            {"games": read_counter(tally, "histogram.game_rounds")},
            VALUE_EDGES,
            slug="rounds-per-game",
            title=f"Games took {cite(figures['rounds_per_game'], 'rounds')} on average",
            axis="rounds in a game",
            population="games",
        )
        charts += distribution_chart(
            {"rounds": read_counter(tally, "histogram.round_turns")},
            VALUE_EDGES,
            slug="turns-per-round",
            title=f"Rounds took {cite(figures['turns_per_round'], 'turns')} on average",
            axis="turns in a round, all players together",
            population="rounds",
        )
        return [*charts]

    @cached_property
    def seats(self) -> list[SeatRow]:
        """One seat of each side. Any further seats are their partners', and win with them."""
        return seat_rows(self.table.tally)[: self.table.teams]

    @cached_property
    def seat_verdicts(self) -> list[Verdict]:
        """Each seat's share of the games, judged against a fair share."""
        # A stalled game is lost by every seat alike, so a fair share is of the finished games.
        share = self.table.fair_share
        fair = self.figures["unfinished"].statistic.scaled(-share, share)
        return verdicts([difference_claim(row["win_rate"] - fair, SEAT_BAND) for row in self.seats])

    def seats_headline(self) -> str:
        """Say whether the seat matters. Every seat is judged, as the first alone may be fair."""
        if too_many_stalls(self.figures["unfinished"].statistic.value):
            return "So many games get stuck that the seats cannot be judged"
        if set(self.seat_verdicts) == {SAME}:
            return "The order of play hardly matters"
        if set(self.seat_verdicts) & {HIGHER, LOWER}:
            return "The order of play makes a real difference"
        return "It is too close to call whether the order of play matters"

    def first_seat(self) -> str:
        fair = f", where a fair share is {format_exact_share(self.table.fair_share)}"
        return Prose(
            f"{self.seats_headline()}: the {side_noun(self.table)} going first wins ",
            seat_share(self.seats[0]),
            " of games." if self.figures["unfinished"].statistic.value else f" of games{fair}.",
        )

    def other_seats(self) -> str:
        """Give the best and the worst seat after the first, if they are shown to be uneven."""
        judged = list(zip(self.seats, self.seat_verdicts, strict=True))[1:]
        judged.sort(key=lambda pair: pair[0]["win_rate"].value)
        shares = [
            Prose(f"seat {row['seat'] + 1} wins ", seat_share(row))
            for (row, verdict), wanted in ((judged[-1], HIGHER), (judged[0], LOWER))
            if verdict == wanted
        ]
        return Prose("Of the others, ", prose_list(shares), ".") if shares and judged[1:] else ""

    def starting(self) -> str:
        """Say what starting a round does to the chance of winning it, if games have several."""
        if not (advantage := self.figures.get("starting_advantage")):
            return ""
        (sign,) = shown_signs([advantage.statistic])
        chance = f"a {side_noun(self.table)}'s chance of winning it"
        if not sign:
            return f"Starting a round is not shown to change {chance}."
        points = format_value(advantage.statistic.scaled(100 * sign).estimate)
        return Prose(
            f"Starting a round {'raises' if sign > 0 else 'lowers'} {chance} by about ",
            cited(points, advantage.anchor),
            f" percentage {unit_after(points, 'points')}.",
        )

    def seat_blocks(self) -> list[Block]:
        """Say and show each seat's share of the games, and of the rounds if games have several."""
        numbers, title = range(1, len(self.table.players) + 1), self.seats_headline()
        labels = [
            prose_list(f"seat {number}" for number in numbers[row["seat"] :: self.table.teams])
            for row in self.seats
        ]
        series = [Series("games", [row["win_rate"].estimate for row in self.seats])]
        if "rounds_per_game" in self.figures:
            series.append(Series("rounds", [row["round_win_rate"].estimate for row in self.seats]))
        chart = Intervals(
            slug="seats",
            title=title,
            alt=f"Each seat's share of {prose_list(each.name for each in series)}. {title}.",
            caption=SEATS_NOTE,
            percent=True,
            labels=[*map(str, labels)],
            series=series,
            axis="share won",
            reference=(self.table.fair_share, "fair share"),
        )
        rows = [
            [
                Cell(label, anchor=f"seat-{seat + 1}"),
                *(estimate_cell(each.points[seat], percent=True) for each in series),
            ]
            for seat, label in enumerate(chart.labels)
        ]
        columns = ["Seat", *(f"{each.name.title()} won" for each in series)]
        grid = Grid("Win rates by seat", columns, rows, INTERVALS_NOTE, csv="seats")
        return [
            *self.paragraph(self.first_seat(), self.other_seats(), self.starting()),
            chart,
            grid,
        ]

    def replay_blocks(self, replays: Sequence[Replay]) -> list[Block]:
        """Show each game that the run kept, under a title that says why it was kept."""
        tally, titles = self.table.tally, {TYPICAL_GAME: "A game of typical length"}
        if longest := tally.extreme(LONGEST_GAME):
            titles[LONGEST_GAME] = f"The longest game: {counted(longest[0], 'turn')}"
        if "comebacks" in self.figures and (comeback := tally.extreme(BIGGEST_COMEBACK)):
            deficit = counted(comeback[0], "point")
            titles[BIGGEST_COMEBACK] = f"The biggest comeback: from {deficit} behind"
        return [ReplayBlock(titles[each.role], each) for each in replays if each.role in titles]
