"""A folder that a release left stays finished, or can be resumed.

samples/format-N/project.tar.xz is such a folder: strategy, rule and batch files, a finished batch
with every kind of study, and checkpoints in stopped/.
"""

import json
import logging
import re
import shlex
import tarfile
from pathlib import Path

import pytest

import dossim
from tests.commands import essence, files_in, invoke
from tests.source_copies import HOME, edit
from tests.test_samples import numbers_in

pytestmark = pytest.mark.slow


@pytest.fixture(
    params=sorted(HOME.glob("tests/samples/*/project.tar.xz")), ids=lambda p: p.parent.name
)
def project(request, tmp_path, in_empty_folder):
    here = json.dumps(str(tmp_path))[1:-1].encode()
    with tarfile.open(request.param) as archive:
        for member in archive:
            path = tmp_path / member.name
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(archive.extractfile(member).read().replace(b"PROJECT_FOLDER", here))
    return tmp_path


def played_by_batch(caplog, **options):
    caplog.clear()
    with caplog.at_level(logging.INFO, "dossim"):
        results = dossim.batch("night.toml", report=False, **options)
    assert len(results) >= 9 and all(each.complete for each in results.values())
    return [line.partition(":")[0] for line in caplog.messages if line.endswith(": playing")]


def test_a_finished_batch_is_kept_until_it_is_edited(project, caplog):
    # A report may have gained a table, and so be drawn again.
    is_drawn = re.compile(r"tables/|dossim-files|[0-9]\.toml").search
    before = {path: text for path, text in files_in(".").items() if not is_drawn(path.as_posix())}
    assert played_by_batch(caplog) == []
    assert before.items() <= files_in(".").items()
    assert caplog.text.count("by another version of dossim") >= 9

    edit(
        project / "night.toml",
        '["collector.py", "greedy"]\ngames = 10',
        '["greedy", "random"]\ngames = 12',
    )
    assert played_by_batch(caplog) == ["Python"]


def test_a_result_is_kept_even_if_its_saved_games_have_gone(project, caplog):
    Path("night.csv").unlink()
    assert played_by_batch(caplog) == []


def test_a_finished_result_is_replaced_only_with_overwrite(project, caplog):
    folder = Path("dossim-results/night/python")
    saved, before = dossim.load(folder), files_in(folder)
    same = {"rules": "house.toml", "games": 10, "seed": saved.to_dict()["seed"], "out": folder}
    with pytest.raises(dossim.InputError, match=r"by dossim 0\.1\.0.*--overwrite"):
        dossim.run(["collector.py", "greedy"], **same)
    assert before.items() <= files_in(folder).items()
    studies = Path("night.toml").read_text().split("[[study]]")
    Path("night.toml").write_text("[[study]]".join([studies[0], studies[3]]))
    (again,) = dossim.batch("night.toml", report=False, overwrite=True).values()
    assert again.to_dict()["output"]["dossim"] == dossim.__version__
    assert again.win_rates.equals(saved.win_rates)


def test_each_checkpoint_opens_and_resumes_to_the_result_of_a_new_study(
    project, caplog, brief_tuning
):
    for folder in sorted(Path("stopped").iterdir()):
        assert not dossim.load(folder).complete
        caplog.clear()
        resumed = dossim.resume(folder, report=False).to_dict()
        assert resumed["complete"] and "it is starting again" in caplog.text
        _, *words = shlex.split(resumed["output"]["command"])
        new = json.loads(invoke(*words, "--json", "--no-report", "--overwrite"))
        for document in new, resumed:
            del document["study"], document["findings"]  # The rules' name is in them.
        assert dict(numbers_in(essence(resumed))) == dict(numbers_in(essence(new)))
    rows = Path("games.csv").read_text().splitlines()
    assert len(rows) == 1 + dossim.load("stopped/run").to_dict()["games"]
    assert not list(project.glob("*.partial"))
