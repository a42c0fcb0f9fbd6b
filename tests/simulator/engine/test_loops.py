"""Rules that could go round for ever end as stalls, and overflow nothing on the way."""

from collections import Counter
from itertools import takewhile

import pytest

from simulator.engine.recording.counters import VALUE_BINS
from simulator.engine.state import LOG_WINDOW
from simulator.rules.options import Rules
from simulator.running.chunks import play_chunk
from simulator.running.replays import events_of
from simulator.running.tables import TableSetup
from strategies.players import read_players
from tests.oracle.checking import check, games_of
from tests.oracle.mixes import Mix

NO_MATCHES = {
    "single_match": "off",
    "double_match": "off",
    "lay_after_draw": False,
    "turn_limit": 50,
}
# Every card matches every other, and the hand is always larger than the row.
ALL_MATCH = {
    "decks": 4,
    "number_copies": [0] * 10,
    "wild_number_copies": 0,
    "wild_dos_copies": 48,
    "colour_bonus": "off",
    "hand_size": 30,
    "row_size": 10,
    "turn_limit": 50,
}
DRAW_AGAIN = {"when": "played", "do": "draw", "who": "me"}


def is_in_turn(event):
    return event["event"] != "end_turn"


def check_stalls(players, options, effects):
    seen = check(Mix([("greedy", {})] * players, options | {"effects": effects}))
    assert seen["out of turns"] == seen["end_round"] == 1
    assert seen["end_turn"] == options["turn_limit"]
    return seen


def test_everyone_is_skipped_again_and_again_across_several_windows_of_the_log():
    effects = [{"when": "no-match", "do": "skip", "who": who} for who in ("me", "others")] * 8
    seen = check_stalls(10, NO_MATCHES | {"turn_limit": 400}, effects)
    assert seen["skip"] == 399 * 8 * 10
    assert 2 * seen["skip"] + seen["effect"] > LOG_WINDOW  # Each target is an entry too.


def test_one_player_takes_every_turn():
    seen = check_stalls(3, NO_MATCHES, [{"when": "no-match", "do": "play-again"}])
    assert seen["do=play-again"] == 50


def test_drawing_until_a_match_that_never_comes():
    assert check_stalls(2, NO_MATCHES | {"draw_until_match": True}, [])["nothing to draw"] > 0


@pytest.mark.parametrize("do", ["clear-row", "pass-hands", "swap-hands", "reverse", "play-again"])
def test_effects_that_feed_each_other(do):
    effects = [
        DRAW_AGAIN,
        {"when": "row-cleared", "do": "lay", "amount": 2},
        {"when": "laid", "do": "draw", "who": "me"},
        {"when": "laid", "do": do},
    ]
    assert check_stalls(3, ALL_MATCH | {"row_size": 3}, effects)[f"do={do}"] == 100


@pytest.mark.parametrize("when", ["turned-up", "no-match", "turn-end"])
def test_a_chain_of_effects_that_never_ends(when):
    effects = [
        {"when": when, "do": "draw", "who": "me"},
        {"when": "drawn", "do": "draw", "who": "me"},
        {"when": "drawn", "do": "discard"},
    ]
    seen = check(Mix([("greedy", {})] * 3, NO_MATCHES | {"effects": effects}))
    assert seen["out of effects"] == seen["end_round"] == 1
    assert (seen["effect"], seen["end_turn"]) == (1_000, when != "turned-up")


@pytest.mark.parametrize(("count", "stalls"), [(25, False), (26, True)])
def test_a_turn_may_have_a_thousand_effects_and_dropped_ones_count(count, stalls):
    """The first turn draws 40 cards, and each fires every effect."""
    effects = [{"when": "drawn", "do": "count", "if": "turn > 1"}] * count
    options = NO_MATCHES | {"turn_draw": 10, "row_size": 10, "unmatched_draw": 3}
    [events] = games_of(Mix([("greedy", {})] * 2, options | {"effects": effects}), 1, 1)
    assert (sum(event["event"] == "end_turn" for event in events) == 1) == stalls


def test_answers_that_send_an_effect_to_and_fro_end_with_the_cards():
    effects = [{"name": "Draw", "when": "no-match", "do": "draw"}]
    answers = [{"to": ["Draw"], "with": ["W2"], "do": "reflect", "add": 10}]
    options = ALL_MATCH | NO_MATCHES | {"effects": effects, "answers": answers}
    [events] = games_of(Mix([("greedy", {})] * 2, options), 1, 1)
    first_turn = Counter(event["event"] for event in takewhile(is_in_turn, events))
    # Seat 0 drew a card, so it has the last answer, and seat 1 draws all that there is to draw.
    assert (first_turn["answer"], first_turn["draw"]) == (60, 4 * 48 - 10 - 60 + 60)


def test_a_stalled_round_keeps_what_its_effects_scored_but_wins_no_game():
    effects = [{"when": "no-match", "do": "score", "amount": 1_000}]
    table = TableSetup(Rules(**NO_MATCHES, effects=effects), read_players(["greedy"] * 3), 1)
    *_, last = events_of(table, 0)
    assert last == {"event": "end_game", "winner": None, "scores": [17_000, 17_000, 16_000]}


def test_scores_beyond_32_bits_are_counted_exactly_and_fall_in_the_last_bin():
    effects = [DRAW_AGAIN, *[{"when": "played", "do": "score", "amount": 1_000}] * 15]
    rules = Rules(**ALL_MATCH | {"turn_limit": 60_000, "round_limit": 1}, effects=effects)
    tally = play_chunk(TableSetup(rules, read_players(["greedy"] * 2), 1), 0, 1).tally
    assert tally["game.unfinished"].sum() == 1
    assert tally["player.final_score"].sum(axis=0).tolist() == [30_000 * 10 * 15_000] * 2
    assert tally["histogram.final_scores"][:, VALUE_BINS - 1].tolist() == [1, 1]
