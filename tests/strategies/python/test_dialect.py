"""Common Python compiles and plays as it does uncompiled."""

import pickle

import cloudpickle
import pytest

from strategies.players import read_players
from tests.strategies.playing import play_of, plug_in, saved

pytestmark = pytest.mark.slow

CONSTANTS = """
from collections import namedtuple
from math import sqrt
from dataclasses import dataclass
from typing import NamedTuple

PRIORITY = {"double": 3, "single": 2.5, "wild": True}
BY_COLOUR = {"R": {1: 4, 3: 5}, "G": {4: 6, 5: 7}}
Pair = namedtuple("Pair", "name color")
PAIR = Pair(3, 4)
LOW, COPIES = {1, 3, 4}, {1: 12, 3: 12, 7: 8}

class Weights(NamedTuple):
    shed: int = 10
    points: float = 0.5

class Limits:
    hand = 3

@dataclass
class Taste:
    colours: tuple = ("R", "B")

TASTE = Taste()

def total(table):
    return sum(table[key] for key in table) + sum(v for _, v in table.items()) + len(table)

def cost(card):
    return card.points

def tally(cards):
    counts, seen, left = {}, set(), dict(COPIES)
    for card in reversed(cards):
        counts[card.points] = counts.get(card.points, 0) + len(seen)
        seen.add(card.number)
    left[7] -= len(LOW - seen)
    return sum(counts.values()) + sum(left.values()) + COPIES.copy()[1]
"""
TERMS = [
    "PRIORITY['double' if move.is_double else 'single'] + total(PRIORITY)",
    "BY_COLOUR[card.colour].get(card.number, 0) if card.colour in BY_COLOUR else 1",
    "Weights().shed * move.shed + Weights(points=2.0).points * move.points + Weights(1).shed",
    "Limits.hand * (card.color in TASTE.colours) + PAIR.name * move.color_bonus + PAIR.color",
    "max(view.hand, key=lambda c: c.points) in move.cards",
    "min(view.hand, key=lambda c: (abs(c.number - card.number), c.colour)).points",
    "max(view.row[0], card, key=cost).number + max((c.number for c in move.cards), default=11)",
    "sorted(view.hand, key=lambda c: c.points // (1 + move.shed), reverse=True)[0].number",
    "sum(c.colour == card.colour for c in view.hand) + any(c.name == 'W2' for c in move.cards)",
    "next((c.points for c in view.row if c.number > card.number), 0) + len(card.name)",
    "move.center.number * (view.rules.color_bonus == 'both') + card[2]",
    "sum(e.card.name == card.name for e in view.history if e.kind == 'lay') * view.hand_sizes[1]",
    "tally(view.hand) + sqrt(move.shed) + sum(PRIORITY.values())",
    "{c.number: c.points for c in view.hand}.get(card.number, 0)",
    "max({c.number for c in view.hand} - {card.number} | {9}, key=lambda n: n % 2)",
]


def mixing(terms):
    """A file whose play changes if any term does. One long function would compile more slowly."""
    helpers = [f"def term_{n}(view, move, card): return {term}" for n, term in enumerate(terms)]
    lines = ["card, mix = move.cards[0] if move.cards else view.row[0], 1"]
    for n in range(len(terms)):
        lines.append(f"mix = (mix * mix + int(10 * term_{n}(view, move, card))) % 1_000_003")
    lines.append("return mix - 10**7 * move.is_pass")
    return plug_in("\n".join(lines), CONSTANTS + "\n".join(helpers))


def test_common_python_compiles_and_means_the_same(tmp_path, caplog):
    path = saved(tmp_path / "mine.py", mixing(TERMS))
    rules = {"set": {"round_limit": 3}, "games": 1}
    assert play_of(path, **rules) == play_of(path, uncompiled=True, **rules)
    assert "cannot be compiled" not in caplog.text


def test_a_set_is_gone_through_in_sorted_order(tmp_path):
    body = "names = {c.name for c in view.hand}\nreturn move.shed * (max(%s, key=len)[0] == 'B')"
    as_set, as_list = (
        saved(tmp_path / f"{len(names)}.py", plug_in(body % names))
        for names in ("names", "sorted(c.name for c in view.hand)")
    )
    assert play_of(as_set, uncompiled=True) == play_of(as_list, uncompiled=True)


def test_a_worker_with_no_copy_of_the_file_compiles_the_same_code(tmp_path):
    path = tmp_path / "mine.py"
    saved(path, plug_in("return sum(c.points for c in move.cards)"))
    sent = cloudpickle.dumps(read_players([path])[0].strategy)
    path.unlink()
    assert pickle.loads(sent).policy([]).address
