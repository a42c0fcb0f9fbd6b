"""When a house rule's effects fire, whom they pick and what they do."""

from tests.oracle.cards import COLOURS

USUAL_WHO = {"draw": "next", "skip": "next", "swap-hands": "next", "score": "me"}


def effects_of(rules):
    """The effects, with the defaults filled in."""
    return [
        {"name": f"effect {number}", "who": USUAL_WHO.get(effect["do"]), "amount": 1} | effect
        for number, effect in enumerate(rules["effects"], 1)
    ]


def is_named_by(card, item):
    if isinstance(item, int):
        return item in card.kind.numbers and card.kind.name not in ("wild_number", "wild_dos")
    return item in (card, COLOURS.get(card.colour), card.kind.sign.removeprefix("-"))


def is_of_sort(move, sort):
    size = len(move.cards)
    return {
        None: True,
        "single": size == 1,
        "double": size == 2,
        "triple": size == 3,
        "bonus": move.bonus,
        "double-bonus": move.bonus and size > 1,
    }[sort]


def fired_by(move, effects):
    """The effects that a move fires, in order, each as many times as it fires."""
    causes = {"played": move.cards, "matched": [move.on]} if move.on else {"laid": move.cards}
    return [
        effect
        for effect in effects
        for card in causes.get(effect["when"], [])
        if "cards" not in effect or any(is_named_by(card, item) for item in effect["cards"])
        if is_of_sort(move, effect.get("match"))
    ]


def targets_of(table, who):
    opponents = table.opponents()
    sizes = [len(table.hands[seat]) for seat in opponents]
    scores = [table.scores[seat] for seat in opponents]
    return {
        None: [],
        "me": [table.seat],
        "next": [table.next_seat(table.seat)],
        "previous": table.seats_after(table.seat, -table.direction)[:1],
        "others": opponents,
        "fewest-cards": [opponents[sizes.index(min(sizes))]],
        "most-cards": [opponents[sizes.index(max(sizes))]],
        "leader": [opponents[scores.index(table.best_score(opponents))]],
    }[who]


def outlasts_going_out(effect):
    return effect["do"] in ("score", "count") or (effect["do"] == "draw" and effect["who"] != "me")


def carry_out(table, effect):
    targets = targets_of(table, effect["who"])
    keys = ("name", "do", "amount") if effect["do"] in ("draw", "lay", "score") else ("name", "do")
    table.expect("effect", seat=table.seat, targets=targets, **{key: effect[key] for key in keys})
    table.seen.update(f"{key}={effect.get(key)}" for key in ("name", "when", "match", "do"))
    table.seen[f"{effect['do']} {effect['who']}"] += 1
    act(table, effect["do"], targets, effect["amount"])


def act(table, do, targets, amount):
    hands, me = table.hands, table.seat
    match do:
        case "draw":
            for seat in targets:
                table.draw(seat, amount, "effect")
        case "skip":
            table.skips.update(targets)
        case "reverse":
            table.direction *= -1
        case "play-again":
            table.again = True
        case "swap-hands":
            [other] = targets
            hands[me], hands[other] = hands[other], hands[me]
        case "pass-hands":
            passed = {table.next_seat(seat): hands[seat] for seat in table.playing}
            table.hands = [passed.get(seat, []) for seat in table.seats]
        case "clear-row":
            table.discard_row()
            table.refill()
        case "lay":
            table.lays += amount
        case "score":
            table.add_score(targets, amount)
