"""Each heuristic does what its name says, on a deal where greedy does something else."""

from collections import Counter

import pytest

import dossim
from simulator.running.tables import TableSetup
from strategies.players import read_players
from tests.stacking import scripted_events
from tests.strategies.playing import first_turn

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


@pytest.mark.parametrize("player", ["random", "greedy:slip=1"])
def test_each_distinct_match_is_as_likely_as_the_next(player):
    players, rules = read_players([player, "planner"]), dossim.Rules(hand_size=4, round_limit=1)
    cards = "B7 B7 G3 G4 Y1 Y1 Y3 Y3 R7 R3"
    firsts = (scripted_events(TableSetup(rules, players, seed), cards)[1] for seed in range(240))
    counts = Counter(" ".join(event["cards"]) for event in firsts)
    assert set(counts) == {"B7", "G3", "G3 G4"}
    assert all(50 < count < 110 for count in counts.values())
