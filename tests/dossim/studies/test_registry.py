"""A new study is its planner, its report, its command and one line in the registry."""

import re

import pytest

from dossim.studies.registry import STUDIES
from tests import commands
from tests.source_copies import HOME, copy_source, run_copy

FILE_IN_MANUAL = re.compile(r"^```text\n# (\S+\.py)\n(.*?)^```", re.MULTILINE | re.DOTALL)


def test_every_study_goes_through_the_shared_tests():
    assert STUDIES.keys() == commands.STUDIES.keys()


@pytest.mark.slow
def test_the_study_that_the_manual_adds_works_everywhere(tmp_path):
    source = copy_source(tmp_path / "source")
    for name, text in FILE_IN_MANUAL.findall((HOME / "docs/extend-dossim.md").read_text("utf-8")):
        (source / name).parent.mkdir(exist_ok=True)
        (source / name).with_name("__init__.py").touch()
        with (source / name).open("a", encoding="utf-8") as file:
            file.write(text)
    (tmp_path / "night.toml").write_text("[[study]]\nkind = lengths\nplayer = greedy")
    for command in ("lengths greedy --out out", "report out", "batch night.toml"):
        printed, _ = run_copy(source, tmp_path, *command.split())
        assert "A round takes about 8 turns." in printed
    assert "already done" in run_copy(source, tmp_path, "batch", "night.toml")[1]
