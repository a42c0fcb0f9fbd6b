"""Studies that judge rules share a learner's games between several, to cover their luck."""

from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from scipy import stats

import dossim
from dossim.execution.stopping import games_by_learner
from reports.stats.verdicts import LEARNER_LOOKS
from tests.commands import essence, interrupt

pytestmark = pytest.mark.usefixtures("in_empty_folder")

CUT_THROAT = Path(__file__).parents[3] / "examples" / "rules" / "cut-throat.toml"
BRIEF = "learner:training=3000"
QUICK = {"set": "target_score=60", "seed": 1, "games": 400}


def turns_by_learner(result, **tags):
    """Each learner's turns and rounds at the table with these tags."""
    tables = [each for each in result._study.tables if tags.items() <= each.tags.items()]
    return np.array([[t.tally[f"game.{n}"].sum() for t in tables] for n in ("turns", "rounds")])


def test_more_games_bring_more_learners_and_take_none_from_any():
    shares = [games_by_learner(games) for games in (1, 999, 40_000, 40_001, 250_000, 10**6)]
    assert [len(each) for each in shares] == [4, 4, 4, 5, 25, 25]
    assert [each[0] for each in shares] == [1, 250, 10_000, 10_000, 10_000, 40_000]
    assert [sum(games_by_learner(look.games)) for look in LEARNER_LOOKS] == [
        look.games for look in LEARNER_LOOKS
    ]


@pytest.fixture(scope="module")
def compared():
    return dossim.compare("hand_size=5", play=BRIEF, table_sizes=2, **QUICK)


def test_an_interval_comes_from_the_spread_of_the_learners(compared):
    row = compared.changes.set_index("metric").loc["minutes"]
    before, after = (
        (np.array([10, 45]) @ turns_by_learner(compared, role="main", side=side)) / 60 / 100
        for side in (0, 1)
    )
    assert len(set(before)) == 4
    assert (row.before_low, row.before_high) == pytest.approx(
        stats.ttest_1samp(before, 0).confidence_interval()
    )
    assert (row.difference_low, row.difference_high) == pytest.approx(
        stats.ttest_ind(after, before, equal_var=False).confidence_interval()
    )


def test_the_first_learner_is_the_one_named_and_another_seed_shares_none(compared):
    alone = dossim.run([BRIEF] * 2, **QUICK | {"games": 100}).to_dict()
    assert turns_by_learner(compared, role="main", side=0)[0, 0] == alone["turns"]
    other = dossim.compare("hand_size=5", play=f"{BRIEF},training_seed=2", table_sizes=2, **QUICK)
    assert len(other._study.learnt.keys() | compared._study.learnt.keys()) == 16


def test_a_variant_that_shares_the_baseline_s_learners_differs_by_nothing():
    counted = {"effects": [{"when": "played", "cards": [7], "do": "count"}]}
    rows = dossim.compare([counted], play=BRIEF, table_sizes=2, **QUICK).changes
    assert (rows["difference"] == 0).all()
    assert rows.set_index("metric")["difference_high"]["minutes"] == 0


@pytest.mark.slow
@pytest.mark.parametrize("training_seed", [1, 2])
def test_the_luck_of_training_is_not_taken_for_an_effect(training_seed):
    study = {"rules": CUT_THROAT, "table_sizes": 2, "games": 4000, "seed": 1}
    result = dossim.compare("target_score=199", play=f"learner:{training_seed=}", **study)
    assert not result.changes["verdict"].isin(["higher", "lower"]).any()
    assert "good play" not in " ".join(result.findings).lower()
    turns, rounds = turns_by_learner(result, role="main")
    assert max(turns / rounds) > 1.1 * min(turns / rounds)  # One against one would show a change.


@pytest.mark.parametrize("study", [dossim.sweep, dossim.design])
def test_a_target_for_skill_rests_on_several_learners(study):
    result = study("hand_size=5,7", want="skill=1%..", skilled=BRIEF, table_size=2, **QUICK)
    skill_tables = [each for each in result._study.pooled().tables if "skill" in each.tags["role"]]
    assert skill_tables and all(len(set(each.tally.learners)) == 4 for each in skill_tables)
    assert "shared between 4 of them" in repr(result._analysis.page)


def test_an_interruption_and_the_workers_change_nothing_and_every_game_has_a_row(compared):
    study = {"play": BRIEF, "table_sizes": 2, **QUICK}
    interrupt(dossim.compare, "hand_size=5", **study, out="out", save_games="games.csv", after=5)
    assert dossim.load("out").findings
    resumed = dossim.resume("out", workers=3, report=False)
    assert essence(resumed.to_dict()) == essence(compared.to_dict())
    assert len(pd.read_csv("games.csv")) == compared.to_dict()["games"] == 1600


def test_a_stored_comparison_with_one_learner_warns_that_it_may_be_luck(compared):
    first = [each for each in compared._study.tables if "learner" not in each.tags]
    study = replace(compared._study, tables=first)
    assert "may be the luck of training" in " ".join(dossim.Result(study).findings)
    assert "luck of training" not in " ".join(compared.findings)


def test_a_run_of_learners_alone_says_that_others_would_differ():
    alone, mixed = (dossim.run([BRIEF, other], **QUICK).findings for other in (BRIEF, "greedy"))
    assert "use compare" in alone[-1] and "use compare" not in " ".join(mixed)
