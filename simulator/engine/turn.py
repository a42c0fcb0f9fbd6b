"""The turns of a round, in the steps of "A turn" in docs/rules.md.

A "call" here is always the call of "DOS!" by a player who is down to `call_at` cards.
"""

from simulator.cards import NO_CARD, Card
from simulator.compiler.intrinsics import lowest_bit, rarely, select, widen
from simulator.compiler.jit import cold_kernel, kernel
from simulator.engine.cardsets import add, distinct_cards, take
from simulator.engine.decisions import find_matches, misses_call, sees_match
from simulator.engine.effects.actions import fire_for_turn, note_move
from simulator.engine.effects.firing import DRAWN, NO_MATCH, ROW_CLEARED, fire_for_draw
from simulator.engine.moves import (
    PASS,
    centre_of,
    earns_bonus,
    first_of,
    second_of,
    take_cards,
    third_of,
    update_reach,
)
from simulator.engine.pile import clear_row, draw_into, force_draw
from simulator.engine.recording import counting, events
from simulator.engine.recording.events import NO_VALUE, log
from simulator.engine.seats import (
    deciding_player,
    is_opponent,
    next_to_play,
    player_at,
    seat_following,
)
from simulator.engine.state import (
    CLOSING,
    ENDING,
    HIGH_CARDS,
    LAYING,
    MATCHING,
    MAX_DECK,
    MUST_DRAW,
    REFILLING,
    STALLED,
    STARTING,
    WENT_OUT,
    GameState,
    Move,
    PlayerState,
    PublicState,
    RuleValues,
    Seat,
    choice_code,
)

ANY_MATCH, DRAWN_CARD = choice_code("after_draw", "any"), choice_code("after_draw", "drawn-card")
STAYS = choice_code("played_card", "stays")


@kernel
def reset_turn(public: PublicState, rules: RuleValues) -> None:
    """Begin the turn of `public.to_play`, with nothing done in it yet."""
    public.decider, public.phase = public.to_play, MATCHING
    public.turns += 1
    public.matched = public.drew = public.caught = False
    public.must_use = public.lays = public.optional_lays = public.double_bonuses = 0
    public.matches_left = rules.max_matches if rules.max_matches else MAX_DECK


@kernel
def check_call(game: GameState, me: PlayerState) -> None:
    """Note a missed call in the player's own turn. They pay for it at step 7."""
    if misses_call(game, me):
        game.public.caught = True


@kernel
def limit_matches_after_draw(public: PublicState, card: Card, rules: RuleValues) -> None:
    """Set what may still be matched, now that the turn's draw has given this card."""
    public.drew = True
    if rarely(rules.after_draw != ANY_MATCH):
        public.must_use = card
        public.matches_left = 1 if rules.after_draw == DRAWN_CARD and card != NO_CARD else 0


@cold_kernel
def draw_more(game: GameState, me: PlayerState, card: Card) -> None:
    """Go on with step 2 after its first card: fire its effects, and draw any further cards."""
    public, rules, drawn = game.public, game.rules, 1
    while True:
        if game.lookups.fired_by[DRAWN]:
            fire_for_draw(public, game.lookups, widen(public.to_play), card)
        if drawn >= rules.turn_draw and not (
            rules.draw_until_match and game.in_pile + public.discarded and not sees_match(game, me)
        ):
            return
        card = draw_into(game, me.hand, events.TURN_DRAW, public.to_play)
        limit_matches_after_draw(public, card, rules)
        drawn += 1


@kernel
def draw_for_turn(game: GameState, me: PlayerState) -> None:
    """Draw a card for want of a match (step 2)."""
    public, held = game.public, me.hand.size
    card = draw_into(game, me.hand, events.TURN_DRAW, public.to_play)
    public.passed_over[public.to_play] = 0
    limit_matches_after_draw(public, card, game.rules)
    if game.lookups.draws_more:
        draw_more(game, me, card)
    check_call(game, me)
    counting.count_draw(game, me, me.hand.size - held)
    public.phase = MATCHING


@kernel
def discard(public: PublicState, move: Move) -> None:
    """Put a match's cards on the discards (step 3)."""
    place = widen(public.discarded)
    public.discards[place] = centre_of(move)
    public.discards[place + 1] = first_of(move)
    # A single's missing card is written too, just past the end, to spare a branch.
    public.discards[place + 2] = second_of(move)
    public.discarded = place + 2 + (second_of(move) != NO_CARD)
    if rarely(third_of(move)):
        public.discards[place + 3] = third_of(move)
        public.discarded += 1


@kernel
def add_extras_to_match(game: GameState, move: Move) -> None:
    """Do what house rules add to a match: keep its highest card for the row, and fire effects."""
    public = game.public
    if game.rules.played_card == STAYS:
        public.discarded -= 1
        add(public.staying, widen(public.discards[public.discarded]), game.lookups)
    note_move(game, move)


@cold_kernel
def add_extras_to_matching(game: GameState) -> None:
    """Do what house rules add to step 3: fire effects, put back cards that stay, clear a jam."""
    public, lookups = game.public, game.lookups
    when = select(public.matched, ROW_CLEARED, NO_MATCH)
    if lookups.fired_by[when] and not (public.matched and public.unmatched):
        fire_for_turn(game, when)
    while public.staying.size:
        card = lowest_bit(distinct_cards(public.staying))
        take(public.staying, card, lookups)
        add(public.row, card, lookups)
    public.turns_unmatched = 0 if public.matched else public.turns_unmatched + 1
    if public.turns_unmatched == game.rules.clear_row_after != 0:
        public.turns_unmatched = 0
        clear_row(game)


@kernel
def play_match(game: GameState, me: PlayerState, move: Move) -> None:
    """Make one match, and note the lay and the opponents' draw that a colour bonus earns."""
    public, bonus = game.public, earns_bonus(move, game.lookups)
    take(public.row, centre_of(move), game.lookups)
    take_cards(move, me.hand, game.lookups)
    discard(public, move)
    public.matched = True
    public.matches_left -= 1
    public.lays += bonus
    public.double_bonuses += bonus & (second_of(move) != NO_CARD)
    check_call(game, me)
    counting.count_match(me, move, bonus)
    log(game, events.BONUS_MATCH if bonus else events.MATCH, public.to_play, move)
    if rarely(game.lookups.has_extras):
        add_extras_to_match(game, move)


@kernel
def can_match_on(game: GameState, me: PlayerState) -> bool:
    """Find the matches that are left after a match or a draw, and say if there are any."""
    # What the hand could not match before, it cannot match with fewer cards.
    if game.public.matched and not (game.public.row.held | HIGH_CARDS) & me.hand.reach:
        return False
    update_reach(me.hand, game.lookups)
    return find_matches(game, me)


@kernel
def end_matching(game: GameState) -> None:
    """Note what is left unmatched, and the lay that is owed for making no match (step 3)."""
    public = game.public
    public.lays += (not public.matched) & game.rules.lay_after_draw
    public.unmatched = public.row.size
    public.passed_over[public.to_play] |= public.row.held
    public.phase = LAYING
    if rarely(game.lookups.has_extras):
        add_extras_to_matching(game)


@kernel
def lay_card(game: GameState, me: PlayerState, move: Move) -> None:
    """Lay one card in the row (step 5)."""
    public, card = game.public, first_of(move)
    take(me.hand, card, game.lookups)
    add(public.row, card, game.lookups)
    public.lays -= 1
    check_call(game, me)
    counting.count_lay(game, me)
    log(game, events.LAY, public.to_play, card)
    if rarely(game.lookups.has_extras):
        note_move(game, move)


@cold_kernel
def pay_for_call(game: GameState, seat: Seat) -> None:
    """Make a player draw the penalty for a missed call."""
    counting.count_missed_call(player_at(game, seat))
    force_draw(game, seat, game.rules.call_penalty, events.CALL_DRAW)


@kernel
def make_opponents_draw(game: GameState, number: int) -> None:
    """Make each opponent draw for the turn's double colour matches (step 6)."""
    public = game.public
    counting.count_hit(game)
    seat = seat_following(public.to_play, public)
    while seat != public.to_play:
        if is_opponent(seat, public.to_play, public):
            force_draw(game, seat, number, events.BONUS_DRAW)
            if misses_call(game, player_at(game, seat)):
                pay_for_call(game, seat)
        seat = seat_following(seat, public)


@kernel
def take_penalties(game: GameState, me: PlayerState) -> None:
    """Draw for unmatched centre cards and for a missed call, unless the player is out (step 7)."""
    public, each = game.public, game.rules.unmatched_draw
    if rarely(each) and me.hand.size:
        force_draw(game, public.to_play, each * public.unmatched, events.UNMATCHED_DRAW)
    if rarely(public.caught) and me.hand.size:
        pay_for_call(game, public.to_play)


@kernel
def begin_turn(game: GameState) -> None:
    """Begin a turn, and find its first matches."""
    me = player_at(game, game.public.to_play)
    reset_turn(game.public, game.rules)
    if find_matches(game, me):
        counting.count_turn_with_match(game, me)
    else:
        counting.count_turn_without_match(game, me)
        game.public.phase = MUST_DRAW


@kernel
def note_turn_end(game: GameState, me: PlayerState) -> None:
    game.public.hand_sizes[game.public.to_play] = me.hand.size
    counting.count_turn_end(me)
    log(game, events.TURN_ENDS, game.public.to_play, NO_VALUE)


@kernel
def end_turn(game: GameState, me: PlayerState) -> None:
    """Carry out steps 6 and 7, and then end the round or pass the turn on.

    If house rules put more than that at the end of this turn, all of it is left to resolving.py.
    """
    public = game.public
    update_reach(me.hand, game.lookups)
    if rarely(public.waiting_count | game.lookups.always_resolves):
        public.phase = CLOSING
        return
    cards_each = public.double_bonuses * game.rules.bonus_draw
    if cards_each:
        make_opponents_draw(game, cards_each)
    take_penalties(game, me)
    note_turn_end(game, me)
    if me.hand.size == 0:
        public.phase = WENT_OUT
    elif rarely(public.turns >= game.rules.turn_limit):
        public.phase = STALLED
    else:
        public.to_play, public.phase = next_to_play(game), STARTING


@kernel
def apply_in_turn(game: GameState, move: Move) -> None:
    """Make a match or a lay, or pass, for the player of the turn."""
    public, me = game.public, deciding_player(game)
    if public.phase == LAYING:
        if move == PASS:
            public.phase = ENDING
        else:
            lay_card(game, me, move)
    elif move != PASS:
        play_match(game, me, move)
    elif public.matched or public.drew:
        public.phase = REFILLING
    else:
        draw_for_turn(game, me)
