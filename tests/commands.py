"""Running dossim as its users do, and stopping it as the world does."""

import json
import os
import subprocess
import sys
import time
from contextlib import contextmanager
from itertools import count
from pathlib import Path

import pytest
from click.testing import CliRunner

from dossim.cli.main import dossim as commands
from simulator.running.runner import Runner

DOSSIM = [sys.executable, "-m", "dossim"]

CHANGE_KEYS = ("variant", "table", "players", "metric")  # They name a row, in whatever order.

# Short games, so that studies which play many tables stay quick.
SHORT = {"set": "target_score=30", "seed": 3}
STUDIES = {
    "run": {"players": ["greedy", "casual", "random:label=Zoë"], "games": 900},
    "tournament": {"players": ["greedy", "casual", "random"], "precision": 4},
    "compare": {"variants": ["no-colour-bonus"], "play": ["greedy"], "table_sizes": 2, "games": 99},
    "cards": {"skilled": "tuned", "table_size": 3, "games": 400},
    "sweep": {"settings": ["hand_size=5..6", "1.slip=0,0.5"], "table_size": 2, "games": 60},
    "design": {
        "settings": ["hand_size=3..9", "row_size=1..3", "1.slip=0,0.5"],
        "want": "turns_per_round=..6",
        "table_size": 2,
        "candidates": 12,
        "games": 60,
    },
    "handicap": {"weak": "random", "strong": "greedy", "precision": 5},
    "tune": {"player": "wild-hoarder", "save": "mine.toml", "generations": 2, "games": 20},
    "advise": {"hand": "R3 R4 W2 B5 G7", "row": "R7 B5", "rollouts": 50},
}

# Cards, effects and teams, with names that are hard to quote.
HOUSE_RULES = r"""
target_score = 30
team_size = 2
triple_match = true
cards = [{ name = "Skip" }, { name = "Swap", wild = true, number = 0 }]

[[effects]]
name = "Ann's \"big\" draw, #1 = {2}"
when = "played"
cards = [7, "#"]
do = "draw"

[[effects]]
name = 'Miss a go \ Zoë'
when = "played"
cards = ["Skip"]
do = "skip"
"""
# Those again, with choices, answers, knock-outs and scores below 0.
FIGHTING_RULES = rf"""jump_in = true{HOUSE_RULES}
[[effects]]
name = "Fine"
when = "laid"
if = "score > -5"
do = "score"
who = "chosen"
amount = -3
optional = true

[[effects]]
name = "Bomb"
when = "drawn"
cards = ["R9"]
do = "knock-out"

[[answers]]
name = "Stack"
to = ["Ann's \"big\" draw, #1 = {{2}}", "bonus"]
with = [7]
do = "pass-on"
add = 1
"""

PLUG_IN = """\
from dossim import strategy
import weights

@strategy
def mine(view, move):
    return weights.worth(move)
"""
HELPER = "def worth(move):\n    return move.points + 3 * move.shed\n"


def write_plug_in(folder=Path()):
    folder.mkdir(exist_ok=True)
    (folder / "mine.py").write_text(PLUG_IN)
    (folder / "weights.py").write_text(HELPER)


def invoke(*words):
    """What a command prints, without the second or two that a new process takes."""
    return CliRunner().invoke(commands, [*map(str, words)], catch_exceptions=False).stdout


def start(*words, env=None, **how):
    streams = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    return subprocess.Popen([*DOSSIM, *words], env=os.environ | (env or {}), **streams | how)


def finished(process):
    """The exit status, stdout and stderr."""
    streams = process.communicate(timeout=300)
    return process.returncode, *((each or b"").decode("latin-1") for each in streams)


def wait_until(condition, process):
    while not condition():
        assert process.poll() is None, finished(process)
        time.sleep(0.02)


def essence(document):
    """A result without what may differ between two runs of one study."""
    return {key: value for key, value in document.items() if key not in ("timing", "output")}


def figures_in(document, place=""):
    """Yield each number, and each word that stands alone, such as a verdict, with its place."""
    if isinstance(document, dict):
        for key, value in document.items():
            yield from figures_in(value, f"{place}/{key}")
    elif isinstance(document, list):
        for index, value in enumerate(document):
            is_change = isinstance(value, dict) and {*CHANGE_KEYS, "verdict"} <= value.keys()
            key = [value.get(key) for key in (*CHANGE_KEYS, "name")] if is_change else index
            yield from figures_in(value, f"{place}/{key}")
    elif not (isinstance(document, str) and " " in document):
        yield place, document


def saved(folder):
    return essence(json.loads(Path(folder, "result.json").read_text()))


def files_in(folder):
    return {path: path.read_bytes() for path in Path(folder).rglob("*") if path.is_file()}


@contextmanager
def before_chunk(number, action):
    """Do something in the middle of a study, once `number` chunks have been counted."""
    merge, merges = Runner.merge, count()

    def merge_after_action(*arguments):
        if next(merges) == number:
            action()
        merge(*arguments)

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(Runner, "merge", merge_after_action)
        yield


def interrupt(study, *given, after=2, **options):
    """Press Ctrl-C during a study. Returns the advice on going on."""

    def press():
        raise KeyboardInterrupt

    with before_chunk(after, press), pytest.raises(KeyboardInterrupt) as stop:
        study(*given, **options)
    return "".join(getattr(stop.value, "__notes__", []))
