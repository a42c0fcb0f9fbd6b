"""The words that strategies read, each worked out by brute force from its stated meaning."""

from collections import Counter
from functools import cache
from types import SimpleNamespace

from tests.oracle import PASS, fits, in_order, matches, points, without

RANKS = [*map(str, range(1, 11)), "wild_number", "wild_dos"]


def rank(card):
    return "wild_dos" if card == "W2" else "wild_number" if card[1:] == "#" else card[1:]


def shed(move):
    return len(move.cards) + move.bonus


def most_shed(move, hand, row, further, rules):
    """The most that this match and up to `further` more can shed together."""

    @cache
    def best(hand, row, further):
        moves = matches(hand, row, rules) if further else []
        return max((after(each, hand, row, further - 1) for each in moves), default=0)

    def after(move, hand, row, further):
        hand, row = without(hand, move.cards), without(row, [move.on])
        return shed(move) + best(tuple(hand), tuple(row), further)

    return after(move, in_order(hand), in_order(row), further)


@cache
def ease(deck, double_match):
    """For each card, the chance that two cards, each from a full deck, hold a match for it."""
    copies = dict(deck)
    size = sum(copies.values())
    return {
        on: sum(
            copies[one] * copies[other] / size**2
            for one in copies
            for other in copies
            if any(fits(on, cards, double_match) for cards in [(one,), (other,), (one, other)])
        )
        for on in copies
    }


def eases_row(game, move):
    chances = ease(tuple(game.deck.items()), game.rules["double_match"])
    if not move.on:
        return sum(chances[card] for card in move.cards)
    usual = sum(chances[card] for card in game.deck.elements()) / game.deck.total()
    refilled = len(game.row) - 1 < game.rules["row_size"]
    return usual * refilled - chances[move.on]


def move_words(game, move):
    rules, hand, row = game.rules, game.hand, game.row
    is_match, is_lay = move.on is not None, move.on is None and move != PASS
    centre = [move.on] if is_match else []
    spent = Counter(map(rank, move.cards))
    further = game.matches_left() - 1
    lays_then_owed = game.lays + move.bonus - is_lay
    words = {
        "is_match": is_match,
        "is_double": len(move.cards) == 2,
        "is_lay": is_lay,
        "is_pass": move == PASS,
        "colour_bonus": move.bonus,
        "double_bonus": move.bonus and len(move.cards) == 2,
        "shed": shed(move),
        "points": points(move.cards, rules),
        "wild_dos": spent["wild_dos"],
        "wild_numbers": spent["wild_number"],
        "centre_points": points(centre, rules),
        "goes_out": move != PASS and len(hand) - len(move.cards) <= lays_then_owed,
        "follow_up": is_match and most_shed(move, hand, row, min(further, 1), rules) - shed(move),
        "turn_shed": most_shed(move, hand, row, further, rules) if is_match else shed(move),
        "eases_row": eases_row(game, move),
    }
    for name in RANKS:
        words[f"played_{name}"] = spent[name] * is_match
        words[f"laid_{name}"] = spent[name] * is_lay
        words[f"matched_{name}"] = is_match and rank(move.on) == name
    return SimpleNamespace(**words, cards=described(move.cards, rules))


def view_words(game):
    others = game.seats_after(game.seat)[:-1]
    return SimpleNamespace(
        cards_held=len(game.hand),
        points_held=points(game.hand, game.rules),
        cards_in_row=len(game.row),
        fewest_cards=min(len(game.hands[seat]) for seat in others),
        next_cards=len(game.hands[others[0]]),
        score=game.scores[game.seat],
        best_other_score=max(game.scores[seat] for seat in others),
        turn=game.turn,
        players=len(game.players),
        has_drawn=game.drew,
        has_matched=bool(game.made),
        hand=described(game.hand, game.rules),
        row=described(game.row, game.rules),
        discards=described(game.discards, game.rules),
    )


def described(cards, rules):
    return [
        SimpleNamespace(
            number=0 if card[1:] == "#" else int(card[1:]),
            colour="" if card == "W2" else card[0],
            points=points([card], rules),
        )
        for card in cards
    ]
