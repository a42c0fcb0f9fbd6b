"""Paces, as users give them and as reports state them. test_metrics.py checks the arithmetic."""

import lzma
from pathlib import Path

import pytest

import dossim
from reports.measurement.playing_time import overrun

SAMPLES = Path(__file__).parents[2] / "samples" / "format-1"
STUDY = {"games": 200, "seed": 5, "workers": 1}


def values(result):
    return result.metrics.set_index("metric")["value"]


def test_a_pace_changes_the_time_and_no_game():
    usual = dossim.run(["greedy", "greedy"], **STUDY)
    timed = dossim.run(["greedy:pace=30,label=slow", "greedy"], card_pace=1, **STUDY)
    changed = values(usual).compare(values(timed)).index
    assert set(changed) == {"minutes", "median_minutes", "long_game_minutes"}
    assert timed.findings[0] == usual.findings[0]
    assert timed._analysis.page.notes[0].endswith(
        "Times assume 30 seconds a turn for slow, 10 seconds for anyone else, 45 seconds to deal "
        "and score each round and 1 second more for each card played, laid or drawn."
    )
    assert "mistakes" not in str(timed)
    assert "--card-pace 1" in timed.to_dict()["output"]["command"]
    assert "pace" not in usual.to_dict()["output"]["command"]


def test_the_page_says_how_many_games_overrun():
    result = dossim.run(["greedy", "random"], set={"target_score": 55}, **STUDY | {"games": 2000})
    assert 10 < values(result)["minutes"] < 15
    share = overrun(result._study.tables[0], 15).value
    assert f"In {share:.0%} of games, play went on for more than 15 minutes" in repr(
        result._analysis.page
    )


def test_a_sweep_can_vary_a_pace():
    result = dossim.sweep("1.pace=5,20", play=["greedy", "random"], **STUDY)
    quick, slow = (cell["metrics"]["median_minutes"]["value"] for cell in result.to_dict()["cells"])
    assert slow > 1.4 * quick
    assert result.findings[0].startswith("Going from 1.pace=5 to 1.pace=20, games take longer")
    assert "player 1 takes that many seconds a turn" in result._analysis.page.notes[-1]


def test_a_time_past_the_last_bin_is_unknown():
    endless = {"target_score": 10_000, "round_limit": 10_000}
    result = dossim.run(["greedy"] * 2, pace=3600, set=endless, **STUDY | {"games": 3})
    assert result.to_dict()["metrics"]["median_minutes"]["value"] is None


@pytest.mark.parametrize("card_pace", [-1, "slow", 3601, float("nan")])
def test_a_bad_pace_is_refused(card_pace):
    with pytest.raises(dossim.InputError, match="card_pace"):
        dossim.run(["greedy"] * 2, card_pace=card_pace)
    with pytest.raises(dossim.InputError, match="pace"):
        dossim.run([f"greedy:pace={card_pace}", "greedy"])


def test_a_released_result_shows_no_figure_that_it_did_not_count(tmp_path):
    (tmp_path / "result.json").write_bytes(lzma.decompress((SAMPLES / "run.json.xz").read_bytes()))
    result = dossim.load(tmp_path)
    unknown = {"median_minutes", "long_game_minutes", "dead_row_turns", "turns_with_hit"}
    assert values(result)[[*unknown]].isna().all()
    assert values(result)[["minutes", "sums_per_turn"]].notna().all()
    assert not overrun(result._study.tables[0], 5).known
    assert not any(words in str(result) for words in ("not enough", "dead row", "hit"))
