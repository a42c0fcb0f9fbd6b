"""What a release saved opens whole in every later one.

tests/samples/format-N holds a result of each kind, as format N saved it. Never edit or remove one:
when FORMAT moves, add a folder beside it.
"""

import json
import lzma
from pathlib import Path

import pytest

import dossim
from dossim.execution.identity import is_same_study
from dossim.kinds import kind_named
from dossim.studies import plan_study
from reports.page import ReplayBlock, for_terminal
from reports.views import html
from reports.views.replay import viewer
from simulator.version import FORMAT
from strategies.players import Roster
from tests.commands import SHORT, STUDIES, figures_in

FOLDER = Path(__file__).parent / "samples"
SAMPLES = sorted(FOLDER.glob("format-*/*.json.xz"))


def unpacked(sample, folder, name="result.json"):
    content = lzma.decompress(sample.read_bytes())
    (folder / name).write_bytes(content)
    return json.loads(content)


def numbers_in(document):
    """Wording may change between versions. The figures may not."""
    return ((at, value) for at, value in figures_in(document) if isinstance(value, int | float))


def test_the_present_format_has_a_sample_of_every_kind():
    samples = (FOLDER / f"format-{FORMAT}").glob("*.json.xz")
    names = {path.name.removesuffix(".json.xz") for path in samples}
    assert names == {*STUDIES, "checkpoint"}


@pytest.mark.parametrize(
    "sample",
    [path for path in SAMPLES if not path.name.startswith("checkpoint")],
    ids=lambda path: f"{path.parent.name}-{path.name}",
)
def test_a_saved_result_opens_with_the_same_figures(sample, tmp_path):
    saved = unpacked(sample, tmp_path)
    del saved["evidence"], saved["format"]
    result = dossim.load(tmp_path)
    then, now = dict(numbers_in(saved)), dict(numbers_in(result.to_dict()))
    assert {place: now.get(place) for place in then} == pytest.approx(then, rel=1e-6, abs=1e-9)
    assert "<table" in html.fragment(result._analysis.page)


@pytest.mark.parametrize(("number", "player"), [(1, "as tuned does"), (2, "(learner)")])
def test_stored_advice_says_what_it_assumed(number, player, tmp_path):
    unpacked(FOLDER / f"format-{number}" / "advise.json.xz", tmp_path)
    (grid,) = for_terminal(dossim.load(tmp_path)._analysis.page.blocks)
    assert "dealt at random" in grid.caption and player in grid.caption


def test_a_replay_saved_without_each_round_s_scores_shows_them(tmp_path):
    saved = unpacked(FOLDER / "format-1" / "run.json.xz", tmp_path)
    assert not any("scores" in event for event in saved["evidence"]["replays"][0]["events"][:-1])
    blocks = dossim.load(tmp_path)._analysis.page.blocks
    replay = next(block.replay for block in blocks if isinstance(block, ReplayBlock))
    *_, last_turn, last_round, end = viewer.steps(replay)
    assert last_turn["scores"] != last_round["scores"] == end["scores"]


def test_replays_saved_without_their_rules_get_those_of_their_own_side(tmp_path):
    unpacked(FOLDER / "format-1" / "compare.json.xz", tmp_path)
    before, after = (replay.changes for replay in dossim.load(tmp_path)._study.replays)
    assert before == {"target_score": 30} and after == before | {"colour_bonus": "off"}


@pytest.mark.parametrize(("forget", "is_same"), [(0.15, True), (0.2, False)])
def test_a_study_that_spelt_out_a_player_s_own_trait_is_still_recognised(forget, is_same, tmp_path):
    unpacked(FOLDER / "format-1" / "others" / "own-trait.json.xz", tmp_path)
    options = {
        "variants": ["row_size=3"],
        "table_sizes": 2,
        "games": 4,
        "skilled": "tuned",
        **SHORT,
    }
    options["play"] = [f"child:forget={forget}", "child"]
    wanted = plan_study(kind_named("compare"), Roster(), options).study
    assert is_same_study(dossim.load(tmp_path)._study, wanted) == is_same


@pytest.mark.parametrize("sample", sorted(FOLDER.glob("format-*/checkpoint.json.xz")))
def test_a_saved_checkpoint_opens_and_resumes_to_an_unbroken_study(sample, tmp_path):
    saved = unpacked(sample, tmp_path, "checkpoint.json")
    assert not dossim.load(tmp_path).complete
    arguments = saved["study"]["arguments"]
    unbroken = dossim.run(**{key: arguments[key] for key in ("players", "games", "seed", "rules")})
    resumed = dossim.resume(tmp_path, report=False)
    assert resumed.to_dict()["players"] == unbroken.to_dict()["players"]
