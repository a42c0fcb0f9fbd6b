"""dossim beside a user's own numba code and settings."""

import json
from collections import namedtuple

import numba
import pytest

import dossim
from simulator.compiler.jit import compile_entry
from strategies.python import views
from tests.commands import essence, finished, start

STRATEGY = """
import numba
from dossim import strategy

@numba.njit
def worth(points):
    return {0: 1, 1: 2}[points % 2] * points

@strategy
def mine(view, move):
    return worth(move.points) + len([card for card in move.cards if card.name == "W2"])
"""


@pytest.mark.parametrize("name", ["name", "color", "cards", "center", "color_bonus"])
def test_a_user_s_named_tuple_gets_none_of_our_attributes(name):
    assert hasattr(views.CardView, name) or hasattr(views.EventView, name)
    has_it = eval(f"lambda point: hasattr(point, '{name}')")
    read = eval(f"lambda point: point.{name}")
    plain, with_field = namedtuple("Plain", "x y")(1, 2.0), namedtuple("Own", ["x", name])(1, 2.0)
    assert numba.njit(read)(with_field) == 2.0
    assert not numba.njit(has_it)(plain)
    with pytest.raises(numba.TypingError, match=f"Unknown attribute '{name}'"):
        numba.njit(read)(plain)


@pytest.mark.slow
def test_numba_disable_jit_changes_nothing(tmp_path, in_empty_folder):
    """test_bounds.py compiles the engine and the built-in strategies under it."""
    (tmp_path / "mine.py").write_text(STRATEGY)
    words = ["run", "mine.py", "greedy", "--games=20", "--seed=1", "--json", "--no-report"]
    status, out, said = finished(start(*words, env={"NUMBA_DISABLE_JIT": "1"}))
    assert status == 0, said
    assert "plain Python" not in said
    usual = dossim.run(["mine.py", "greedy"], games=20, seed=1, uncompiled=True).to_dict()
    assert essence(json.loads(out)) == essence(usual)


def test_numba_disable_jit_still_holds_for_the_user_s_code(monkeypatch):
    def double(number: int) -> int:
        return 2 * number

    monkeypatch.setattr(numba.config, "DISABLE_JIT", 1)
    assert compile_entry(double, "", cached=False).address
    assert numba.njit(double) is double
