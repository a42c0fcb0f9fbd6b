"""When a house rule's effects fire, whom they pick, how they are answered and what they do."""

from typing import NamedTuple

from tests.oracle.cards import Card, in_order, is_among
from tests.oracle.choices import accepts, answer_given, card_parted_with, chosen_target

USUAL_WHO = {
    **dict.fromkeys(["draw", "skip", "swap-hands", "give", "steal"], "next"),
    **dict.fromkeys(["score", "discard", "knock-out"], "me"),
}
WITH_AMOUNTS = ("draw", "lay", "score", "discard", "give", "steal")
FORMS = {"until", "up_to", "which"}  # Each stands in place of an amount.
BONUS = {"name": "bonus", "do": "draw", "who": "others"}


class Firing(NamedTuple):
    effect: dict
    player: int
    card: Card | None = None


def effects_of(rules):
    """The effects, with the defaults filled in."""
    return [
        {"name": f"effect {number}", "who": USUAL_WHO.get(effect["do"])}
        | ({"amount": 1} if effect["do"] in WITH_AMOUNTS and not FORMS & set(effect) else {})
        | effect
        for number, effect in enumerate(rules["effects"], 1)
    ]


def answers_of(rules):
    return [
        {"name": f"answer {number}", "add": 0} | answer
        for number, answer in enumerate(rules["answers"], 1)
    ]


def is_of_sort(move, sort):
    size = len(move.cards)
    return {
        "single": size == 1,
        "double": size == 2,
        "triple": size == 3,
        "bonus": move.bonus,
        "double-bonus": move.bonus and size > 1,
    }[sort]


def firings(effects, player, causes, move=None):
    """What fires together, in order. `causes` has each trigger's cards, or [None] for no card."""
    found = []
    for effect in effects:
        cards = causes.get(effect["when"], [])
        if "cards" in effect:
            cards = [card for card in cards if is_among(card, effect["cards"])]
        if cards and ("match" not in effect or is_of_sort(move, effect["match"])):
            once = 1 if effect["when"] == "last-card" else None
            found += [Firing(effect, player, card) for card in cards[:once]]
    return found


def fired_by(table, move):
    """What a match or a lay fires, but for `last-card`."""
    causes = {"played": move.cards, "matched": [move.on]} if move.on else {"laid": move.cards}
    return firings(table.effects, table.seat, causes, move)


def condition_words(table, me):
    rivals = [seat for seat in table.playing if seat not in table.team(me)]
    return {
        "players": len(table.in_round),
        "cards_held": len(table.hands[me]),
        "next_cards": len(table.hands[table.next_seat(me)]),
        "fewest_cards": min((len(table.hands[seat]) for seat in table.opponents(me)), default=0),
        "cards_in_row": len(table.row),
        "cards_in_pile": len(table.pile),
        "score": table.scores[me],
        "best_other_score": table.best_score(rivals),
        "turn": table.turn,
    }


def holds(table, effect, me):
    return "if" not in effect or bool(eval(effect["if"], condition_words(table, me)))


def targets_of(table, me, who):
    """For `chosen`, these are the players to choose among."""
    others, opponents = table.others(me), table.opponents(me)
    ranks = {
        "fewest-cards": lambda seat: len(table.hands[seat]),
        "most-cards": lambda seat: -len(table.hands[seat]),
        "leader": lambda seat: -table.merit(table.scores[seat]),
    }
    if who in ranks:
        return sorted(opponents, key=ranks[who])[:1]
    return {
        None: [],
        "me": [me],
        "next": others[:1],
        "next-two": others[:2],
        "previous": others[-1:],
        "others": opponents,
        "chosen": opponents,
    }[who]


def is_dropped(table, effect, me):
    too_late = table.winner is not None and effect["do"] not in ("score", "count", "draw")
    reasons = {
        "dropped by a knock-out": me not in table.in_round,
        "dropped by going out": too_late,
        "dropped by its if": not holds(table, effect, me),
    }
    table.seen.update(reason for reason in reasons if reasons[reason])
    return any(reasons.values())


def carry_out(table, firing):
    effect, me, _ = firing
    if is_dropped(table, effect, me):
        return
    targets = targets_of(table, me, effect["who"])
    if effect["who"] == "chosen" and targets:
        targets = [chosen_target(table, firing, targets)]
    if effect["do"] == "draw":
        targets = [seat for seat in targets if seat != table.winner]
    if effect["who"] and not targets:
        return
    if effect.get("optional") and effect["do"] != "lay" and not accepts(table, firing, targets):
        return
    fields = {
        key: effect[key] for key in ("name", "do", "amount", "misses_turn") if effect.get(key)
    }
    table.expect("effect", seat=me, targets=targets, **fields)
    table.seen.update(f"{key}={value}" for key, value in effect.items() if isinstance(value, str))
    table.seen.update([f"{effect['do']} {effect['who']}", *(f"with {key}" for key in effect)])
    if not effect["who"]:
        act(table, effect, me)
    if effect["do"] == "score":
        targets = [next(s for s in targets if s in table.team(seat)) for seat in targets]
    for target, amount in falls(table, effect, me, list(dict.fromkeys(targets))):
        act_on(table, firing, target, amount)
        if effect["do"] == "knock-out" and table.winner is not None:
            return


def falls(table, effect, me, targets):
    """Yield whom an effect falls on in the end, and its amount by then."""
    for first in targets:
        target, sender, amount, answered = first, me, effect.get("amount"), False
        while target in table.in_round:
            given = answer_given(table, effect, me, target, amount, is_last=first == targets[-1])
            if not given:
                yield target, amount
                break
            card, answer = given
            onward = {"cancel": None, "reflect": sender, "pass-on": table.next_seat(target)}
            to = onward[answer["do"]] if onward[answer["do"]] in table.in_round else None
            add = 0 if amount is None else answer["add"] * (-1 if amount < 0 else 1)
            fields = {"name": answer["name"], "do": answer["do"]} | ({"add": add} if add else {})
            course = {"effect": effect["name"], "target": first, "to": to}
            table.expect("answer", seat=target, card=card, **fields, **course)
            table.hands[target].remove(card)
            table.discards.append(card)
            table.seen.update([f"reply={answer['do']}", f"{effect['do']} answered"])
            is_bonus = effect["name"] == "bonus"
            table.seen.update(
                {"bonus answered": is_bonus, "chain": answered, "amount raised": abs(add)}
            )
            target, sender, answered = to, target, True
            amount = amount + add if add else amount


def act(table, effect, me):
    """Carry out an action that has no target."""
    match effect["do"]:
        case "reverse":
            table.direction *= -1
        case "play-again":
            table.again = me
        case "pass-hands":
            passed = {table.next_seat(seat): table.hands[seat] for seat in table.in_round}
            table.hands = [passed.get(seat, table.hands[seat]) for seat in table.seats]
        case "clear-row":
            table.discard_row()
            table.refill()
        case "lay":
            table.lays += effect["amount"]
            table.optional_lays += effect["amount"] * effect.get("optional", False)


def act_on(table, firing, target, amount):
    (effect, me, card), hands = firing, table.hands
    match effect["do"]:
        case "draw":
            draw_for(table, effect, target, amount)
            table.skips[target] += effect.get("misses_turn", False)
        case "skip":
            table.skips[target] += 1
        case "swap-hands":
            hands[me], hands[target] = hands[target], hands[me]
        case "score":
            table.add_score(target, amount)
        case "discard" if "which" in effect:
            for each in alike(hands[target], card, effect["which"]):
                table.discard(hands[target], each, target)
        case "discard":
            for _ in hands[target][:amount]:
                table.discard(hands[target], card_parted_with(table, target), target)
        case "give":
            for _ in hands[me][:amount]:
                table.pass_card(me, target, card_parted_with(table, me))
        case "steal":
            for _ in hands[target][:amount]:
                table.pass_card(target, me, table.card_shown(hands[target]))
        case "knock-out":
            table.knock_out(target, me)


def alike(cards, card, which):
    trait = {"same-colour": "printed_colour", "same-number": "number"}[which]
    shared = getattr(card, trait)
    return [each for each in in_order(cards) if getattr(each, trait) == shared is not None]


def draw_for(table, effect, seat, amount):
    if "until" in effect:
        [card] = table.draw(seat, 1, "effect")
        while card and not is_among(card, effect["until"]):
            [card] = table.draw(seat, 1, "effect")
    elif "up_to" in effect:
        table.draw(seat, effect["up_to"] - len(table.hands[seat]), "effect")
    else:
        table.draw(seat, amount, "effect")
