"""The engine's games, event by event, against the oracle's."""

import random
import runpy
from collections import Counter
from copy import deepcopy

import pytest

import dossim
from simulator.rules.options import OPTIONS
from simulator.rules.presets import PRESETS
from strategies.features.vocabulary import WORDS
from tests import oracle
from tests.oracle_words import move_words, view_words

SCORES = {"greedy": oracle.greedy, "random": None}
MIXES = {
    "hand_size": [1, 2, 3, 5, 12, 30],
    "row_size": [1, 3, 4, 10],
    "target_score": [1, 50, 120],
    "single_round": [True],
    "next_starter": ["rotate", "winner", "lowest-score"],
    "decks": [2, 4],
    "colours": [1, 2, 3],
    "number_copies": [[1] * 10, [3, 2, 1, 0, 0, 0, 0, 0, 0, 0], [0, 0, 0, 0, 0, 1, 1, 1, 1, 1]],
    "wild_number_copies": [0, 1, 10],
    "wild_dos_copies": [0, 1, 48],
    "wild_dos_points": [0, 5, 1_000],
    "wild_number_points": [0, 5, 1_000],
    "double_match": ["difference", "either", "off"],
    "max_matches": [1, 2, 3],
    "must_match": [True],
    "colour_bonus": ["single", "double", "off"],
    "bonus_lay": ["optional"],
    "bonus_draw": [0, 2, 10],
    "after_draw": ["drawn-card", "none"],
    "lay_after_draw": [False],
    "unmatched_draw": [1, 5],
    "call_penalty": [0, 1, 10],
    "turn_limit": [10, 25],
    "round_limit": [1, 3],
}
TRAITS = {"forget": [1], "overlook": [1], "cards": [1, 2, 9], "head_start": [10, 40]}
SHORT = {"turn_limit": 60, "round_limit": 8}
# With long rows and large hands, brute force is slow and `planned` cuts its search short.
SMALL = MIXES | {
    "hand_size": [2, 3, 4],
    "row_size": [1, 3],
    "bonus_draw": [0, 2],
    "unmatched_draw": [0],
    "call_penalty": [1],
    "turn_limit": [10],
}


def games_of(seats, rules, games, seed):
    specs = [
        f"{strategy}:" + ",".join(f"{k}={v}" for k, v in {"label": f"P{at}", **traits}.items())
        for at, (strategy, traits) in enumerate(seats)
    ]
    events = []
    for event in dossim.replay(specs, game=0, games=games, seed=seed, rules=rules):
        events.append(event)
        if event["event"] == "end_game":
            yield events
            events = []


def check(seats, rules, games=1, seed=1, scores=SCORES):
    """Hold some games to the oracle, and count what happened in them."""
    players = {
        f"P{at}": oracle.Player(scores[strategy], **traits)
        for at, (strategy, traits) in enumerate(seats)
    }
    seen = Counter()
    for events in games_of(seats, rules, games, seed):
        seen += oracle.Game(rules.to_dict(), players, events).check()
    assert seen["end_game"] == games
    return seen


def some_of(choices, share, chance):
    return {key: chance.choice(each) for key, each in choices.items() if chance.random() < share}


def mixed_table(chance, strategies, mixes=MIXES, base=SHORT, traits=TRAITS):
    """Seats and rules, drawn again until the game can be played."""
    while True:
        rules = dossim.Rules(**base | some_of(mixes, chance.choice([0.15, 0.4, 0.7]), chance))
        size = chance.choice([2, 2, 3, 3, 4, 4, 5, 6, 7, 8, 9, 10])
        seats = [(chance.choice(strategies), some_of(traits, 0.25, chance)) for _ in range(size)]
        dealt = rules.row_size + sum(own.get("cards", rules.hand_size) for _, own in seats)
        ahead = max(own.get("head_start", 0) for _, own in seats)
        if dealt <= len(oracle.deck(rules.to_dict())) and ahead < rules.target_score:
            return seats, rules


def test_every_option_is_in_the_mix():
    assert list(MIXES) == list(OPTIONS)


@pytest.mark.parametrize("preset", PRESETS)
@pytest.mark.parametrize("players", [2, 4])
def test_whole_games_under_each_preset(preset, players):
    seats = [("greedy", {}), ("random", {})] * (players // 2)
    assert check(seats, PRESETS[preset], games=4)["match"] > 0


def test_mixed_options_players_and_traits():
    chance, seen = random.Random(1), Counter()
    for seed in range(200):
        seen += check(*mixed_table(chance, ["greedy", "greedy", "random"]), games=2, seed=seed)
    rare = ["reshuffle", "nothing to draw", "out of turns", "out of rounds", "unmatched", "call"]
    assert min(seen[what] for what in rare) >= 20, seen


@pytest.mark.parametrize("after_draw", ["any", "drawn-card", "none"])
@pytest.mark.parametrize("spare_cards", [0, 1, 3])
def test_tiny_decks_that_run_out(after_draw, spare_cards):
    rules = dossim.Rules(
        **SHORT,
        hand_size=2,
        colours=1,
        number_copies=[1, 0, 1, 1, 1, 1, 1, 1, 1, 0],
        wild_number_copies=0,
        wild_dos_copies=spare_cards,
        after_draw=after_draw,
    )
    seen = check([("greedy", {"forget": 1}), ("greedy", {}), ("random", {})], rules, games=15)
    assert min(seen["reshuffle"], seen["nothing to draw"], seen["call"]) > 0


def test_each_call_that_is_due_is_a_separate_chance_of_being_caught():
    seen = check([("greedy", {"forget": 0.4})] * 4, dossim.Rules(hand_size=3), games=40)
    assert seen["at risk"] > 500
    error = (0.4 * 0.6 / seen["at risk"]) ** 0.5
    assert seen["caught"] / seen["at risk"] == pytest.approx(0.4, abs=4 * error)


def erratic_source():
    """A strategy whose score is a hash of every word, so that one wrong word changes its play."""
    terms = [
        # The odd offset keeps a fraction away from the points where rounding could differ.
        f"int({word.owner}.{name} * 97 + 100.318)"
        for name, word in WORDS.items()
        if name != "random"
    ]
    lines = ["from dossim import strategy", "@strategy", "def erratic(view, move):", "    mix = 1"]
    lines += [f"    mix = (mix * mix + {term}) % 1_000_003" for term in terms]
    for cards in ("view.hand", "view.row", "view.discards", "move.cards"):
        lines += [
            "    mix = mix * mix % 1_000_003",
            f"    for card in {cards}:",
            "        mix += card.number + 11 * card.points + 101 * (card.colour == 'G')",
        ]
    lines += [
        "    for size in view.hand_sizes:",
        "        mix = (mix * mix + size) % 1_000_003",
        "    for event in view.history:",
        "        mix += len(event.kind) + 17 * event.player + 101 * event.turn",
        "        mix += event.colour_bonus",
        "        mix = (mix * mix + event.centre.points) % 1_000_003",
        "        for card in event.cards:",
        "            mix = (mix * mix + card.number + 13 * (card.colour == 'G')) % 1_000_003",
    ]
    # Few scores, so that many moves tie.
    return "\n".join([*lines, "    return mix * mix % 1_000_003 % 8\n"])


@pytest.mark.slow
def test_every_word_that_a_strategy_reads_with_passes_and_declined_lays(tmp_path):
    path = tmp_path / "erratic.py"
    path.write_text(erratic_source(), encoding="utf-8")
    erratic = runpy.run_path(str(path))["erratic"]
    scores = SCORES | {path: lambda game, move: erratic(view_words(game), move_words(game, move))}
    base = {"hand_size": 5, "turn_limit": 16, "round_limit": 3}
    traits = {"forget": [1], "cards": [1, 6], "head_start": [10]}
    chance, seen = random.Random(2), Counter()
    for seed in range(80):
        seats, rules = mixed_table(chance, [path, path, "greedy"], SMALL, base, traits)
        seen += check(seats, rules, seed=seed, scores=scores)
    assert min(seen["declined match"], seen["declined lay"]) >= 10, seen


def test_the_oracle_notices_any_event_that_is_missing_or_changed():
    seats, rules = [("greedy", {})] * 2, dossim.Rules(round_limit=2)
    [events] = games_of(seats, rules, games=1, seed=1)
    players = {name: oracle.Player(oracle.greedy) for name in events[0]["seating"]}
    for at, event in enumerate(events[1:-1], start=1):
        forgeries = [events[:at] + events[at + 1 :]]
        for key in {"seat", "bonus", "points", "starter"} & set(event):
            forgeries.append(deepcopy(events))
            forgeries[-1][at][key] = event[key] + 1
        for forged in forgeries:
            with pytest.raises((AssertionError, KeyError)):
                oracle.Game(rules.to_dict(), players, forged).check()
