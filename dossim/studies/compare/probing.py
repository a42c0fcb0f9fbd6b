"""Watches some games to learn whether the players at a table ever decline a bonus lay.

Tallies cannot show that. Making the lay optional changes the players' random numbers, so the games
differ even where nobody takes the option.
"""

from collections.abc import Iterable
from itertools import chain, count, islice, pairwise

from simulator.results.saved_study import Event
from simulator.running.replays import events_of
from simulator.running.tables import TableSetup

EVENTS_WATCHED = 20_000  # About 4,000 turns.


def ever_declines_a_lay(table: TableSetup) -> bool:
    """Say whether anyone declines a lay in the first games at a table."""
    events = chain.from_iterable(events_of(table, game) for game in count())
    return has_declined_lay(islice(events, EVENTS_WATCHED))


def has_declined_lay(events: Iterable[Event]) -> bool:
    """Say whether some turn had fewer lays than bonuses, although its player did not go out."""
    owed = 0
    for event, following in pairwise(events):
        owed += event.get("bonus", False) - (event["event"] == "lay")
        if event["event"] == "end_turn":
            if owed > 0 and following["event"] != "end_round":
                return True
            owed = 0
    return False
