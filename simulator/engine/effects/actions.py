"""Noting the effects that a turn fires, and carrying them out after step 6."""

from simulator.compiler.intrinsics import lowest_bit, swap_records, widen
from simulator.compiler.jit import cold_kernel, kernel
from simulator.engine.effects import firing
from simulator.engine.effects.firing import targets_of, times_fired
from simulator.engine.pile import clear_row, force_draw, refill_row
from simulator.engine.recording import counting, events
from simulator.engine.recording.events import log
from simulator.engine.scoring import add_to_score
from simulator.engine.seats import player_at, reverse_play, seat_following
from simulator.engine.state import EffectData, GameState, Move, PublicState, Seat, SeatSet


@kernel
def record_effect(game: GameState, index: int, targets: SeatSet) -> None:
    """Count an effect that is being carried out, and log it after its targets."""
    public = game.public
    counting.count_effect(game, index)
    if game.logging:
        seat = widen(public.to_play)
        for _ in range(public.in_play):
            seat = seat_following(seat, public)
            if targets >> seat & 1:
                log(game, events.TARGET, seat, events.NO_VALUE)
        log(game, events.EFFECT, public.to_play, index)


@kernel
def fire(game: GameState, index: int) -> None:
    """Fire an effect once. A lay is owed at once, and any other effect waits."""
    public, effect = game.public, game.lookups.effects[index]
    if effect.do == firing.LAY:
        record_effect(game, index, 0)
        public.lays += effect.amount
    else:
        public.waiting[public.waiting_count] = index
        public.waiting_count += 1


@cold_kernel
def fire_for_move(game: GameState, move: Move) -> None:
    """Fire the effects of a match or a lay, in the order declared."""
    for index in range(game.lookups.effect_count):
        for _ in range(times_fired(game.lookups.effects[index], move, game.lookups)):
            fire(game, index)


@cold_kernel
def fire_for_turn(game: GameState, when: int) -> None:
    """Fire the effects of clearing the row, or of making no match (step 3)."""
    for index in range(game.lookups.effect_count):
        if game.lookups.effects[index].when == when:
            fire(game, index)


@kernel
def swap_hands(game: GameState, one: Seat, other: Seat) -> None:
    swap_records(player_at(game, one).hand, player_at(game, other).hand)
    game.public.hand_sizes[one] = player_at(game, one).hand.size
    game.public.hand_sizes[other] = player_at(game, other).hand.size
    passed_over = game.public.passed_over
    passed_over[one], passed_over[other] = passed_over[other], passed_over[one]


@kernel
def pass_hands(game: GameState) -> None:
    """Move every hand to the next player, by swapping the player's own with each in turn."""
    me = widen(game.public.to_play)
    seat = seat_following(me, game.public)
    while seat != me:
        swap_hands(game, me, seat)
        seat = seat_following(seat, game.public)


@kernel
def hit_targets(game: GameState, effect: EffectData, targets: SeatSet) -> None:
    """Make each target, in the order of play, draw, miss a turn or score."""
    public, seat = game.public, widen(game.public.to_play)
    while targets:
        seat = seat_following(seat, public)
        if not targets >> seat & 1:
            continue
        targets ^= 1 << seat
        if effect.do == firing.DRAW:
            force_draw(game, seat, effect.amount, events.EFFECT_DRAW)
        elif effect.do == firing.SKIP:
            public.skips[seat] += 1
            public.turns_owed += 1
        else:
            add_to_score(public, seat, effect.amount)
            targets &= public.opponents[seat]  # A team scores once.


@kernel
def carry_out(game: GameState, effect: EffectData, targets: SeatSet) -> None:
    public = game.public
    if effect.do == firing.SWAP_HANDS:
        swap_hands(game, widen(public.to_play), lowest_bit(targets))
    elif effect.do == firing.PASS_HANDS:
        pass_hands(game)
    elif effect.do == firing.REVERSE:
        reverse_play(public)
    elif effect.do == firing.PLAY_AGAIN:
        public.turns_owed += not public.plays_again
        public.plays_again = True
    elif effect.do == firing.CLEAR_ROW:
        clear_row(game)
        refill_row(game)
    else:
        hit_targets(game, effect, targets)


@kernel
def outlasts_going_out(effect: EffectData) -> bool:
    """Say whether an effect is carried out even if its player has emptied their hand."""
    others_draw = effect.do == firing.DRAW and effect.who != firing.ME
    return others_draw or effect.do == firing.SCORE or effect.do == firing.COUNT


@kernel
def hits_opponent(effect: EffectData, targets: SeatSet, public: PublicState) -> bool:
    """Say whether an effect makes an opponent draw, miss a turn, lose their hand or score worse."""
    if effect.do == firing.PASS_HANDS:
        return True
    is_gift = effect.do == firing.SCORE and public.score_sign > 0
    return targets & public.opponents[public.to_play] != 0 and not is_gift


@cold_kernel
def carry_out_waiting(game: GameState) -> None:
    """Carry out the effects that this turn fired, in the order fired."""
    public = game.public
    is_out = player_at(game, public.to_play).hand.size == 0
    while public.waiting_done < public.waiting_count:
        index = widen(public.waiting[public.waiting_done])
        effect = game.lookups.effects[index]
        public.waiting_done += 1
        if not is_out or outlasts_going_out(effect):
            targets = targets_of(effect, public)
            record_effect(game, index, targets)
            if hits_opponent(effect, targets, public):
                counting.count_hit(game)
            carry_out(game, effect, targets)
    public.waiting_count = public.waiting_done = 0
