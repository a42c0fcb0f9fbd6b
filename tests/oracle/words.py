"""The words that strategies read, each worked out from its stated meaning."""

from types import SimpleNamespace

from tests.oracle.cards import points, without
from tests.oracle.effects import fired_by, targets_of
from tests.oracle.lookahead import eases_row, narrows_hand, shed, shed_after
from tests.oracle.mixes import CARD_NAMES
from tests.oracle.moves import PASS, matches

RANKS = [*map(str, range(1, 11)), "wild_number", "wild_dos", *CARD_NAMES]


def families(**places):
    """Words such as held_7. Those of a new card that the rules lack are zero."""
    ranks = {family: [card.kind.name for card in cards] for family, cards in places.items()}
    return {f"{family}_{rank}": ranks[family].count(rank) for family in places for rank in RANKS}


def move_words(game, move, planned):
    """`planned` is the decision's `planned_match`."""
    is_match, is_lay = move.on is not None, move.on is None and move != PASS
    centre, spent = [move.on] if is_match else [], families(spent=move.cards)
    kept = without(game.hand, move.cards)
    fewest = min(len(game.hands[seat]) for seat in game.opponents())
    return SimpleNamespace(
        is_match=is_match,
        is_double=len(move.cards) == 2,
        is_triple=len(move.cards) == 3,
        is_lay=is_lay,
        is_pass=move == PASS,
        colour_bonus=move.bonus,
        double_bonus=move.bonus and len(move.cards) > 1,
        shed=shed(move),
        points=points(move.cards),
        wild_dos=spent["spent_wild_dos"],
        wild_numbers=spent["spent_wild_number"],
        centre_points=points(centre),
        follow_up=is_match and shed_after(game, move, min(game.matches_left() - 1, 1)),
        sets_up=is_lay and max(map(shed, matches(kept, move.cards, game.rules)), default=0),
        narrows_hand=narrows_hand(game, move),
        urgent_points=points(move.cards) * (fewest <= 2),
        planned=is_match and move == planned,
        eases_row=eases_row(game, move),
        cards=described(move.cards),
        **effect_words(game, move),
        **families(played=move.cards * is_match, laid=move.cards * is_lay, matched=centre),
    )


def fired_and_kept(game, move):
    """The effects that a move fires, and the cards that it leaves once the lays are made."""
    fired = fired_by(move, game.effects)
    if [move.on] == game.row:
        fired += [effect for effect in game.effects if effect["when"] == "row-cleared"]
    is_lay = move.on is None and move != PASS
    lays = game.lays + move.bonus - is_lay + sum(e["amount"] for e in fired if e["do"] == "lay")
    return fired, len(game.hand) - len(move.cards) - lays


def effect_words(game, move):
    fired, kept = fired_and_kept(game, move)
    goes_out = move != PASS and kept <= 0
    return {
        "goes_out": goes_out,
        "effects_fired": len(fired),
        "cards_given": cards_given(game, move, fired),
        "cards_gained": 0 if goes_out else cards_gained(game, fired, kept),
        "turns_gained": 0 if goes_out else turns_gained(game, fired),
        "effects_worth": effects_worth(game, move),
    }


def effects_worth(game, move):
    fired, kept = fired_and_kept(game, move)
    drawing = hit_by(game, fired, "draw")
    worth = 30 * sum(seat in game.opponents() for seat in drawing)
    point = {"winner-takes": 10, "own-hand": -10, "rounds-won": 400}[game.rules["scoring"]]
    for effect in fired:
        if effect["do"] == "score" and not game.rules["single_round"]:
            worth += effect["amount"] * point * (10 if effect["who"] == "me" else -3) // 10
    lays = 100 * sum(effect["amount"] for effect in fired if effect["do"] == "lay")
    if kept <= 0:
        return lays + max(worth, 0)
    worth += 80 * turns_gained(game, fired) - 100 * drawing.count(game.seat)
    for effect in filter(fired.count, game.effects):
        earlier = sum(each["do"] == effect["do"] for each in game.waiting)
        worth += 100 * hand_after(game, effect, earlier, kept)
        worth -= 100 * hand_after(game, effect, earlier + fired.count(effect), kept)
    return lays + min(worth, 100 * kept - 1)


def hit_by(game, fired, do):
    """The seats that one action targets, each as many times as its amounts add up to."""
    return [
        seat
        for effect in fired
        if effect["do"] == do
        for seat in targets_of(game, effect["who"]) * effect["amount"]
    ]


def cards_given(game, move, fired):
    drawing = hit_by(game, fired, "draw")
    if move.bonus and len(move.cards) > 1:
        drawing += game.opponents() * game.rules["bonus_draw"]
    return sum(seat in game.opponents() for seat in drawing)


def cards_gained(game, fired, kept):
    """Each effect is taken by itself, with the hands and the order of play as they are now."""
    moved = (hand_after(game, each, fired.count(each), kept) - kept for each in game.effects)
    return hit_by(game, fired, "draw").count(game.seat) + sum(moved)


def hand_after(game, effect, times, kept):
    """The player's cards, once an effect has swapped or passed the hands so many times."""
    me = game.seat
    sizes = {seat: len(game.hands[seat]) for seat in game.playing} | {me: kept}
    for _ in range(times):
        if effect["do"] == "swap-hands":
            [other] = targets_of(game, effect["who"])
            sizes[me], sizes[other] = sizes[other], sizes[me]
        elif effect["do"] == "pass-hands":
            sizes = {game.next_seat(seat): size for seat, size in sizes.items()}
    return sizes[me]


def turns_gained(game, fired):
    skipped = hit_by(game, fired, "skip")
    now, before = ("play-again" in [e["do"] for e in each] for each in (fired, game.waiting))
    return len(skipped) - 2 * skipped.count(game.seat) + (now and not before)


def view_words(game):
    order = [game.seat, *game.seats_after(game.seat, game.direction)[:-1]]
    return SimpleNamespace(
        cards_held=len(game.hand),
        points_held=points(game.hand),
        cards_in_row=len(game.row),
        cards_in_pile=len(game.pile),
        lays_owed=game.lays,
        fewest_cards=min(len(game.hands[seat]) for seat in game.opponents()),
        next_cards=len(game.hands[order[1]]),
        score=game.scores[game.seat],
        best_other_score=game.best_score(game.opponents()),
        turn=game.turn,
        players=len(game.playing),
        has_drawn=game.drew,
        has_matched=bool(game.made),
        hand=described(game.hand),
        row=described(game.row),
        discards=described(game.discards),
        hand_sizes=[len(game.hands[seat]) for seat in order],
        history=[seen for turn, event in game.past for seen in seen_of(game, order, turn, event)],
        **families(held=game.hand, row=game.row, discarded=game.discards),
    )


def seen_of(game, order, turn, event):
    """What the first player in `order` saw of an event."""
    kind, cards = event["event"], event.get("cards", [event["card"]] if "card" in event else [])
    if kind == "deal":
        refills = [{"event": "refill", "card": card} for card in event["row"]]
        return [seen_of(game, order, 0, refill)[0] for refill in refills]
    if kind == "draw":
        kind, cards = "draw" if event["why"] == "turn" else "penalty", []
    seen = SimpleNamespace(
        kind=kind,
        player=order.index(event["seat"]) if "seat" in event else -1,
        turn=turn,
        cards=described(game.cards[name] for name in cards),
        centre=SimpleNamespace(points=game.cards[event["on"]].kind.points if "on" in event else 0),
        colour_bonus=event.get("bonus", False),
    )
    return [] if kind == "end_turn" else [seen]


def described(cards):
    return [
        SimpleNamespace(
            number=min(card.kind.numbers) if len(card.kind.numbers) == 1 else 0,
            has_number=len(card.kind.numbers) == 1,
            colour=card.colour.replace("W", ""),
            points=card.kind.points,
            name=card.rpartition("-")[2],
        )
        for card in cards
    ]
