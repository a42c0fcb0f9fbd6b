"""The engine's games, event by event, against the oracle's."""

import random
import tomllib
from collections import Counter
from contextlib import suppress
from copy import deepcopy
from functools import partial
from math import comb
from pathlib import Path

import pytest

import dossim
from simulator.cards import MAX_NEW_CARDS
from simulator.rules import effects, terms
from simulator.rules.answers import MAX_ANSWERS
from simulator.rules.idle import why_never
from simulator.rules.options import OPTIONS, PRESETS, differences
from tests import oracle
from tests.oracle import mixes
from tests.oracle.checking import check, games_of
from tests.oracle.choices import KINDS
from tests.oracle.listing import ListChecker
from tests.oracle.mixes import SHORT, Mix, mixed_table

GREEDY, RANDOM = ("greedy", {}), ("random", {})
MATCHES_SCORE = {"when": "matched", "do": "score", "who": "others", "amount": 100}
SHOWDOWN = tomllib.loads(
    (Path(__file__).parents[3] / "examples/rules/showdown.toml").read_text("utf-8")
)
RARE = [
    *["reshuffle", "nothing to draw", "out of turns", "out of rounds", "unmatched draw"],
    *["call draw", "drew on", "stale row", "skip", "dropped by going out", "eliminated"],
    *["starter had left", "triple", "single by colour", "new card played"],
    *["dropped by a knock-out", "dropped by its if", "first card replaced"],
    *["kept in by a last card", "one side left", "won before a turn", "won out of turn"],
    *["score below 0", "bonus answered", "chain", "amount raised", "declined lay"],
]
DECISIONS = [
    f"{kind} {outcome} by {who}"
    for kind in KINDS
    for outcome in ("taken", "declined")
    for who in ("random", "common sense")
    if outcome == "taken" or kind in ("accept", "answer") or (kind, who) == ("jump_in", "random")
]
LISTS = {"cards": MAX_NEW_CARDS, "effects": effects.MAX_EFFECTS, "answers": MAX_ANSWERS}
MOST_PLAYS = 50_000


class TooManyPlaysError(Exception):
    pass


class Limited(oracle.Game):
    """Leaves a game after trying MOST_PLAYS. A few with huge hands would take most of the time."""

    def begin(self, guesses):
        super().begin(guesses)
        self.plays = 0

    def all_matches(self):
        if self.plays > MOST_PLAYS:
            self.seen["left early"] += 1
            raise TooManyPlaysError
        self.plays += comb(len(set(self.hand)), 2 + self.rules["triple_match"])
        return super().all_matches()

    def check(self):
        with suppress(TooManyPlaysError):
            super().check()
        return self.seen


class LimitedListChecker(Limited, ListChecker):
    pass


def check_mix(mix, seed):
    """Comparing every position's list of matches is slow, so one mix in three has that too."""
    referee = Limited if seed % 3 else partial(LimitedListChecker, mix.rules)
    return check(mix, seed=seed, referee=referee)


@pytest.fixture(scope="module")
def mixed_games():
    """Some mixes that have been held to the oracle, each with the counts of what happened."""
    chance = random.Random(1)
    tables = [mixed_table(chance, ["greedy", "greedy", "random"]) for _ in range(300)]
    return [(mix, check_mix(mix, seed)) for seed, mix in enumerate(tables)]


def test_the_mixes_reach_the_rare_corners_of_the_rules(mixed_games):
    seen = sum((counts for _, counts in mixed_games), Counter())
    assert {what: seen[what] for what in RARE + DECISIONS if seen[what] < 3} == {}
    assert seen["out of effects"] > 0
    assert seen["positions"] > 2_000
    assert seen["left early"] < len(mixed_games) / 20


def test_the_mixes_change_every_option_at_every_size_of_table(mixed_games):
    changed = Counter(
        key for mix, _ in mixed_games for key in differences(dossim.Rules(), mix.rules)
    )
    assert {key: changed[key] for key in OPTIONS if changed[key] < 10} == {}
    assert {len(mix.seats) for mix, _ in mixed_games} == set(range(2, 11))
    most = [max(len(mix.options[key]) for mix, _ in mixed_games) for key in LISTS]
    assert most == [*LISTS.values()]
    assert list(mixes.OPTIONS) == list(OPTIONS)


def test_the_mixes_carry_out_every_trigger_filter_action_target_and_reply(mixed_games):
    seen = sum((counts for _, counts in mixed_games), Counter())
    choices = {
        "when": effects.WHEN,
        "match": effects.MATCH,
        "do": effects.DO,
        "which": effects.WHICH,
    }
    words = {f"{key}={word}" for key, choice in choices.items() for word in choice.words}
    aimed = [do for do, action in effects.ACTIONS.items() if action.who]
    words |= {f"{do} {who}" for do in aimed for who in effects.WHO.words}
    words |= {f"{do} answered" for do in aimed} | {f"reply={do}" for do in terms.REPLIES}
    words |= {f"with {key}" for key in effects.EFFECT_MEANINGS}
    words |= {f"if={condition}" for condition in mixes.CONDITIONS}
    refused = {"swap-hands others", "swap-hands next-two", "swap-hands me", "give me", "steal me"}
    assert {word for word in words if not seen[word]} == refused
    assert all(word in " ".join(mixes.CONDITIONS).split() for word in terms.CONDITION_WORDS)


def test_no_effect_happens_that_a_warning_says_never_can(mixed_games):
    warned = [
        seen[f"name={effect.name}"]
        for mix, seen in mixed_games[-100:]
        for effect in mix.rules.effects
        if why_never(effect, mix.rules)
    ]
    assert len(warned) > 20
    assert not any(warned)


@pytest.mark.parametrize("preset", PRESETS)
@pytest.mark.parametrize("players", [2, 4])
def test_whole_games_under_each_preset(preset, players):
    mix = Mix([GREEDY, RANDOM] * (players // 2), PRESETS[preset].to_dict())
    assert check(mix, games=4)["match"] > 0


@pytest.mark.parametrize("players", [2, 4, 8])
def test_whole_games_of_showdown(players):
    seen = check(Mix([GREEDY, RANDOM] * (players // 2), SHOWDOWN), games=5)
    assert min(seen["answer"], seen["knock_out"], seen["discard"]) > 0


@pytest.mark.parametrize("after_draw", ["any", "drawn-card", "none"])
@pytest.mark.parametrize("spare_cards", [0, 1, 3])
def test_tiny_decks_that_run_out(after_draw, spare_cards):
    options = SHORT | {
        "hand_size": 2,
        "colours": 1,
        "number_copies": [1, 0, 1, 1, 1, 1, 1, 1, 1, 0],
        "wild_number_copies": 0,
        "wild_dos_copies": spare_cards,
        "after_draw": after_draw,
    }
    seen = check(Mix([("greedy", {"forget": 1}), GREEDY, RANDOM], options), games=15)
    assert min(seen["reshuffle"], seen["nothing to draw"], seen["call draw"]) > 0


@pytest.mark.parametrize(
    ("players", "ending", "corner"),
    [
        (3, {"scoring": "rounds-won", "rounds": 2}, "tie played off"),
        (6, {"scoring": "own-hand", "team_size": 2, "target_score": 10}, "tie played off"),
        (3, {"scoring": "own-hand", "elimination": True, "effects": [MATCHES_SCORE]}, "spared"),
    ],
)
def test_close_endings(players, ending, corner):
    low_cards = {"number_copies": [10, 10] + [0] * 8, "wild_number_copies": 0, "wild_dos_copies": 0}
    assert check(Mix([GREEDY] * players, {"hand_size": 3} | low_cards | ending), 40)[corner] >= 3


def test_each_call_that_is_due_is_a_separate_chance_of_being_caught():
    seen = check(Mix([("greedy", {"forget": 0.4})] * 4, {"hand_size": 3}), games=40)
    assert seen["at risk"] > 500
    error = (0.4 * 0.6 / seen["at risk"]) ** 0.5
    assert seen["caught"] / seen["at risk"] == pytest.approx(0.4, abs=4 * error)


def test_the_oracle_notices_any_event_that_is_missing_or_changed():
    fired = [
        {"when": "matched", "cards": ["red", "green"], "do": do} for do in ("skip", "clear-row")
    ]
    fired += [{"when": "matched", "cards": ["blue"], "do": do} for do in ("give", "discard")]
    fired += [{"when": "laid", "do": "knock-out", "if": "players > 4"}]
    answers = [{"to": ["effect 1"], "with": [1, 3, 4], "do": "reflect"}]
    options = {"round_limit": 2, "effects": fired, "answers": answers, "jump_in": True}
    mix = Mix([GREEDY] * 5, options)
    [events] = games_of(mix, games=1, seed=1)
    kinds = {
        "effect",
        "skip",
        "clear_row",
        "answer",
        "discard",
        "pass_card",
        "knock_out",
        "jump_in",
    }
    assert kinds <= {event["event"] for event in events}
    players = {name: oracle.Player(oracle.greedy) for name in events[0]["seating"]}
    oracle.Game(mix.oracle_rules, players, events).check()
    for at, event in enumerate(events[1:-1], start=1):
        forgeries = [events[:at] + events[at + 1 :]]
        for key in {"seat", "bonus", "points", "starter", "targets", "scores", "to"} & set(event):
            forgeries.append(deepcopy(events))
            forgeries[-1][at][key] += [0] if isinstance(event[key], list) else 1
        for forged in forgeries:
            with pytest.raises((AssertionError, KeyError)):
                oracle.Game(mix.oracle_rules, players, forged).check()
