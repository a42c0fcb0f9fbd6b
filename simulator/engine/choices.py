"""The decisions that house rules add: listing what may be chosen, and choosing by common sense.

A choice is a move whose last byte is a *detail* and not a card. PASS declines.

    TARGETING    the target's seat, under how early they come in the order of play
    ACCEPTING    ACCEPT
    ANSWERING    the card, as in a lay, with the answer's place from 1
    DISCARDING   the card that is discarded or given, as in a lay
    JUMPING_IN   the single
"""

from simulator.cards import NO_CARD
from simulator.compiler.intrinsics import all_but_lowest, lowest_bit, widen
from simulator.compiler.jit import cold_kernel, kernel
from simulator.compiler.wide import read_wide
from simulator.engine.cardsets import distinct_cards
from simulator.engine.effects import firing
from simulator.engine.effects.firing import harm_to, targets_of
from simulator.engine.moves import PASS, append, first_of, fold_lays, lay_of, move_of, third_of
from simulator.engine.seats import deciding_player, first_among, is_ally, is_opponent, seat_before
from simulator.engine.state import (
    ACCEPTING,
    ANSWERING,
    DISCARDING,
    JUMPING_IN,
    NOBODY,
    TARGETING,
    AnswerData,
    Cards,
    EffectData,
    GameState,
    LegalMoves,
    Lookups,
    Move,
    PublicState,
    Seat,
)

ACCEPT = 1
SEAT_BITS = 4


@kernel
def is_choice(public: PublicState) -> bool:
    """Say whether the decision that is due is one of these."""
    return public.phase >= TARGETING


@kernel
def detail_of(choice: Move) -> int:
    return third_of(choice)


@kernel
def pending_effect(public: PublicState, lookups: Lookups) -> EffectData:
    return lookups.effects[public.pending.effect]


@kernel
def answer_of(detail: int, lookups: Lookups) -> AnswerData:
    return lookups.answers[detail - 1]


@kernel
def target_of(detail: int, public: PublicState) -> Seat:
    """Return the seat that a choice aims at, or the first that accepting would, or NOBODY."""
    if public.phase == TARGETING:
        return detail & (1 << SEAT_BITS) - 1
    if public.phase == ACCEPTING and detail and public.pending.targets:
        return first_among(public.pending.targets, public.pending.seat, public)
    return NOBODY


@kernel
def list_targets(legal: LegalMoves, public: PublicState) -> int:
    me, count = widen(public.decider), 0
    seat = seat_before(me, public)
    while seat != me:
        if is_opponent(seat, me, public):
            count = append(legal, count, count + 1 << SEAT_BITS | seat)
        seat = seat_before(seat, public)
    return count


@kernel
def list_answers(legal: LegalMoves, effect: EffectData, hand: Cards, lookups: Lookups) -> int:
    cards, count = distinct_cards(hand) & read_wide(effect.answering), 0
    while cards:
        card, cards, answers = lowest_bit(cards), all_but_lowest(cards), effect.answers
        while answers:
            index, answers = lowest_bit(answers), all_but_lowest(answers)
            if lookups.answers[index].cards[card]:
                count = append(legal, count, lay_of(card) | index + 1)
    return count


@kernel
def list_jumps(legal: LegalMoves, hand: Cards, row: Cards, lookups: Lookups) -> int:
    cards, count = distinct_cards(hand) & distinct_cards(row) & read_wide(lookups.jumping), 0
    while cards:
        card, cards = lowest_bit(cards), all_but_lowest(cards)
        count = append(legal, count, move_of(card, card, NO_CARD))
    return count


@cold_kernel
def list_choices(game: GameState) -> bool:
    """Set the legal moves to the decider's choices, and say if there are any but to decline."""
    public, legal, lookups, hand = game.public, game.legal, game.lookups, deciding_player(game).hand
    if public.phase == TARGETING:
        legal.count = list_targets(legal, public)
    elif public.phase == ACCEPTING:
        legal.count = append(legal, 0, ACCEPT)
    elif public.phase == ANSWERING:
        legal.count = list_answers(legal, pending_effect(public, lookups), hand, lookups)
    elif public.phase == DISCARDING:
        legal.count = fold_lays(append, legal, 0, distinct_cards(hand)) if hand.size else 0
    else:
        legal.count = list_jumps(legal, hand, public.row, lookups)
    legal.centres, legal.listed = 0, True
    legal.may_pass = public.phase not in (TARGETING, DISCARDING)
    return legal.count > 0


@kernel
def is_worth_accepting(effect: EffectData, public: PublicState) -> bool:
    me = public.pending.seat
    if effect.do == firing.PASS_HANDS:
        return public.hand_sizes[seat_before(me, public)] <= public.hand_sizes[me]
    target = target_of(ACCEPT, public)
    if target == NOBODY:
        return True
    harm = harm_to(target, effect, me, public)
    return (
        harm <= 0 if is_ally(target, me, public) and effect.do != firing.SWAP_HANDS else harm >= 0
    )


@kernel
def common_sense(public: PublicState, lookups: Lookups, legal: LegalMoves) -> Move:
    """Choose as docs/mechanics.md says that a player does who has no view of their own."""
    effect, me = pending_effect(public, lookups), widen(public.decider)
    if public.phase == ACCEPTING:
        return ACCEPT if is_worth_accepting(effect, public) else PASS
    if public.phase == ANSWERING and harm_to(me, effect, public.pending.sender, public) < 0:
        return PASS
    aimed_at = targets_of(effect, me, public) if public.phase == TARGETING else 0
    best, most = PASS, -1
    for index in range(legal.count):
        choice = widen(legal.moves[index])
        merit = widen(lookups.points[first_of(choice)])
        if public.phase == TARGETING:
            merit = aimed_at >> target_of(detail_of(choice), public) & 1
        if merit >= most:
            best, most = choice, merit
    return best


@kernel
def may_be_missed(public: PublicState) -> bool:
    """Say whether a decision is one that a player has to notice for themselves."""
    return public.phase in (ANSWERING, JUMPING_IN)
