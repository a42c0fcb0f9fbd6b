"""What the first release saved stays finished, or resumable, when dossim grows.

samples/format-1/project.tar.xz is a folder as that release left it: strategy, rule and batch files,
a finished batch with every kind of study, checkpoints in stopped/, and in unbroken/ what the same
studies gave when played through. Here a copy of today's source gains a rule option, a word, a
trait, a counter, a parameter and an argument, changes three defaults, and then meets that folder.
"""

import json
import os
import re
import sys
import tarfile

import pytest

from tests.commands import files_in
from tests.source_copies import HOME, copy_source, edit, run_copy
from tests.test_samples import numbers_in

pytestmark = pytest.mark.slow

# A Python strategy's fingerprint is of its bytecode, which differs between versions of Python.
SAME_PYTHON = sys.version_info[:2] == (3, 11)

GROWTH = [
    (
        "simulator/rules/options.py",
        "    row_size: int =",
        '    spare_rule: int = option(3, IntRange(0, 9), "nothing")\n    row_size: int =',
    ),
    (
        "strategies/features/vocabulary.py",
        "@of_move\ndef is_match(",
        '@of_move\ndef spare_word(at: Candidate) -> int:\n    """nothing"""\n    return 1\n\n\n'
        "@of_move\ndef is_match(",
    ),
    ("simulator/running/tables.py", "    slip: float", "    spare: float = 0\n    slip: float"),
    ("simulator/engine/state.py", "    slip: float", "    spare: float\n    slip: float"),
    ("simulator/engine/recording/counters.py", "    shutouts:", "    spares: int\n    shutouts:"),
    ("strategies/builtin/heuristics.py", "release_at: int = 2", "spare=1, release_at: int = 2"),
    # A new argument, whose default for new studies is not what the saved ones were played with.
    ("reports/studies/run/saved.py", "    pace:", "    spare: int = 0\n    pace:"),
    ("dossim/studies/run/command.py", "    pace: Number", "    spare: int = 5,\n    pace: Number"),
    ("dossim/studies/run/command.py", '"run",\n        players', '"run", spare=spare, players'),
    ("dossim/studies/run/command.py", "*flags.PACES,", '*flags.PACES, flags.Option(["--spare"]),'),
    ("dossim/studies/run/planner.py", "    pace: object,", "    pace: object,\n    spare: int,"),
    ("dossim/studies/run/planner.py", "players=specs,", "players=specs, spare=spare,"),
    ("dossim/studies/run/command.py", "DEFAULT_GAMES = 1_000_000", "DEFAULT_GAMES = 40"),
    ("strategies/builtin/learners.py", "= 150_000,", "= 100,"),
    ("strategies/builtin/learners.py", "= 3_000_000,", "= 100,"),
    ("dossim/limits.py", "= 10.0, 45.0", "= 12.0, 45.0"),
]


@pytest.fixture(scope="module")
def grown(tmp_path_factory):
    source = copy_source(tmp_path_factory.mktemp("source"))
    for file, old, new in GROWTH:
        edit(source / file, old, new)
    return source


@pytest.fixture
def project(tmp_path):
    here = json.dumps(str(tmp_path))[1:-1].encode()
    with tarfile.open(HOME / "tests/samples/format-1/project.tar.xz") as archive:
        for member in archive:
            path = tmp_path / member.name
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(archive.extractfile(member).read().replace(b"PROJECT_FOLDER", here))
            os.utime(path, (0, 0))  # A file that is newer than its result would count as edited.
    if not SAME_PYTHON:
        edit(tmp_path / "night.toml", '"collector.py", "greedy"', '"random", "greedy"')
    return tmp_path


def played_by_batch(source, project):
    _, said = run_copy(source, project, "batch", "night.toml", "--no-report")
    assert said.count(": already done") + said.count(": playing") == 9
    played = [line.partition(":")[0] for line in said.splitlines() if line.endswith(": playing")]
    return [name for name in played if SAME_PYTHON or name != "Python"]


def test_a_finished_batch_is_skipped_until_it_is_edited(grown, project):
    # A report may have gained a table, and so be drawn again.
    is_drawn = re.compile(r"tables/|dossim-files").search
    before = {
        path: text for path, text in files_in(project).items() if not is_drawn(path.as_posix())
    }
    assert played_by_batch(grown, project) == []
    assert not SAME_PYTHON or before.items() <= files_in(project).items()

    edit(project / "night.toml", 'name = "Every default"', 'name = "Every default"\nround_pace = 9')
    edit(project / "night.toml", '["row_size=1,2"]\ngames = 10', '["row_size=1,2"]\ngames = 12')
    assert played_by_batch(grown, project) == ["Every default", "sweep row_size=1,2"]
    saved = json.loads((project / "dossim-results/night/every-default/result.json").read_text())
    assert (saved["games"], saved["rules"]["spare_rule"]) == (40, 3)
    assert saved["study"]["arguments"]["spare"] == 5


def test_checkpoints_resume_to_the_results_of_an_unbroken_study(grown, project):
    for name in ["run", "compare", "tune", *["python"] * SAME_PYTHON]:
        printed, _ = run_copy(grown, project, "resume", f"stopped/{name}", "--json", "--no-report")
        resumed = json.loads(printed)
        assert resumed["timing"]["resumed"] and "spare_rule" in resumed["rules"]
        unbroken = dict(numbers_in(json.loads((project / f"unbroken/{name}.json").read_text())))
        del unbroken["/format"], unbroken["/engine"]
        now = dict(numbers_in(resumed))
        assert {place: now.get(place) for place in unbroken} == pytest.approx(unbroken, rel=1e-9)
        assert resumed["study"]["arguments"].get("spare", 0) == 0
    assert (project / "games.csv").read_bytes() == (project / "unbroken/games.csv").read_bytes()
    assert not list(project.glob("*.partial"))
