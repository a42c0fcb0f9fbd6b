"""Says in sentences who wins at one table, and how its games go."""

from collections.abc import Sequence
from dataclasses import dataclass

from reports.measurement.metrics import MetricValues
from reports.measurement.playing_time import overrun
from reports.measurement.skill import all_alike
from reports.measurement.trouble import breaks_down
from reports.page import Finding
from reports.stats.estimates import win_rate
from reports.stats.matchups import play_identically
from reports.stats.statistic import ENOUGH_DEALS, Statistic
from reports.stats.verdicts import best_first, contenders, shown_ahead
from reports.studies.naming import full_name
from reports.studies.run.games import OVERRUN_GRID, metric_finding, time_slots
from reports.studies.run.players import WINS_GRID
from reports.studies.run.scores import winner_scores_hands
from reports.studies.run.seats import SeatRow, seat_finding, starter_finding
from reports.wording import (
    counted,
    format_exact_share,
    format_frequency,
    format_value,
    format_win_rate,
    join_sentences,
    prose_list,
)
from simulator.results.saved_study import PlayedTable
from simulator.rules.options import Rules

BROKEN = (
    "The game breaks down at this table, so its playing time and its other figures are no guide to "
    "how it would feel to play."
)
NOTABLE_SHORT_ROUNDS = 0.05  # Rounds that end too soon are mentioned if shown to be this common.
MEAN_LENGTHS = ["minutes", "rounds_per_game", "turns_per_round"]
TIME_QUANTILES = ["median_minutes", "long_game_minutes"]


@dataclass(frozen=True)
class WinnerFinding:
    """Who wins: in a few words for a chart's title, and in sentences with the figures."""

    headline: str
    text: str

    @property
    def finding(self) -> Finding:
        return Finding(self.text, [WINS_GRID])


def winner_finding(seated: PlayedTable) -> WinnerFinding:
    """Say which player or team wins most, or why the question has no answer at this table."""
    table, sides = seated.by_team, "teams" if seated.rules.team_size > 1 else "players"
    win_rates = [win_rate(table.tally, side) for side in range(table.teams)]
    games, names = counted(table.tally.games, "game"), [*map(full_name, table.players)]
    if not table.tally["player.wins"].any():
        return WinnerFinding("Nobody won a game", f"Nobody won any of the {games}.")
    if all_alike(table):
        headline = f"The {sides} all play alike, so any gap between their win rates is luck"
        return WinnerFinding(headline, f"{headline}.")
    if play_identically(table.tally):
        headline = f"{prose_list(names)} played identically"
        return WinnerFinding(headline, f"{headline} in all {games}, so each won the same number.")
    return leader_finding(names, win_rates, games)


def leader_finding(names: list[str], win_rates: Sequence[Statistic], games: str) -> WinnerFinding:
    """Name those who are shown to win most, and whoever is shown to win least."""
    order, ahead = best_first(win_rates), shown_ahead(win_rates)
    leaders, first, last = contenders(order, ahead), order[0], order[-1]
    shares = [format_win_rate(rate.estimate) for rate in win_rates]
    if len(leaders) == len(names):
        headline = "There is no clear winner"
        gap = f"{names[first]} won {shares[first]} and {names[last]} {shares[last]}"
        sentence = f"{headline} in {games}: {gap}, a gap that luck could explain."
        return WinnerFinding(headline, sentence)
    if len(names) == 2:
        headline = f"{names[first]} beats {names[last]}"
        return WinnerFinding(headline, f"{headline}, winning {shares[first]} of games.")
    headline = f"{names[first]} wins most often"
    if len(leaders) > 1:
        headline = f"{prose_list(names[k] for k in leaders)} are too close to call for first place"
    won, fair = prose_list(shares[k] for k in leaders), format_exact_share(1 / len(names))
    text = f"{headline}, taking {won} of games where a fair share is {fair}."
    if all((other, last) in ahead for other in order[:-1]):
        text += f" {names[last]} wins least, taking {shares[last]}."
    return WinnerFinding(headline, text)


def game_findings(
    table: PlayedTable, seats: Sequence[SeatRow], metrics: MetricValues, pace: str
) -> list[Finding]:
    """Describe how the games go, unless they break down or too few were played.

    `metrics` holds only those that apply at the table. `pace` is the study's, in words.
    """
    if metrics["unfinished"].value == 1:
        return []  # The finding on who wins has already said that nobody did.
    if breaks_down(table):
        return [Finding(BROKEN)]
    if table.tally.deals < ENOUGH_DEALS:
        played = counted(table.tally.games, "game")
        return [Finding(f"With only {played}, little can be said about how the game goes.")]
    findings = [
        length_finding(table, metrics, pace),
        seat_finding(table, seats, metrics),
        starter_finding(table, metrics),
        tension_finding(metrics, table.rules),
        agency_finding(metrics),
        interaction_finding(metrics),
        scoring_finding(metrics, table.rules),
    ]
    return [finding for finding in findings if finding]


def length_finding(table: PlayedTable, metrics: MetricValues, pace: str) -> Finding:
    """Say how long a game takes, in minutes, rounds and turns."""
    names = [name for name in MEAN_LENGTHS if name in metrics]
    figures = {name: format_value(metrics[name].estimate) for name in names}
    rounds = f"{figures['rounds_per_game']} rounds" if "rounds_per_game" in names else "one round"
    text = (
        f"An average game takes about {figures['minutes']} minutes: {rounds} of "
        f"{figures['turns_per_round']} turns."
    )
    if {*TIME_QUANTILES} <= metrics.keys():
        text, names = join_sentences(text, spread_sentence(table, metrics)), names + TIME_QUANTILES
    finding = metric_finding(f"{text} That assumes {pace}.", *names)
    overruns = [OVERRUN_GRID] if time_slots(metrics) else []
    return Finding(finding, [*finding.grids, *overruns], names)


def spread_sentence(table: PlayedTable, metrics: MetricValues) -> str:
    """Say how much playing time varies, and how many games overrun the average, rounded up."""
    median, long_game = (format_value(metrics[name].estimate) for name in TIME_QUANTILES)
    text = f"Half of the games end within {median} minutes, and nine in ten within {long_game}"
    if not (slots := time_slots(metrics)):
        return f"{text}."
    how_many = format_frequency(overrun(table, slots[0]).estimate, "game")
    return f"{text}; {counted(slots[0], 'minute')} is not enough for {how_many}."


def tension_finding(metrics: MetricValues, rules: Rules) -> Finding | None:
    """Say how often there are comebacks and lead changes, if there can be any."""
    sentences = {}
    if comebacks := metrics.get("comebacks"):
        halfway = "when someone first reached half the target"
        if rules.rounds:
            halfway = "once half of the rounds had been played"
        how_often = format_frequency(comebacks.estimate, "game")
        sentences["comebacks"] = f"In {how_often}, the winner was behind {halfway}."
    if lead_changes := metrics.get("lead_changes"):
        times = format_value(lead_changes.estimate)
        how_often = "about once" if times == "1" else f"{times} times"
        sentences["lead_changes"] = f"The lead changes hands {how_often} a game."
    return metric_finding(join_sentences(*sentences.values()), *sentences) if sentences else None


def agency_finding(metrics: MetricValues) -> Finding | None:
    """Say how often players have a choice, and how often a round ends before they can use it."""
    names = ("turns_with_choice", "turns_without_match", "short_rounds")
    if not set(names) <= metrics.keys():
        return None
    choice, stuck, short_rounds = (metrics[name].estimate for name in names)
    text = (
        f"{format_value(choice, percent=True)} of turns begin with a choice of matches, and "
        f"{format_value(stuck, percent=True)} with no match at all."
    )
    if not (short_rounds.low or 0) > NOTABLE_SHORT_ROUNDS:
        return metric_finding(text, *names[:2])
    how_often = format_frequency(short_rounds, "round")
    too_soon = f"In {how_often}, someone goes out before everyone has had two turns."
    return metric_finding(join_sentences(text, too_soon), *names)


def interaction_finding(metrics: MetricValues) -> Finding | None:
    """Say how often the row is dead, an opponent is hit, and a sum is worked out."""
    names = ("dead_row_turns", "turns_with_hit", "sums_per_turn")
    if not set(names) <= metrics.keys():
        return None
    dead, hits, sums = (metrics[name].estimate for name in names)
    text = (
        f"In {format_frequency(dead, 'turn')}, nobody at the table can match the row. "
        f"A player hits an opponent in {format_frequency(hits, 'turn')}, and works out "
        f"{format_value(sums)} sums a turn."
    )
    return metric_finding(text, *names)


def scoring_finding(metrics: MetricValues, rules: Rules) -> Finding | None:
    """Say what a round is worth, if points count, and how much of that comes from wilds."""
    if "points_per_round" not in metrics:
        return None
    points = format_value(metrics["points_per_round"].estimate)
    text = f"A round is worth {points} points on average"
    if not winner_scores_hands(rules):
        text = f"The losers of a round are left with {points} points between them on average"
    if "wild_points" not in metrics:
        return metric_finding(f"{text}.", "points_per_round")
    from_wilds = format_value(metrics["wild_points"].estimate, percent=True)
    wilds = "Wild # and Wild DOS" if any(card.wild for card in rules.cards) else "wilds"
    text += f", {from_wilds} of them from {wilds}."
    return metric_finding(text, "points_per_round", "wild_points")
