"""One number that moves when any seed's results do.

If this fails after a change meant to alter play, raise ENGINE in simulator/version.py, so that
interrupted studies are not resumed across the change, and add the new number here.
"""

import dossim
from simulator.digests import digest
from simulator.version import ENGINE
from strategies.builtin.catalogue import NAMES

FINGERPRINTS = {1: "6a3a6442d8e3a466250009f9"}

EVERYONE = [name for name in NAMES if name != "expert"]
TABLES = [
    (["greedy", "greedy"], {}),
    (EVERYONE[:6], {}),
    (EVERYONE[6:], {"next_starter": "lowest-score", "bonus_lay": "optional", "row_size": 3}),
    (
        ["random:forget=0.5,cards=4", "planner:overlook=0.3,head_start=50", "tuned:slip=0.2"],
        {"double_match": "either", "colours": 2, "unmatched_draw": 1, "turn_limit": 40},
    ),
    (["casual", "blocker"], dossim.Rules(must_match=True, after_draw="drawn-card").to_dict()),
]


def test_a_seed_plays_the_same_games_as_ever():
    games = [
        list(dossim.replay(players, games=20, seed=2**53 - 1, set=changes))
        for players, changes in TABLES
    ]
    assert digest(games) == FINGERPRINTS[ENGINE]
