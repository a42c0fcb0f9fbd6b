"""The decisions other than matches and lays: by common sense, by a strategy, or as events show."""

from itertools import dropwhile
from typing import NamedTuple

from tests.oracle.cards import Card, in_order, is_among
from tests.oracle.moves import PASS, fits_alone

KINDS = ("target", "accept", "answer", "discard", "jump_in")
HARM = {"draw": 1, "skip": 1, "give": 1, "knock-out": 1, "discard": -1, "steal": -1}


class Option(NamedTuple):
    """One way to decide. Its `kind` is the strategy word that it has, without the is_."""

    kind: str
    card: Card | None = None
    target: int | None = None
    answer: str | None = None  # Its name.


def decide(table, seat, options, sensible, shown):
    """`options` are lowest first, and `shown` gives the one that the events show."""
    player, kind = table.players[seat], options[-1].kind
    if len(options) == 1:
        return options[0]
    if player.score is None:
        who, option = "random", shown()
    elif kind in player.decides:
        table.deciding, table.offered = seat, options
        who, option = "strategy", max(options[::-1], key=lambda each: player.score(table, each))
    else:
        who, option = "common sense", sensible
    table.seen[f"{kind} {'declined' if option == PASS else 'taken'} by {who}"] += 1
    return option


def costliest(options):
    return max(options[::-1], key=lambda option: option.card.kind.points)


def harm(table, effect, me, target, amount):
    """Positive if an effect would harm its target, and negative if it would help them."""
    if effect["do"] == "score":
        return -table.merit(amount)
    if effect["do"] == "swap-hands":
        return len(table.hands[me]) - len(table.hands[target])
    return HARM[effect["do"]]


def sensible_target(table, effect, me, seats):
    helps = effect["do"] != "swap-hands" and harm(table, effect, me, None, effect.get("amount")) < 0

    def nearness_to_winning(seat):
        signs = -len(table.hands[seat]), table.merit(table.scores[seat])
        return signs[::-1] if effect["do"] == "score" else signs

    return (min if helps else max)(seats, key=nearness_to_winning)


def is_sensible(table, effect, me, targets):
    if effect["do"] in ("swap-hands", "pass-hands"):
        [giver] = targets or table.others(me)[-1:]
        return len(table.hands[giver]) <= len(table.hands[me])
    if not targets:
        return True
    harms = harm(table, effect, me, targets[0], effect.get("amount")) > 0
    return harms != (targets[0] in table.team(me))


def is_shown(table, firing):
    """Whether the next event is that of a firing, and not of a later one of the same effect."""
    effect, event = firing.effect, table.events[table.at]
    shown = event["event"], event.get("name"), event.get("seat")
    if shown != ("effect", effect["name"], firing.player):
        return False
    # Which of them it was makes no difference while nothing else stands between the two.
    same = slice(3 if "which" in effect else 2)
    later = dropwhile(lambda each: each[same] == firing[same], table.waiting)
    return all(each[:2] != firing[:2] for each in later) or table.guess()


def chosen_target(table, firing, seats):
    effect, me, _ = firing
    options = [Option("target", target=seat) for seat in seats[::-1]]

    def shown():
        if effect["do"] == "draw" and table.winner in seats and not is_shown(table, firing):
            return Option("target", target=table.winner)  # Who draws nothing, so it is dropped.
        targets = table.events[table.at].get("targets")
        return next((option for option in options if [option.target] == targets), options[0])

    sensible = Option("target", target=sensible_target(table, effect, me, seats))
    return decide(table, me, options, sensible, shown).target


def accepts(table, firing, targets):
    effect, me, _ = firing
    accept = Option("accept", target=targets[0] if targets else None)

    sensible = accept if is_sensible(table, effect, me, targets) else PASS
    option = decide(
        table, me, [PASS, accept], sensible, lambda: accept if is_shown(table, firing) else PASS
    )
    return option == accept


def answer_given(table, effect, me, seat, amount, is_last):
    """Return the card and the answer, if the player in a seat gives one."""
    answers = {each["name"]: each for each in table.answers if effect["name"] in each["to"]}
    options = [
        Option("answer", card, answer=name)
        for card in in_order(set(table.hands[seat]) if answers else [])
        for name, answer in answers.items()
        if is_among(card, answer["with"])
    ]
    if not options or table.winner is not None or table.players[seat].overlook:
        return None

    def shown():
        event = table.events[table.at]
        given = event["event"], event.get("seat"), event.get("card"), event.get("name")
        found = [o for o in options if given == ("answer", seat, o.card, o.answer)]
        # It may be their answer to the same effect, when it falls on them again.
        return found[0] if found and (is_last or table.guess()) else PASS

    sensible = PASS if harm(table, effect, me, seat, amount) < 0 else costliest(options)
    option = decide(table, seat, [PASS, *options], sensible, shown)
    return None if option == PASS else (option.card, answers[option.answer])


def card_parted_with(table, seat):
    hand = table.hands[seat]
    options = [Option("discard", card) for card in in_order(set(hand))]
    return decide(
        table, seat, options, costliest(options), lambda: Option("discard", table.card_shown(hand))
    ).card


def card_jumped_in_with(table, seat):
    options = [
        Option("jump_in", card)
        for card in in_order(set(table.hands[seat]) & set(table.row))
        if not card.is_wild and fits_alone(card, card, table.rules)
    ]
    if not options or table.players[seat].overlook:
        return None

    def shown():
        jump, match = table.events[table.at : table.at + 2]
        card = match.get("on") if jump == {"event": "jump_in", "seat": seat} else None
        return next((option for option in options if option.card == card), PASS)

    option = decide(table, seat, [PASS, *options], costliest(options), shown)
    return None if option == PASS else option.card
