"""One turn, in the steps of docs/rules.md. Batches, replays, search and advice all play it here."""

from simulator.cards import NO_CARD
from simulator.compiler.intrinsics import select
from simulator.compiler.jit import kernel
from simulator.engine.cardsets import add, take
from simulator.engine.decisions import (
    ask_for_match,
    misses_call,
    next_lay,
    next_match,
    offer_matches,
)
from simulator.engine.moves import (
    PASS,
    centre_of,
    earns_bonus,
    first_of,
    second_of,
    several_matches,
    take_match,
)
from simulator.engine.pile import draw_into, force_draw
from simulator.engine.recording import events
from simulator.engine.recording.events import log, log_value
from simulator.engine.scoring import count_match, counts_of, player_at
from simulator.engine.state import (
    MAX_DECK,
    NOBODY,
    GameState,
    Lookups,
    PlayerState,
    PublicState,
    code,
)

ANY_MATCH, DRAWN_CARD = code("after_draw", "any"), code("after_draw", "drawn-card")


@kernel
def seat_after(seat: int, table: PublicState) -> int:
    return select(seat + 1 == table.size, 0, seat + 1)


@kernel
def begin_turn(table: PublicState, seat: int, rules: Lookups) -> None:
    table.seat = seat
    table.turns += 1
    table.matched = table.drew = table.laying = table.caught = False
    table.must_use = table.lays = table.double_bonuses = 0
    table.matches_left = rules.max_matches if rules.max_matches else MAX_DECK


@kernel
def check_call(me: PlayerState, table: PublicState) -> None:
    if misses_call(me, table):
        table.caught = True


@kernel
def note_draw(table: PublicState, card: int, rules: Lookups) -> None:
    """Set what may still be matched after the turn's draw."""
    table.drew = True
    if rules.after_draw != ANY_MATCH:
        table.must_use = card
        table.matches_left = rules.after_draw == DRAWN_CARD and card != NO_CARD


@kernel
def draw_for_turn(game: GameState, me: PlayerState) -> None:
    table = game.table
    note_draw(table, draw_into(game, me.hand, events.TURN_DRAW, table.seat), game.rules)
    check_call(me, table)
    me.counts.draws += 1
    game.largest_hand = max(game.largest_hand, me.hand.size)


@kernel
def discard(table: PublicState, move: int) -> None:
    """A single's missing card is written too, just past the end, to spare a branch."""
    place = table.discarded + 0
    table.discards[place] = centre_of(move)
    table.discards[place + 1] = first_of(move)
    table.discards[place + 2] = second_of(move)
    table.discarded = place + 2 + (second_of(move) != NO_CARD)


@kernel
def play_match(game: GameState, me: PlayerState, move: int) -> None:
    table, bonus = game.table, earns_bonus(move, game.rules)
    take_match(move, me.hand, table.row, game.rules)
    discard(table, move)
    table.matched = True
    table.matches_left -= 1
    table.lays += bonus
    table.double_bonuses += bonus & (second_of(move) != NO_CARD)
    check_call(me, table)
    count_match(me, move, bonus)
    log_value(game, events.BONUS_MATCH if bonus else events.MATCH, move)


@kernel
def make_matches(game: GameState, me: PlayerState, move: int) -> None:
    """Steps 1 to 3."""
    table = game.table
    if move == PASS and not table.matched and not table.drew:
        draw_for_turn(game, me)
        move = next_match(game, me)
    while move != PASS:
        play_match(game, me, move)
        move = next_match(game, me)
    table.lays += (not table.matched) & game.rules.lay_after_draw
    table.unmatched = table.row.size
    table.laying = True


@kernel
def refill_row(game: GameState) -> None:
    """Step 4."""
    row = game.table.row
    while row.size < game.rules.row_size:
        if draw_into(game, row, events.REFILL, 0) == NO_CARD:
            break


@kernel
def make_lays(game: GameState, me: PlayerState, move: int) -> None:
    """Step 5."""
    table = game.table
    while move != PASS:
        card = first_of(move)
        take(me.hand, card, game.rules)
        add(table.row, card, game.rules)
        table.lays -= 1
        check_call(me, table)
        me.counts.lays += 1
        game.largest_row = max(game.largest_row, table.row.size)
        log(game, events.LAY, table.seat, card)
        move = next_lay(game, me)


@kernel
def pay_for_call(game: GameState, seat: int) -> None:
    player_at(game, seat).counts.missed_calls += 1
    force_draw(game, seat, game.rules.call_penalty, events.CALL_DRAW)


@kernel
def make_opponents_draw(game: GameState, number: int) -> None:
    """Step 6."""
    table = game.table
    seat = seat_after(table.seat, table)
    while seat != table.seat:
        force_draw(game, seat, number, events.BONUS_DRAW)
        if misses_call(player_at(game, seat), table):
            pay_for_call(game, seat)
        seat = seat_after(seat, table)


@kernel
def draw_penalties(game: GameState, me: PlayerState) -> None:
    """Step 7."""
    table, each = game.table, game.rules.unmatched_draw
    if each and me.hand.size:
        force_draw(game, table.seat, each * table.unmatched, events.UNMATCHED_DRAW)
    if table.caught and me.hand.size:
        pay_for_call(game, table.seat)


@kernel
def finish_turn(game: GameState, me: PlayerState, move: int) -> None:
    """Play the rest of the turn, from the player's answer to the decision now before them."""
    table = game.table
    if not table.laying:
        make_matches(game, me, move)
        refill_row(game)
        move = next_lay(game, me)
    make_lays(game, me, move)
    if table.double_bonuses * game.rules.bonus_draw:
        make_opponents_draw(game, table.double_bonuses * game.rules.bonus_draw)
    draw_penalties(game, me)
    table.hand_sizes[table.seat] = me.hand.size
    log(game, events.TURN_ENDS, table.seat, NO_CARD)


@kernel
def open_turn(game: GameState, me: PlayerState, seat: int) -> int:
    """Begin a turn, and return the player's first move."""
    begin_turn(game.table, seat, game.rules)
    me.counts.turns += 1
    if not offer_matches(game, me):
        counts_of(game).turns_without_match += 1
        return PASS
    counts_of(game).turns_with_choice += several_matches(game.offer, me.hand, game.rules)
    return ask_for_match(game, me)


@kernel
def finish_round(game: GameState, move: int) -> int:
    """Play on from a move of the player whose turn it is. Returns the seat that goes out."""
    table = game.table
    seat = table.seat + 0
    me = player_at(game, seat)
    while True:
        finish_turn(game, me, move)
        if me.hand.size == 0:
            return seat
        if table.turns >= game.rules.turn_limit:
            return NOBODY
        seat = seat_after(seat, table)
        me = player_at(game, seat)
        move = open_turn(game, me, seat)
