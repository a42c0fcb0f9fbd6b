"""Explains the players and the ranges on a first screen, to a reader who has not met them."""

from collections.abc import Iterable

from reports.measurement.players import HANDICAPS
from reports.studies.naming import full_name, without_copies
from simulator.results.saved_study import Entrant

FAIR_SHARE_NOTE = "A fair share is what each would win if all played equally well."
RANGES_NOTE = "A line through a dot, or a range in brackets, is where the true figure likely lies."
# These strategies describe themselves in the manual's terms, or by way of one another.
IN_BRIEF = {
    "greedy": "gets rid of as many cards as it can with each match",
    "colour-first": "goes for colour bonuses before anything else",
    "planner": "plans its whole turn, to get rid of the most cards",
    "tuned": "follows the priorities that won most in trials of the official two-player game",
    "learner": "is a strong player, which has practised these rules against itself",
    "expert": "has practised these rules, and also thinks ahead",
    "child": "makes many mistakes, as we guess that a child would",
    "casual": "makes a few mistakes, as we guess that an adult would",
}


def introduction(player: Entrant) -> str:
    name, strategy = f"“{full_name(player)}”", player.spec.partition(":")[0].lower()
    if strategy in IN_BRIEF and player.settings["changes"].keys() <= {*HANDICAPS, "pace"}:
        return f"{name} {IN_BRIEF[strategy]}."
    return f"{name}: {player.about.rstrip('.') or 'a strategy of your own'}."


def players_note(players: Iterable[Entrant]) -> str:
    """Say how some players play, and with what conditions, leaving out any copies."""
    introductions = map(introduction, without_copies(players))
    return " ".join(["The players are computer programs.", *introductions])
