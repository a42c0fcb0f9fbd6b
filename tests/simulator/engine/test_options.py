"""Each option, on a stacked pile: the same cards played without it and with it."""

from collections import Counter
from typing import NamedTuple

import pytest

from simulator.rules.options import OPTIONS
from tests.simulator.engine.scripted import check_begins, events_of, in_words

# Strategies that decline what greedy never does, as files because those need no compiling.
STRATEGIES = {
    "RELUCTANT": "[weights]\nis_pass = 1",
    "DRAWS_FIRST": '[[rules]]\nwhen = "is_pass == 1 and has_drawn == 0"\nadd = 1',
}


class Script(NamedTuple):
    """`cards` are the hands, the row and the draws. `base` holds on both sides."""

    change: dict
    cards: str
    before: str
    after: str
    players: str = "greedy greedy"
    base: dict | None = None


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
        OUT + "0 out for 20 (20-0), 1 starts",
        OUT + "0 out for 20 (20-0), 0 wins",
    ),
    Script(
        {"single_round": True},
        OUT_AT_ONCE,
        OUT + "0 out for 20 (20-0), 1 starts",
        OUT + "0 out for 20 (20-0), 0 wins",
    ),
    Script(
        {"round_limit": 1},
        OUT_AT_ONCE,
        OUT + "0 out for 20 (20-0), 1 starts",
        OUT + "0 out for 20 (20-0), unfinished",
    ),
    Script(
        {"next_starter": "winner"},
        OUT_AT_ONCE,
        OUT + "0 out for 20 (20-0), 1 starts",
        OUT + "0 out for 20 (20-0), 0 starts",
    ),
    Script(
        {"next_starter": "rotate"},
        "B8 | G7 | R7 G9 | Y6 Y5",
        "draw Y6, lay B8, end, G7 on R7, end, 1 out for 6 (0-6), 0 starts",
        "draw Y6, lay B8, end, G7 on R7, end, 1 out for 6 (0-6), 1 starts",
    ),
    Script(
        {"next_starter": "lowest-score"},
        "B7 | G1 | Y1 | R7 G9 | Y5",
        OUT + "0 out for 2 (2-1-0), 1 starts",
        OUT + "0 out for 2 (2-1-0), 2 starts",
        players="greedy greedy:head_start=1 greedy",
    ),
    Script(
        {"wild_dos_points": 3}, OUT_AT_ONCE, OUT + "0 out for 20 (20-0)", OUT + "0 out for 3 (3-0)"
    ),
    Script(
        {"wild_number_points": 3},
        "B7 | G# | R7 G9 | Y5",
        OUT + "0 out for 40 (40-0)",
        OUT + "0 out for 3 (3-0)",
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
        base={"must_match": True},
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
    Script(
        {"rounds": 1},
        OUT_AT_ONCE,
        OUT + "0 out for 20 (20-0), 1 starts",
        OUT + "0 out for 20 (20-0), 0 wins",
    ),
    Script(
        {"rounds": 2},
        OUT_AT_ONCE,
        OUT + "0 out for 20 (20-0), 0 wins",
        OUT + "0 out for 20 (20-0), 1 starts",
        base={"target_score": 20},
    ),
    Script(
        {"scoring": "own-hand"},
        OUT_AT_ONCE,
        OUT + "0 out for 20 (20-5)",
        OUT + "0 out for 20 (5-20)",
        players="greedy greedy:head_start=5",
    ),
    Script(
        {"scoring": "rounds-won"},
        OUT_AT_ONCE,
        OUT + "0 out for 20 (20-0)",
        OUT + "0 out for 20 (1-0)",
    ),
    Script(
        {"elimination": True},
        "B7 | W2 | G1 | R7 G9 | Y5",
        OUT + "0 out for 21 (0-20-1), 0 wins",
        OUT + "0 out for 21 (0-20-1), 2 starts",
        players="greedy greedy greedy",
        base={"scoring": "own-hand", "target_score": 20},
    ),
    Script(
        {"team_size": 2},
        "R3 R4 | G1 G1 | B1 B1 | Y1 Y1 | R7 G9 | Y5 Y6 Y7 Y8",
        "R3+R4 on R7!, refill Y5, 1 takes Y6 (bonus), 2 takes Y7 (bonus), 3 takes Y8 (bonus), end, "
        "0 out for 27 (27-0-0-0)",
        "R3+R4 on R7!, refill Y5, 1 takes Y6 (bonus), 3 takes Y7 (bonus), end, "
        "0 out for 17 (17-0-17-0)",
        players="greedy greedy greedy greedy",
    ),
    Script(
        {"team_size": 2},
        "B7 | G1 | B3 | Y5 | R7 G9 | Y5",
        OUT + "0 out for 9 (0-1-3-5), 0 wins",
        OUT + "0 out for 6 (3-6-3-6), 0 wins",
        players="greedy greedy greedy greedy",
        base={"scoring": "own-hand", "target_score": 5},
    ),
    Script(
        {"single_match": "number-or-colour"},
        "R8 B10 | G1 G1 | R7 G9 | Y6",
        "draw Y6, lay B10, end",
        "R8 on R7, refill Y6, end",
    ),
    Script({"single_match": "off"}, OUT_AT_ONCE, "B7 on R7", "draw Y5, lay B7, end"),
    Script(
        {"double_match": "product"},
        "B3 Y3 B4 | G1 G1 G1 | R7 G9 | Y5",
        "Y3+B4 on R7, refill Y5",
        "B3+Y3 on G9, refill Y5",
    ),
    Script(
        {"double_match": "quotient"},
        "B4 Y8 Y9 | G1 G1 G1 | W2 G7 | Y6",
        "draw Y6, lay Y9, end",
        "B4+Y8 on W2, refill Y6, end",
    ),
    Script(
        {"double_match": "sum+product"},
        "B3 Y3 G3 B4 B10 | G1 G1 G1 Y1 Y1 | R7 G9 | Y5",
        "Y3+B4 on R7, refill Y5",
        "Y3+B4 on R7, G3+B3 on G9, refill Y5",
    ),
    Script(
        {"triple_match": True},
        "R1 R3 R5 B8 B10 | G1 G1 G1 Y1 Y1 | R9 G7 | Y5 Y6",
        "R1+B8 on R9, refill Y5, end",
        "R1+R3+R5 on R9!, refill Y5, lay B10, 1 takes Y6 (bonus), end",
    ),
    Script(
        {"played_card": "stays"},
        "B3 Y4 B10 | G4 G8 G8 | R7 G9 | Y5 Y6",
        "B3+Y4 on R7, refill Y5, 0 takes Y6 (unmatched), end",
        "B3+Y4 on R7, 0 takes Y5 (unmatched), end, G4 on Y4",
        base={"unmatched_draw": 1},
    ),
    Script(
        {"turn_draw": 2},
        "B8 B10 | G1 G1 | R7 G9 | Y7 Y5",
        "draw Y7, Y7 on R7",
        "draw Y7, draw Y5, lay B10, end",
        base={"after_draw": "drawn-card"},
    ),
    Script(
        {"draw_until_match": True},
        DRAWS_NOTHING,
        "draw Y6, lay B10, end",
        "draw Y6, draw Y5, draw Y4, Y4+Y5 on G9",
    ),
    Script(
        {"clear_row_after": 2},
        "B8 B10 | G1 G1 | R7 G9 | Y6 Y5 Y4 Y3",
        "draw Y6, lay B10, end, draw Y5, lay Y5, end",
        "draw Y6, lay B10, end, draw Y5, clear_row, refill Y4, refill Y3, lay Y5, end",
    ),
    Script(
        {"jump_in": True},
        "B7 B10 | G1 G1 | G9 B10 | R7 G9 | Y5 Y6",
        "B7 on R7, refill Y5, end, draw Y6",
        "B7 on R7, refill Y5, end, 2 jumps in, G9 on G9!",
        players="greedy greedy greedy",
    ),
    Script(
        {"opening_row": "numbers"},
        "B7 B10 | G1 G1 | W2 G9 | R7",
        "draw R7",
        "discard W2, refill R7, B7 on R7",
    ),
    Script(
        {"call_at": 3},
        DRAWS_NOTHING,
        "draw Y6, end",
        "draw Y6, 0 takes Y5 (call), 0 takes Y4 (call), end",
        players="greedy:forget=1 greedy",
        base={"lay_after_draw": False},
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
    base = {"hand_size": len(script.cards.split("|")[0].split())} | (script.base or {})
    for options, expected in [(base, script.before), (base | script.change, script.after)]:
        check_begins(events_of(script.cards, players, **options), expected)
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
        assert list(map(in_words, events)) == ["end"] * turns + ["stall (0-0)", "unfinished"]


def test_every_option_has_a_script():
    changes = [script.change for script in SCRIPTS] + [change for change, _, _ in DECKS]
    assert {key for change in changes for key in change} | {"hand_size", "turn_limit"} == {*OPTIONS}
