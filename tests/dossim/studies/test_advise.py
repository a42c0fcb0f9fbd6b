import json
import re
import shlex
from collections import Counter
from pathlib import Path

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
    for card in ("R7", "R7", "G9"):
        others.remove(card)
    scores = [mine, 40 - mine, 40 - mine]
    advised = best_of("R7", "R7 G9", opponents=[1, 1], discards=others, scores=scores, rules=rules)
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
    deck = {"colours": 1, "number_copies": [0, 0, 0, 0, 2, 1, 1, 1, 2, 0], "hand_size": 1}
    rules = dossim.Rules(**deck, wild_number_copies=0, wild_dos_copies=0, after_draw="none")
    rules = rules.replace(must_match=True)
    position = {"hand": "R7 R8 R9", "row": "R5 R6", "opponents": 1, "lays": 1, "rules": rules}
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
        ({"row": "G7"}, "starts with at least 2 cards in the row, and this one has 1.*--matched"),
        ({"row": ""}, "this one has 0.*--matched"),
        ({"row": "G7", "drawn": "R7"}, "this one has 1.*--matched"),
        ({"set": "row_size=3"}, "at least 3 cards in the row, and this one has 2"),
        ({"row": "", "matched": "R3 on G3"}, "with what you matched, has 1"),
        ({"row": "G7", "lays": 1}, "refilled to at least 2 cards before you lay"),
        ({"matched": "R3 R4"}, "Cannot read 'R3 R4' as matches.*R3 R4 on R7"),
        ({"matched": True}, "Cannot read 'True' as matches"),
        ({"matched": "R3 on G3, B5"}, "as matches"),
        ({"matched": "R1 R1 R1 R4 on B7"}, "as matches"),
        ({"matched": "X3 on G3"}, "matched: Cannot read a card"),
        ({"matched": "R3 R5 on B7"}, r"do not let you play R3 \+ R5 on B7"),
        ({"matched": "R3 on G3, B5 on G5", "set": "max_matches=1"}, "let you play B5 on G5"),
        ({"matched": "B9 on B9"}, "it shows 3 of B9"),
        ({"matched": "R3 on G3", "lays": 1}, "earns 0 to lay, not 1"),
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


def turns(hand, row, **options):
    """Return the turns by their text, best first."""
    result = dossim.advise(hand, row, **{"rollouts": 300, "seed": 1} | options)
    return {turn["text"]: turn for turn in result.to_dict()["turns"]}


def estimates(turn):
    return [turn[key] for key in ("wins_game", "wins_round", "points")]


def with_effects(*effects, **options):
    """Return rules with some effects, each given as its name, its card and what it does."""
    entries = [
        {"name": name, "when": "played", "cards": [card], "do": do} for name, card, do in effects
    ]
    return dossim.Rules(effects=entries, **options)


def test_two_matches_that_go_out_are_one_turn_and_lead_every_view(tmp_path):
    result = dossim.advise(
        "Y# B9 B3 Y1", "B10 B7", opponents="5,3", rollouts=300, seed=1, out=tmp_path
    )
    text, saved = "Play B3 + Y# on B7, then Y1 + B9 on B10, and go out", result.to_dict()
    best, *others = saved["turns"]
    assert (best["text"], best["goes_out"], best["wins_round"]["value"]) == (text, True, 1)
    assert len(others) == 10 and not any(turn["goes_out"] for turn in others)
    assert result.findings[0].startswith(f"Best: “{text}”")
    assert result.findings[1].endswith(" empties your hand and wins the round.")
    assert next(iter(result.tables)) == "turns" and result.turns["text"][0] == text
    assert len(saved["moves"]) == 9 and "Wins the round" in repr(result)
    page = (tmp_path / "report.html").read_text(encoding="utf-8")
    assert page.index(text) < page.index("Only the next match or lay")


def test_ways_of_going_out_are_one_turn_for_each_result_and_never_too_close_to_call():
    result = dossim.advise("R3 R4 W2 Y#", "R7 G5", opponents=1, rollouts=300, seed=1)
    assert result.findings[0].startswith("Best: ")
    assert sorted(result.turns.query("goes_out")["does"]) == [
        "empties your hand and wins the round",
        "empties your hand, makes each opponent draw 1 card and wins the round",
    ]


@pytest.mark.parametrize("seed", [1, 2, 3, 4])
def test_going_out_now_leads_unless_waiting_is_shown_to_be_better(seed):
    """Whatever is drawn, this hand can still go out, so luck alone tells the two apart."""
    best, *_ = turns("R3 R4 G1 G4", "R7 G5", opponents="5,3", seed=seed).values()
    assert best["goes_out"]


def positions_after(hand, row, rules):
    """Yield the hand and the row after every sequence of matches."""
    yield tuple(sorted(hand)), tuple(sorted(row))
    for match in dossim.legal_matches(hand, row, rules):
        left = Counter(hand) - Counter(match.cards), Counter(row) - Counter([match.on])
        yield from positions_after(*([*each.elements()] for each in left), rules)


@pytest.mark.parametrize(
    ("hand", "row"),
    [("R3 B4 G7 Y1 G10", "R7 B7 G4"), ("R5 R5 W2 B3 G10", "B5 B5"), ("R1 G8 B9 Y9 Y10", "R9 G9")],
)
def test_there_is_one_turn_for_each_position_that_can_be_reached(hand, row):
    rules = dossim.Rules(colour_bonus="off")
    reached = set(positions_after(hand.split(), row.split(), rules))
    listed = turns(hand, row, rules=rules, rollouts=2).values()
    hands = [sorted(re.findall(r"[RGBYW]\d+", turn["does"])) for turn in listed]
    assert sorted(hands) == sorted([*hand] for hand, _ in reached)


def test_a_lay_is_named_unless_it_waits_for_the_refill():
    match = "Play R3 + R4 on R7 (colour bonus), then"
    assert set(turns("R3 R4 B10 G9", "R7 G1")) == {f"{match} lay a card", "Draw a card"}
    named = {f"{match} lay B10", f"{match} lay G9", "Draw a card"}
    assert set(turns("R3 R4 B10 G9", "R7 G1 Y1")) == named
    optional = turns("R3 R4 B10 G9", "R7 G1 Y1", set="bonus_lay=optional")
    assert set(optional) == {*named, f"{match} lay nothing"}
    last_card = turns("R3 R4 B10", "R7 G1", set="bonus_lay=optional")
    assert last_card[f"{match} lay B10, and go out"]["wins_round"]["value"] == 1
    assert set(turns("B6 G8", "R7 R9", drawn="G8")) == {
        "Make no match, then lay B6",
        "Make no match, then lay G8",
    }


def test_a_big_position_has_twenty_turns_and_the_way_out_is_among_them():
    listed = turns("R1 G3 B4 Y5 R6 G7 B8 Y9 R10 G10", "B10 B10 G9 Y8 R7 G6 B5 Y4", rollouts=2)
    assert len(listed) == 20 and any(turn["goes_out"] for turn in listed.values())


def test_the_chance_of_going_out_after_a_draw():
    """Y1 goes out with a 6, an 8 or a Wild #, or is laid for the bonus of B7 or G9."""
    result = dossim.advise("Y1", "B7 G9", opponents=3, rollouts=4000, seed=1, set="must_match=true")
    (turn,) = result.to_dict()["turns"]
    assert not turn["goes_out"]
    assert turn["chance_out"]["value"] == pytest.approx((8 + 8 + 8 + 2) / 105, abs=0.025)
    assert re.search(r"what you draw, and goes out in this turn 2\d[.%]", result.findings[1])


def test_the_order_of_effects_makes_two_turns_only_where_it_matters():
    def both_matches(*effects):
        listed = turns("R3 B8 Y1 Y1", "G3 Y8", opponents="4,4", rules=with_effects(*effects))
        return [turn["does"] for text, turn in listed.items() if "then" in text]

    assert both_matches(("Stop", 3, "skip"), ("Trade", 8, "swap-hands")) == [
        "leaves you Y1 Y1 until its effects happen, sets off Stop (the next player misses a turn) "
        "and sets off Trade (the player swaps hands with the next player)"
    ]
    assert len(both_matches(("Stop", 3, "skip"), ("Back", 8, "reverse"))) == 2


def test_an_effect_can_earn_the_lay_that_goes_out():
    best = next(iter(turns("R3 B9", "G3 Y8", rules=with_effects(("Dump", 3, "lay"))).values()))
    assert best["text"] == "Play R3 on G3, then lay B9, and go out"
    assert "sets off Dump" in best["does"] and best["wins_round"]["value"] == 1


def test_in_the_middle_of_a_turn_the_lay_that_is_owed_goes_out():
    typed = "advise --hand Y1 --row B7 --opponents 3 --rollouts 50 --json"
    (turn,) = json.loads(command(*typed.split(), "--matched", "red 3, R4 on r7"))["turns"]
    assert turn["text"] == "Make no more matches, then lay Y1, and go out"
    assert turn["goes_out"] and turn["wins_round"]["value"] == 1


@pytest.mark.parametrize(
    "rules",
    [
        dossim.Rules(),
        dossim.Rules(unmatched_draw=1, bonus_draw=2),
        with_effects(("Trade", 3, "swap-hands")),
    ],
    ids=["official", "penalties", "swap"],
)
def test_a_turn_is_worth_the_same_from_each_point_in_it(rules):
    shared = {"rules": rules, "opponents": 3}
    whole = turns("R3 R4 B10 G9", "R7 G1 Y1 Y5", **shared)
    begun = turns("B10 G9", "G1 Y1 Y5", matched="R3 R4 on R7", **shared)
    laying = turns("B10 G9", "G1 Y1 Y5", matched="R3 R4 on R7", lays=1, **shared)
    expected = whole["Play R3 + R4 on R7 (colour bonus), then lay G9"]
    for turn in begun["Make no more matches, then lay G9"], laying["Lay G9"]:
        assert (estimates(turn), turn["does"]) == (estimates(expected), expected["does"])


def test_a_card_that_stays_in_the_row_is_counted_once():
    shared = {"set": "played_card=stays", "opponents": 3}
    whole = turns("R7 B10 G9", "R7 G1", **shared)["Play R7 on R7 (colour bonus), then lay G9"]
    begun = turns("B10 G9", "G1", matched="R7 on R7", **shared)
    assert estimates(begun["Make no more matches, then lay G9"]) == estimates(whole)
    assert set(turns("B10 G9", "G1 R7", matched="R7 on R7", lays=1, **shared)) == {
        "Lay B10",
        "Lay G9",
    }


def test_the_lay_after_a_draw_pays_for_unmatched_cards():
    shared = {"drawn": "G8", "set": "unmatched_draw=1"}
    before = turns("B6 G8", "R7 R9", **shared)["Make no match, then lay G8"]
    laying = turns("B6 G8", "R7 R9", lays=1, **shared)["Lay G8"]
    assert estimates(laying) == estimates(before) and "makes you draw 2 cards" in laying["does"]


def test_what_was_matched_limits_what_may_follow():
    position = {"hand": "B8 Y1", "row": "Y8", "matched": ["R3 on G3"]}
    assert set(turns(**position)) == {"Play B8 on Y8", "Make no more matches"}
    assert set(turns(**position, drawn="R3")) == set(turns(**position))
    assert set(turns(**position, set="max_matches=1")) == {"Make no more matches"}


def test_a_short_row_is_a_fresh_turn_if_no_card_is_left_to_fill_it():
    assert "Play R7 on G7" in turns("R7 B9", "G7", opponents=105)


def test_matches_in_a_batch_file_and_the_command_that_repeats_them(tmp_path):
    (tmp_path / "batch.toml").write_text(
        """[[study]]\nkind = "advise"\nname = "mid"\nhand = "Y1 G9"\nrow = ""\nrollouts = 20
        matched = ["R3 R4 on R7", "B5 on G5"]"""
    )
    dossim.batch(tmp_path / "batch.toml", out=tmp_path / "out")
    saved = dossim.load(tmp_path / "out" / "mid").to_dict()
    assert [turn["text"] for turn in saved["turns"]] == ["Make no more matches, then lay a card"]
    again = command(*shlex.split(saved["output"]["command"])[1:], "--json")
    assert json.loads(again)["turns"] == saved["turns"]


def test_a_small_hand_holds_fewer_points_than_a_random_deal_would():
    """A random card is worth 9.4 points. Going out scores the opponent's one card."""
    out, _ = turns("R7", "G7 G9", opponents=1, rollouts=2000).values()
    assert out["goes_out"] and out["points"]["high"] < 8


@pytest.mark.slow
@pytest.mark.parametrize(("size", "each_size"), [(2, 1200), (4, 450)])
def test_the_chance_of_the_round_is_that_of_real_games(size, each_size, monkeypatch):
    """Against a hand of one or two cards, dealing at random is about 5 points too low."""
    monkeypatch.syspath_prepend(Path(dossim.__file__).parents[1] / "scripts")
    from figures.advice import beside_advice, real_turns

    rules = dossim.Rules()
    real = beside_advice(real_turns(size, 600, rules).query("fewest <= 2"), each_size, rules)
    assert len(real) > 2000
    assert real["advised"].mean() == pytest.approx(real["won"].mean(), abs=0.025)
