"""Which effects a move fires, and whom an effect targets. Strategies can work out both."""

from simulator.cards import NO_CARD
from simulator.compiler.intrinsics import widen
from simulator.compiler.jit import kernel
from simulator.engine.moves import cards_in, centre_of, earns_bonus, first_of, second_of, third_of
from simulator.engine.seats import is_opponent, seat_before, seat_following
from simulator.engine.state import NOBODY, EffectData, Lookups, Move, PublicState, Seat, SeatSet
from simulator.rules import effects

PLAYED, MATCHED, LAID, ROW_CLEARED, NO_MATCH = range(len(effects.WHEN.words))
ME, NEXT, PREVIOUS, OTHERS, FEWEST_CARDS, MOST_CARDS, LEADER = range(len(effects.WHO.words))
(DRAW, SKIP, REVERSE, PLAY_AGAIN, SWAP_HANDS, PASS_HANDS, CLEAR_ROW, LAY, SCORE, COUNT) = range(
    len(effects.DO.words)
)


@kernel
def could_fire(move: Move, lookups: Lookups) -> bool:
    """Say quickly whether any of a move's cards is one that some effect looks for."""
    played = 1 << first_of(move) | 1 << second_of(move) | 1 << third_of(move)
    return (played & lookups.firing_played | 1 << centre_of(move) & lookups.firing_centres) != 0


@kernel
def times_fired(effect: EffectData, move: Move, lookups: Lookups) -> int:
    """Count the times that a match or a lay fires an effect."""
    cards, is_match = effect.cards, centre_of(move) != NO_CARD
    played = (cards >> first_of(move) & 1) + (cards >> second_of(move) & 1)
    played += cards >> third_of(move) & 1
    if not is_match:
        return played * (effect.when == LAID)
    if not effect.match_sizes >> cards_in(move) & 1:
        return 0
    if effect.needs_bonus and not earns_bonus(move, lookups):
        return 0
    matched = cards >> centre_of(move) & 1
    return played * (effect.when == PLAYED) + matched * (effect.when == MATCHED)


@kernel
def claim_of(who: int, seat: Seat, public: PublicState) -> int:
    """Measure how well a seat fits fewest-cards, most-cards or leader. The highest is picked."""
    if who == LEADER:
        return public.scores[seat] * public.score_sign
    return public.hand_sizes[seat] * (1 if who == MOST_CARDS else -1)


@kernel
def picked_opponent(who: int, public: PublicState) -> Seat:
    """Return the opponent who fits best: among equals, the first in the order of play."""
    me, picked = widen(public.to_play), NOBODY
    seat = seat_following(me, public)
    while seat != me:
        is_first = picked == NOBODY
        if is_opponent(seat, me, public) and (
            is_first or claim_of(who, seat, public) > claim_of(who, picked, public)
        ):
            picked = seat
        seat = seat_following(seat, public)
    return picked


@kernel
def targets_of(effect: EffectData, public: PublicState) -> SeatSet:
    """Return the seats that an effect's `who` stands for, as the table is now."""
    me = widen(public.to_play)
    if not effect.has_targets:
        return 0
    if effect.who == ME:
        return 1 << me
    if effect.who == NEXT:
        return 1 << seat_following(me, public)
    if effect.who == PREVIOUS:
        return 1 << seat_before(me, public)
    if effect.who == OTHERS:
        return public.opponents[me]
    return 1 << picked_opponent(effect.who, public)
