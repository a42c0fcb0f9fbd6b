"""Every kind of study gives the figures that it gave before, in its JSON and its CSV tables.

Sentences may change, and keys and columns may be added. If a figure is meant to move, write the
files in figures/ again: DOSSIM_REWRITE_FIGURES=1 python start.py test tests/test_figures.py
"""

import json
import lzma
import os
from pathlib import Path

import pandas as pd
import pytest

import dossim
from tests.commands import HOUSE_RULES, STUDIES, essence, figures_in

pytestmark = [pytest.mark.slow, pytest.mark.usefixtures("in_empty_folder")]

FOLDER = Path(__file__).with_name("figures")
LEARNER = "learner:training=2000"
TARGETS = ["minutes=..6", "skill=10%..", "1.wins=20%..30%"]
ONE_GENERATION = {"generations": 1}  # The candidates of any later one differ between processors.
PLAIN = {kind: (kind, options) for kind, options in STUDIES.items()} | {
    "tune": ("tune", STUDIES["tune"] | ONE_GENERATION),
    "compare-default-tables": (
        "compare",
        {"variants": ["hand_size=5", "bonus_lay=optional"], "skilled": LEARNER, "games": 400},
    ),
    "compare-looks": (
        "compare",
        {"variants": ["row_size=3"], "table_sizes": 2, "skilled": "tuned", "want": TARGETS[:2]},
    ),
    "compare-stalls": (
        "compare",
        {"variants": [{"turn_limit": 12}], "play": ["child", "casual"], "games": 400},
    ),
    "handicap-group": (
        "handicap",
        {"weak": "child", "strong": "casual", "players": ["planner"], "games": 1500},
    ),
}
HOUSE_OPTIONS = {
    "run": {"players": ["casual", LEARNER, "tuned", "child:head_start=5"], "games": 600},
    "tournament": {"players": ["greedy", "casual", "random"], "table_size": 4, "games": 300},
    "compare": {
        "variants": ["effects.1.amount=3", "cards.Skip.copies=1"],
        "play": ["child", "child", "casual", "casual"],
        "want": TARGETS,
        "games": 400,
    },
    "cards": {"skilled": LEARNER, "games": 400},
    "sweep": {
        "settings": ["effects.1.amount=1..2", "hand_size=4,7"],
        "want": TARGETS[:2],
        "skilled": LEARNER,
        "games": 400,
    },
    "design": {
        "settings": ["hand_size=3..7", "effects.2=on,off"],
        "want": ["turns_per_round=..9", "skill=10%.."],
        "skilled": "tuned",
        "games": 400,
    },
    "handicap": {"weak": "child", "strong": "casual", "games": 400},
    "tune": {"player": "greedy", "save": "mine.toml", "games": 40} | ONE_GENERATION,
    "advise": {"hand": "R3 R4 R-Skip G7", "row": "R7 B5", "opponents": "5,3,2", "rollouts": 100},
}
CASES = {
    name: (kind, options | {"set": "target_score=60"}) for name, (kind, options) in PLAIN.items()
}
CASES |= {
    f"{kind}-house-rules": (kind, options | {"rules": "house.toml"})
    for kind, options in HOUSE_OPTIONS.items()
}


def figures_of(kind, options):
    Path("house.toml").write_text(HOUSE_RULES, "utf-8")
    options = dict(options)
    given = [options.pop("weak"), options.pop("strong")] if kind == "handicap" else []
    given += options.pop("players", []) if given else []
    result = getattr(dossim, kind)(*given, **options, seed=3, out="out", report=False)
    document = essence(result.to_dict())
    del document["study"], document["format"], document["engine"]
    figures = dict(figures_in(document, "json"))
    for path in Path("out/tables").glob("*.csv"):
        rows = pd.read_csv(path).to_json(orient="records", double_precision=15)
        figures |= figures_in(json.loads(rows), path.name)
    return figures


def nearly(value):
    return pytest.approx(value, rel=1e-6, abs=1e-9) if isinstance(value, float) else value


@pytest.mark.parametrize("name", CASES)
def test_a_seed_gives_the_same_figures(name):
    now, file = figures_of(*CASES[name]), FOLDER / f"{name}.json.xz"
    if os.environ.get("DOSSIM_REWRITE_FIGURES"):
        file.write_bytes(lzma.compress(json.dumps(now, indent=0, sort_keys=True).encode()))
    then = json.loads(lzma.decompress(file.read_bytes()))
    assert len(then) > 50
    moved = {
        place: (value, now.get(place, "missing"))
        for place, value in then.items()
        if now.get(place, "missing") != nearly(value)
    }
    assert not moved
