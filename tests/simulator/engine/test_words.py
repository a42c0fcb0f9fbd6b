"""What strategies read, against the oracle: it must make every move that they make."""

import random
import runpy
from collections import Counter
from contextlib import suppress
from itertools import cycle

import pytest

from strategies.features.families import FAMILIES
from strategies.features.vocabulary import WORDS
from tests.oracle.checking import SCORES, check
from tests.oracle.choices import KINDS
from tests.oracle.lookahead import planned_match
from tests.oracle.mixes import CARD_NAMES, OPTIONS, mixed_table
from tests.oracle.words import move_words, view_words

pytestmark = pytest.mark.slow

OWNERS = {name: word.owner for name, word in WORDS.items() if name != "random"} | {
    f"{family.__name__}_{card}": owner
    for (family, (owner, _)), card in zip(FAMILIES.items(), cycle(CARD_NAMES))
}
SMALL = OPTIONS | {
    "hand_size": [2, 3, 4],
    "row_size": [1, 3],
    "bonus_draw": [0, 2],
    "turn_draw": [2],
    "unmatched_draw": [0],
    "call_penalty": [1],
    "turn_limit": [10],
}
BASE = {"hand_size": 5, "number_copies": [2] * 10, "turn_limit": 12, "round_limit": 3}
TRAITS = {"forget": [1], "cards": [1, 6], "head_start": [10]}


class TooManyCardsError(Exception):
    """With long rows and large hands, brute force is slow and `planned` cuts its search short."""


def check_strategy(path, score, mixes, seed, decides):
    """Count what happened in some mixed games, and how often each word was not zero."""
    chance, seen, waiting = random.Random(seed), Counter(), {}

    def scores_of(game):
        if len(game.hands[game.deciding]) * len(game.row) > 24:
            raise TooManyCardsError
        view, planned = view_words(game), planned_match(game)
        words = {move: move_words(game, move, planned) for move in game.offered}
        for each in (view, *words.values()):
            seen.update(name for name, value in vars(each).items() if value)
        return {move: score(view, words[move]) for move in words}

    def noting_words(game, move):
        if not waiting:  # Each move is scored once, so this is the first of a decision.
            waiting.update(scores_of(game))
        return waiting.pop(move)

    for number in range(mixes):
        mix = mixed_table(chance, [path, path, "greedy"], SMALL, BASE, TRAITS)
        with suppress(TooManyCardsError):
            scores = SCORES | {path: noting_words}
            seen.update(check(mix, games=2, seed=number, scores=scores, decides=decides))
    return seen


def erratic_source():
    """A strategy whose score is a hash of every word, so that one wrong word changes its play."""
    terms = [
        # The odd offset keeps a fraction away from the points where rounding could differ.
        f"int({owner}.{name} * 97 + 100_000.318)"
        for name, owner in OWNERS.items()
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
        "    for card in move.cards:",
        "        mix += 503 * card.has_number + 1009 * len(card.name)",
        "    for size in view.hand_sizes:",
        "        mix = (mix * mix + size) % 1_000_003",
        "    for event in view.history:",
        "        mix += len(event.kind) + 17 * event.player + 101 * event.turn",
        "        mix += event.colour_bonus + 7 * event.to",
        "        mix = (mix * mix + event.centre.points) % 1_000_003",
        "        for card in event.cards:",
        "            mix = (mix * mix + card.number + 13 * (card.colour == 'G')) % 1_000_003",
    ]
    # Few scores, so that many moves tie.
    return "\n".join([*lines, "    return mix * mix % 1_000_003 % 8\n"])


def test_every_word_that_a_python_strategy_reads_with_passes_and_declined_lays(tmp_path):
    path = tmp_path / "erratic.py"
    path.write_text(erratic_source(), encoding="utf-8")
    erratic = runpy.run_path(str(path))["erratic"]
    seen = check_strategy(path, erratic, mixes=100, seed=2, decides=KINDS)
    rare = [*OWNERS, "declined match", "declined lay", "eliminated", "do=reverse"]
    rare += [f"{kind} declined by strategy" for kind in ("accept", "answer", "jump_in")]
    assert {what for what in rare if not seen[what]} == set()


def test_a_toml_strategy_weighs_triples_effects_and_new_cards(tmp_path):
    new = ["is_triple", "effects_fired", "cards_given", "cards_gained", "turns_gained"]
    new += ["is_target", "target_cards", "is_answer"]  # Its other decisions are common sense.
    names = [*new, "played_3", "played_Skip", "played_Swap", "laid_Swap", "matched_Zero"]
    chance = random.Random(1)
    weights = {name: chance.randint(-20, 50) for name in names} | {"shed": 10}
    add = "(held_Skip - 2 * row_Swap + 3 * discarded_Zero) * points + 40 * played_Zero"
    lines = ["[weights]", *(f"{name} = {weight}" for name, weight in weights.items())]
    path = tmp_path / "weights.toml"
    path.write_text("\n".join([*lines, "[[rules]]", "when = true", f'add = "{add}"']), "utf-8")

    def score(view, move):
        words = vars(view) | vars(move)
        return sum(words[name] * weight for name, weight in weights.items()) + eval(add, words)

    seen = check_strategy(path, score, mixes=30, seed=2, decides=("target", "answer"))
    assert {name for name in weights if not seen[name]} == set()
