"""What a seed plays, held by a digest of many games and by the transcript of one.

If these fail after a change meant to alter play, raise ENGINE in simulator/version.py, so that
interrupted studies are not resumed across the change, and add the new digests here. The transcript
shows in words what has changed; its command writes it again.
"""

from pathlib import Path

import pytest

import dossim
from simulator.digests import digest
from simulator.version import ENGINE
from strategies.builtin.catalogue import NAMES, VERSIONS
from tests.commands import invoke

FINGERPRINTS = {2: "f92fddf9cc077c92ddf45954"}
SHOWDOWN_FINGERPRINTS = {2: "44202f3ad6a8ea9acf77fcb4"}
# These have versions of their own, in strategies/builtin/catalogue.py.
OWN_FINGERPRINTS = {
    ("learner", 3): "ba8a57c762f5fc712443b081",
    ("expert", 4): "3ffb5b65d7ee411306fca206",
}
SHOWDOWN = Path(__file__).parents[3] / "examples/rules/showdown.toml"
TRANSCRIPT = Path(__file__).with_name("transcript.txt")
TRANSCRIPT_COMMAND = "replay tuned child:head_start=10 planner --seed 4 --set target_score=80"

EVERYONE = [name for name in NAMES if name not in VERSIONS]
SWAP = {"when": "played", "cards": [7], "do": "swap-hands"}
SKIP = {"when": "laid", "cards": ["red"], "do": "skip"}
TABLES = [
    (["greedy", "greedy"], {}),
    (EVERYONE[:6], {}),
    (EVERYONE[6:], {"next_starter": "lowest-score", "bonus_lay": "optional", "row_size": 3}),
    (
        ["random:forget=0.5,cards=4", "planner:overlook=0.3,head_start=50", "tuned:slip=0.2"],
        {"double_match": "either", "colours": 2, "unmatched_draw": 1, "turn_limit": 40},
    ),
    (["casual", "blocker"], dossim.Rules(must_match=True, after_draw="drawn-card").to_dict()),
    (["child", "casual", "greedy"], {"effects": [SWAP, SKIP], "draw_until_match": True}),
]
OWN_SPECS = {"learner": "learner:training=3000", "expert": "expert:rollouts=40,training=3000"}


def fingerprint(tables, games, rules="official"):
    """Each round's `scores` are left out, as they follow from its points."""
    played = [
        list(dossim.replay(players, games=games, seed=2**53 - 1, rules=rules, set=changes))
        for players, changes in tables
    ]
    for event in (event for events in played for event in events):
        if event["event"] == "end_round":
            del event["scores"]
    return digest(played)


def test_a_seed_plays_the_same_games_as_ever():
    assert fingerprint(TABLES, 20) == FINGERPRINTS[ENGINE]


def test_a_seed_plays_the_same_games_of_choices_and_answers_as_ever():
    tables = [(["greedy", "random"], {}), (["child", "casual", "planner", "random"], {})]
    assert fingerprint(tables, 20, SHOWDOWN) == SHOWDOWN_FINGERPRINTS[ENGINE]


@pytest.mark.parametrize("name", VERSIONS)
def test_a_strategy_that_learns_plays_the_same_games_as_its_version_did(name):
    tables = [
        ([OWN_SPECS[name], "greedy"], {"target_score": 60}),
        (["casual", f"{OWN_SPECS[name]},slip=0.1", "planner"], {"single_round": True}),
    ]
    assert fingerprint(tables, 6) == OWN_FINGERPRINTS[name, VERSIONS[name]]


def test_a_real_game_reads_as_it_always_has(monkeypatch):
    monkeypatch.setenv("COLUMNS", "100")
    monkeypatch.delenv("FORCE_COLOR", raising=False)
    printed = invoke(*TRANSCRIPT_COMMAND.split())
    assert printed.splitlines() == TRANSCRIPT.read_text("utf-8").splitlines()
