"""Looking at a table's games several times, and stopping when its verdicts are settled.

Each look is another chance for luck to pass a test. So the looks are fixed beforehand, and each has
its own share of ALPHA. A p-value divided by the share of its look is then valid wherever play
stops, and for whatever reason, and Holm's correction can be applied to such p-values as usual.
"""

from collections.abc import Sequence
from typing import NamedTuple

from reports.stats.verdicts import UNDECIDED, Claim, Verdict


class Look(NamedTuple):
    """A number of games at which a table may stop."""

    games: int
    share: float  # Of ALPHA. The shares of a table's looks add up to at most 1.
    # A claim whose p-value is above this lies so near its band's edge that it is given up.
    futility: float

    def is_open(self, claim: Claim, verdict: Verdict) -> bool:
        """Say whether a claim is unsettled at this look, and more games might well settle it."""
        return verdict == UNDECIDED and claim.p_value <= self.futility


ONLY_LOOK = Look(games=0, share=1.0, futility=0.0)  # Of a table that never stops for its verdicts.

# Most claims are settled at the first looks, by so much that a small share serves. Those near a
# band's edge need 10,000 to 20,000 games, so those looks have most of ALPHA. The last two are for
# any claim that a single look at 30,000 games could have settled.
LOOKS = (
    Look(2_000, 0.02, 1.0),
    Look(5_000, 0.04, 1.0),
    Look(11_000, 0.20, 1.0),
    Look(15_000, 0.25, 1.0),
    Look(21_000, 0.20, 0.5),
    Look(30_000, 0.15, 0.05),
    Look(45_000, 0.07, 0.02),
    Look(70_000, 0.05, 0.0),
)
# At a table with a learner, more games also bring more learners: 4, 6 and 10 of them. Training is
# slow, so such a table starts with enough to settle most claims, and gives up sooner.
LEARNER_LOOKS = (Look(20_000, 0.45, 0.1), Look(60_000, 0.35, 0.02), Look(100_000, 0.20, 0.0))
# The claims that tables stop for count this many times as much as the others, in Holm's correction.
MAIN_WEIGHT = 20.0


def look_reached(looks: Sequence[Look], games: int) -> Look:
    """Return the last look that some games have reached. Too few for any count as the first."""
    if not looks:
        return ONLY_LOOK
    return max((look for look in looks if look.games <= games), default=looks[0])


def next_look(looks: Sequence[Look], games: int) -> Look:
    """Return the first look beyond some games, or the last look if there is none."""
    return min((look for look in looks if look.games > games), default=looks[-1])
