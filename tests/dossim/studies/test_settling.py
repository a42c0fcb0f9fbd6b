"""Without --games, a comparison's tables stop when their main verdicts are settled."""

from contextlib import suppress

import pytest

import dossim
from dossim.studies import compare as planner
from reports.stats.verdicts import LOOKS
from reports.studies.compare.comparison import Comparison
from reports.studies.compare.saved import notes_of
from reports.studies.tables import total_games
from simulator.running.runner import Runner
from tests.commands import essence

# Games of one round, so that thousands take a moment.
QUICK = {"play": ["greedy"], "table_sizes": [2, 3], "set": "single_round=true", "seed": 3}
QUICK |= {"skilled": "tuned"}  # A learner's table has looks of its own: see test_learners.py.
VARIANTS = ["no-colour-bonus", "hand_size=6"]
MAIN = ("minutes", "skill", "starter_wins_game", "unfinished")


def games_by_table(result):
    """The games under each rule set."""
    games = {}
    for table in result._study.tables:
        if table.tags["role"] != "ranking":
            key = table.tags["role"], table.tags["players"]
            games.setdefault(key, []).append(table.tally.games)
    return games


@pytest.fixture(scope="module")
def settled():
    return dossim.compare(VARIANTS, **QUICK, workers=1)


def test_each_table_stops_at_a_look_of_its_own_under_every_rule_set(settled):
    games = games_by_table(settled)
    assert all(len(set(each)) == 1 for each in games.values())
    stops = {each[0] // 10 * 10 for each in games.values()}  # Whole deals may overshoot.
    assert len(stops) > 1 and stops <= {look.games for look in LOOKS}
    assert "--games" not in settled.to_dict()["output"]["command"]


def test_a_main_verdict_is_left_undecided_only_after_many_games(settled):
    main = [row for row in settled.to_dict()["changes"] if row["metric"] in MAIN]
    undecided = [row["games"] for row in main if row["verdict"] == "undecided"]
    assert len(undecided) < len(main) / 4 and min(undecided, default=15_000) >= 15_000


def test_a_verdict_pays_for_the_looks(settled):
    claims = [change.claim for change in Comparison.of(settled._study).variants[0].changes]
    assert {claim.share for claim in claims} <= {look.share for look in LOOKS}
    assert {claim.weight for claim in claims} == {1, 20}


def test_the_games_that_are_asked_for_are_all_played():
    result = dossim.compare("no-colour-bonus", **QUICK, games=4_500)
    assert {games for each in games_by_table(result).values() for games in each} == {4_500}
    assert "looks" not in result._study.notes


def test_a_rule_that_changes_no_game_stops_at_the_first_look():
    result = dossim.compare("target_score=150", **QUICK)
    assert max(map(max, games_by_table(result).values())) < LOOKS[1].games


def test_the_table_that_is_judged_against_targets_plays_a_fixed_number():
    games = games_by_table(dossim.compare("target_score=150", **QUICK, want="minutes=..9"))
    assert games["main", 2] == [planner.TARGET_GAMES] * 2 and games["main", 3] == [2_000] * 2


@pytest.mark.parametrize("share", [0.05, 0.4, 0.7])
def test_workers_and_interruptions_change_nothing(settled, share, tmp_path, monkeypatch):
    merge, stop_at = Runner.merge, share * settled.to_dict()["games"]

    def merge_until_interrupted(runner, *chunk):
        if total_games(runner.study.tables) > stop_at:
            raise KeyboardInterrupt
        merge(runner, *chunk)

    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(Runner, "merge", merge_until_interrupted)
        dossim.compare(VARIANTS, **QUICK, out=tmp_path, workers=3)
    resumed = dossim.resume(tmp_path, workers=2, report=False)
    assert essence(resumed.to_dict()) == essence(settled.to_dict())


def test_an_interruption_changes_nothing_when_the_tables_without_learners_settle_first(
    tmp_path, monkeypatch, brief_looks
):
    """One study is stopped in the middle of each of its stages, and resumed each time."""
    study = {"table_sizes": 2, "set": ["single_round=true", "hand_size=4"], "seed": 3, "workers": 1}
    whole, merge, stopped = dossim.compare("hand_size=3", **study), Runner.merge, []

    def merge_until_a_new_stage(runner, *chunk):
        merge(runner, *chunk)
        kinds = {(each.tags["role"], each.tags.get("table")) for each in runner.study.tables}
        stage = kinds, str(notes_of(runner.study).get("games_due"))
        if stage not in stopped:
            stopped.append(stage)
            raise KeyboardInterrupt

    monkeypatch.setattr(Runner, "merge", merge_until_a_new_stage)
    with pytest.raises(KeyboardInterrupt):
        dossim.compare("hand_size=3", **study, out=tmp_path, report=False)
    while True:
        with suppress(KeyboardInterrupt):
            resumed = dossim.resume(tmp_path, workers=1, report=False)
            break
    assert len({due for _, due in stopped}) > 3
    assert essence(resumed.to_dict()) == essence(whole.to_dict())
