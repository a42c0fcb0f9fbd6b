"""Playing a scripted deal, and putting its events into few words."""

from simulator.rules.options import Rules
from simulator.running.tables import TableSetup
from strategies.players import read_players
from tests.stacking import scripted_events


def events_of(deal, players=("greedy", "greedy"), **options):
    """`deal` is the hands, the row and then the pile, with | between them as one likes."""
    table = TableSetup(Rules(**options), read_players(list(players)), 1)
    return scripted_events(table, deal.replace("|", " "))


def in_words(event):
    """A colour bonus is marked with !, and an effect is in brackets with its targets."""
    match event:
        case {"event": "deal", "starter": starter}:
            return f"{starter} starts"
        case {"event": "match", "cards": cards, "on": on, "bonus": bonus}:
            return f"{'+'.join(cards)} on {on}{'!' * bonus}"
        case {"event": "draw", "seat": seat, "card": card, "why": why}:
            return f"draw {card}" if why == "turn" else f"{seat} takes {card} ({why})"
        case {"event": "refill" | "lay" as what, "card": card}:
            return f"{what} {card}"
        case {"event": "effect", "do": do, "targets": targets}:
            return f"[{' '.join(map(str, [do, *targets]))}]"
        case {"event": "discard", "seat": None, "card": card}:
            return f"discard {card}"
        case {"event": "answer" | "discard" as what, "seat": seat, "card": card}:
            return f"{seat} {what}s {card}"
        case {"event": "pass_card", "seat": seat, "to": to, "card": card}:
            return f"{card} from {seat} to {to}"
        case {"event": "knock_out", "seat": seat}:
            return f"{seat} is knocked out"
        case {"event": "jump_in", "seat": seat}:
            return f"{seat} jumps in"
        case {"event": "skip", "seat": seat}:
            return f"{seat} misses"
        case {"event": "end_round", "winner": winner, "points": points, "scores": scores}:
            outcome = "stall" if winner is None else f"{winner} out for {points}"
            return f"{outcome} ({'-'.join(map(str, scores))})"
        case {"event": "end_game", "winner": winner}:
            return "unfinished" if winner is None else f"{winner} wins"
    return "end" if event["event"] == "end_turn" else event["event"]


def check_begins(events, expected):
    """Compare the first events after the deal with some that are written out."""
    steps = expected.split(", ")
    assert [in_words(event) for event in events[1 : 1 + len(steps)]] == steps


def check_deal(hands, row_and_pile, effects, expected, leader=None, **options):
    players = [
        f"greedy:cards={len(hand.split())},head_start={10 * (seat == leader)}"
        for seat, hand in enumerate(hands)
    ]
    cards = " | ".join([*hands, row_and_pile])
    options = {"turn_limit": 10, "round_limit": 1} | options
    check_begins(events_of(cards, players, effects=effects, **options), expected)
