"""What both searches know of a handicap: what it is, its limits, and how a player is given one."""

from typing import NamedTuple, Self

from simulator.rules.options import Rules
from simulator.running.tables import Player
from strategies.specs import with_settings
from strategies.traits import MAX_HEAD_START

CLOSE_ENOUGH = 0.01  # Half of what counts as even, which leaves room for the luck of the deals.


class Handicap(NamedTuple):
    """A player's hand size and head start."""

    cards: int
    head_start: int

    @classmethod
    def of(cls, player: Player, rules: Rules) -> Self:
        return cls(player.hand_size(rules), player.traits.head_start)


def spec_with(handicap: Handicap, player: Player, rules: Rules) -> str:
    """Write into a player's spec whatever part of a handicap they do not have already."""
    own = Handicap.of(player, rules)._asdict()
    return with_settings(player.spec, {k: v for k, v in handicap._asdict().items() if v != own[k]})


def largest_head_start(rules: Rules) -> int:
    """Return the most that a head start may be. A game of some rounds has no target to limit it."""
    return MAX_HEAD_START if rules.rounds else rules.target_score - 1
