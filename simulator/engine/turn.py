"""One turn, in the steps of "A turn" in docs/rules.md, and the turns of a round.

A "call" here is always the call of "DOS!" by a player who is down to two cards.
"""

from simulator.cards import NO_CARD, Card
from simulator.compiler.intrinsics import widen
from simulator.compiler.jit import kernel
from simulator.engine.cardsets import add, take
from simulator.engine.decisions import choose_match, find_matches, misses_call, next_lay, next_match
from simulator.engine.moves import PASS, centre_of, earns_bonus, first_of, second_of, take_match
from simulator.engine.pile import draw_into, force_draw
from simulator.engine.recording import counting, events
from simulator.engine.recording.events import NO_SEAT, NO_VALUE, log
from simulator.engine.seats import next_to_play, player_at, seat_after
from simulator.engine.state import (
    MAX_DECK,
    NOBODY,
    GameState,
    Move,
    PlayerState,
    PublicState,
    RuleValues,
    Seat,
    choice_code,
)

ANY_MATCH, DRAWN_CARD = choice_code("after_draw", "any"), choice_code("after_draw", "drawn-card")


@kernel
def reset_turn(public: PublicState, seat: Seat, rules: RuleValues) -> None:
    """Give the turn to a seat, with nothing done in it yet."""
    public.seat = seat
    public.turns += 1
    public.matched = public.drew = public.laying = public.caught = False
    public.must_use = public.lays = public.double_bonuses = 0
    public.matches_left = rules.max_matches if rules.max_matches else MAX_DECK


@kernel
def check_call(me: PlayerState, public: PublicState) -> None:
    """Note a missed call in the player's own turn. They pay for it at step 7."""
    if misses_call(me, public):
        public.caught = True


@kernel
def limit_matches_after_draw(public: PublicState, card: Card, rules: RuleValues) -> None:
    """Set what may still be matched, now that the turn's draw has given this card."""
    public.drew = True
    if rules.after_draw != ANY_MATCH:
        public.must_use = card
        public.matches_left = 1 if rules.after_draw == DRAWN_CARD and card != NO_CARD else 0


@kernel
def draw_for_turn(game: GameState, me: PlayerState) -> None:
    """Draw a card for want of a match (step 2)."""
    public = game.public
    card = draw_into(game, me.hand, events.TURN_DRAW, public.seat)
    limit_matches_after_draw(public, card, game.rules)
    check_call(me, public)
    counting.count_draw(game, me)


@kernel
def discard(public: PublicState, move: Move) -> None:
    """Put a match's cards on the discards (step 3)."""
    place = widen(public.discarded)
    public.discards[place] = centre_of(move)
    public.discards[place + 1] = first_of(move)
    # A single's missing card is written too, just past the end, to spare a branch.
    public.discards[place + 2] = second_of(move)
    public.discarded = place + 2 + (second_of(move) != NO_CARD)


@kernel
def play_match(game: GameState, me: PlayerState, move: Move) -> None:
    """Make one match, and note the lay and the opponents' draw that a colour bonus earns."""
    public, bonus = game.public, earns_bonus(move, game.lookups)
    take_match(move, me.hand, public.row, game.lookups)
    discard(public, move)
    public.matched = True
    public.matches_left -= 1
    public.lays += bonus
    public.double_bonuses += bonus & (second_of(move) != NO_CARD)
    check_call(me, public)
    counting.count_match(me, move, bonus)
    log(game, events.BONUS_MATCH if bonus else events.MATCH, public.seat, move)


@kernel
def make_matches(game: GameState, me: PlayerState, move: Move) -> None:
    """Play `move` and any further matches, drawing first if the player has none (steps 1 to 3)."""
    public = game.public
    if move == PASS and not public.matched and not public.drew:
        draw_for_turn(game, me)
        move = next_match(game, me)
    while move != PASS:
        play_match(game, me, move)
        move = next_match(game, me)
    public.lays += (not public.matched) & game.rules.lay_after_draw
    public.unmatched = public.row.size
    public.laying = True


@kernel
def refill_row(game: GameState) -> None:
    """Refill the row from the pile (step 4)."""
    row = game.public.row
    while row.size < game.rules.row_size:
        if draw_into(game, row, events.REFILL, NO_SEAT) == NO_CARD:
            break


@kernel
def make_lays(game: GameState, me: PlayerState, move: Move) -> None:
    """Lay the card of `move` in the row, and any further cards that are owed (step 5)."""
    public = game.public
    while move != PASS:
        card = first_of(move)
        take(me.hand, card, game.lookups)
        add(public.row, card, game.lookups)
        public.lays -= 1
        check_call(me, public)
        counting.count_lay(game, me)
        log(game, events.LAY, public.seat, card)
        move = next_lay(game, me)


@kernel
def pay_for_call(game: GameState, seat: Seat) -> None:
    """Make a player draw the penalty for a missed call."""
    counting.count_missed_call(player_at(game, seat))
    force_draw(game, seat, game.rules.call_penalty, events.CALL_DRAW)


@kernel
def make_opponents_draw(game: GameState, number: int) -> None:
    """Make each opponent draw for the turn's double colour matches (step 6)."""
    public = game.public
    seat = seat_after(public.seat, public)
    while seat != public.seat:
        force_draw(game, seat, number, events.BONUS_DRAW)
        if misses_call(player_at(game, seat), public):
            pay_for_call(game, seat)
        seat = seat_after(seat, public)


@kernel
def take_penalties(game: GameState, me: PlayerState) -> None:
    """Draw for unmatched centre cards and for a missed call, unless the player is out (step 7)."""
    public, each = game.public, game.rules.unmatched_draw
    if each and me.hand.size:
        force_draw(game, public.seat, each * public.unmatched, events.UNMATCHED_DRAW)
    if public.caught and me.hand.size:
        pay_for_call(game, public.seat)


@kernel
def begin_turn(game: GameState, me: PlayerState, seat: Seat) -> Move:
    """Begin a player's turn, and return their first move."""
    reset_turn(game.public, seat, game.rules)
    if not find_matches(game, me):
        counting.count_turn_without_match(game, me)
        return PASS
    counting.count_turn_with_match(game, me)
    return choose_match(game, me)


@kernel
def finish_turn(game: GameState, me: PlayerState, move: Move) -> None:
    """Play the rest of a turn, from the player's answer to the decision now before them.

    That may be any decision of the turn, which is how search tries each of its moves.
    """
    public = game.public
    if not public.laying:
        make_matches(game, me, move)
        refill_row(game)
        move = next_lay(game, me)
    make_lays(game, me, move)
    cards_each = public.double_bonuses * game.rules.bonus_draw
    if cards_each:
        make_opponents_draw(game, cards_each)
    take_penalties(game, me)
    public.hand_sizes[public.seat] = me.hand.size
    log(game, events.TURN_ENDS, public.seat, NO_VALUE)


@kernel
def finish_round(game: GameState, move: Move) -> Seat:
    """Play on from a move of the player whose turn it is. Return who goes out, or NOBODY."""
    public = game.public
    me = player_at(game, public.seat)
    while True:
        finish_turn(game, me, move)
        if me.hand.size == 0:
            return widen(public.seat)
        if public.turns >= game.rules.turn_limit:
            return NOBODY
        seat = next_to_play(public)
        me = player_at(game, seat)
        move = begin_turn(game, me, seat)
