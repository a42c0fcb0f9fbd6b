"""Each heuristic does what its name says, on a deal where greedy does something else."""

from collections import Counter

import pytest

import dossim
from simulator.running.tables import TableSetup
from strategies.players import read_players
from strategies.tuning.parameters import tunable_parameters
from tests.stacking import scripted_events
from tests.strategies.playing import first_turn, play_of

RIVAL = "Y1 Y1 Y3 Y3 Y4 Y4"


def first_move(player, hand, row, rival_cards=6):
    rival = " ".join(RIVAL.split()[:rival_cards])
    players = [(player, {"cards": len(hand.split())}), f"greedy:cards={rival_cards},label=rival"]
    events = first_turn(players, f"{hand} | {rival} | {row} | Y10 Y9", dossim.Rules(round_limit=1))
    event = next(event for event in events if event["event"] in ("match", "lay"))
    return f"{'+'.join(event['cards'])} on {event['on']}" if "on" in event else event["card"]


@pytest.mark.parametrize(
    ("player", "hand", "row", "its_move", "greedys_move"),
    [
        ("early-double", "R9 B3 G4 B10", "R9 Y7", "B3+G4 on Y7", "R9 on R9"),
        ("wild-hoarder", "B7 G5 W2 B10", "R7 G1", "B7 on R7", "G5+W2 on R7"),
        ("colour-first", "R6 B4 G5 B10", "R6 Y9", "R6 on R6", "B4+G5 on Y9"),
        ("planner", "B4 G5 G3 B9 R10", "Y9 R8", "B9 on Y9", "B4+G5 on Y9"),
        ("points-dumper", "B10 R1 R3 G8", "G10 R4", "B10 on G10", "R1+R3 on R4"),
        ("blocker", "R7 B9 B10", "R7 G#", "B10 on G#", "R7 on R7"),
    ],
)
def test_it_does_what_its_name_says(player, hand, row, its_move, greedys_move):
    assert first_move(player, hand, row) == its_move
    assert first_move("greedy", hand, row) == greedys_move


def test_early_double_stops_once_its_hand_is_small():
    assert first_move("early-double", "R9 B3 G4", "R9 Y7") == "R9 on R9"
    assert first_move("early-double:large_hand=3", "R9 B3 G4", "R9 Y7") == "B3+G4 on Y7"


def test_wild_hoarder_lets_go_when_someone_is_close_to_going_out():
    deal = "B7 G5 W2 B10", "R7 G1"
    assert first_move("wild-hoarder", *deal, rival_cards=2) == "G5+W2 on R7"
    assert first_move("wild-hoarder", *deal, rival_cards=3) == "B7 on R7"
    assert first_move("wild-hoarder:release_at=3", *deal, rival_cards=3) == "G5+W2 on R7"


def test_wild_hoarder_spends_wild_dos_when_nothing_else_matches():
    assert first_move("wild-hoarder", "G5 W2 B10 B9", "R7 G1") == "G5+W2 on R7"


def test_the_fairer_forms_spend_no_wild_that_they_need_not():
    deal = "B3 G4 G5 W2", "G1 Y7"
    assert first_move("early-double", *deal) == "G5+W2 on Y7"
    assert first_move("early-double:with_wilds=no", *deal) == "B3+G4 on Y7"
    assert first_move("wild-hoarder", "B7 G# B10 B9", "R7 Y7").startswith("G#")
    assert first_move("wild-hoarder:all_wilds=yes", "B7 G# B10 B9", "R7 Y7").startswith("B7")


def test_tuning_leaves_the_form_of_a_heuristic_alone():
    (player,) = read_players("wild-hoarder")
    assert [each.name for each in tunable_parameters(player)] == ["release_at"]


def test_a_colour_blind_player_chooses_as_if_there_were_no_bonus_and_still_earns_it():
    deal = "R6 B9 G10", "R6 Y9"
    assert first_move("greedy", *deal) == "R6 on R6"
    assert first_move("greedy:colour_blind=1", *deal) == "B9 on Y9"
    blind = play_of("greedy:colour_blind=1")
    assert blind == play_of("colour-first:colour_blind=1") != play_of("greedy")
    assert blind != play_of("greedy:colour_blind=0.5") != play_of("greedy")
    turn = first_turn(
        ["greedy:colour_blind=1,cards=3", "greedy:cards=1"],
        "R6 B9 G10 | Y1 | R6 Y9 | Y10 Y8",
        dossim.Rules(round_limit=1),
    )
    assert [event["bonus"] for event in turn if event["event"] == "match"] == [False, True]


@pytest.mark.parametrize("player", ["random", "greedy:slip=1"])
def test_each_distinct_match_is_as_likely_as_the_next(player):
    players, rules = read_players([player, "planner"]), dossim.Rules(hand_size=4, round_limit=1)
    cards = "B7 B7 G3 G4 Y1 Y1 Y3 Y3 R7 R3"
    firsts = (scripted_events(TableSetup(rules, players, seed), cards)[1] for seed in range(240))
    counts = Counter(" ".join(event["cards"]) for event in firsts)
    assert set(counts) == {"B7", "G3", "G3 G4"}
    assert all(50 < count < 110 for count in counts.values())
