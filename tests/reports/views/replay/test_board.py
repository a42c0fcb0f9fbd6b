"""The board that is rebuilt with no rules is the engine's own, under seeded mixes of them."""

import json
import lzma
import random
from collections import Counter
from dataclasses import replace
from itertools import islice

import pytest

from reports.views.replay import viewer
from reports.views.replay.board import Board
from simulator.cards import card_name
from simulator.results.migration import migrate
from simulator.results.saved_study import Replay, SavedStudy
from simulator.rules.deck import deck_of, points_of
from simulator.rules.effects import ACTIONS, WHEN, WHO
from simulator.rules.options import Rules
from simulator.running.replays import kept_replay
from simulator.running.tables import TableSetup
from strategies.players import read_players
from tests.test_samples import FOLDER

CARDS = [{"name": "Skip"}, {"name": "Zero", "number": 0}, {"name": "Any", "wild": True}]
HOUSE_RULE_KEYS = ("teams", "new_cards", "stays", "amount", "eliminated")
CHOICES = {
    "hand_size": [2, 4, 7],
    "row_size": [1, 2, 4],
    "colours": [2, 4],
    "single_match": ["number", "number-or-colour"],
    "double_match": ["sum", "either", "product+quotient"],
    "triple_match": [False, True],
    "played_card": ["discarded", "stays"],
    "turn_draw": [1, 2],
    "draw_until_match": [False, True],
    "clear_row_after": [0, 1, 2],
    "unmatched_draw": [0, 0, 1],
}
ENDINGS = [
    {},
    {"team_size": 2},
    {"team_size": 2, "scoring": "own-hand"},
    {"team_size": 3, "scoring": "rounds-won", "rounds": 3},
    {"scoring": "own-hand", "elimination": True},
    {"scoring": "own-hand", "rounds": 2},
]


def random_effect(rng):
    do = rng.choice(list(ACTIONS))
    effect = {"do": do, "when": rng.choice([w for w in WHEN.words if (w, do) != ("laid", "lay")])}
    if effect["when"] in ("played", "matched", "laid"):
        effect["cards"] = rng.sample([1, 3, 4, 5, 7, "red", "#", "W2", "Skip", "Any"], 2)
    if ACTIONS[do].who:
        one_other = [who for who in WHO.words if who not in ("me", "others")]
        effect["who"] = rng.choice(one_other if do == "swap-hands" else WHO.words)
    return effect | ({"amount": rng.randint(1, 3)} if ACTIONS[do].most else {})


def random_replay(seed):
    rng = random.Random(seed)
    options = {key: rng.choice(values) for key, values in CHOICES.items()}
    options |= {"target_score": 120, "turn_limit": 60, **ENDINGS[seed % len(ENDINGS)]}
    rules = Rules(**options, cards=CARDS, effects=[random_effect(rng) for _ in range(6)])
    size = rules.team_size * (2 if rules.team_size == 3 else rng.randint(2, 3)) + (seed % 6 == 4)
    players = read_players(["casual:head_start=7", *["greedy"] * (size - 1)])
    return kept_replay(TableSetup(rules, players, seed), 0, "chosen", most=1_000)


def hand_points(board, seats, rules):
    held = (card for seat in seats for card in board.hands[seat])
    return sum(points_of(board.cards[card], rules) for card in held)


def check_scores(event, board, rules):
    """The gains are right only if the hands, and all that effects have scored, are."""
    seats, winner, scoring = range(len(board.names)), event["winner"], rules.scoring
    winners = [] if winner is None else board.team_of(winner)
    gains = [0 for _ in seats]
    if winner is not None:
        assert board.hands[winner] == []
        assert event["points"] == hand_points(board, set(seats) - set(winners), rules)
        won = event["points"] if scoring == "winner-takes" else 1
        own = [hand_points(board, board.team_of(seat), rules) for seat in seats]
        gains = own if scoring == "own-hand" else [won * (seat in winners) for seat in seats]
    assert board.gains == gains


def following(seat, board):
    step = -1 if board.is_reversed else 1
    return board.playing[(board.playing.index(seat) + step) % len(board.playing)]


def check_game(replay):
    """Playing a card that is not in the hand or the row raises ValueError in `follow`."""
    board, rules, due = Board(replay.head_starts), replay.rules, None
    deck = Counter(card_name(card, rules.cards) for card in deck_of(rules))
    for event in board.follow(replay.events):
        assert Counter(card for cards in [board.row, *board.hands] for card in cards) <= deck
        match event["event"]:
            case "deal":
                due = event["starter"]
                assert board.playing == [seat for seat, hand in enumerate(board.hands) if hand]
            case "begin_turn":
                assert (board.to_play, board.skips[due]) == (due, 0)
            case "end_turn":
                again = any(each.get("do") == "play-again" for each in board.turn_events)
                due = due if again else following(due, board)
            case "skip":
                assert event["seat"] == due and board.skips[due] >= 0
                due = following(due, board)
            case "refill":
                assert len(board.row) <= rules.row_size
            case "end_round":
                check_scores(event, board, rules)
            case "end_game" if rules.elimination and event["winner"] is not None:
                assert board.playing == [event["winner"]]


@pytest.mark.slow
def test_the_board_agrees_with_the_engine_under_any_rules():
    seen = set()
    for seed in range(36):
        replay = random_replay(seed)
        check_game(replay)
        assert len(list(viewer.steps(replay))) == len(replay.events)
        seen |= {event.get("do", event["event"]) for event in replay.events}
        seen |= {key for event in replay.events for key in event}
    assert seen >= {*ACTIONS, "clear_row", "end_game", *HOUSE_RULE_KEYS}


@pytest.mark.slow
@pytest.mark.parametrize("seed", range(12))
def test_a_replay_stored_without_the_keys_of_house_rules_gets_them(seed):
    replay = random_replay(seed)
    events = [{key: e[key] for key in e if key not in HOUSE_RULE_KEYS} for e in replay.events]
    stored = json.loads(lzma.decompress((FOLDER / "format-2" / "run.json.xz").read_bytes()))
    stored["evidence"]["replays"] = [vars(replace(replay, events=events))]
    migrate(stored)
    assert SavedStudy.from_json(stored).replays == [replay]


@pytest.mark.slow
def test_a_replay_can_be_cut_after_any_event():
    whole = random_replay(1)
    for kept in range(1, 40):
        cut = Replay("chosen", 0, whole.events[:kept], whole.head_starts, True, {}, whole.changes)
        assert list(viewer.steps(cut)) == list(islice(viewer.steps(whole), kept))
