"""`dossim.Game` stops for the caller's moves, and otherwise plays as the runner does."""

import random
from collections import Counter
from pathlib import Path
from typing import get_args

import numpy as np
import pytest

import dossim
from dossim.game import Kind
from simulator.engine.observing import cards_of
from simulator.engine.seats import player_at
from simulator.rules.files import load_rules

PARTY = Path(__file__).parents[2] / "examples" / "rules" / "party.toml"
SHOWDOWN = PARTY.with_name("showdown.toml")
TABLES = [
    (["greedy", "child"], {}),
    (["random", "casual", "learner:training=600"], {"set": "target_score=80"}),
    (["greedy", "tuned", "child", "random"], {"rules": PARTY, "set": "team_size=2"}),
    (["random", "planner"], {"set": ["bonus_lay=optional", "played_card=stays", "rounds=3"]}),
    (["blocker", "child"], {"set": ["must_match=true", "after_draw=drawn-card", "turn_draw=2"]}),
    (["random", "casual", "child"], {"set": ["scoring=own-hand", "elimination=true"]}),
    (["greedy", "greedy:label=other"], {"set": "turn_limit=10"}),
]


def move_shown(game, events):
    """The move that the next of some events shows, or else the pass or the draw."""
    event = events[len(game.events)]
    shown = (event["event"], tuple(event.get("cards", [event.get("card")])), event.get("on"))
    made = [move for move in game.moves() if (move.kind, move.cards, move.on) == shown]
    if made and event["seat"] == game.view().seat:
        return made[0]
    (move,) = (move for move in game.moves() if move.kind in ("pass", "draw"))
    return move


@pytest.mark.parametrize("seed", [1, 2, 3])
@pytest.mark.parametrize(("players", "options"), TABLES)
def test_a_scripted_seat_gets_the_events_of_the_runner_s_game(players, options, seed):
    events = list(dossim.replay(players, seed=seed, **options))
    game = dossim.Game([f"human:label={players[0]}", *players[1:]], seed=seed, **options)
    while not game.over:
        assert game.winner is None and game.seating[game.view().seat] == players[0]
        game.play(move_shown(game, events))
    assert game.events == events and game.moves() == []
    assert (game.winner, game.view().scores) == (events[-1]["winner"], events[-1]["scores"])


def test_with_no_human_it_plays_to_the_end_at_once():
    game = dossim.Game(["casual", "child"], seed=4)
    assert game.over and game.events == list(dossim.replay(["casual", "child"], seed=4))


def mask(cards):
    return np.uint64(sum(1 << card for card in cards)).astype(np.int64)


def exchange_hidden_cards(game, seat, chance):
    """Deal the pile and the other hands again, from the same cards. Return whether any moved."""
    state = game._state
    hands = [player_at(state, each).hand for each in range(len(game.seating)) if each != seat]
    before = [cards_of(hand) for hand in hands]
    hidden = [*map(int, state.pile[: state.in_pile]), *(card for own in before for card in own)]
    chance.shuffle(hidden)
    for hand, cards in zip(hands, before, strict=True):
        dealt = Counter(hidden.pop() for _ in cards)
        hand.count[:] = [dealt[card] for card in range(len(hand.count))]
        hand.points = sum(int(state.lookups.points[card]) for card in dealt.elements())
        hand.held, hand.twice = (mask(c for c in dealt if dealt[c] > n and c < 64) for n in (0, 1))
        hand.reach = 0
    state.pile[: state.in_pile] = hidden
    return before != [cards_of(hand) for hand in hands]


@pytest.mark.parametrize("rules", [PARTY, SHOWDOWN])
def test_the_view_and_the_moves_never_change_when_the_hidden_cards_do(rules):
    chance, exchanges = random.Random(1), 0
    game = dossim.Game(["human", "casual", "human"], rules=rules, seed=1)
    while not game.over:
        view, moves, state = game.view(), game.moves(), game._state.raw.copy()
        assert all(game.view(seat).effect is None for seat in {0, 1, 2} - {view.seat})
        exchanges += exchange_hidden_cards(game, view.seat, chance)
        assert (game.view(), game.moves()) == (view, moves)
        for field in "players", "pile":
            game._state.raw[field] = state[field]
        game.play(chance.choice(moves))
    assert exchanges > 30


def test_humans_make_every_kind_of_choice_and_each_does_what_it_says():
    parting = [{"when": "laid", "cards": [n], "do": do} for n, do in ((3, "give"), (4, "discard"))]
    rules, chance, kinds = load_rules(SHOWDOWN), random.Random(1), set()
    rules = rules.replace(effects=[*rules.effects, *parting], rounds=12)
    game = dossim.Game(["human"] * 4, rules=rules, seed=1)
    while not game.over:
        view, move, so_far = game.view(), chance.choice(game.moves()), len(game.events)
        game.play(str(move))
        kinds.add(move.kind)
        event = (game.events[so_far:] or [{}])[0]
        if move.kind in ("answer", "discard", "give"):
            assert (event["seat"], (event["card"],)) == (view.seat, move.cards)
            assert event.get("name") == move.name and view.effect.targets
        if move.kind == "target" and event:
            assert view.effect.name == event["name"] and event["targets"] == [move.target]
        if move.kind == "jump-in":
            assert event == {"event": "jump_in", "seat": view.seat} and move.cards == (move.on,)
    assert kinds == set(get_args(Kind))


def test_the_view_accounts_for_every_card():
    game = dossim.Game(["human:cards=3,head_start=20", "greedy"], set="played_card=stays", seed=2)
    view = game.view()
    assert view.hand == sorted(game.events[0]["hands"][view.seat], key=view.hand.index)
    assert (len(view.hand), view.scores[view.seat]) == (3, 20)
    while not game.over:
        view = game.view()
        lying_open = view.row + view.staying + view.discards
        assert len(lying_open) + sum(view.hand_sizes) + view.cards_in_pile == 108
        game.play(str(game.moves()[-1]))
    with pytest.raises(dossim.InputError, match="The game is over"):
        game.play("draw")


def test_a_move_that_is_not_legal_is_refused_and_changes_nothing():
    game = dossim.Game(["human", "greedy"], seed=1)
    before = game.view(), game.events
    for move in "pass", "lay R7", None, 0:
        with pytest.raises(dossim.InputError, match="Choose from: draw"):
            game.play(move)
    assert (game.view(), game.events) == before


def test_a_human_takes_no_trait_that_would_choose_for_them():
    with pytest.raises(dossim.InputError, match="has no slip"):
        dossim.Game(["human:slip=0.1", "greedy"])


def test_a_strategy_that_fails_is_named():
    @dossim.strategy
    def broken(view, move):
        return view.hand[50].points

    with pytest.raises(dossim.DossimError, match="broken"):
        game = dossim.Game(["human", broken], seed=1)
        while not game.over:
            game.play(game.moves()[-1])
