"""`view.history`. The oracle checks each of its events, in tests/simulator/engine."""

import pytest

import dossim
from simulator.engine.recording import events
from simulator.running.chunks import new_game, play
from simulator.running.tables import TableSetup
from strategies.players import read_players

pytestmark = pytest.mark.slow


def copycat(view, move):
    """Never matches, and lays the number that the next player laid last."""
    past = view.history
    laid = [event.card.number for event in past if event.kind == "lay" and event.player == 1]
    return move.cards[0].number == laid[-1] if move.is_lay and laid else 2 * move.is_pass


def table_of(*players, **rules):
    return TableSetup(dossim.Rules(**rules), read_players(players), seed=1)


def test_the_history_is_kept_only_for_a_strategy_that_reads_it():
    assert not new_game(table_of("greedy", "tuned")).logging
    assert new_game(table_of("greedy", copycat)).logging


def test_a_game_is_the_same_alone_as_after_others():
    players, rules = [copycat, "greedy"], dossim.Rules(target_score=50)
    table = table_of(*players, target_score=50)
    game = new_game(table)
    for number in range(4):
        play(table, game, number, 1)
        *_, end = dossim.replay(players, game=number, seed=1, rules=rules)
        assert list(game.public.scores[:2]) == end["scores"]


def test_a_very_long_round_keeps_its_latest_events_and_no_drawn_card():
    endless = {"row_size": 10, "max_matches": 1, "unmatched_draw": 1, "colour_bonus": "off"}
    table = table_of("greedy", "greedy", turn_limit=10_000, round_limit=1, **endless)
    game = new_game(table)
    game.logging = True
    play(table, game, 0, 1)
    past = game.history
    assert min(past.turns) > 1 and max(past.turns) == 10_000
    is_draw = (1 << past.kinds.astype(int) & events.DRAWS) != 0
    assert is_draw.any() and not past.values[is_draw].any()
