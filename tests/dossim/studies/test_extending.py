"""The manual's steps for adding a study, or an option of one, are all that it takes."""

import os
import re
import subprocess
import sys
from textwrap import indent

import pytest

from dossim.kinds import STUDIES
from tests import commands
from tests.source_copies import HOME, copy_source, edit

MANUAL = (HOME / "docs/extend-dossim.md").read_text("utf-8")
FILE = re.compile(r"^```text\n# (\S+\.py)(, in \w+)?\n(.*?)^```", re.MULTILINE | re.DOTALL)
FIRST_CASE = '        case "run":\n'

USE_THEM = """
import shlex
from pathlib import Path
import dossim
from tests.commands import interrupt, invoke

Path("lengths.toml").write_text("[[study]]\\nkind = lengths\\nplayer = greedy\\ngames = 1k")
for command in ("lengths greedy --games 1k --out out", "resume out", "batch lengths.toml"):
    assert "A round takes about 8 turns." in invoke(*command.split(), "--no-report")

Path("night.toml").write_text(
    "[[study]]\\nkind = sweep\\nsettings = 'decks=1'\\nskilled = greedy\\n"
    "games = 8\\nextra_games = 4"
)
options = {"settings": "decks=1", "skilled": "greedy", "games": 8, "extra_games": "4"}
interrupt(dossim.sweep, **options, out="stopped", after=0)
resumed = dossim.resume("stopped", report=False)
command = shlex.split(resumed.to_dict()["output"]["command"])[1:]
invoke(*command, "--out", "again", "--no-report")
for result in (resumed, dossim.load("again"), *dossim.batch("night.toml", report=False).values()):
    assert {table.tally.games for table in result._study.tables} == {12}
assert "More games at each table." in invoke("sweep", "--help")
"""


def test_every_study_goes_through_the_shared_tests():
    assert STUDIES.keys() == commands.STUDIES.keys()


@pytest.mark.slow
def test_the_study_and_the_option_that_the_manual_adds_work_everywhere(tmp_path):
    source = copy_source(tmp_path / "source")
    for name, is_case, text in FILE.findall(MANUAL):
        if is_case:
            edit(source / name, FIRST_CASE, indent(text, " " * 8) + FIRST_CASE)
            continue
        (source / name).parent.mkdir(exist_ok=True)
        with (source / name).open("a", encoding="utf-8") as file:
            file.write(text)
    declared, used = re.findall(r"```text\n(.*extra_games.*)\n```", MANUAL)
    last_word = '"KEY=VALUES [KEY=VALUES]", form="words")],\n    *,'
    edit(source / "dossim/functions.py", last_word, last_word + declared)
    edit(source / "dossim/studies/sweep.py", "stopping.play(runner, tables)", used)
    env = os.environ | {"PYTHONPATH": f"{source}{os.pathsep}{HOME}"}
    subprocess.run([sys.executable, "-c", USE_THEM], cwd=tmp_path, env=env, check=True)
