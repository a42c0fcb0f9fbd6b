"""The words that strategies read, each worked out by brute force from its stated meaning."""

from collections import Counter
from functools import cache, lru_cache
from itertools import combinations, product
from math import prod
from types import SimpleNamespace

from tests.oracle import PASS, fits, height, in_order, matches, points, without

RANKS = [*map(str, range(1, 11)), "wild_number", "wild_dos"]


def rank(card):
    return "wild_dos" if card == "W2" else "wild_number" if card[1:] == "#" else card[1:]


def shed(move):
    return len(move.cards) + move.bonus


def shed_after(game, move, further):
    """The most that up to `further` matches can shed after this one."""
    modes = game.rules["double_match"], game.rules["colour_bonus"]
    return most_shed(*left_by(move, game.hand, game.row), further, *modes)


def left_by(move, hand, row):
    return tuple(in_order(without(hand, move.cards))), tuple(in_order(without(row, [move.on])))


@lru_cache(maxsize=50_000)
def most_shed(hand, row, limit, double_match, colour_bonus):
    rules = {"double_match": double_match, "colour_bonus": colour_bonus}
    totals = [
        shed(move) + most_shed(*left_by(move, hand, row), limit - 1, double_match, colour_bonus)
        for move in (matches(hand, row, rules) if limit else [])
    ]
    return max(totals, default=0)


def planned_match(game):
    """If the hand fits several centre cards, the highest match of any set that sheds most."""
    moves, further = [move for move in game.offered if move.on], game.matches_left() - 1
    if sum(bool(matches(game.hand, [card], game.rules)) for card in game.row) < 2:
        return None
    return max(moves, key=lambda move: (shed(move) + shed_after(game, move, further), height(move)))


@cache
def ease(deck, double_match):
    """For each card, the chance that three cards, each from a full deck, hold a match for it."""
    example = {rank(card): card for card, _ in deck}  # Colour plays no part in matching.
    copies = Counter()
    for card, count in deck:
        copies[example[rank(card)]] += count

    @cache
    def chance(on):
        plays = [*product(copies), *product(copies, repeat=2)]
        fitting = {cards for cards in plays if fits(on, cards, double_match)}
        hands = product(copies, repeat=3)
        ways = (
            hand for hand in hands if fitting & {*combinations(hand, 1), *combinations(hand, 2)}
        )
        return sum(prod(copies[card] for card in hand) for hand in ways) / copies.total() ** 3

    return {card: chance(example[rank(card)]) for card, _ in deck}


def eases_row(game, move):
    chances = ease(tuple(game.deck.items()), game.rules["double_match"])
    if not move.on:
        return sum(chances[card] for card in move.cards)
    usual = sum(chances[card] for card in game.deck.elements()) / game.deck.total()
    refilled = len(game.row) - 1 < game.rules["row_size"]
    return usual * refilled - chances[move.on]


def share_within_reach(game, hand):
    moves = matches(hand, list(game.deck), game.rules)
    matchable = {move.on for move in moves if len(set(map(rank, move.cards))) == len(move.cards)}
    return sum(game.deck[card] for card in matchable) / game.deck.total()


def move_words(game, move):
    rules, hand = game.rules, game.hand
    is_match, is_lay = move.on is not None, move.on is None and move != PASS
    centre = [move.on] if is_match else []
    spent = Counter(map(rank, move.cards))
    further = game.matches_left() - 1
    kept = without(hand, move.cards)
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
        "follow_up": is_match and shed_after(game, move, min(further, 1)),
        "sets_up": is_lay and max(map(shed, matches(kept, move.cards, rules)), default=0),
        "narrows_hand": share_within_reach(game, hand) - share_within_reach(game, kept),
        "urgent_points": points(move.cards, rules) * (view_words(game).fewest_cards <= 2),
        "planned": is_match and move == planned_match(game),
        "eases_row": eases_row(game, move),
    }
    for name in RANKS:
        words[f"played_{name}"] = spent[name] * is_match
        words[f"laid_{name}"] = spent[name] * is_lay
        words[f"matched_{name}"] = is_match and rank(move.on) == name
    return SimpleNamespace(**words, cards=described(move.cards, rules))


def view_words(game):
    others = game.seats_after(game.seat)[:-1]
    places = {"held": game.hand, "row": game.row, "discarded": game.discards}
    return SimpleNamespace(
        cards_held=len(game.hand),
        points_held=points(game.hand, game.rules),
        cards_in_row=len(game.row),
        cards_in_pile=len(game.pile),
        lays_owed=game.lays,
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
        hand_sizes=[len(game.hands[seat]) for seat in (game.seat, *others)],
        history=[seen for turn, event in game.past for seen in seen_of(game, turn, event)],
        **{
            f"{family}_{name}": list(map(rank, cards)).count(name)
            for family, cards in places.items()
            for name in RANKS
        },
    )


def seen_of(game, turn, event):
    """What the player whose turn it is saw of an event."""
    kind, cards = event["event"], event.get("cards", [event["card"]] if "card" in event else [])
    if kind == "deal":
        return [seen_of(game, 0, {"event": "refill", "card": card})[0] for card in event["row"]]
    if kind == "draw":
        kind, cards = "draw" if event["why"] == "turn" else "penalty", []
    seen = SimpleNamespace(
        kind=kind,
        player=(event["seat"] - game.seat) % len(game.players) if "seat" in event else -1,
        turn=turn,
        cards=described(cards, game.rules),
        centre=SimpleNamespace(points=points([event["on"]] if "on" in event else [], game.rules)),
        colour_bonus=event.get("bonus", False),
    )
    return [] if kind == "end_turn" else [seen]


def described(cards, rules):
    return [
        SimpleNamespace(
            number=0 if card[1:] == "#" else int(card[1:]),
            colour="" if card == "W2" else card[0],
            points=points([card], rules),
        )
        for card in cards
    ]
