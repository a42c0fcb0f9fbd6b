"""Who measures skill in `compare` and `sweep`, and what is said when that player fails."""

import logging
from dataclasses import replace
from pathlib import Path

import pytest

import dossim
from dossim.kinds import kind_named
from dossim.studies import plan_study
from simulator.results.folders import Folder
from strategies.players import Roster
from tests.commands import essence

pytestmark = pytest.mark.usefixtures("in_empty_folder")

QUICK = {"seed": 1, "workers": 1}
SHORT = {"set": "target_score=60", **QUICK}


def seated(kind, **options):
    """The strategies at a study's tables."""
    plan = plan_study(kind_named(kind), Roster(), options).plan
    return {player.spec for table in plan.tables for player in table.players}


def test_compare_seats_the_learner_unless_told_otherwise():
    assert {"learner", "tuned"} <= seated("compare", variants="hand_size=5")  # tuned is ranked.
    assert "learner" not in seated("compare", variants="hand_size=5", skilled="tuned")
    assert seated("compare", variants="hand_size=5", play="casual") == {"casual", "learner"}
    assert seated("compare", variants="hand_size=5", play="learner") == {"learner", "greedy"}
    with pytest.raises(dossim.InputError, match="Unknown strategy 'lerner'"):
        seated("compare", variants="hand_size=5", play="greedy", skilled="lerner")


@pytest.mark.parametrize(
    ("options", "strong"),
    [
        ({"settings": "hand_size=1..12"}, "learner"),
        ({"settings": "hand_size=1..13"}, "tuned"),
        ({"settings": "hand_size=1..13", "want": "skill=20%.."}, "learner"),
        ({"settings": "hand_size=1..13", "skilled": "planner"}, "planner"),
    ],
)
def test_a_sweep_trains_learners_if_it_is_small_or_wants_skill(options, strong):
    assert seated("sweep", **options) == {"casual", strong}


def test_a_large_sweep_says_that_it_kept_tuned_and_draws_nothing_from_it():
    study = {"settings": "hand_size=1..13", "table_size": 2, "games": 400, **SHORT}
    pages = (dossim.sweep(**study, skilled=s)._analysis.page for s in (None, "tuned"))
    kept, chosen = (" ".join([*page.findings, *page.notes]) for page in pages)
    assert "skill counts for" in chosen and "Nothing is concluded" not in chosen
    assert "skill counts for" not in kept and "Nothing is concluded about skill" in kept


def test_subtraction_is_not_said_to_reward_skill_less_once_it_is_learnt():
    study = {"play": "casual", "table_sizes": 2, "games": 2000, **QUICK}
    unadapted = dossim.compare("double_match=difference", skilled="tuned", **study)
    adapted = dossim.compare("double_match=difference", **study)
    assert "skill counts for less" in " ".join(unadapted.findings).lower()
    assert "skill counts for less" not in " ".join(adapted.findings).lower()
    assert adapted.strong_player["after"][0] > 0.94


@pytest.mark.parametrize(
    ("player", "skilled", "strong", "weak"),
    [
        ("teen.toml", "learner", "learner", "teen.toml"),
        ("random", "learner", "learner", "random"),
        ("greedy", "learner", "learner", "greedy"),
        ("tuned", "learner", "learner", "tuned"),
        ("child", "planner", "planner", "child"),
        ("child:cards=5", "planner", "planner:cards=5", "child:cards=5"),
        ("learner:slip=0.3", "learner", "learner", "learner:slip=0.3"),
        ("learner:training_seed=2", "learner", "learner:training_seed=2", "greedy"),
        ("tuned", "tuned", "tuned", "greedy"),
    ],
)
@pytest.mark.parametrize("kind", ["compare", "sweep", "design"])
def test_skill_is_the_skilled_player_among_whoever_is_alike(kind, player, skilled, strong, weak):
    Path("teen.toml").write_text("[weights]\nshed = 10\n[traits]\nslip = 0.15\n")
    options = {"variants" if kind == "compare" else "settings": "row_size=3", "want": "skill=1%.."}
    plan = plan_study(
        kind_named(kind), Roster(), options | {"play": player, "skilled": skilled}
    ).plan
    lineups = {tuple(each.spec for each in table.players) for table in plan.tables}
    assert {(player,) * 4, (strong, weak, weak, weak)} <= lineups


def test_a_learner_that_failed_is_named_and_nothing_is_concluded_from_it():
    study = {"play": "casual", "table_sizes": 2, "games": 600, **SHORT}
    result = dossim.compare("hand_size=2", skilled="learner:training=100", **study)
    assert "is not shown to beat greedy" in result.to_dict()["warnings"][0]
    assert result.changes.set_index("metric")["caveat"]["skill"] == "learning failed"
    assert "skill cannot be judged, because the experts failed to learn" in " ".join(
        result.findings
    )


def test_a_comparison_says_how_good_play_changes():
    study = {"play": "learner", "table_sizes": 2, "games": 600, **SHORT}
    page = dossim.compare("double_match=difference", **study)._analysis.page
    told, *_ = next(each.blocks for each in page.sections if each.title == "How good play changes")
    assert told.startswith("With “double_match=difference”, experts ") and "instead of" in told


def stopped_by_the_first_release(result, folder):
    study = replace(result._study, complete=False, versions={}, learnt={})
    Folder(folder).save_checkpoint(study)
    return study


def test_an_unfinished_study_with_an_older_expert_starts_again(tmp_path, caplog):
    players = ["expert:rollouts=2", "greedy", "random"]
    unbroken = dossim.tournament(players, games=10, **SHORT)
    old = stopped_by_the_first_release(unbroken, tmp_path)
    doubled = [
        replace(each, tally=replace(each.tally + each.tally, deals=5)) for each in old.tables
    ]
    Folder(tmp_path).save_checkpoint(replace(old, tables=doubled))
    with caplog.at_level(logging.WARNING, "dossim"):
        resumed = dossim.resume(tmp_path, report=False)
    assert essence(resumed.to_dict()) == essence(unbroken.to_dict())
    assert "it is starting again" in caplog.text


def test_unfinished_advice_from_an_older_version_starts_again(tmp_path, caplog):
    unbroken = dossim.advise("R3 R4 B5", "R7 B5", rollouts=50, seed=1)
    old = stopped_by_the_first_release(unbroken, tmp_path)
    old_move = {"text": "old", "rollouts": 50, "wins": 1, "points": 1, "points_squared": 1.0}
    Folder(tmp_path).save_checkpoint(replace(old, notes=old.notes | {"moves": [old_move]}))
    with caplog.at_level(logging.WARNING, "dossim"):
        assert dossim.resume(tmp_path, report=False).moves.equals(unbroken.moves)
    assert "it is starting again" in caplog.text
