"""dossim replaces only what it wrote and nobody changed, and loses no games over it."""

import os
import shutil
from pathlib import Path

import pytest

import dossim
from dossim.execution.outputs import table_files
from simulator.results import writing
from simulator.running import runner
from tests.commands import SHORT, STUDIES, before_chunk, interrupt, invoke, saved
from tests.dossim.execution.test_resume import restore, what_a_kill_would_leave

pytestmark = pytest.mark.usefixtures("in_empty_folder")

RUN = {"players": ["greedy", "random"], "games": 300, "seed": 1, "out": "out", "report": False}
TUNE = {"player": "wild-hoarder", "generations": 2, "games": 8, "out": "out", "report": False}
SAVING = {
    "rows.csv": lambda **more: dossim.run(**RUN | more, save_games="rows.csv"),
    "rows.parquet": lambda **more: dossim.run(**RUN | more, save_games="rows.parquet"),
    "best.toml": lambda **more: dossim.tune(**TUNE | SHORT | more, save="best.toml"),
}
MINE = b"mine"
TABLE = Path("out/tables/win_rates.csv")
GO_ON = "What was played is kept. Move or rename that file, and then run: .*resume out$"


@pytest.fixture(params=SAVING)
def file(request):
    return Path(request.param)


@pytest.fixture
def study(file):
    return SAVING[file.name]


def written_by(study, file):
    """What an undisturbed study saves in the file."""
    study(out=None)
    content = file.read_bytes()
    file.unlink()
    return content


def test_repeating_a_study_replaces_its_file_only_until_that_is_edited(study, file):
    study()
    ours = file.read_bytes()
    study()
    file.write_bytes(MINE)
    with pytest.raises(dossim.InputError, match=f"{file} has been changed.*--overwrite"):
        study()
    assert dossim.resume("out", report=False).complete
    assert file.read_bytes() == MINE
    study(overwrite=True)
    assert file.read_bytes() == ours

    file.write_bytes(MINE)  # Restored from a copy, which the earlier --overwrite does not cover.
    with pytest.raises(dossim.InputError, match="in the way"):
        study()


@pytest.mark.parametrize("overwrite", [False, True])
@pytest.mark.parametrize("when", ["stopped", "playing"])
def test_a_file_made_meanwhile_is_kept_and_so_is_the_study(study, file, when, overwrite):
    ours = written_by(study, file)
    if overwrite:
        file.write_text("what --overwrite was given for")
    if when == "stopped":
        interrupt(study, overwrite=overwrite)
        file.write_bytes(MINE)
    else:
        making = before_chunk(1, lambda: file.write_bytes(MINE))
        with making, pytest.raises(dossim.InputError, match=GO_ON):
            study(overwrite=overwrite)
        assert dossim.load("out").complete
    with pytest.raises(dossim.InputError, match=GO_ON) as refusal:
        dossim.resume("out", report=False)
    assert "--overwrite" not in str(refusal.value)
    assert file.read_bytes() == MINE

    file.rename("moved")
    assert dossim.resume("out", report=False).complete
    assert file.read_bytes() == ours
    assert set(os.listdir()) == {"moved", "out", file.name}
    assert os.listdir("out/tables")


def test_with_no_folder_to_resume_from_the_file_gets_another_name(study, file, caplog):
    ours = written_by(study, file)
    with before_chunk(1, lambda: file.write_bytes(MINE)):
        output = study(out=None).to_dict()["output"]
    other = Path(output.get("saved") or output["save_games"])
    assert (file.read_bytes(), other.read_bytes()) == (MINE, ours)
    assert f"Use {other}." in caplog.text
    assert set(os.listdir()) == {file.name, other.name}


@pytest.mark.slow
def test_a_strategy_tuned_into_its_own_file_resumes_from_any_moment(monkeypatch):
    own, start = Path("self.toml"), "[weights]\nshed = 1\npoints = 0.1\n"
    own.write_text(start)
    options = TUNE | SHORT | {"player": own, "save": own, "overwrite": True}
    moments = what_a_kill_would_leave(lambda: dossim.tune(**options), monkeypatch)
    unbroken = saved("out"), own.read_text()
    assert own.read_text() != start
    finishing = [files for files in moments if Path("out/result.json") in files]
    playing = moments[: -len(finishing)]
    for files in [playing[len(playing) // 2], *playing[-4:], *finishing[:12]]:
        restore(files)
        dossim.resume("out", report=False)
        assert (saved("out"), own.read_text()) == unbroken
        assert set(os.listdir()) == {"out", "self.toml"}


@pytest.mark.slow
def test_an_edited_table_is_replaced_only_when_asked():
    result = dossim.run(**RUN)
    ours = TABLE.read_bytes()
    TABLE.write_bytes(MINE)
    for writing_again in (lambda: dossim.run(**RUN), lambda: result.report("out")):
        with pytest.raises(dossim.InputError, match=r"win_rates\.csv has been changed.*overwrite"):
            writing_again()
    with pytest.raises(dossim.InputError, match=r"changed .*Move or rename it, and try again"):
        invoke("report", "out")
    assert TABLE.read_bytes() == MINE
    interrupt(dossim.run, **RUN, overwrite=True)
    dossim.resume("out", report=False)
    assert TABLE.read_bytes() == ours


@pytest.mark.slow
def test_a_table_edited_during_a_study_is_kept_and_so_is_the_study():
    interrupt(dossim.run, **RUN, after=1)
    dossim.load("out").report("out")
    editing = before_chunk(0, lambda: TABLE.write_bytes(MINE))
    with editing, pytest.raises(dossim.InputError, match=GO_ON):
        dossim.resume("out", report=False)
    assert TABLE.read_bytes() == MINE
    TABLE.unlink()
    assert dossim.resume("out", report=False).complete
    assert TABLE.read_text().count("greedy") == 1


def refuse_to_play():
    raise AssertionError("The clash should have been found before the first game.")


@pytest.mark.parametrize(
    "rows",
    [
        "out/tables/win_rates.csv",
        "out/charts/../tables/seats.csv",
        "out/result.json/rows.csv",
        "out/tables/metrics.csv/rows.csv",
    ],
)
def test_a_clash_between_outputs_is_found_before_playing(rows):
    with (
        before_chunk(0, refuse_to_play),
        pytest.raises(dossim.InputError, match="is one of the files of the results"),
    ):
        dossim.run(**RUN, save_games=rows, overwrite=True)
    assert os.listdir() == []


@pytest.mark.parametrize("name", ["tables/ranking.csv", "tables"])
def test_so_is_a_users_file_where_a_table_would_go(name):
    dossim.run(**RUN)
    shutil.rmtree("out/tables")
    Path("out", name).parent.mkdir(exist_ok=True)
    Path("out", name).write_bytes(MINE)
    with before_chunk(0, refuse_to_play), pytest.raises(dossim.InputError, match="not written by"):
        dossim.tournament(**RUN, overwrite=True)


@pytest.mark.parametrize("name", ["a\0.csv", "\ud800.csv", "a" * 300 + ".csv"], ids=range(3))
def test_an_impossible_name_is_refused(name):
    dossim.run(**RUN, save_games="rows.csv")
    with pytest.raises(dossim.InputError, match="cannot be the name of a file"):
        dossim.run(**RUN, save_games=name)


def test_games_may_be_saved_among_the_tables_under_a_name_of_their_own():
    for _ in range(2):
        dossim.run(**RUN, save_games="out/tables/games.csv")
    assert Path("out/tables/games.csv").read_text().count("\n") == 301


@pytest.mark.slow
@pytest.mark.parametrize("kind", STUDIES)
def test_every_table_of_a_study_is_foreseen(kind, monkeypatch):
    foreseen = []
    monkeypatch.setattr(
        runner.Runner, "start", lambda it, _: foreseen.extend(table_files(it.study))
    )
    tables = getattr(dossim, kind)(**STUDIES[kind], **SHORT).tables
    assert {f"tables/{name}.csv" for name in tables} <= set(foreseen)


@pytest.fixture
def hold(monkeypatch):
    """Give a function that has a file refuse, as Windows does, the next so many replacements."""
    refusals = {}

    def refusing(change):
        def change_unless_held(*paths, **how):
            if refusals.get(name := Path(paths[-1]).name):
                refusals[name] -= 1
                raise PermissionError(13, "Access is denied")
            return change(*paths, **how)

        return change_unless_held

    monkeypatch.setattr(os, "replace", refusing(os.replace))
    monkeypatch.setattr(writing, "RETRY_SECONDS", (0, 0))
    monkeypatch.setattr(runner, "CHECKPOINT_SECONDS", 0)
    monkeypatch.setattr(runner, "monotonic", lambda: 0.0)  # So a checkpoint follows each chunk.
    return refusals.__setitem__


HELD = ["checkpoint.json", "result.json", "dossim-files.txt", "win_rates.csv", "rows.csv"]


@pytest.mark.parametrize("name", HELD)
def test_a_file_that_is_held_for_a_moment_is_waited_for(name, hold):
    SAVING["rows.csv"]()
    hold(name, 2)
    assert SAVING["rows.csv"]().complete


@pytest.mark.parametrize("name", HELD)
def test_a_file_that_stays_held_is_named_and_the_study_resumes(name, hold):
    SAVING["rows.csv"]()
    unbroken = saved("out"), Path("rows.csv").read_bytes()
    with (
        before_chunk(1, lambda: hold(name, 999)),
        pytest.raises(dossim.DossimError, match=f"close {name} in any program") as stop,
    ):
        SAVING["rows.csv"]()
    assert stop.value.__notes__[0].endswith("resume out")
    hold(name, 0)
    dossim.resume("out", report=False)
    assert (saved("out"), Path("rows.csv").read_bytes()) == unbroken
    assert TABLE.exists()


@pytest.mark.parametrize(
    ("kind", "name"), [("design", "1.toml"), ("design", "3.toml"), ("compare", "brief.html")]
)
def test_a_file_that_only_one_kind_of_study_writes_is_noticed_before_any_play(kind, name):
    Path("out").mkdir()
    Path("out", name).write_bytes(MINE)
    with pytest.raises(dossim.InputError, match=f"{name} was not written by dossim"):
        getattr(dossim, kind)(**STUDIES[kind], **SHORT, out="out")
    assert [path.read_bytes() for path in Path("out").glob("[!.]*")] == [MINE]


def test_a_brief_is_not_in_the_way_of_a_comparison_without_a_report():
    Path("out").mkdir()
    Path("out/brief.html").write_bytes(MINE)
    dossim.compare(**STUDIES["compare"], **SHORT, out="out", report=False)
    assert Path("out/brief.html").read_bytes() == MINE and saved("out")["complete"]
