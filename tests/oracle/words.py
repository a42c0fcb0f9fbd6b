"""The words that strategies read, each worked out from its stated meaning."""

from types import SimpleNamespace

from tests.oracle.cards import points
from tests.oracle.choices import KINDS, Option
from tests.oracle.effects import condition_words, firings
from tests.oracle.foresight import Foresight
from tests.oracle.lookahead import eases_row, narrows_hand, shed, shed_after
from tests.oracle.mixes import CARD_NAMES
from tests.oracle.moves import PASS, Move, earns_bonus, matches

RANKS = [*map(str, range(1, 11)), "wild_number", "wild_dos", *CARD_NAMES]


def families(**places):
    """Words such as held_7. Those of a new card that the rules lack are zero."""
    ranks = {family: [card.kind.name for card in cards] for family, cards in places.items()}
    return {f"{family}_{rank}": ranks[family].count(rank) for family in places for rank in RANKS}


def move_words(game, move, planned):
    """`planned` is the decision's `planned_match`."""
    option, me = move if isinstance(move, Option) else Option(""), game.deciding
    if option.kind == "jump_in":
        move = Move(
            option.card, (option.card,), earns_bonus(option.card, [option.card], game.rules)
        )
    elif option.kind:
        move = Move(cards=(option.card,) if option.card else ())
    is_match, is_lay = move.on is not None, not (move.on or option.kind or move == PASS)
    effects = Foresight(game, move, fires=is_match or is_lay)
    goes_out = bool(move.cards) and effects.kept <= 0
    double_bonus = move.bonus and len(move.cards) > 1
    for_bonus = double_bonus * game.rules["bonus_draw"] * len(game.opponents(me))
    centre, spent = [move.on] if is_match else [], families(spent=move.cards)
    kept, fewest = effects.left, condition_words(game, me)["fewest_cards"]
    return SimpleNamespace(
        is_match=is_match,
        is_double=len(move.cards) == 2,
        is_triple=len(move.cards) == 3,
        is_lay=is_lay,
        is_pass=move == PASS and not option.kind,
        **{f"is_{kind}": option.kind == kind for kind in KINDS},
        target_cards=option.target is not None and len(game.hands[option.target]),
        target_score=option.target is not None and game.scores[option.target],
        colour_bonus=move.bonus,
        double_bonus=double_bonus,
        shed=shed(move),
        points=points(move.cards),
        wild_dos=spent["spent_wild_dos"],
        wild_numbers=spent["spent_wild_number"],
        centre_points=points(centre),
        follow_up=is_match
        and not option.kind
        and shed_after(game, move, min(game.matches_left() - 1, 1)),
        sets_up=is_lay and max(map(shed, matches(kept, move.cards, game.rules)), default=0),
        narrows_hand=narrows_hand(game, move),
        urgent_points=points(move.cards) * (fewest <= 2),
        planned=is_match and move == planned,
        eases_row=(is_match or is_lay) and eases_row(game, move),
        cards=described(move.cards),
        goes_out=goes_out,
        effects_fired=len(effects.fired),
        cards_given=for_bonus + effects.cards_forced(),
        cards_gained=effects.cards_gained(),
        turns_gained=0 if goes_out else effects.turns_gained(),
        effects_worth=effects.worth(),
        **families(played=move.cards * (not is_lay), laid=move.cards * is_lay, matched=centre),
    )


def view_words(game):
    order, hand = game.from_seat(game.deciding), game.hands[game.deciding]
    return SimpleNamespace(
        **condition_words(game, game.deciding),
        points_held=points(hand),
        lays_owed=game.lays,
        has_drawn=game.drew,
        has_matched=bool(game.made),
        hand=described(hand),
        row=described(game.row),
        discards=described(game.discards),
        hand_sizes=[len(game.hands[seat]) for seat in order],
        history=[seen for turn, event in game.past for seen in seen_of(game, order, turn, event)],
        **families(held=hand, row=game.row, discarded=game.discards),
    )


def seen_of(game, order, turn, event):
    """What the first player in `order` saw of an event."""
    kind, cards = event["event"], event.get("cards", [event["card"]] if "card" in event else [])
    if kind == "deal":
        refills = [{"event": "refill", "card": card} for card in event["row"]]
        return [seen_of(game, order, 0, refill)[0] for refill in refills]
    if kind == "draw":
        kind = "draw" if event["why"] == "turn" else "penalty"
        narrowed = [effect for effect in game.effects if "cards" in effect]
        cards *= bool(firings(narrowed, event["seat"], {"drawn": [game.cards[event["card"]]]}))
    if kind == "pass_card" and order[0] not in (event["seat"], event["to"]):
        cards = []
    places = {seat: place for place, seat in enumerate(order)}
    seen = SimpleNamespace(
        kind=kind,
        player=places.get(event.get("seat"), -1),
        to=places[event["to"]] if kind == "pass_card" else -1,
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
            name=card.kind.name if "-" in card else str(card),
        )
        for card in cards
    ]
