"""The board that is rebuilt with no rules is the engine's own, under seeded mixes of them."""

import io
import json
import lzma
import random
from collections import Counter
from contextlib import suppress
from dataclasses import replace
from functools import cache

import pytest

from reports.views.replay import transcript, viewer
from reports.views.replay.board import Board
from simulator.cards import card_name
from simulator.errors import InputError
from simulator.results.migration import migrate
from simulator.results.saved_study import SavedStudy
from simulator.rules.deck import deck_of, points_of
from simulator.rules.effects import keys_unused_by
from simulator.rules.options import Rules
from simulator.rules.terms import ACTIONS, REPLIES, TARGETS, TRIGGERS
from simulator.running.replays import kept_replay, stalled_position
from simulator.running.tables import TableSetup
from strategies.players import read_players
from tests.test_samples import FOLDER

CARDS = [{"name": "Skip"}, {"name": "Zero", "number": 0}, {"name": "Any One", "wild": True}]
CARDS += [{"name": f"Spare {n}", "copies": n // 8} for n in range(9)]
FILTERS = [1, 3, 4, 5, 7, "red", "#", "W2", "Skip", "Any One", "Spare 8"]
HOUSE_RULE_KEYS = ("teams", "new_cards", "stays", "amount", "misses_turn", "add", "eliminated")
ENDS = ("knock_out", "end_turn")  # Of a player's part in a round.
SEEDS = 60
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
    "jump_in": [False, True],
    "opening_row": ["any", "numbers"],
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
    do, when = rng.choice([*ACTIONS, "score", "skip", "swap-hands"]), rng.choice(list(TRIGGERS))
    effect = {"do": do, "when": when, "cards": rng.sample(FILTERS, 2)}
    effect |= {"who": rng.choice(list(TARGETS)), "optional": rng.random() < 0.2}
    effect |= {
        "amount": rng.randint(-3 if do == "score" else 1, 3),
        "misses_turn": rng.random() < 0.5,
    }
    return {key: effect[key] for key in effect if key not in keys_unused_by(when, do)}


def random_answer(rng, rules):
    to = rng.sample(["bonus", *(effect.name for effect in rules.effects)], 2)
    answer = {"to": to, "with": rng.sample(["red", "green", "blue", 5], 2)}
    return answer | {"do": rng.choice(list(REPLIES)), "add": rng.randint(0, 2)}


def random_rules(rng, **options):
    """Entries are added one by one, and any that is refused is drawn again."""
    rules = Rules(**options, cards=CARDS)
    while len(rules.effects) < 6:
        with suppress(InputError):
            rules = rules.replace(effects=[*rules.effects, random_effect(rng)])
    for _ in range(12):
        with suppress(InputError):
            rules = rules.replace(answers=[*rules.answers, random_answer(rng, rules)])
    return rules


@cache
def random_table(seed):
    rng = random.Random(seed)
    options = {key: rng.choice(values) for key, values in CHOICES.items()}
    options |= {"target_score": 120, "turn_limit": 60, **ENDINGS[seed % len(ENDINGS)]}
    rules = random_rules(rng, **options, round_limit=8)
    size = rules.team_size * (2 if rules.team_size == 3 else rng.randint(2, 3)) + (seed % 6 == 4)
    specs = ["casual:head_start=7", *rng.choices(["greedy", "random"], k=size - 1)]
    return TableSetup(rules, read_players(specs), seed)


def random_replay(seed, most=1_000):
    return kept_replay(random_table(seed), 0, "chosen", most=most)


def hand_points(board, seats, rules):
    held = (card for seat in seats for card in board.hands[seat])
    return sum(points_of(board.cards[card], rules) for card in held)


def check_scores(event, board, rules):
    """The gains are right only if the hands, and all that effects have scored, are."""
    seats, winner, scoring = range(len(board.names)), event["winner"], rules.scoring
    winners = [] if winner is None else board.team_of(winner)
    gains = [0 for _ in seats]
    if winner is not None:
        is_last = set(board.order_of_play) <= set(winners)
        assert is_last or board.hands[winner] == []
        assert event["points"] == hand_points(board, set(seats) - set(winners), rules)
        won = event["points"] if scoring == "winner-takes" else 1
        own = [hand_points(board, board.team_of(seat), rules) for seat in seats]
        own = [0 if is_last and seat in winners else own[seat] for seat in seats]
        gains = own if scoring == "own-hand" else [won * (seat in winners) for seat in seats]
    assert board.gains == gains


def in_round_from(seat, board, first=0):
    """Return the first seat in the round, going from one in the order of play."""
    size, step = len(board.names), -1 if board.is_reversed else 1
    seats = ((seat + step * away) % size for away in range(first, size + 1))
    return next(each for each in seats if each in board.order_of_play)


def next_due(board, otherwise):
    again = [each["seat"] for each in board.turn_events if each.get("do") == "play-again"]
    return in_round_from(again[-1], board) if again else otherwise


def check_game(replay):
    """Playing a card that is not in the hand or the row raises ValueError in `follow`."""
    board, rules, due = Board(replay.head_starts), replay.rules, None
    deck = Counter(card_name(card, rules.cards) for card in deck_of(rules))
    for event in board.follow(replay.events):
        assert Counter(card for cards in [board.row, *board.hands] for card in cards) <= deck
        assert event.get("seat") not in board.knocked_out or event["event"] in ENDS
        match event["event"]:
            case "deal":
                due = event["starter"]
                assert board.playing == [seat for seat, hand in enumerate(board.hands) if hand]
            case "end_opening":
                due = next_due(board, in_round_from(due, board))
            case "end_turn":
                assert board.to_play == due or board.turn_events[0]["event"] == "jump_in"
                due = next_due(board, in_round_from(board.to_play, board, first=1))
            case "begin_turn":
                assert not board.skips[board.to_play]
            case "skip":
                assert event["seat"] == due and board.skips[due] >= 0
                due = in_round_from(due, board, first=1)
            case "refill":
                assert len(board.row) <= rules.row_size
            case "end_round":
                check_scores(event, board, rules)
            case "end_game" if rules.elimination and event["winner"] is not None:
                assert board.playing == [event["winner"]]
    return board


@pytest.mark.slow
def test_the_board_agrees_with_the_engine_under_any_rules():
    seen = set()
    for seed in range(SEEDS):
        replay = random_replay(seed)
        board = check_game(replay)
        if not replay.cut:
            table = random_table(seed)
            last = stalled_position(table, 0)
            seats = [board.names.index(name) for name in table.names]
            assert [board.hand(seat) for seat in seats] == last["hands"]
            assert [board.scores[seat] for seat in seats] == last["scores"]
            assert sorted(board.row) == sorted(last["row"])
        assert len(list(viewer.steps(replay))) == len(replay.events)
        transcript.show(replay.events[:150], replay.head_starts, io.StringIO(), replay.rules)
        seen |= {event.get("do", event["event"]) for event in replay.events}
        seen |= {key for event in replay.events for key in event}
    assert seen >= {*ACTIONS, *REPLIES, *HOUSE_RULE_KEYS}
    assert seen >= {"clear_row", "end_game", "jump_in", "knock_out", "pass_card"}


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
def test_a_replay_that_is_cut_short_shows_what_the_whole_one_does():
    whole = list(viewer.steps(random_replay(1)))
    for most in range(1, 60):
        cut = random_replay(1, most)
        assert list(viewer.steps(cut)) == whole[: len(cut.events)]
