"""What one table's numbers say, in sentences."""

from dataclasses import dataclass

from reports.metrics import all_alike
from reports.stats.estimates import ENOUGH_DEALS, Statistic
from reports.stats.matchups import play_identically
from reports.stats.verdicts import best_first, contenders, shown_ahead
from reports.studies.common import MOSTLY_FINISHED, pace_phrase
from reports.studies.run.seats import Metrics, fairness
from reports.wording import counted, exact_percentage, figure, how_often, percentage, prose_list
from simulator.results.saved_study import PlayedTable, SavedStudy
from simulator.results.tags import Json


@dataclass(frozen=True)
class Standing:
    headline: str
    sentence: str


def standing(table: PlayedTable, rates: list[Statistic]) -> Standing:
    names, games = table.names, counted(table.tally.games, "game")
    if not table.tally["player.wins"].any():
        return Standing("Nobody won a game", f"Nobody won: every one of the {games} stalled.")
    if all_alike(table):
        said = "The players all play alike, so any gap between their win rates is luck"
        return Standing(said, f"{said}.")
    if play_identically(table.tally):
        said = f"{prose_list(names)} played identically"
        return Standing(said, f"{said} in all {games}, so each won the same number.")
    order, ahead = best_first(rates), shown_ahead(rates)
    leaders, shares = contenders(order, ahead), [percentage(rate.estimate) for rate in rates]
    first, last = order[0], order[-1]
    if len(leaders) == len(names):
        said = "There is no clear winner"
        return Standing(
            said,
            f"{said} in {games}: {names[first]} won {shares[first]} and {names[last]} "
            f"{shares[last]}, a gap that luck could explain.",
        )
    if len(names) == 2:
        said = f"{names[first]} beats {names[last]}"
        return Standing(said, f"{said}, winning {shares[first]} of games.")
    fair = f"a fair share is {exact_percentage(1 / len(names))}"
    least = ""
    if all((other, last) in ahead for other in order[:-1]):
        least = f"; {names[last]} wins least, with {shares[last]}"
    if len(leaders) == 1:
        said = f"{names[first]} wins most often"
        return Standing(said, f"{said}, taking {shares[first]} of games where {fair}{least}.")
    said = f"{prose_list(names[k] for k in leaders)} are too close to call for first place"
    taken = prose_list(figure(rates[k].estimate, percent=True, digits=3) for k in leaders)
    return Standing(said, f"{said}, with {taken} of games where {fair}{least}.")


def on_the_game(
    record: SavedStudy, table: PlayedTable, by_seat: list[Json], metrics: Metrics
) -> list[str]:
    if metrics["unfinished"].value == 1:
        return []
    if table.tally.deals < ENOUGH_DEALS:
        played = counted(table.tally.games, "game")
        return [f"With only {played}, little can be said about how the game goes; play more."]
    if metrics["unfinished"].value > 1 - MOSTLY_FINISHED:
        stalls = how_often(metrics["unfinished"].estimate, "game")
        return [f"Play stalls in {stalls}, so the figures reflect the limits as much as the game."]
    said = [length(record, metrics), fairness(by_seat, metrics), tension(metrics), agency(metrics)]
    return [sentence for sentence in [*said, scoring(table, metrics)] if sentence]


def known(metrics: Metrics, *names: str) -> bool:
    return all(metrics[name].known for name in names)


def length(record: SavedStudy, metrics: Metrics) -> str:
    minutes, rounds, turns = (
        figure(metrics[name].estimate) for name in ("minutes", "rounds_per_game", "turns_per_round")
    )
    shape = "one round" if metrics["rounds_per_game"].value == 1 else f"{rounds} rounds"
    return (
        f"An average game takes about {minutes} minutes: {shape} of {turns} turns, at "
        f"{pace_phrase(record)}."
    )


def tension(metrics: Metrics) -> str:
    if not known(metrics, "comebacks", "lead_changes") or metrics["rounds_per_game"].value == 1:
        return ""
    return (
        f"The winner comes from behind in {how_often(metrics['comebacks'].estimate, 'game')}, and "
        f"the lead changes hands {figure(metrics['lead_changes'].estimate)} times a game."
    )


def agency(metrics: Metrics) -> str:
    if not known(metrics, "turns_with_choice", "turns_without_match", "short_rounds"):
        return ""
    choice, stuck = (
        figure(metrics[name].estimate, percent=True)
        for name in ("turns_with_choice", "turns_without_match")
    )
    said = f"Players have a choice of matches in {choice} of turns, and no match at all in {stuck}"
    short = metrics["short_rounds"].estimate
    if (short.low or 0) > 0.05:
        said += f"; in {how_often(short, 'round')}, someone never gets a second turn"
    return f"{said}."


def scoring(table: PlayedTable, metrics: Metrics) -> str:
    if table.rules.single_round or not metrics["wild_points"].value > 0:
        return ""
    return (
        f"A round is worth {figure(metrics['points_per_round'].estimate)} points on average, "
        f"{figure(metrics['wild_points'].estimate, percent=True)} of them from wilds."
    )
