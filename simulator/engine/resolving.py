"""Resolving what lies between one turn's lays and the next turn, where house rules put much there.

That is the queue of effects with their choices and answers, steps 6 and 7, and jumping in; and
before a round's first turn, its first row. docs/mechanics.md gives the order. Each phase has a
function here, which sets the next phase.
"""

from simulator.compiler.intrinsics import all_but_lowest, lowest_bit, widen
from simulator.compiler.jit import cold_kernel, kernel
from simulator.compiler.wide import read_wide
from simulator.engine.cardsets import distinct_cards, take
from simulator.engine.choices import answer_of, detail_of, list_choices, pending_effect, target_of
from simulator.engine.decisions import misses_call
from simulator.engine.effects import firing
from simulator.engine.effects.actions import (
    act_on_table,
    act_on_target,
    discard_from,
    fire_for_first_row,
    fire_for_last_card,
    fire_for_turn,
    give_next_turn,
    pass_card,
    record_effect,
    take_from,
)
from simulator.engine.effects.conditions import holds
from simulator.engine.effects.firing import targets_of
from simulator.engine.moves import PASS, first_of
from simulator.engine.pile import draw_into, put_on_discards
from simulator.engine.recording import counting, events
from simulator.engine.recording.events import NO_SEAT, NO_VALUE, log
from simulator.engine.seats import (
    deciding_player,
    first_among,
    is_ally,
    is_in_round,
    is_opponent,
    keep_playing,
    next_to_play,
    player_at,
    seat_following,
    seats_that_may_jump_in,
)
from simulator.engine.state import (
    ACCEPTING,
    AIMING,
    ANSWERING,
    BEGINNING,
    BONUS_EFFECT,
    CLOSING,
    DISCARDING,
    FALLING,
    INVITING,
    JUMPING_IN,
    MATCHING,
    MOST_EFFECTS_IN_TURN,
    NOBODY,
    OFFERING,
    OPENING,
    PARTING,
    SETTLING,
    STALLED,
    STARTING,
    TARGETING,
    THREATENING,
    WENT_OUT,
    EffectData,
    GameState,
    Move,
    PublicState,
    Seat,
    SeatSet,
    choice_code,
)
from simulator.engine.turn import (
    begin_turn,
    note_turn_end,
    pay_for_call,
    play_match,
    take_penalties,
)

NUMBERS = choice_code("opening_row", "numbers")
# The stages: what is to be done when the effects that come before it have been carried out.
BONUS, PENALTIES, TURN_END, NEXT_TURN, FIRST_TURN = range(5)
NO_EFFECT = -1


@kernel
def ask(game: GameState, seat: Seat, decision: int, otherwise: int) -> None:
    """Wait for a seat's decision, or go to another phase if it has nothing to choose."""
    game.public.decider, game.public.phase = seat, decision
    if not list_choices(game):
        game.public.phase = otherwise


@kernel
def begin_resolving(public: PublicState, stage: int) -> None:
    public.stage, public.phase = stage, SETTLING
    public.gone_out, public.last_cards, public.pending.seat = NOBODY, 0, public.to_play
    public.matched = public.drew = False
    public.lays = 0


@kernel
def pile_has_number_card(game: GameState) -> bool:
    place = 0
    while place < game.in_pile and not game.lookups.is_number_card[game.pile[place]]:
        place += 1
    return place < game.in_pile


@kernel
def replace_in_first_row(game: GameState) -> None:
    """Replace each card that opening_row=numbers rules out, while the pile has a better one."""
    row, lookups = game.public.row, game.lookups
    cards = distinct_cards(row)
    while cards:
        card, cards = lowest_bit(cards), all_but_lowest(cards)
        if not lookups.is_number_card[card] and pile_has_number_card(game):
            take(row, card, lookups)
            put_on_discards(game.public, card)
            log(game, events.ROW_DISCARD, NO_SEAT, card)
            draw_into(game, row, events.REFILL, NO_SEAT)
            cards = distinct_cards(row)


@cold_kernel
def open_round(game: GameState) -> None:
    public = game.public
    if game.rules.opening_row == NUMBERS:
        replace_in_first_row(game)
    begin_resolving(public, FIRST_TURN)
    public.double_bonuses = 0
    give_next_turn(public, widen(public.to_play))
    fire_for_first_row(game)


@kernel
def close_turn(game: GameState) -> None:
    """Begin on what follows step 5."""
    public = game.public
    public.hand_sizes[public.to_play] = player_at(game, public.to_play).hand.size
    begin_resolving(public, BONUS)
    if public.hand_sizes[public.to_play] == 0:
        fire_for_last_card(game)


@kernel
def settle(public: PublicState) -> None:
    """See whether anyone has gone out, now that an effect is over."""
    seat, empty = public.pending.seat, 0
    for other in range(public.players):
        empty |= public.in_round & (public.hand_sizes[other] == 0) << other
    if empty and public.gone_out == NOBODY and public.waiting_done >= public.last_cards:
        public.gone_out = seat if empty >> seat & 1 else first_among(empty, seat, public)


@kernel
def make_pending(game: GameState, index: int, seat: Seat) -> None:
    """Take up an effect and find its targets, or drop it."""
    public, pending, effect = game.public, game.public.pending, game.lookups.effects[index]
    me, is_over = player_at(game, seat), public.gone_out != NOBODY
    pending.effect, pending.seat, public.phase = index, seat, SETTLING
    if not is_in_round(seat, public) or (is_over and not effect.outlasts_going_out):
        return
    if not holds(effect, me, seat, me.hand.size, public, game.lookups):
        return
    if effect.who == firing.CHOSEN and all_but_lowest(public.opponents[seat]):
        ask(game, seat, TARGETING, SETTLING)
    elif public.opponents[seat] or not effect.has_targets or not effect.picks_opponent:
        pending.targets, public.phase = targets_of(effect, seat, public), OFFERING


@kernel
def offer(game: GameState, effect: EffectData) -> None:
    """Let its player decline an optional effect, now that its targets are known."""
    public, pending = game.public, game.public.pending
    if public.gone_out != NOBODY and effect.do == firing.DRAW:
        pending.targets &= ~(1 << public.gone_out)
    if effect.has_targets and not pending.targets:
        public.phase = SETTLING
    elif effect.is_optional:
        ask(game, pending.seat, ACCEPTING, BEGINNING)
    else:
        public.phase = BEGINNING


@kernel
def begin_effect(game: GameState, effect: EffectData) -> None:
    pending = game.public.pending
    if pending.effect != BONUS_EFFECT:
        record_effect(game, pending.effect, pending.seat, pending.targets)
    act_on_table(game, effect)
    game.public.phase = AIMING


@kernel
def aim(game: GameState, effect: EffectData) -> None:
    """Turn to the pending effect's next target."""
    public, pending = game.public, game.public.pending
    pending.targets &= public.in_round
    if not pending.targets:
        public.double_bonuses *= pending.effect != BONUS_EFFECT
        public.phase = SETTLING
        return
    target = pending.target = first_among(pending.targets, pending.seat, public)
    # A team scores once.
    pending.targets &= ~(public.sides[target] if effect.do == firing.SCORE else 1 << target)
    times = public.double_bonuses if pending.effect == BONUS_EFFECT else 1
    pending.sender, pending.amount, public.phase = pending.seat, effect.amount * times, THREATENING
    if effect.answers:
        log(game, events.AIMED, target, pending.effect)


@kernel
def threaten(game: GameState, effect: EffectData) -> None:
    """Let the target answer, if they can."""
    public, target = game.public, game.public.pending.target
    cards = distinct_cards(player_at(game, target).hand) & read_wide(effect.answering)
    if not is_in_round(target, public):
        public.phase = AIMING
    elif cards != 0 and public.gone_out == NOBODY:
        ask(game, target, ANSWERING, FALLING)
    else:
        public.phase = FALLING


@kernel
def answer(game: GameState, choice: Move) -> None:
    public, pending, card = game.public, game.public.pending, first_of(choice)
    seat, index, given = (
        pending.target,
        detail_of(choice) - 1,
        answer_of(detail_of(choice), game.lookups),
    )
    take_from(game, seat, card)
    put_on_discards(public, card)
    counting.count_answer(game, player_at(game, seat), index)
    pending.target = pending.sender if given.do == firing.REFLECT else seat_following(seat, public)
    if given.do != firing.CANCEL and is_in_round(pending.target, public):
        log(game, events.TARGET, pending.target, NO_VALUE)
    log(game, events.ANSWER, seat, index << events.DETAIL_SHIFT | card)
    pending.sender = seat
    pending.amount = firing.raised(pending.amount, given.add)
    public.phase = AIMING if given.do == firing.CANCEL else THREATENING


@kernel
def fall(game: GameState, effect: EffectData) -> None:
    """Let the pending effect happen to its target."""
    public, pending = game.public, game.public.pending
    is_hurt = effect.harm > 0 or effect.do == firing.SWAP_HANDS
    if is_hurt and not is_ally(pending.target, widen(public.to_play), public):
        counting.count_hit(game)
    if effect.do == firing.GIVE or (effect.do == firing.DISCARD and not effect.which):
        public.phase = PARTING
        return
    act_on_target(game, effect)
    is_due = pending.effect == BONUS_EFFECT and is_opponent(pending.target, pending.seat, public)
    if is_due and misses_call(game, player_at(game, pending.target)):
        pay_for_call(game, pending.target)
    public.phase = AIMING


@kernel
def part_with_next(game: GameState, effect: EffectData) -> None:
    """Ask for the next card to be discarded or given, if one is due."""
    pending = game.public.pending
    if pending.amount:
        ask(game, pending.seat if effect.do == firing.GIVE else pending.target, DISCARDING, AIMING)
    else:
        game.public.phase = AIMING


@kernel
def end_round_here(public: PublicState, phase: int) -> None:
    """End the round. Those who were knocked out come back to be scored."""
    public.waiting_count = public.waiting_done = 0
    public.phase = phase
    if phase == WENT_OUT:
        public.to_play = public.gone_out
    if public.in_round != public.playing:
        keep_playing(public, public.playing)


@kernel
def pass_turn_on(game: GameState, is_overflowing: bool) -> None:
    """End the turn, and with it the round, or else let others jump in."""
    public = game.public
    if public.stage != FIRST_TURN:
        note_turn_end(game, player_at(game, public.to_play))
    if public.gone_out != NOBODY and not is_overflowing:
        end_round_here(public, WENT_OUT)
    elif is_overflowing or public.turns >= game.rules.turn_limit:
        end_round_here(public, STALLED)
    else:
        public.waiting_count = public.waiting_done = 0
        public.pending.targets = public.in_round * (game.rules.jump_in and not public.plays_again)
        public.phase = INVITING


@kernel
def is_effect_due(public: PublicState) -> bool:
    """Say whether an effect waits that comes before what the stage says."""
    due = public.last_cards if public.stage == BONUS else public.waiting_count
    return public.waiting_done < due


@kernel
def take_next(game: GameState) -> None:
    """Go through the stages until an effect is due, and take it up, or else end the turn."""
    public, index, seat = game.public, NO_EFFECT, widen(game.public.to_play)
    plays_on = public.gone_out == NOBODY and is_in_round(seat, public)
    if public.stage == BONUS and not is_effect_due(public):
        public.stage = PENALTIES
        index = BONUS_EFFECT if public.double_bonuses * game.rules.bonus_draw else NO_EFFECT
    if public.stage == PENALTIES and index == NO_EFFECT and not is_effect_due(public):
        public.stage = TURN_END
        if plays_on:
            take_penalties(game, player_at(game, seat))
    if public.stage == TURN_END and not is_effect_due(public):
        public.stage = NEXT_TURN
        if plays_on and game.lookups.fired_by[firing.TURN_END]:
            fire_for_turn(game, firing.TURN_END)
    if index == NO_EFFECT:
        if not is_effect_due(public) or public.waiting_done == MOST_EFFECTS_IN_TURN:
            pass_turn_on(game, is_effect_due(public))
            return
        waiting = public.waiting[public.waiting_done]
        index, seat, public.pending.card = widen(waiting.effect), widen(waiting.seat), waiting.card
        public.waiting_done += 1
    make_pending(game, index, seat)


@kernel
def could_jump_in(game: GameState) -> SeatSet:
    """Return the seats that hold a card to jump in with."""
    seats, cards = 0, distinct_cards(game.public.row) & read_wide(game.lookups.jumping)
    for seat in range(game.public.players):
        seats |= (distinct_cards(player_at(game, seat).hand) & cards != 0) << seat
    return seats


@kernel
def invite(game: GameState) -> None:
    """Ask the next player who may jump in and could, or if none is left, pass the turn on."""
    public, pending, last = game.public, game.public.pending, widen(game.public.to_play)
    able = pending.targets and pending.targets & could_jump_in(game) & ~(1 << last)
    able = able and able & seats_that_may_jump_in(public)
    if not able:
        pending.targets = 0  # It is public, and must not show who was asked.
        public.to_play, public.phase = next_to_play(game), STARTING
        return
    seat, first = NOBODY, first_among(able, last, public)
    while seat != first:
        seat = first_among(pending.targets, last, public)
        pending.targets ^= 1 << seat
    public.matches_left = 1
    ask(game, seat, JUMPING_IN, INVITING)


@cold_kernel
def resolve(game: GameState) -> None:
    """Go through these phases until a decision is due, a turn is to start or the round is over."""
    public = game.public
    if public.phase == OPENING:
        open_round(game)
    if public.phase == CLOSING:
        close_turn(game)
    while public.phase > CLOSING:
        if public.phase == SETTLING:
            settle(public)
            take_next(game)
        effect = pending_effect(public, game.lookups)
        if public.phase == OFFERING:
            offer(game, effect)
        if public.phase == BEGINNING:
            begin_effect(game, effect)
        if public.phase == AIMING:
            aim(game, effect)
        if public.phase == THREATENING:
            threaten(game, effect)
        if public.phase == FALLING:
            fall(game, effect)
        if public.phase == PARTING:
            part_with_next(game, effect)
        if public.phase == INVITING:
            invite(game)


@cold_kernel
def jump_in(game: GameState, single: Move) -> None:
    public, me = game.public, deciding_player(game)
    public.to_play = public.decider
    counting.count_jump_in(me)
    log(game, events.JUMP_IN, public.to_play, NO_VALUE)
    begin_turn(game)
    play_match(game, me, single)
    public.phase = MATCHING


@cold_kernel
def apply_choice(game: GameState, choice: Move) -> None:
    """Do what the decider has chosen."""
    public, pending = game.public, game.public.pending
    if public.phase == TARGETING:
        pending.targets, public.phase = 1 << target_of(detail_of(choice), public), OFFERING
    elif public.phase == ACCEPTING:
        public.phase = SETTLING if choice == PASS else BEGINNING
    elif public.phase == DISCARDING:
        if pending_effect(public, game.lookups).do == firing.GIVE:
            pass_card(game, pending.seat, pending.target, first_of(choice))
        else:
            discard_from(game, pending.target, first_of(choice))
        pending.amount -= 1
        public.phase = PARTING
    elif choice == PASS:
        public.phase = FALLING if public.phase == ANSWERING else INVITING
    elif public.phase == ANSWERING:
        answer(game, choice)
    else:
        jump_in(game, choice)
