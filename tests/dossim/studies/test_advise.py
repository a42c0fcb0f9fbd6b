import json
import re

import pandas as pd
import pytest

import dossim
from tests import oracle
from tests.strategies.playing import command


def advice(hand, row, **options):
    moves = dossim.advise(hand, row, **{"rollouts": 300, "seed": 1} | options).to_dict()["moves"]
    return {move["text"]: move["wins_round"]["value"] for move in moves}


def test_going_out_is_best_and_certain():
    typed = "--hand", "red 3, 4R, b10", "--row", "r7 green 3", "--opponents", "1,5"
    output = command("advise", *typed, "--rollouts", "2k", "--json")
    best, *others = json.loads(output)["moves"]
    assert best["text"] == "Play R3 + R4 on R7 (colour bonus)"
    assert best["wins_round"]["value"] == 1
    assert {move["text"] for move in others} == {"Play R3 on G3", "Draw a card"}
    assert all(move["wins_round"]["high"] < best["wins_round"]["low"] for move in others)


def test_a_move_is_followed_by_the_further_matches_of_its_turn():
    chances = advice("R3 B8", "G3 Y8", opponents="1")
    assert chances["Play R3 on G3"] == chances["Play B8 on Y8"] == 1 > chances["Draw a card"]


def best_of(hand, row, **options):
    moves = dossim.advise(hand, row, **{"rollouts": 3000, "seed": 1} | options).to_dict()["moves"]
    return moves[0]


def test_costly_cards_are_not_kept_for_a_slightly_better_chance_in_the_round():
    best = best_of("R6 B# R8 B1 G9 R8 R5", "W2 W2", opponents=6)
    assert best["text"] == "Play B1 + B# on W2 (colour bonus)"


@pytest.mark.parametrize(
    ("options", "least", "most"),
    [
        ({"scores": "199,0"}, 1, 1),
        ({"scores": [0, 199]}, 0, 0.25),
        ({"scores": "0,199", "set": "scoring=own-hand"}, 1, 1),
        ({"scores": "2,2", "round": 5, "set": "scoring=rounds-won,rounds=5"}, 1, 1),
        ({"scores": "0,0", "round": 1, "set": "scoring=rounds-won,rounds=5"}, 0.62, 0.72),
        ({"scores": "199,0", "opponents": "7,7,7", "set": "team_size=2"}, 1, 1),
    ],
)
def test_the_chance_of_the_game_follows_the_scores(options, least, most):
    """Going out is certain. One round up in five, an even player wins 11 games in 16."""
    assert least <= best_of("R7", "R7 G9", **options)["wins_game"]["value"] <= most


@pytest.mark.parametrize(
    "rules", [{}, {"scoring": "own-hand", "elimination": True, "target_score": 100}]
)
def test_the_chance_of_the_game_is_that_of_really_playing_on(rules, tmp_path):
    """The player goes out at once, and the only cards that the others can hold are worthless."""
    rules = dossim.Rules(**{"target_score": 100} | rules, next_starter="winner")
    mine = 40 if rules.scoring == "winner-takes" else 0
    others = [card for card in oracle.deck(rules.to_dict()) if card not in ("B1", "Y1")]
    for card in ("R7", "R7"):
        others.remove(card)
    scores = [mine, 40 - mine, 40 - mine]
    advised = best_of("R7", "R7", opponents=[1, 1], discards=others, scores=scores, rules=rules)
    players, file = ["learner:head_start=42,label=me", "learner", "learner"], tmp_path / "games.csv"
    dossim.run(players, rules=rules, games=15_000, seed=1, save_games=file)
    started = pd.read_csv(file).query("seat_1 == 0")
    really = (started["winner"] == "me").mean()
    assert advised["wins_game"]["value"] == pytest.approx(really, abs=0.025)


def test_the_way_cards_are_typed_changes_nothing():
    plain = advice("R7 G# W2 B10", "R9 B7", opponents=[5, 3])
    assert (
        advice(["red 7", "green wild", "wild dos", "10B"], "9r, blue 7", opponents="5 3") == plain
    )


def test_the_moves_are_the_legal_ones():
    hand, row = "R3 R4 W2 G5 B#", "R7 G9"
    assert len(advice(hand, row)) == len(dossim.legal_matches(hand, row)) + 1
    assert "Draw a card" not in advice(hand, row, set="must_match=true")


def test_after_a_draw():
    position = {"hand": "B7 G9 Y1", "row": "R7 R9", "drawn": "G9"}
    assert set(advice(**position)) == {"Play B7 on R7", "Play G9 on R9", "Make no match"}
    assert set(advice(**position, rules="simplified")) == {"Play G9 on R9"}
    assert set(advice(**position, set="after_draw=none")) == {"Make no match"}


def test_lays():
    assert set(advice("B7 B7 W2", "R7 R9", lays=1)) == {"Lay B7", "Lay W2"}
    optional = advice("B7 W2", "R7 R9", lays=2, set="bonus_lay=optional")
    assert optional["Lay B7"] == optional["Lay W2"] == 1 > optional["Lay nothing"]
    after_a_draw = advice("B8 W2", "R7 R9", lays=1, drawn="W2", set="bonus_lay=optional")
    assert "Lay nothing" not in after_a_draw


def test_opponents_who_are_nearly_out_lower_the_chances():
    far, near = (advice("R7 B9 G10 Y8", "B7 R1", opponents=sizes) for sizes in ([12], [1, 1, 1]))
    assert far["Play R7 on B7"] > near["Play R7 on B7"] + 0.3


def test_discarded_cards_are_in_nobodys_hand():
    """With the other 9 discarded, the opponent can only hold the 5, and goes out on it."""
    deck = {"colours": 1, "number_copies": [0, 0, 0, 0, 2, 0, 1, 1, 2, 0], "hand_size": 1}
    rules = dossim.Rules(**deck, wild_number_copies=0, wild_dos_copies=0, after_draw="none")
    position = {"hand": "R7 R8 R9", "row": "R5", "opponents": 1, "lays": 1, "rules": rules}
    known, unsure = (
        dossim.advise(**position, discards=each, rollouts=300, seed=1).moves.set_index("text")
        for each in ("R9", None)
    )
    assert known["points_low"]["Lay R7"] == -(8 + 9) != unsure["points"]["Lay R7"]


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"hand": "R7 X9"}, "hand: Cannot read a card at 'x9'"),
        ({"hand": ""}, "The hand is empty"),
        ({"hand": "R7 R7", "row": "R7"}, "impossible: it shows 3 of R7, and the deck has 2"),
        ({"discards": "B9 B9"}, "impossible: it shows 3 of B9"),
        ({"row": "R2"}, "the deck has none. Did you mean Wild DOS"),
        ({"hand": "G#", "rules": "simplified"}, "it shows 1 of G#, and the deck has none"),
        ({"opponents": "60,60"}, "the opponents hold 120 cards, and only 104 are out of sight"),
        ({"opponents": "0"}, "hand size must be a whole number from 1"),
        ({"opponents": [1] * 10}, "9 opponents at most"),
        ({"scores": "10"}, "Give 2 scores, not 1"),
        ({"scores": "10,200"}, "has reached the target of 200, so the game is over"),
        ({"scores": "10,-5"}, "A score must be a whole number"),
        ({"drawn": "Y1"}, "the hand must include it"),
        ({"drawn": "R7", "lays": 2}, "makes no match owes one lay"),
        ({"drawn": "R7", "lays": 1, "rules": "simplified"}, "owes no lay"),
        ({"lays": 1, "rules": "no-colour-bonus"}, "these rules have no colour bonus"),
    ],
)
def test_an_impossible_position_is_named(options, message):
    with pytest.raises(dossim.InputError, match=message):
        advice(**{"hand": "R7 B9", "row": "G7 Y5"} | options)


def test_the_page_gives_the_command_that_repeats_the_advice(tmp_path):
    result = dossim.advise("R3 B8", "G3 Y8", rollouts=20, seed=7, out=tmp_path)
    page = (tmp_path / "report.html").read_text(encoding="utf-8")
    assert result.to_dict()["output"]["command"].endswith("--seed 7")
    assert "To reproduce this study" in page and "--seed 7" in re.sub("<.*?>", "", page)
    assert "as long as the players that learn have learnt the same" in page
