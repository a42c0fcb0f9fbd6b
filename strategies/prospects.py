"""A quick guess at a side's chance of winning the game, from the scores alone.

Search and training both play for it, and so for whatever the rules' scoring rewards.
"""

from simulator.compiler.jit import kernel
from simulator.engine.scoring import ROUNDS_WON, standings
from simulator.engine.seats import is_ally, is_playing
from simulator.engine.state import NOBODY, PublicState, RuleValues, Seat

POINTS_MARGIN, ROUNDS_MARGIN = 40.0, 1.5


@kernel
def points_to_go(public: PublicState, rules: RuleValues, highest: int) -> float:
    """Guess the points still to be played for, with a margin so that no lead is ever safe."""
    margin = ROUNDS_MARGIN if rules.scoring == ROUNDS_WON else POINTS_MARGIN
    if rules.rounds:
        return margin * (1 + max(rules.rounds - public.rounds, 0) / 2)
    return max(rules.target_score - highest, 0) + margin


@kernel
def prospects(public: PublicState, rules: RuleValues, seat: Seat, winner: Seat) -> float:
    """Guess a seat's chance of winning the game, given who has won it, if anybody has.

    Each side's chance is taken to fall with the cube of the points that it still needs.
    """
    if winner != NOBODY:
        return 1.0 if is_ally(winner, seat, public) else 0.0
    if rules.single_round:
        return 1 / public.teams
    _, best, highest = standings(public)
    own = everyone = 0.0
    for other in range(public.teams):
        behind = (best - public.scores[other]) * public.score_sign
        need = behind + points_to_go(public, rules, highest)
        chance = 1 / (need * need * need) if is_playing(other, public) else 0.0
        everyone += chance
        if is_ally(other, seat, public):
            own = chance
    return own / everyone
