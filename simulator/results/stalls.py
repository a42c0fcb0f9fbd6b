"""When a stalling table is given up, and what is saved about why its games stall."""

from typing import NotRequired, TypedDict

from simulator.results.tags import Json
from simulator.results.tallies import Tally
from simulator.rules.effects import Effect
from simulator.rules.options import Rules

# A table is judged after a fixed number of deals, so that chunking cannot move where it stops.
DEALS_BEFORE_GIVING_UP = 128
# Reports say nothing of a game that stalls a tenth of the time. This is surely beyond that.
HOPELESS_SHARE = 0.25


def stalled_share(*tallies: Tally) -> float:
    stalled = sum(int(each["game.unfinished"].sum()) for each in tallies)
    return stalled / max(1, sum(each.games for each in tallies))


def is_hopeless(*tallies: Tally) -> bool:
    """Say whether a table is at the point where it is judged, and stalls too often to play on.

    If several learners share it, give the tally of each, or their pooled one.
    """
    is_due = all(t.deals == DEALS_BEFORE_GIVING_UP * max(1, len(t.learners)) for t in tallies)
    return is_due and stalled_share(*tallies) > HOPELESS_SHARE


def feeding_effects(rules: Rules) -> list[Effect]:
    """List the effects that can set off more of their kind. Only a draw fires one from another."""
    return [effect for effect in rules.effects if (effect.when, effect.do) == ("drawn", "draw")]


class StalledPosition(TypedDict):
    """How things stood when a game was given up. Lists go by player, in the order given."""

    game: int
    limit: str  # What ended it: turn_limit, round_limit, or "effects" for too many in one turn.
    row: list[str]
    hands: list[list[str]]
    scores: list[int]
    to_draw: list[str]  # The pile and the discards together, lowest first.
    is_dead: bool  # Whether nobody holds a match for the row.


class CureTrial(TypedDict):
    """A change of rule that was tried at a stalling table, with the same players and seed."""

    changes: Json
    games: int
    # No game stalled, and the game broke down in no other way. None if it took too long to tell.
    cures: bool | None
    turns_per_round: float
    minutes: float | None  # The playing time of an average game, if the change cures the stalls.


class StallDiagnosis(TypedDict):
    """What was found out at the table of a study that stalls most."""

    tags: Json  # If several learners shared the table, those of the one who stalls most.
    positions: list[StalledPosition]
    trials: list[CureTrial]
    # A stored result may lack these.
    stopped_early: NotRequired[bool]  # The search for cures ran out of turns.
    seed: NotRequired[int]
    specs: NotRequired[list[str] | None]  # None if the study itself tuned a player.
