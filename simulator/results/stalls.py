"""When a stalling table is given up, and what is saved about why its games stall."""

from typing import TypedDict

from simulator.results.tags import Json
from simulator.results.tallies import Tally

# A table is judged after a fixed number of deals, so that chunking cannot move where it stops.
DEALS_BEFORE_GIVING_UP = 128
# Reports say nothing of a game that stalls a tenth of the time. This is surely beyond that.
HOPELESS_SHARE = 0.25


def stalled_share(tally: Tally) -> float:
    return int(tally["game.unfinished"].sum()) / max(1, tally.games)


def is_hopeless(tally: Tally) -> bool:
    """Say whether a table is at the point where it is judged, and stalls too often to play on."""
    return tally.deals == DEALS_BEFORE_GIVING_UP and stalled_share(tally) > HOPELESS_SHARE


class StalledPosition(TypedDict):
    """How things stood when a game was given up. Lists go by player, in the order given."""

    game: int
    limit: str  # The option that ended it: turn_limit or round_limit.
    row: list[str]
    hands: list[list[str]]
    scores: list[int]
    to_draw: list[str]  # The pile and the discards together, lowest first.
    is_dead: bool  # Whether nobody holds a match for the row.


class CureTrial(TypedDict):
    """A change of rule that was tried at a stalling table, with the same players and seed."""

    changes: Json
    games: int
    cures: bool  # No game stalled, and the game broke down in no other way.
    turns_per_round: float
    minutes: float | None  # The playing time of an average game, if the change cures the stalls.


class StallDiagnosis(TypedDict):
    """What was found out at the table of a study that stalls most."""

    tags: Json
    positions: list[StalledPosition]
    trials: list[CureTrial]
