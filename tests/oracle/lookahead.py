"""What a hand could match next, and how easy a card is to match, by brute force."""

from collections import Counter
from functools import lru_cache
from itertools import combinations, combinations_with_replacement
from math import prod

from tests.oracle.cards import in_order, without
from tests.oracle.moves import fits_alone, height, matches, numbers_made

ORDERS = {1: 1, 2: 3, 3: 6}  # In which three cards can come, by how many of them differ.


def shed(move):
    return len(move.cards) + move.bonus


def shed_after(game, move, further):
    """The most that up to `further` matches can shed after this one."""
    return most_shed(game, *left_by(move, game.hands[game.deciding], game.row), further)


def left_by(move, hand, row):
    return tuple(in_order(without(hand, move.cards))), tuple(in_order(without(row, [move.on])))


@lru_cache(maxsize=50_000)
def most_shed(game, hand, row, limit):
    totals = [
        shed(move) + most_shed(game, *left_by(move, hand, row), limit - 1)
        for move in (matches(hand, row, game.rules) if limit else [])
    ]
    return max(totals, default=0)


def planned_match(game):
    """If the hand fits several centre cards, the highest match of any set that sheds most."""
    moves, further = [m for m in game.offered if getattr(m, "on", None)], game.matches_left() - 1
    fitted = {move.on for move in matches(game.hand, game.row, game.rules)}
    if not moves or sum(card in fitted for card in game.row) < 2:
        return None
    return max(moves, key=lambda move: (shed(move) + shed_after(game, move, further), height(move)))


@lru_cache(maxsize=1)
def numbers_from_threes(game):
    """For any three cards, known by their numbers, what two or three of them make."""
    sizes = (2, 3) if game.rules["triple_match"] else (2,)
    return {
        three: {
            number
            for size in sizes
            for play in combinations(three, size)
            for number in numbers_made(play, game.rules["double_match"])
        }
        for three in combinations_with_replacement({card.kind.numbers for card in game.deck}, 3)
    }


@lru_cache(maxsize=64)
def ease(game, on):
    """The chance that three cards, each from a full deck, hold a match for a card."""
    no_singles = Counter()
    for card, copies in game.deck.items():
        no_singles[card.kind.numbers] += copies * (not fits_alone(on, card, game.rules))
    failures = sum(
        ORDERS[len(set(three))] * prod(map(no_singles.get, three))
        for three, made in numbers_from_threes(game).items()
        if not made & on.kind.numbers
    )
    return 1 - failures / game.deck.total() ** 3


def eases_row(game, move):
    if not move.on:
        return sum(ease(game, card) for card in move.cards)
    if game.rules["played_card"] == "stays":
        return ease(game, move.cards[-1]) - ease(game, move.on)
    usual = sum(ease(game, card) * copies for card, copies in game.deck.items()) / game.deck.total()
    refilled = len(game.row) - 1 < game.rules["row_size"]
    return usual * refilled - ease(game, move.on)


@lru_cache(maxsize=1_000)
def share_within_reach(game, cards):
    moves = matches(cards, game.deck, game.rules)
    matchable = {move.on for move in moves if len({c.kind for c in move.cards}) == len(move.cards)}
    return sum(game.deck[card] for card in matchable) / game.deck.total()


def narrows_hand(game, move):
    hand = game.hands[game.deciding]
    before, after = frozenset(hand), frozenset(without(hand, move.cards))
    return share_within_reach(game, before) - share_within_reach(game, after)
