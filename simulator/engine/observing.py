"""What one seat may see of a game, as plain Python."""

from dataclasses import dataclass

from simulator.cards import CARD_CODES, FIRST_CARD, Card, card_name
from simulator.engine.seats import player_at
from simulator.engine.state import (
    ACCEPTING,
    BONUS_EFFECT,
    DISCARDING,
    TARGETING,
    Cards,
    GameState,
    PublicState,
    Seat,
)
from simulator.rules.answers import BONUS
from simulator.rules.options import Rules


@dataclass(frozen=True)
class PendingEffect:
    """An effect that waits for a choice."""

    name: str  # "bonus" for the draw of step 6.
    do: str
    seat: Seat  # Of its player, or for an answer, of whoever sent it.
    targets: list[Seat]  # None yet, if one is to be picked.
    amount: int | None  # As it now stands.


@dataclass(frozen=True)
class Observation:
    """The table as one seat sees it. What is listed for everyone is listed by seat."""

    seat: Seat
    hand: list[str]
    row: list[str]
    staying: list[str]  # Played this turn, and to join the row when the matching is over.
    discards: list[str]
    cards_in_pile: int
    hand_sizes: list[int]
    scores: list[int]
    skips: list[int]  # Turns that each is still to miss.
    direction: int  # 1 up the seats, or −1 down.
    rounds_played: int
    turn: int  # In this round, from 1.
    to_play: Seat
    has_drawn: bool
    has_matched: bool
    lays_owed: int
    knocked_out: list[Seat]
    effect: PendingEffect | None  # What this seat is choosing about, if anything.


def cards_of(cards: Cards) -> list[Card]:
    """List a hand or the row, lowest first."""
    return [card for card in range(FIRST_CARD, CARD_CODES) for _ in range(cards.count[card])]


def pending_for(seat: Seat, public: PublicState, rules: Rules) -> PendingEffect | None:
    """Describe the pending effect, only to the seat that is asked, since that may be a secret."""
    pending, phase = public.pending, public.phase
    if seat != public.decider or not TARGETING <= phase <= DISCARDING:
        return None
    effect = BONUS if pending.effect == BONUS_EFFECT else rules.effects[pending.effect]
    if phase in (TARGETING, ACCEPTING):
        seats = range(public.players) if phase == ACCEPTING else ()
        targets = [each for each in seats if pending.targets >> each & 1]
        return PendingEffect(effect.name, effect.do, pending.seat, targets, effect.amount)
    amount = effect.amount and pending.amount
    return PendingEffect(effect.name, effect.do, pending.sender, [pending.target], amount)


def observe(game: GameState, seat: Seat, rules: Rules) -> Observation:
    """Describe a seat's own hand, the number of cards in each other one, and what lies open."""
    public = game.public

    def names(cards: list[Card]) -> list[str]:
        return [card_name(card, rules.cards) for card in cards]

    seats = range(public.players)
    return Observation(
        seat=seat,
        hand=names(cards_of(player_at(game, seat).hand)),
        row=names(cards_of(public.row)),
        staying=names(cards_of(public.staying)),
        discards=names([int(card) for card in public.discards[: public.discarded]]),
        cards_in_pile=game.in_pile,
        hand_sizes=[player_at(game, each).hand.size for each in seats],
        scores=[int(public.scores[each]) for each in seats],
        skips=[int(public.skips[each]) for each in seats],
        direction=public.direction,
        rounds_played=public.rounds,
        turn=public.turns,
        to_play=public.to_play,
        has_drawn=public.drew,
        has_matched=public.matched,
        lays_owed=min(public.lays, player_at(game, public.to_play).hand.size),
        knocked_out=[each for each in seats if (public.playing & ~public.in_round) >> each & 1],
        effect=pending_for(seat, public, rules),
    )
