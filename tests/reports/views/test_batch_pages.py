"""The pages of a batch's studies, which carry their names and link back to the index."""

import json
import shutil

import pytest

import dossim
from reports.batch_index import Line, index_page
from reports.page import Page
from tests.commands import invoke

NAME, BACK = "<h1>Who wins: A &amp; B?</h1>", 'href="../index.html"'
BATCH = """
[[study]]
name = "Who wins: A & B?"
kind = "sweep"
settings = "hand_size=5"
play = ["greedy", "random"]
games = 4
"""


@pytest.fixture
def study(tmp_path):
    """The folder of the one study of a batch that was played with no report."""
    (tmp_path / "night.toml").write_text(BATCH)
    dossim.batch(tmp_path / "night.toml", out=tmp_path / "out", report=False, workers=1)
    return tmp_path / "out" / "who-wins-a-b"


def page_in(folder):
    return (folder / "report.html").read_text(encoding="utf-8")


@pytest.mark.slow
def test_a_page_keeps_its_name_and_link_however_it_is_drawn(study, tmp_path):
    dossim.batch(tmp_path / "night.toml", out=study.parent)
    assert NAME in page_in(study) and BACK in page_in(study)
    for command in ("report", "resume"):
        (study / "report.html").unlink()
        invoke(command, study)
        assert NAME in page_in(study) and BACK in page_in(study)
    copy = shutil.copytree(study, tmp_path / "copy")
    invoke("report", copy)
    assert NAME in page_in(copy) and BACK not in page_in(copy)


@pytest.mark.slow
def test_a_study_saved_without_its_name_is_skipped_and_named_after_its_folder(study, tmp_path):
    saved = json.loads((study / "result.json").read_text(encoding="utf-8"))
    del saved["output"]["batch_name"]
    (study / "result.json").write_text(json.dumps(saved), encoding="utf-8")
    dossim.batch(tmp_path / "night.toml", out=study.parent)
    assert json.loads((study / "result.json").read_text(encoding="utf-8")) == saved
    assert "<h1>who-wins-a-b</h1>" in page_in(study) and BACK in page_in(study)


def test_the_index_sums_up_every_study_however_many():
    page = Page("", "", ["Games are short."], [], next_step="Rest.")
    index = index_page("night.toml", [Line(name, "", page) for name in "ABCDEFG"])
    assert len(index.findings) == 5 and index.notes
    assert ["Next: Rest." in section.blocks for section in index.sections] == [True] * 7


def test_the_index_warns_of_a_study_s_trouble_before_its_finding():
    page = Page("", "", ["Games are short."], [], warnings=["Games stall."])
    assert index_page("night.toml", [Line("One", "", page)]).warnings == ["One: Games stall."]
