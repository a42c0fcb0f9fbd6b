"""Each option, on a stacked pile: the same cards played without it and with it."""

from collections import Counter
from typing import NamedTuple

import pytest

from simulator.rules.options import OPTIONS, Rules
from simulator.running.tables import TableSetup
from strategies.players import read_players
from tests.stacking import scripted_events

# Strategies that decline what greedy never does, as files because those need no compiling.
STRATEGIES = {
    "RELUCTANT": "[weights]\nis_pass = 1",
    "DRAWS_FIRST": '[[rules]]\nwhen = "is_pass == 1 and has_drawn == 0"\nadd = 1',
}


def events_of(cards, players=("greedy", "greedy"), **options):
    table = TableSetup(Rules(**options), read_players(list(players)), 1)
    return scripted_events(table, cards.replace("|", " "))


def in_words(event):
    match event:
        case {"event": "deal", "starter": starter}:
            return f"{starter} starts"
        case {"event": "match", "cards": cards, "on": on, "bonus": bonus}:
            return f"{'+'.join(cards)} on {on}{'!' * bonus}"
        case {"event": "draw", "seat": seat, "card": card, "why": why}:
            return f"draw {card}" if why == "turn" else f"{seat} takes {card} ({why})"
        case {"event": "refill" | "lay" as what, "card": card}:
            return f"{what} {card}"
        case {"event": "end_round", "winner": winner, "points": points}:
            return "stall" if winner is None else f"{winner} scores {points}"
        case {"event": "end_game", "winner": winner}:
            return "unfinished" if winner is None else f"{winner} wins"
    return "end" if event["event"] == "end_turn" else event["event"]


class Script(NamedTuple):
    """`cards` are the hands, the row and the draws. In the play, ! marks a colour bonus."""

    change: dict
    cards: str
    before: str
    after: str
    players: str = "greedy greedy"
    must_match: bool = False


OUT_AT_ONCE = "B7 | W2 | R7 G9 | Y5"
OUT = "B7 on R7, refill Y5, end, "
COLOUR_DOUBLE = "R3 R4 B8 B10 | G1 G1 G1 Y1 | R7 G9 | Y5 Y6 Y7"
DOUBLED = "R3+R4 on R7!, refill Y5, lay B10, "
DRAWS_NOTHING = "B8 B10 | G1 G1 | R7 G9 | Y6 Y5 Y4"
SCRIPTS = [
    Script(
        {"row_size": 3},
        "B7 B10 | G1 G1 | R7 G9 | Y10 Y5 Y6 Y4",
        "B7 on R7, refill Y10, end",
        "B10 on Y10, B7 on R7, refill Y5, refill Y6, end",
    ),
    Script(
        {"target_score": 20},
        OUT_AT_ONCE,
        OUT + "0 scores 20, 1 starts",
        OUT + "0 scores 20, 0 wins",
    ),
    Script(
        {"single_round": True},
        OUT_AT_ONCE,
        OUT + "0 scores 20, 1 starts",
        OUT + "0 scores 20, 0 wins",
    ),
    Script(
        {"round_limit": 1},
        OUT_AT_ONCE,
        OUT + "0 scores 20, 1 starts",
        OUT + "0 scores 20, unfinished",
    ),
    Script(
        {"next_starter": "winner"},
        OUT_AT_ONCE,
        OUT + "0 scores 20, 1 starts",
        OUT + "0 scores 20, 0 starts",
    ),
    Script(
        {"next_starter": "rotate"},
        "B8 | G7 | R7 G9 | Y6 Y5",
        "draw Y6, lay B8, end, G7 on R7, end, 1 scores 6, 0 starts",
        "draw Y6, lay B8, end, G7 on R7, end, 1 scores 6, 1 starts",
    ),
    Script(
        {"next_starter": "lowest-score"},
        "B7 | G1 | Y1 | R7 G9 | Y5",
        OUT + "0 scores 2, 1 starts",
        OUT + "0 scores 2, 2 starts",
        players="greedy greedy:head_start=1 greedy",
    ),
    Script({"wild_dos_points": 3}, OUT_AT_ONCE, OUT + "0 scores 20", OUT + "0 scores 3"),
    Script(
        {"wild_number_points": 3}, "B7 | G# | R7 G9 | Y5", OUT + "0 scores 40", OUT + "0 scores 3"
    ),
    Script(
        {"double_match": "difference"},
        "B1 B3 B4 Y8 | G1 G1 G1 Y1 | R7 G6",
        "B3+B4 on R7",
        "B1+Y8 on R7",
    ),
    Script(
        {"double_match": "either"},
        "B1 B3 B4 Y8 | G1 G1 G1 Y1 | R7 G6",
        "B3+B4 on R7",
        "B1+Y8 on R7",
    ),
    Script({"double_match": "off"}, COLOUR_DOUBLE, "R3+R4 on R7!", "draw Y5, lay B10, end"),
    Script(
        {"max_matches": 1},
        "B7 B9 | G1 G1 | R7 G9 | Y5",
        "B9 on G9, B7 on R7",
        "B9 on G9, refill Y5, end",
    ),
    Script(
        {"must_match": True},
        "B7 B9 | G1 G1 | R7 G9 | Y5",
        "draw Y5, lay B9, end",
        "B9 on G9, refill Y5, end",
        players="RELUCTANT greedy",
    ),
    Script(
        {"colour_bonus": "off"},
        COLOUR_DOUBLE,
        DOUBLED + "1 takes Y6 (bonus), end",
        "R3+R4 on R7, refill Y5, end",
    ),
    Script(
        {"colour_bonus": "single"},
        COLOUR_DOUBLE,
        DOUBLED + "1 takes Y6 (bonus), end",
        "R3+R4 on R7, refill Y5, end",
    ),
    Script(
        {"colour_bonus": "double"},
        "R7 B8 | G1 G1 | R7 G9 | Y5",
        "R7 on R7!, refill Y5, lay B8, end",
        "R7 on R7, refill Y5, end",
    ),
    Script(
        {"bonus_lay": "optional"},
        "R7 B8 | G1 G1 | R7 G9 | Y5",
        "R7 on R7!, refill Y5, lay B8, end",
        "R7 on R7!, refill Y5, end",
        players="RELUCTANT greedy",
        must_match=True,
    ),
    Script(
        {"bonus_draw": 2},
        COLOUR_DOUBLE,
        DOUBLED + "1 takes Y6 (bonus), end",
        DOUBLED + "1 takes Y6 (bonus), 1 takes Y7 (bonus), end",
    ),
    Script(
        {"after_draw": "drawn-card"},
        "B7 B8 | G1 G1 | R7 G9 | Y9 Y5 Y6",
        "draw Y9, Y9 on G9, B7 on R7",
        "draw Y9, Y9 on G9, refill Y5, end",
        players="DRAWS_FIRST greedy",
    ),
    Script(
        {"after_draw": "none"},
        "B8 B10 | G1 G1 | R7 G9 | Y7 Y5",
        "draw Y7, Y7 on R7, refill Y5, end",
        "draw Y7, lay B10, end",
    ),
    Script({"lay_after_draw": False}, DRAWS_NOTHING, "draw Y6, lay B10, end", "draw Y6, end"),
    Script(
        {"unmatched_draw": 1},
        DRAWS_NOTHING,
        "draw Y6, lay B10, end",
        "draw Y6, lay B10, 0 takes Y5 (unmatched), 0 takes Y4 (unmatched), end",
    ),
    Script(
        {"call_penalty": 1},
        DRAWS_NOTHING,
        "draw Y6, lay B10, 0 takes Y5 (call), 0 takes Y4 (call), end",
        "draw Y6, lay B10, 0 takes Y5 (call), end",
        players="greedy:forget=1 greedy",
    ),
]
DECKS = [
    ({"decks": 2}, "R7", 4),
    ({"colours": 3}, "Y7", 0),
    ({"number_copies": [3, 1, 3, 3, 3, 2, 2, 2, 2, 2]}, "R2", 1),
    ({"wild_number_copies": 5}, "G#", 5),
    ({"wild_dos_copies": 4}, "W2", 4),
]


@pytest.mark.parametrize("script", SCRIPTS, ids=lambda script: str(script.change))
def test_an_option_changes_play(script, tmp_path):
    players = script.players.split()
    if players[0] in STRATEGIES:
        path = tmp_path / "first.toml"
        path.write_text(STRATEGIES[players[0]], encoding="utf-8")
        players[0] = str(path)
    base = {"hand_size": len(script.cards.split("|")[0].split()), "must_match": script.must_match}
    for options, expected in [(base, script.before), (base | script.change, script.after)]:
        steps = expected.split(", ")
        _, *events = events_of(script.cards, players, **options)
        assert [in_words(event) for event in events[: len(steps)]] == steps
    assert not script.after.startswith(script.before)


def test_hand_size_changes_the_deal():
    cards = "R1 R3 R4 R5 R6 R7 R8 G1 G3 G4 G5 G6 G7 G8 B1 B3"
    official, small = events_of(cards)[0], events_of(cards, hand_size=2)[0]
    assert official["hands"] == [cards.split()[:7], cards.split()[7:14]]
    assert official["row"] == ["B1", "B3"]
    assert (small["hands"], small["row"]) == ([["R1", "R3"], ["R4", "R5"]], ["R6", "R7"])


def cards_in_play(**options):
    """Penalties of 45 cards a turn or more bring out the whole deck before anyone can go out."""
    penalties = {"row_size": 10, "max_matches": 1, "unmatched_draw": 5, "turn_limit": 10}
    deal, *events = events_of("B7 B8 B9 B10 G8 G9 G10", **penalties, **options)
    cards = [*deal["row"], *deal["hands"][0], *deal["hands"][1]]
    for event in events:
        if event["event"] == "reshuffle":
            return Counter(cards)
        if event["event"] in ("draw", "refill"):
            cards.append(event["card"])
    raise AssertionError("The pile never ran out.")


@pytest.mark.parametrize(("change", "card", "copies"), DECKS, ids=str)
def test_an_option_changes_the_deck(change, card, copies):
    assert cards_in_play()[card] != copies == cards_in_play(**change)[card]


def test_turn_limit_ends_a_round_in_which_nobody_can_match():
    three_cards = {
        "colours": 1,
        "number_copies": [0] * 7 + [1] * 3,
        "wild_number_copies": 0,
        "wild_dos_copies": 0,
    }
    stuck = three_cards | {"hand_size": 1, "row_size": 1, "lay_after_draw": False}
    for change, turns in [({}, 1_000), ({"turn_limit": 10}, 10)]:
        _, *events = events_of("R8 | R9 | R10", **stuck, **change)
        assert list(map(in_words, events)) == ["end"] * turns + ["stall", "unfinished"]


def test_every_option_has_a_script():
    changes = [script.change for script in SCRIPTS] + [change for change, _, _ in DECKS]
    assert {key for change in changes for key in change} | {"hand_size", "turn_limit"} == {*OPTIONS}
