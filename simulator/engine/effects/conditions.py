"""Testing an effect's `if`. Strategies share its arithmetic and its words."""

from simulator.compiler.intrinsics import select, widen
from simulator.compiler.jit import cold_kernel, kernel
from simulator.compiler.records import Array
from simulator.config import expressions as op
from simulator.engine.scoring import best_other_score
from simulator.engine.seats import is_opponent, seat_following
from simulator.engine.state import MAX_DECK, EffectData, Lookups, PlayerState, PublicState, Seat
from simulator.rules.options import MAX_PLAYERS
from simulator.rules.terms import CONDITION_WORDS

(
    PLAYERS,
    CARDS_HELD,
    CARDS_IN_ROW,
    CARDS_IN_PILE,
    FEWEST_CARDS,
    NEXT_CARDS,
    SCORE,
    BEST_OTHER_SCORE,
    TURN,
) = range(len(CONDITION_WORDS))


@kernel
def cards_in_pile(me: PlayerState, seat: Seat, public: PublicState, lookups: Lookups) -> int:
    """Count the cards left to draw, from what the player in a seat can see."""
    left = lookups.deck_size - widen(public.discarded) - public.row.size - me.hand.size
    left -= public.staying.size
    for other in range(public.players):
        left -= select(other == seat, 0, public.hand_sizes[other])
    return left


@kernel
def fewest_cards(seat: Seat, public: PublicState) -> int:
    """Count the cards in the smallest hand of a seat's opponents."""
    fewest = MAX_DECK
    for other in range(MAX_PLAYERS):  # A fixed length lets the compiler do this once a decision.
        counts = is_opponent(other, seat, public)
        fewest = min(fewest, select(counts, public.hand_sizes[other], MAX_DECK))
    return fewest


@kernel
def word_value(
    word: int, me: PlayerState, seat: Seat, public: PublicState, lookups: Lookups
) -> int:
    """Work out any of the words but CARDS_HELD."""
    if word == PLAYERS:
        return public.in_play
    if word == CARDS_IN_ROW:
        return public.row.size
    if word == CARDS_IN_PILE:
        return cards_in_pile(me, seat, public, lookups)
    if word == FEWEST_CARDS:
        return fewest_cards(seat, public)
    if word == NEXT_CARDS:
        return public.hand_sizes[seat_following(seat, public)]
    if word == SCORE:
        return public.scores[seat]
    if word == BEST_OTHER_SCORE:
        return best_other_score(public, seat)
    return public.turns


@kernel
def apply_binary(operation: int, left: float, right: float) -> float:
    if operation == op.LESS:
        return left < right
    if operation == op.AT_MOST:
        return left <= right
    if operation == op.EQUAL:
        return left == right
    if operation == op.AND:
        return (left != 0) & (right != 0)
    if operation == op.OR:
        return (left != 0) | (right != 0)
    if operation == op.PLUS:
        return left + right
    if operation == op.MINUS:
        return left - right
    if operation == op.TIMES:
        return left * right
    return left / right if right else 0.0


@kernel
def operate(operation: int, stack: Array[float], top: int) -> int:
    """Replace the operands at the top of a stack by an operation's result. Return the new top."""
    if operation == op.NOT:
        stack[top] = stack[top] == 0
    elif operation == op.NEGATE:
        stack[top] = -stack[top]
    else:
        top -= 1
        stack[top] = apply_binary(operation, stack[top], stack[top + 1])
    return top


@cold_kernel
def evaluate(
    effect: EffectData,
    me: PlayerState,
    seat: Seat,
    held: int,
    public: PublicState,
    lookups: Lookups,
) -> float:
    stack, top = me.stack, -1
    for place in range(effect.step_count):
        operation, argument = effect.steps[place].operation, effect.steps[place].argument
        if operation not in (op.NUMBER, op.WORD):
            top = operate(operation, stack, top)
            continue
        top += 1
        if operation == op.NUMBER:
            stack[top] = argument
        elif argument == CARDS_HELD:
            stack[top] = held
        else:
            stack[top] = word_value(int(argument), me, seat, public, lookups)
    return stack[0]


@kernel
def holds(
    effect: EffectData,
    me: PlayerState,
    seat: Seat,
    held: int,
    public: PublicState,
    lookups: Lookups,
) -> bool:
    """Say whether an effect's `if` is true for the player in a seat, with so many cards held."""
    return effect.step_count == 0 or evaluate(effect, me, seat, held, public, lookups) != 0
