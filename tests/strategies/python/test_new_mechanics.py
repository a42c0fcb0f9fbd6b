"""What a Python strategy sees of new cards, triples and effects, compiled and not."""

import pytest

import dossim
from simulator.rules.options import OPTIONS
from tests.strategies.playing import from_cell, plug_in, saved

pytestmark = pytest.mark.slow

RULES = dossim.Rules(
    cards=[
        {"name": "Skip", "copies": 2, "points": 20},
        {"name": "Zero", "copies": 2, "points": 0, "number": 0},
        {"name": "Swap", "copies": 8, "points": 30, "wild": True},
    ],
    effects=[
        {"when": "played", "cards": ["Skip"], "do": "skip"},
        {"when": "played", "cards": ["Zero"], "do": "draw", "amount": 2},
        {"when": "played", "cards": ["Swap"], "do": "swap-hands"},
    ],
    triple_match=True,
    double_match="product+sum",
    scoring="own-hand",
    rounds=3,
    clear_row_after=2,
)
# Each word is checked against the cards, and the score changes if anything that it reads does.
CHECKING = """
def named(cards, name):
    return len([card for card in cards if card.name == name])
"""
BODY = """
skips, zeros, swaps = [named(move.cards, n) * move.is_match for n in ("Skip", "Zero", "Swap")]
assert move.played_Skip == skips and move.laid_Swap == named(move.cards, "Swap") - swaps
assert move.matched_Zero == (move.centre.name == "Zero") and move.played_skip == skips
assert view.held_Skip == named(view.hand, "Skip") and view.row_Swap == named(view.row, "Swap")
assert view.discarded_Zero == named(view.discards, "Zero")
assert move.is_triple == (len(move.cards) == 3) and move.is_double == (len(move.cards) == 2)
assert move.effects_fired == skips + zeros + swaps
assert move.cards_given == 2 * zeros + 2 * move.double_bonus
assert move.turns_gained == skips * (not move.goes_out)
kept = view.cards_held - move.shed - view.lays_owed
assert move.cards_gained == swaps * (not move.goes_out) * (view.hand_sizes[1] - kept)
assert view.rules.triple_match and view.rules.double_match == "sum+product"
assert view.rules.scoring == "own-hand" and view.rules.clear_row_after == 2
mix = 1 + move.shed
for card in move.cards:
    assert card.has_number == (card.name not in ("Skip", "Swap") and not card.is_wild_number)
    assert (card.colour == "") == (card.is_wild_dos or card.name == "Swap")
    mix = mix * 31 + card.number + card.points
for event in view.history:
    mix = (mix * 31 + len(event.kind) + event.player + event.turn + len(event.cards)) % 10_007
    mix += len(event.third_card.name) + len(event.centre.name)
return mix % 101 + 50 * move.shed
"""


def game_with(player, **options):
    players = [(player, {"label": "subject"}), "greedy", "greedy:label=third"]
    return list(dossim.replay(players, rules=RULES, seed=1, **options))


def test_the_new_words_agree_with_the_cards_compiled_and_not(tmp_path, caplog):
    path = saved(tmp_path / "mine.py", plug_in(BODY, CHECKING))
    events = game_with(path, games=2)
    assert events == game_with(path, games=2, uncompiled=True)
    assert "cannot be compiled" not in caplog.text
    assert {e["do"] for e in events if e["event"] == "effect"} == {"skip", "draw", "swap-hands"}
    assert any(len(event["cards"]) == 3 for event in events if event["event"] == "match")


def name_in_replay(card):
    return f"{card.colour or 'W'}-{card.name}" if card.new_name else card.name


def test_the_history_and_the_rules_are_those_of_the_game():
    views = []

    def watcher(view, move):
        views.append(view)
        return move.shed

    events = game_with(watcher, uncompiled=True)
    view = max(views, key=lambda each: len(each.history))  # It outlives its game.
    assert all(getattr(view.rules, key) == RULES.to_dict()[key] for key in OPTIONS)
    seen = [
        (event.kind, *map(name_in_replay, event.cards))
        for event in view.history
        if event.turn and event.kind not in ("draw", "penalty")
    ]
    told = [
        (event["event"], *event.get("cards", [event["card"]] if "card" in event else []))
        for event in events
        if event["event"] not in ("draw", "end_turn")
    ]
    assert any(told[start : start + len(seen)] == seen for start in range(len(told)))
    assert {"effect", "skip", "penalty"} <= {e.kind for each in views for e in each.history}


def test_a_new_cards_word_needs_no_source_and_is_checked_against_the_rules():
    skipper = from_cell(plug_in("return move.shed + move.played_Skip"))
    assert game_with(skipper) == game_with(skipper, uncompiled=True)
    with pytest.raises(dossim.InputError, match=r"line 5: Unknown word 'held_Skp'.*'held_Skip'"):
        game_with(from_cell(plug_in("return view.held_Skp")))
    with pytest.raises(dossim.InputError, match="give the rules that declare it"):
        dossim.replay([skipper, "greedy"])
