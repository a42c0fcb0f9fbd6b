"""numba checks no index unless told to, so one pass plays the extreme rules with checks on.

That pass compiles everything afresh, so it also shows that NUMBA_DISABLE_JIT stops none of it.
"""

import os
import subprocess
import sys

import pytest

import dossim
from dossim.execution.stalls import CureSearch
from simulator.compiler.jit import compile_entry
from simulator.engine.state import HISTORY_LENGTH, Cards

pytestmark = pytest.mark.slow


def watcher(view, move):
    """Reads the ends of all that a strategy can count or remember."""
    past = view.history
    assert 0 < len(past) <= HISTORY_LENGTH
    assert view.turn - 1 <= past[-1].turn <= view.turn
    assert view.cards_in_pile >= 0
    counts = view.held_wild_dos + view.row_wild_dos + view.discarded_wild_dos
    gains = move.effects_fired + move.cards_given + move.cards_gained + move.turns_gained
    names = len(move.centre.name) + (len(view.hand[-1].name) if view.cards_held else 0)
    aims = move.is_target + move.target_cards + move.target_score
    others = move.is_accept + move.is_answer + move.is_discard + move.is_jump_in
    return move.shed + counts + gains + names + view.hand_sizes[-1] + aims + others


STRATEGIES = ["greedy", "random", "planner", "tuned", "expert:rollouts=2,training=100", watcher]
OTHERS = ["random:forget=1", "greedy:slip=0.5,overlook=0.5,forget=0.5"] * 5
LIMITS = {"turn_limit": 40, "round_limit": 2, "target_score": 10_000, "double_match": "either"}
LARGEST = LIMITS | {
    "decks": 4,
    "number_copies": [10] * 10,
    "wild_number_copies": 10,
    "wild_dos_copies": 48,
    "wild_dos_points": 1_000,
    "wild_number_points": 1_000,
    "hand_size": 30,
    "row_size": 10,
    "bonus_draw": 10,
    "call_penalty": 10,
}
SMALLEST = LIMITS | {
    "colours": 1,
    "number_copies": [0] * 10,
    "wild_number_copies": 0,
    "hand_size": 1,
    "row_size": 1,
    "round_limit": 30,
}
# Every rollout plays to the end of the round, with thousands of moves at each decision.
BRIEF = {"turn_limit": 10, "round_limit": 1, "max_matches": 3}
# With triples a large hand has tens of thousands of moves, each to be looked ahead from.
FEWER_CARDS = {"hand_size": 4, "row_size": 2, "bonus_draw": 1, "unmatched_draw": 0}
NO_MATCHES = {"double_match": "off", "max_matches": 1, "after_draw": "none", "turn_limit": 400}
# The highest of these is the card whose bit in one word of a set of cards is the sign.
NEW_CARDS = [
    {"name": "A" * 30, "wild": True, "copies": 48, "points": 1_000},
    {"name": "B" * 30, "number": 0, "copies": 10},
    {"name": "C" * 30, "number": 20, "copies": 10},
]
EVERY_MATCH = {
    "cards": NEW_CARDS,
    "single_match": "number-or-colour",
    "double_match": "sum+difference+product+quotient",
    "triple_match": True,
    "played_card": "stays",
    "turn_draw": 10,
    "draw_until_match": True,
    "turn_limit": 10,
    "round_limit": 1,
}
EVERY_EFFECT = [
    {"when": "played", "do": "draw", "who": "others", "amount": 2},
    {"when": "matched", "do": "lay"},
    {"when": "laid", "do": "draw", "who": "me", "amount": 10},
    {"when": "row-cleared", "do": "clear-row"},
    {"when": "no-match", "do": "clear-row"},
    {"when": "played", "do": "score", "who": "others", "amount": 1_000},
    *({"when": "played", "do": do} for do in ("reverse", "play-again", "pass-hands", "count")),
    *({"when": "played", "do": "skip", "who": who} for who in ("me", "others", "previous")),
    *(
        {"when": "played", "do": "swap-hands", "who": who}
        for who in ("fewest-cards", "most-cards", "leader")
    ),
]
COUNT = {"when": "played", "do": "count"}
ALL_WILD = [card | {"wild": True, "copies": 48, "number": 20} for card in NEW_CARDS]
ONLY_DRAWING = {"single_match": "off", "double_match": "off", "draw_until_match": True}
EFFECTS = {"effects": EVERY_EFFECT, "clear_row_after": 1}
ELIMINATION = {"scoring": "own-hand", "elimination": True, "target_score": 30}
# The longest names, the highest card of all, the largest deck, and the most matches.
TWELVE_KINDS = [{"name": "語" * 29 + letter, "copies": 10} for letter in "ABCDEFGHIJKL"]
TWELVE_WILDS = [card | {"wild": True, "copies": 48, "number": 20} for card in TWELVE_KINDS]
TWELVE_ZEROS = [card | {"number": 0} for card in TWELVE_KINDS]
EVERY_CARD = ["red", "green", "blue", "yellow", "W2"]
CHOSEN = {"who": "chosen", "optional": True}
EVERY_CHOICE = [
    {"name": "Draw", "when": "played", "do": "draw", "amount": 10, "misses_turn": True, **CHOSEN},
    {"name": "Skip", "when": "laid", "do": "skip", "who": "next-two"},
    {"name": "Fine", "when": "turn-end", "do": "score", "who": "others", "amount": -1_000},
    {"name": "Out", "when": "drawn", "cards": ["R7"], "do": "knock-out", **CHOSEN},
    {"when": "drawn", "if": "cards_held > 20 * fewest_cards + next_cards", "do": "knock-out"},
    {"when": "last-card", "do": "draw", "who": "me", "up_to": 30, "if": "turn < 5"},
    {"when": "no-match", "do": "draw", "who": "others", "until": ["R7"]},
    {"when": "no-match", "do": "lay", "amount": 10, "optional": True},
    {"when": "matched", "do": "discard", "which": "same-colour"},
    {"when": "laid", "do": "discard", "which": "same-number", "who": "others"},
    {"when": "turn-end", "do": "discard", "amount": 10, **CHOSEN},
    {"when": "played", "do": "give", "amount": 10, "who": "others"},
    {"when": "played", "do": "steal", "amount": 10, "who": "others"},
    {"when": "turned-up", "do": "swap-hands", **CHOSEN},
    {"when": "turned-up", "do": "play-again", "optional": True},
    {"when": "turned-up", "do": "clear-row"},
]
ANSWERED = {"to": ["bonus", "Draw", "Skip", "Fine", "Out"], "with": EVERY_CARD}
EIGHT_ANSWERS = [
    *(ANSWERED | {"do": do, "add": add} for do in ("reflect", "pass-on") for add in (0, 1, 1_000)),
    ANSWERED | {"do": "cancel", "with": [1]},
    ANSWERED | {"do": "pass-on", "with": ["#"]},
]
CHOICES = {"effects": EVERY_CHOICE, "jump_in": True, "opening_row": "numbers", "turn_limit": 10}
ALL_AT_ONCE = CHOICES | {"effects": EVERY_CHOICE + EVERY_EFFECT, "answers": EIGHT_ANSWERS}
# With no cards parted with and few to answer with, rounds last and scores fall far.
LASTING = CHOICES | {
    "effects": EVERY_CHOICE[:6],
    "answers": [answer | {"with": ["R1"]} for answer in EIGHT_ANSWERS],
    "turn_limit": 40,
}
# Each card drawn fires 32 effects, and each of those draws up to 90 cards.
FLOOD = [{"when": "drawn", "do": "draw", "who": "others", "amount": 10}] * 32
ENDLESS = [{"when": "drawn", "do": do, "who": "me"} for do in ("draw", "discard")]
EXTREMES = [
    (10, LARGEST),
    (10, LARGEST | {"unmatched_draw": 5, "bonus_lay": "optional"}),
    # Penalties that outrun the matches put most of the deck in the two hands.
    (2, LARGEST | NO_MATCHES | {"unmatched_draw": 5, "turn_limit": 100}),
    # With few wilds and one match a turn, lays make the row grow.
    (10, LARGEST | NO_MATCHES | {"colours": 1, "wild_dos_copies": 0}),
    (2, SMALLEST | {"wild_dos_copies": 3}),
    (10, SMALLEST | {"wild_dos_copies": 11, "unmatched_draw": 5}),
    (2, SMALLEST | {"wild_dos_copies": 0, "number_copies": [0] * 7 + [1] * 3}),
    (3, SMALLEST | {"wild_dos_copies": 1, "number_copies": [1] * 10, "row_size": 8}),
    (10, LARGEST | EVERY_MATCH | EFFECTS | {"team_size": 5, "scoring": "own-hand"}),
    # A very large deck, and then all of it drawn in search of a match.
    (2, LARGEST | EVERY_MATCH | {"cards": ALL_WILD, "unmatched_draw": 5}),
    (2, LARGEST | ONLY_DRAWING | {"cards": ALL_WILD}),
    # Bonuses fill the hands with every card, which makes the longest lists of moves.
    (10, LARGEST | EVERY_MATCH),
    # Each card played puts 16 effects in the queue. With one colour, that is quick to weigh.
    (10, LARGEST | EVERY_MATCH | {"effects": [COUNT] * 16, "colours": 1, "turn_limit": 20}),
    (10, SMALLEST | EFFECTS | {"wild_dos_copies": 11, "team_size": 2, "played_card": "stays"}),
    (10, SMALLEST | ELIMINATION | {"wild_dos_copies": 11, "effects": EVERY_EFFECT[6:]}),
    (10, LARGEST | ALL_AT_ONCE | {"cards": TWELVE_KINDS, "team_size": 2}),
    (10, LARGEST | CHOICES | {"cards": TWELVE_KINDS, "scoring": "own-hand"}),
    (10, LARGEST | LASTING | {"cards": TWELVE_KINDS, "row_size": 2}),
    (6, LASTING | {"round_limit": 3, "team_size": 2}),
    (2, LARGEST | ONLY_DRAWING | {"cards": TWELVE_WILDS}),
    (3, LARGEST | EVERY_MATCH | {"cards": TWELVE_ZEROS}),
    (10, LARGEST | ONLY_DRAWING | {"cards": TWELVE_WILDS, "effects": FLOOD}),
    (2, SMALLEST | NO_MATCHES | {"wild_dos_copies": 9, "effects": ENDLESS, "single_match": "off"}),
    (10, SMALLEST | ELIMINATION | ALL_AT_ONCE | {"wild_dos_copies": 11}),
    (4, ALL_AT_ONCE | {"round_limit": 5, "hand_size": 3}),
]


def quick_enough(rules, strategy):
    """Cut the rules down for the strategies that would take minutes under them."""
    if rules.decks == 1 or strategy in ("greedy", "random", "planner"):
        return rules
    if strategy == "tuned":
        return rules.replace(**BRIEF) if rules.triple_match else rules
    return rules.replace(**BRIEF | (FEWER_CARDS if rules.triple_match else {}))


def play_the_extremes():
    CureSearch.run = lambda *_: None  # Most of these games stall, and cures are not the point.
    kinds, lowest = set(), 0
    for size, options in EXTREMES:
        rules = dossim.Rules(**options)
        games = size if rules.triple_match else 2 * size
        dossim.run(["greedy", *OTHERS][:size], games=games, seed=1, rules=rules)
        for strategy in STRATEGIES:
            played = quick_enough(rules, strategy)
            *events, last = dossim.replay([strategy, *OTHERS][:size], seed=1, rules=played)
            print(last["event"])
            kinds |= {event["event"] for event in events}
            lowest = min(lowest, *last["scores"])
    assert kinds >= {"answer", "discard", "pass_card", "knock_out", "jump_in"}
    assert lowest < -10_000


def read_past_the_end():
    def copies(cards: Cards, card: int) -> int:
        return cards.count[card]

    cards = Cards.zeroed()
    try:
        compile_entry(copies, "", cached=False)(cards, len(cards.count))
    except IndexError:
        print("checked")


def test_no_index_is_out_of_bounds_under_the_extreme_rules():
    done = subprocess.run(
        [sys.executable, "-P", __file__],
        env=os.environ | {"NUMBA_BOUNDSCHECK": "1", "NUMBA_DISABLE_JIT": "1"},
        capture_output=True,
        text=True,
    )
    assert done.returncode == 0, done.stderr
    assert done.stdout.split() == ["checked"] + ["end_game"] * len(EXTREMES) * len(STRATEGIES)


if __name__ == "__main__":
    read_past_the_end()
    play_the_extremes()
