"""Says in sentences who wins at one table, and how its games go."""

from collections.abc import Sequence
from dataclasses import dataclass

from reports.metrics import MetricValues, Pace
from reports.stats.matchups import play_identically
from reports.stats.statistic import ENOUGH_DEALS, Statistic
from reports.stats.verdicts import best_first, contenders, shown_ahead
from reports.studies.captions import pace_phrase
from reports.studies.cautions import too_many_stalls
from reports.studies.run.seats import SeatRow, fairness_finding
from reports.studies.skill import all_alike
from reports.wording import (
    counted,
    format_exact_share,
    format_frequency,
    format_value,
    format_win_rate,
    prose_list,
)
from simulator.results.saved_study import PlayedTable

NOTABLE_SHORT_ROUNDS = 0.05  # Rounds that end too soon are mentioned if shown to be this common.


@dataclass(frozen=True)
class WinnerFinding:
    """Who wins: in a few words for a chart's title, and as a sentence with the figures."""

    headline: str
    sentence: str


def winner_finding(table: PlayedTable, win_rates: Sequence[Statistic]) -> WinnerFinding:
    """Say who wins most, or why the question has no answer at this table."""
    games = counted(table.tally.games, "game")
    if not table.tally["player.wins"].any():
        return WinnerFinding("Nobody won a game", f"Nobody won: every one of the {games} stalled.")
    if all_alike(table):
        headline = "The players all play alike, so any gap between their win rates is luck"
        return WinnerFinding(headline, f"{headline}.")
    if play_identically(table.tally):
        headline = f"{prose_list(table.names)} played identically"
        return WinnerFinding(headline, f"{headline} in all {games}, so each won the same number.")
    return leader_finding(table.names, win_rates, games)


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
    ending = f"of games where a fair share is {format_exact_share(1 / len(names))}"
    if all((other, last) in ahead for other in order[:-1]):
        ending += f"; {names[last]} wins least, with {shares[last]}"
    if len(leaders) == 1:
        headline = f"{names[first]} wins most often"
        return WinnerFinding(headline, f"{headline}, taking {shares[first]} {ending}.")
    headline = f"{prose_list(names[k] for k in leaders)} are too close to call for first place"
    won = prose_list(format_value(win_rates[k].estimate, percent=True, digits=3) for k in leaders)
    return WinnerFinding(headline, f"{headline}, with {won} {ending}.")


def game_findings(
    table: PlayedTable, seats: Sequence[SeatRow], metrics: MetricValues, pace: Pace
) -> list[str]:
    """Describe how the games go, unless too few were played or too many of them stalled."""
    unfinished = metrics["unfinished"]
    if unfinished.value == 1:
        return []  # The finding on who wins has already said that every game stalled.
    if table.tally.deals < ENOUGH_DEALS:
        played = counted(table.tally.games, "game")
        return [f"With only {played}, little can be said about how the game goes; play more."]
    if too_many_stalls(unfinished.value):
        stalls = format_frequency(unfinished.estimate, "game")
        return [f"Play stalls in {stalls}, so the figures reflect the limits as much as the game."]
    sentences = [
        length_finding(metrics, pace),
        fairness_finding(seats, metrics),
        tension_finding(metrics),
        agency_finding(metrics),
        scoring_finding(table, metrics),
    ]
    return [sentence for sentence in sentences if sentence]


def all_known(metrics: MetricValues, *names: str) -> bool:
    return all(metrics[name].known for name in names)


def length_finding(metrics: MetricValues, pace: Pace) -> str:
    """Say how long a game takes, in minutes, rounds and turns."""
    minutes = format_value(metrics["minutes"].estimate)
    turns = format_value(metrics["turns_per_round"].estimate)
    rounds = f"{format_value(metrics['rounds_per_game'].estimate)} rounds"
    if metrics["rounds_per_game"].value == 1:
        rounds = "one round"
    return (
        f"An average game takes about {minutes} minutes: {rounds} of {turns} turns, at "
        f"{pace_phrase(pace)}."
    )


def tension_finding(metrics: MetricValues) -> str:
    """Say how often there are comebacks and lead changes, or nothing if games have one round."""
    if not all_known(metrics, "comebacks", "lead_changes") or metrics["rounds_per_game"].value == 1:
        return ""
    comebacks = format_frequency(metrics["comebacks"].estimate, "game")
    lead_changes = format_value(metrics["lead_changes"].estimate)
    return (
        f"The winner comes from behind in {comebacks}, and the lead changes hands {lead_changes} "
        "times a game."
    )


def agency_finding(metrics: MetricValues) -> str:
    """Say how often players have a choice, and how often a round ends before they can use it."""
    if not all_known(metrics, "turns_with_choice", "turns_without_match", "short_rounds"):
        return ""
    choice = format_value(metrics["turns_with_choice"].estimate, percent=True)
    stuck = format_value(metrics["turns_without_match"].estimate, percent=True)
    text = f"Players have a choice of matches in {choice} of turns, and no match at all in {stuck}"
    short_rounds = metrics["short_rounds"].estimate
    if (short_rounds.low or 0) > NOTABLE_SHORT_ROUNDS:
        text += f"; in {format_frequency(short_rounds, 'round')}, someone never gets a second turn"
    return f"{text}."


def scoring_finding(table: PlayedTable, metrics: MetricValues) -> str:
    """Say what a round is worth, or nothing if points do not count or none came from wilds."""
    if table.rules.single_round or not metrics["wild_points"].value > 0:
        return ""
    points = format_value(metrics["points_per_round"].estimate)
    from_wilds = format_value(metrics["wild_points"].estimate, percent=True)
    return f"A round is worth {points} points on average, {from_wilds} of them from wilds."
