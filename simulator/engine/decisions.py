"""Getting a player's next move: finding the legal ones, applying their traits, asking their policy.

A policy is the compiled form of a strategy. The player's record holds its address, so the engine is
compiled once for all strategies, and search can seat imagined players as it seats real ones.
"""

from simulator.cards import NO_CARD
from simulator.compiler.intrinsics import all_but_lowest, call_address, lowest_bit, rarely, widen
from simulator.compiler.jit import cold_kernel, kernel
from simulator.engine.cardsets import distinct_cards
from simulator.engine.choices import common_sense, is_choice, may_be_missed
from simulator.engine.listing import list_matches
from simulator.engine.moves import (
    PASS,
    first_of,
    fold_matches,
    lay_of,
    list_moves,
    random_key,
    second_of,
    summary_of,
    third_of,
    update_reach,
)
from simulator.engine.rng import next_player_bits, randbelow, subkey, uniform
from simulator.engine.seats import deciding_player
from simulator.engine.state import (
    LAYING,
    MUST_DRAW,
    GameState,
    Move,
    PlayerState,
    PublicState,
    choice_code,
)

ASK_THE_POLICY = -1  # In place of a move.
OPTIONAL = choice_code("bonus_lay", "optional")


@kernel
def find_matches(game: GameState, me: PlayerState) -> bool:
    """Set the legal moves to the matches that hand and row allow, and say if there are any.

    The hand's `reach` must be up to date.
    """
    public, legal, hand = game.public, game.legal, me.hand
    legal.may_pass = public.matched | (not game.rules.must_match)
    if rarely(game.lookups.lists_matches):
        return public.matches_left != 0 and list_matches(legal, hand, public.row, game.lookups)
    legal.centres = public.row.held & hand.reach
    legal.listed = False
    if legal.centres == 0 or public.matches_left == 0:
        return False
    legal.low_ranks, legal.high_ranks, legal.twins = summary_of(hand)
    return True


@kernel
def find_lays(game: GameState, me: PlayerState) -> bool:
    """Set the legal moves to laying any card held, and say whether a lay is due."""
    public, legal = game.public, game.legal
    legal.centres, legal.listed = 0, False
    is_optional = (game.rules.bonus_lay == OPTIONAL) & public.matched
    legal.may_pass = is_optional | (public.lays <= public.optional_lays)
    return min(public.lays, me.hand.size) != 0


@kernel
def uses_drawn_card(move: Move, public: PublicState) -> bool:
    """Say whether a match uses the card that it must, if there is one."""
    card = public.must_use
    if rarely(card):
        return card == first_of(move) or card == second_of(move) or card == third_of(move)
    return True


@kernel
def is_open(move: Move, me: PlayerState, public: PublicState) -> bool:
    """Say whether a match uses the card that it must, and the player does not overlook it."""
    # Keyed on the turn, so that an overlooked double stays overlooked until the turn ends.
    attention = uniform(subkey(public.round_key, public.turns << 24 | random_key(move)))
    is_seen = (second_of(move) == NO_CARD) | (attention >= me.overlook)
    return is_seen & uses_drawn_card(move, public)


@kernel
def append_if_open(at: tuple[GameState, PlayerState], count: int, move: Move) -> int:
    game, me = at
    game.legal.moves[count] = move
    return count + is_open(move, me, game.public)


@kernel
def list_open_moves(game: GameState, me: PlayerState) -> None:
    """Write out the legal moves, leaving out the matches that are not open to this player."""
    legal, count = game.legal, 0
    if legal.centres == 0 or not (me.overlook or game.public.must_use):  # All are open.
        list_moves(legal, me.hand, game.lookups)
        return
    if legal.listed:
        for index in range(legal.count):
            count = append_if_open((game, me), count, widen(legal.moves[index]))
    else:
        count = fold_matches(append_if_open, (game, me), 0, legal, me.hand, game.lookups)
    legal.count, legal.listed = count, True


@kernel
def sees_match(game: GameState, me: PlayerState) -> bool:
    """Say whether the player has a match that the rules allow and that they do not overlook."""
    update_reach(me.hand, game.lookups)
    if not find_matches(game, me):
        return False
    list_open_moves(game, me)
    return game.legal.count > 0


@kernel
def move_without_policy(game: GameState, me: PlayerState, slips: bool) -> Move:
    """Return the only open move, or a random one if the player slips, or else ASK_THE_POLICY."""
    legal = game.legal
    list_open_moves(game, me)
    if legal.count == 0:
        return PASS
    if slips or legal.count + legal.may_pass == 1:
        return widen(legal.moves[randbelow(next_player_bits(game.public), legal.count)])
    return ASK_THE_POLICY


@kernel
def ask_policy(game: GameState, me: PlayerState) -> Move:
    return call_address(me.policy, (me, game.public, game.rules, game.lookups, game.legal))


@kernel
def ask_ignoring_colour(game: GameState, me: PlayerState) -> Move:
    """Ask a policy as if there were no colour bonus. A bonus that its move earns still counts."""
    rules, lookups = game.colourless_rules, game.colourless_lookups
    return call_address(me.policy, (me, game.public, rules, lookups, game.legal))


@kernel
def may_be_forced(game: GameState) -> bool:
    """Say whether the rules might leave one match or none. Finding out takes listing them."""
    legal = game.legal
    return legal.centres != 0 and (game.public.must_use != NO_CARD or not legal.may_pass)


@kernel
def pick_choice(game: GameState, me: PlayerState) -> Move:
    public, legal = game.public, game.legal
    if may_be_missed(public) and uniform(next_player_bits(public)) < me.overlook:
        return PASS
    options = widen(legal.count) + legal.may_pass
    if options == 1 or uniform(next_player_bits(public)) < me.slip:
        place = randbelow(next_player_bits(public), options)
        return widen(legal.moves[place]) if place < legal.count else PASS
    if me.own_choices >> public.phase & 1:
        return ask_policy(game, me)
    return common_sense(public, game.lookups, legal)


@cold_kernel
def make_choice(game: GameState, me: PlayerState) -> Move:
    """Get one of the choices that house rules add.

    It has random numbers of its own, or the others' would show them that somebody was asked.
    """
    public, shared = game.public, game.public.player_rng
    if not (me.has_lapses or me.own_choices):
        return common_sense(public, game.lookups, game.legal)
    when = (public.turns << 10 | public.waiting_done) << 10 | public.pending.targets
    who = (me.hand.size << 4 | widen(public.decider)) << 3 | widen(public.phase)
    public.player_rng = subkey(subkey(shared, when), who)
    choice = pick_choice(game, me)
    public.player_rng = shared
    return choice


@cold_kernel
def choose_with_care(game: GameState, me: PlayerState) -> Move:
    """Do as `choose_move` does, where traits or the rules may have a say."""
    public = game.public
    if is_choice(public):
        return make_choice(game, me)
    slips = me.slip > 0 and uniform(next_player_bits(public)) < me.slip
    may_overlook = (me.overlook > 0) & (game.legal.centres != 0)
    if slips | may_overlook | may_be_forced(game):
        move = move_without_policy(game, me, slips)
        if move != ASK_THE_POLICY:
            return move
    next_player_bits(public)
    if me.colour_blind > 0 and uniform(next_player_bits(public)) < me.colour_blind:
        return ask_ignoring_colour(game, me)
    return ask_policy(game, me)


@kernel
def choose_move(game: GameState) -> Move:
    """Get the decider's choice among the legal moves."""
    me, phase = deciding_player(game), game.public.phase
    if phase == MUST_DRAW:
        return PASS
    if phase == LAYING and not game.legal.may_pass and not all_but_lowest(me.hand.held):
        held = distinct_cards(me.hand)
        if all_but_lowest(held) == 0:
            return lay_of(lowest_bit(held))
    if me.has_lapses or is_choice(game.public) or may_be_forced(game):
        return choose_with_care(game, me)
    next_player_bits(game.public)  # So that the word `random` is new at each decision.
    return ask_policy(game, me)


@kernel
def misses_call(game: GameState, me: PlayerState) -> bool:
    """Say whether "DOS!" is due and the player is caught without calling it."""
    is_at_risk = rarely(me.has_lapses) and me.forget > 0 and me.hand.size == game.rules.call_at
    return is_at_risk and uniform(next_player_bits(game.public)) < me.forget
