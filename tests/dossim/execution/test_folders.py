"""Results folders: what may be replaced in one, and opening one that is damaged."""

import errno
import json
import os
import random
import shutil
from dataclasses import replace
from pathlib import Path

import pytest

import dossim
from simulator.results.folders import Folder
from tests import commands
from tests.commands import essence, files_in, interrupt, invoke, saved

pytestmark = pytest.mark.usefixtures("in_empty_folder")

RUN = {"players": ["greedy", "random"], "games": 300, "seed": 1, "out": "out", "report": False}
OTHER = RUN | {"seed": 2}
RESULT = Path("out/result.json")


def test_another_study_is_replaced_only_when_asked():
    dossim.run(**RUN)
    Path("out/tables/mine.csv").write_text("mine")
    before = files_in("out")
    with pytest.raises(dossim.InputError, match=r"another study.*--overwrite"):
        dossim.run(**OTHER)
    with pytest.raises(dossim.InputError, match="another study"):
        dossim.run(**OTHER | {"out": None}).report("out")
    assert files_in("out") == before

    dossim.tournament(**OTHER, overwrite=True)
    assert set(os.listdir("out/tables")) == {"matchups.csv", "ranking.csv", "mine.csv"}


@pytest.mark.parametrize("name", ["result.json", "report.html", "tables/win_rates.csv"])
def test_a_users_file_is_never_replaced(name):
    Path("out", name).parent.mkdir(parents=True)
    Path("out", name).write_text("{}")
    with pytest.raises(dossim.InputError, match="was not written by dossim"):
        dossim.run(**RUN, overwrite=True)
    assert Path("out", name).read_text() == "{}"


def test_a_result_sent_on_its_own_claims_nothing_beside_it():
    dossim.run(**RUN)
    Path("sent/charts").mkdir(parents=True)
    Path("sent/charts/holiday.png").write_text("mine")
    shutil.copy(RESULT, "sent")
    dossim.resume("sent", report=False)
    assert Path("sent/tables/win_rates.csv").exists()
    dossim.run(**OTHER | {"out": "sent"}, overwrite=True)
    assert Path("sent/charts/holiday.png").read_text() == "mine"


def test_an_edited_list_of_files_reaches_nothing_outside():
    dossim.run(**RUN)
    Path("precious.csv").write_text("mine")
    with Path("out/dossim-files.txt").open("a") as manifest:
        manifest.write(f"../precious.csv\n{Path('precious.csv').absolute()}\n")
    dossim.run(**OTHER, overwrite=True)
    assert Path("precious.csv").exists()


def test_a_finished_result_stays_until_its_replacement_is_finished():
    dossim.run(**RUN)
    interrupt(dossim.run, **OTHER, overwrite=True)
    assert dossim.load("out").seed == 1
    assert dossim.resume("out", report=False).seed == saved("out")["seed"] == 2


def test_a_strategy_that_fails_at_once_leaves_nothing_in_the_way():
    def broken(view, move):
        return 1 / move.is_double

    with pytest.raises(dossim.InputError, match="ZeroDivisionError"):
        dossim.run(**RUN | {"players": [broken, "greedy"]}, save_games="games.csv")
    assert os.listdir() == []


@pytest.mark.parametrize("writes_that_fit", range(6))
def test_a_full_disk_leaves_a_whole_result(writes_that_fit, monkeypatch):
    wanted = essence(dossim.run(**OTHER | {"out": None}).to_dict())
    dossim.run(**RUN)
    room = iter(range(writes_that_fit))

    def flush_while_there_is_room(path):
        if next(room, None) is None:
            os.truncate(path, 10)
            raise OSError(errno.ENOSPC, "No space left on device")

    with monkeypatch.context() as patch:
        patch.setattr("simulator.results.writing.flush_to_disk", flush_while_there_is_room)
        with pytest.raises(dossim.DossimError, match=r"Cannot write .*No space left"):
            dossim.run(**OTHER, overwrite=True)
    assert dossim.load("out").complete
    assert not [path for path in files_in("out") if path.name.endswith("-new")]
    assert essence(dossim.run(**OTHER, overwrite=True).to_dict()) == wanted


def test_a_newer_result_asks_for_an_upgrade():
    RESULT.parent.mkdir()
    RESULT.write_text('{"format": 99}')
    for opening in (dossim.load, dossim.resume):
        with pytest.raises(dossim.InputError, match=r"format 99.*Upgrade dossim"):
            opening("out")


@pytest.mark.parametrize(
    ("kind", "added", "message"),
    [("run", {"wisdom": 1}, r"'wisdom'.* Upgrade"), ("closing", {}, "Unknown kind of study")],
)
def test_a_result_of_an_unknown_kind_or_option_is_not_opened(kind, added, message):
    study = dossim.run(**RUN)._study
    Folder("out").save_result(replace(study, kind=kind, arguments=study.arguments | added), {})
    with pytest.raises(dossim.InputError, match=message):
        dossim.load("out")


def with_one_value_changed(value, chance):
    if not value or not isinstance(value, dict | list) or chance.random() < 0.15:
        return chance.choice([None, -1, 7, 0.5, 1e999, 10**30, "x", "\0", "", [], [1], {}, True])
    changed = value.copy()
    key = chance.choice(list(value) if isinstance(value, dict) else range(len(value)))
    if chance.random() < 0.15:
        del changed[key]
    else:
        changed[key] = with_one_value_changed(value[key], chance)
    return changed


def damaged_copies(content, chance):
    yield from (b"", b"\0" * 99, b"[" * 100_000, content * 2)
    for _ in range(40):
        at = chance.randrange(len(content))
        yield content[:at]
        yield content[:at] + bytes([chance.choice(b'0123456789",]\xff')]) + content[at + 1 :]
        yield json.dumps(with_one_value_changed(json.loads(content), chance)).encode()


@pytest.mark.slow
def test_a_damaged_result_is_refused_or_gives_the_right_numbers():
    right, refused = essence(dossim.run(**RUN).to_dict()), 0
    for content in damaged_copies(RESULT.read_bytes(), random.Random(1)):
        RESULT.write_bytes(content)
        try:
            shown = json.loads(invoke("resume", "out", "--json", "--no-report"))
        except dossim.InputError as error:
            assert "result.json" in str(error)
            refused += 1
        else:
            assert essence(shown) | {"engine": right["engine"]} == right
    assert 40 < refused < 120


def test_a_damaged_result_is_replaced_only_when_asked():
    dossim.run(**RUN)
    RESULT.write_text("{")
    with pytest.raises(dossim.InputError, match=r"is damaged.*--overwrite"):
        dossim.run(**RUN)
    assert dossim.run(**RUN, overwrite=True).complete


def test_opening_and_redrawing_run_nothing_in_the_folder(monkeypatch):
    commands.write_plug_in(Path("out"))
    monkeypatch.chdir("out")
    wanted = dossim.run(**RUN | {"players": ["mine.py", "greedy"], "out": "."}).findings
    for name in ("mine.py", "weights.py", "strategies.py", "reports.py"):
        Path(name).write_text("open('ran', 'w').close()")
    assert dossim.load(".").findings == dossim.resume(".", report=False).findings == wanted
    assert commands.finished(commands.start("report", "."))[0] == 0
    assert Path("report.html").exists()
    assert not Path("ran").exists()
