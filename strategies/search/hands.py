"""Dealing hidden hands like those that players really hold, for advice.

A hand that has been played down is no random deal: it has lost its wilds and its easy cards, and
it seldom matches what its holder left in the row. So hands are noted during simulated play, and
those from positions like the one at hand are the *models* for the deal.
"""

from collections.abc import Sequence
from typing import Annotated

import numpy as np
from numpy.typing import NDArray

from simulator.cards import Card
from simulator.compiler.intrinsics import all_but_lowest, count_bits, lowest_bit, widen
from simulator.compiler.jit import kernel
from simulator.compiler.records import Array, Int16, Record, Shape
from simulator.compiler.wide import WORD_BITS, WideField, read_wide, words_of, write_wide
from simulator.engine.cardsets import add, distinct_cards, repeated_cards
from simulator.engine.moves import update_reach, within_reach
from simulator.engine.pile import deal_cards, draw_into
from simulator.engine.recording import events
from simulator.engine.recording.counters import BUCKETS
from simulator.engine.rng import next_shuffle, randbelow
from simulator.engine.seats import player_at, seat_following
from simulator.engine.state import (
    MAX_DECK,
    BySeat,
    Cards,
    CardSet,
    GameState,
    Lookups,
    PublicState,
    Seat,
)
from simulator.rules.options import MAX_PLAYERS
from strategies.features.lookahead import reach_by_card
from strategies.learning.afterstates import SMALL_HAND

MOST_SEEN, MOST_MODELS = 1_000_000, 20_000
FEWEST_MODELS = 100  # With fewer, their luck would outweigh what they tell.
LEAST_SHARE = 0.02  # Of the hands of one size. Likeness in other ways narrows them no further.
MOST_TRIES = 32  # For each card, before it is dealt at random.


class SeenHand(Record):
    """A hand, and the table at the start of another player's turn."""

    held: WideField
    twice: WideField
    passed_over: CardSet  # These three leave out any high cards.
    reach: CardSet
    row: CardSet
    size: Int16
    place: Int16  # In the order of play: 1 for the next player.
    row_size: Int16
    # In any other hand. A hand that has not gone out by the time another is small is a poor one.
    fewest_cards: Int16


class SeenHands(Record):
    count: int
    hands: Annotated[Array[SeenHand], Shape(MOST_SEEN)]


class Models(Record):
    """For each seat, the hands to deal from, in the order seen. Each is as likely as another."""

    count: BySeat
    held: Annotated[Array[WideField], Shape(MAX_PLAYERS, MOST_MODELS)]
    twice: Annotated[Array[WideField], Shape(MAX_PLAYERS, MOST_MODELS)]
    passed_over: Annotated[Array[CardSet], Shape(MAX_PLAYERS, MOST_MODELS)]


@kernel
def reach_of(hand: Cards, lookups: Lookups) -> CardSet:
    if not lookups.lists_matches:
        return within_reach(hand.held, hand.twice, lookups)
    return (
        words_of(reach_by_card(distinct_cards(hand), lookups))[0] if hand.size <= SMALL_HAND else -1
    )


@kernel
def fewest_cards_besides(seat: Seat, public: PublicState) -> int:
    fewest, other = MAX_DECK, seat_following(seat, public)
    while other != seat:
        fewest, other = min(fewest, public.hand_sizes[other]), seat_following(other, public)
    return fewest


@kernel
def note_hands(game: GameState, seen: SeenHands) -> None:
    """Note the hands of all but the player whose turn has just begun."""
    public, seat = game.public, widen(game.public.to_play)
    for place in range(1, min(public.in_play, MOST_SEEN - seen.count + 1)):
        seat = seat_following(seat, public)
        hand, noted = player_at(game, seat).hand, seen.hands[seen.count]
        write_wide(noted.held, distinct_cards(hand))
        write_wide(noted.twice, repeated_cards(hand))
        noted.size = hand.size
        noted.reach, noted.place = reach_of(hand, game.lookups), place
        noted.passed_over = public.passed_over[seat]
        noted.row, noted.row_size = public.row.held, public.row.size
        noted.fewest_cards = fewest_cards_besides(seat, public)
        seen.count += 1


def nearest(distances: NDArray[np.int16], least: float) -> NDArray[np.bool_]:
    """Pick out the smallest distances: `least` of them, if there are as many, and any that tie."""
    return distances <= np.searchsorted(np.bincount(distances).cumsum(), least)


def weights_by_row(hands: NDArray[np.void], row: Sequence[Card]) -> NDArray[np.float64]:
    """Weigh some hands by the number of cards that each can match in a row.

    The weight is how often they could match so many in their own rows, over how often they could
    in each other's. That is a likelihood ratio, and adding one to each count steadies it.
    """

    def matchable(rows: NDArray[np.int64] | np.uint64) -> NDArray[np.uint8]:
        return np.bitwise_count(hands["reach"].astype(np.uint64) & rows.astype(np.uint64))

    own, others = (
        np.bincount(matchable(rows), minlength=65) + 1
        for rows in (hands["row"], np.roll(hands["row"], len(hands) // 2))
    )
    return (own / others)[
        matchable(np.uint64(sum(1 << card for card in set(row) if card < WORD_BITS)))
    ]


def choose_models(
    seen: SeenHands, sizes: Sequence[int], players_size: int, row: Sequence[Card]
) -> Models:
    """Choose models for the hands of seats 1 on, from the position when seat 0's turn began.

    `row` is empty if it is not known. A size that is seldom seen is modelled on smaller hands too.
    """
    hands, models = seen.raw["hands"][: seen.count], Models.zeroed()
    sizes_seen = hands["size"].copy()
    for seat, size in enumerate(sizes, 1):
        so_far = np.bincount(sizes_seen, minlength=size + 1)[size::-1].cumsum()
        if so_far[-1] < FEWEST_MODELS:
            continue
        smallest = size - np.searchsorted(so_far, FEWEST_MODELS)
        alike = hands.compress((smallest <= sizes_seen) & (sizes_seen <= size))
        least = max(FEWEST_MODELS, LEAST_SHARE * len(alike))
        fewest = min([players_size, *sizes[: seat - 1], *sizes[seat:]])
        for key, value in ("place", seat), ("fewest_cards", fewest), ("row_size", len(row)):
            if value:
                alike = alike.compress(nearest(abs(alike[key] - value), least))
        totals = np.cumsum(weights_by_row(alike, row) if row else np.ones(len(alike)))
        count = models.count[seat] = min(MOST_MODELS, 4 * len(alike))
        picked = np.searchsorted(totals, (np.arange(count) + 0.5) * totals[-1] / count)
        for key in "held", "twice", "passed_over":
            models.raw[key][seat, :count] = alike[key][picked]
    return models


@kernel
def random_below(world: GameState, limit: int) -> int:
    world.shuffle_rng = next_shuffle(world.shuffle_rng)
    return randbelow(world.shuffle_rng, limit)


@kernel
def in_bucket(bucket: int, index: int, count: int) -> int:
    """Move an index below `count` into one bucket's share of that range.

    Each bucket of rollouts draws on simulated rounds of its own, so intervals cover their luck too.
    """
    return (bucket * count + index) // BUCKETS


@kernel
def try_to_deal(world: GameState, hand: Cards, card: Card) -> None:
    """Pick one of the deck's copies of a card, and move it to a hand if it is in the pile.

    So a card is dealt less often, the more of its copies are known to be elsewhere.
    """
    copy = random_below(world, max(1, world.lookups.copies[card] - widen(hand.count[card])))
    for place in range(world.in_pile):
        copy -= world.pile[place] == card
        if copy < 0:
            world.in_pile -= 1
            world.pile[place] = world.pile[world.in_pile]
            add(hand, card, world.lookups)
            return


@kernel
def deal_like(world: GameState, seat: Seat, models: Models, bucket: int) -> None:
    """Deal a seat one of its models. Cards of other models stand in for any that it cannot have."""
    hand, size, count = world.players[seat].hand, world.public.hand_sizes[seat], models.count[seat]
    deal_cards(world, hand, 0, events.DEALT, seat)
    if count:
        model = in_bucket(bucket, random_below(world, count), count)
        # Players at a real table remember this, and play on it.
        world.public.passed_over[seat] = models.passed_over[seat, model]
        for cards in read_wide(models.held[seat, model]), read_wide(models.twice[seat, model]):
            while cards:
                try_to_deal(world, hand, lowest_bit(cards))
                cards = all_but_lowest(cards)
        for _ in range(MOST_TRIES * size):
            if hand.size == size:
                break
            cards = read_wide(models.held[seat, random_below(world, count)])
            for _ in range(random_below(world, count_bits(cards))):
                cards = all_but_lowest(cards)
            try_to_deal(world, hand, lowest_bit(cards))
    while hand.size < size:
        draw_into(world, hand, events.DEALT, seat)
    update_reach(hand, world.lookups)
