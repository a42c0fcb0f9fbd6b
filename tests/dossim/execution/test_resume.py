"""A study that is stopped, in any way and at any moment, goes on to the same result."""

import json
import os
import random
import shutil
import signal
from contextlib import suppress
from pathlib import Path

import pytest

import dossim
from dossim.studies import compare
from simulator.running import runner
from tests import commands
from tests.commands import SHORT, STUDIES, essence, files_in, interrupt, invoke, saved

pytestmark = [pytest.mark.slow, pytest.mark.usefixtures("in_empty_folder")]

RUN = {"players": ["greedy", "random"], "games": 2_000, "seed": 1, "report": False}
EXTRAS = {
    "run": {"save_games": "games.parquet"},
    "tournament": {"save_games": "games.csv"},
    "compare": {"save_games": "games.csv", "retune": True},
    "sweep": {"save_games": "games.csv"},
}


def what_a_kill_would_leave(study, monkeypatch):
    """Every file as it stands just before each step that changes what a name refers to."""
    moments = []

    def watched(step):
        return lambda *paths, **how: (moments.append(files_in(".")), step(*paths, **how))[1]

    with monkeypatch.context() as patch:
        patch.setattr(runner.Runner, "checkpoint_if_due", sometimes(runner.Runner.checkpoint))
        patch.setattr(os, "replace", watched(os.replace))
        patch.setattr(os, "unlink", watched(os.unlink))
        study()
    return [files for files in moments if has_results(files)]


def sometimes(action):
    chance = random.Random(1)
    return lambda *arguments: chance.random() < 0.4 and action(*arguments)


def has_results(files):
    return Path("out/checkpoint.json") in files or Path("out/result.json") in files


def restore(files):
    shutil.rmtree("out")
    for path in files_in("."):
        path.unlink()
    for path, content in files.items():
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content)


def outcome():
    return files_in(".") | {Path("out/result.json"): saved("out")}


@pytest.mark.parametrize("kind", STUDIES)
def test_a_killed_study_resumes_to_the_same_files(kind, monkeypatch):
    monkeypatch.setattr(compare, "RETUNE_GENERATIONS", 1)
    monkeypatch.setattr(compare.Tuning, "population", 6)
    options = STUDIES[kind] | EXTRAS.get(kind, {}) | SHORT | {"out": "out", "report": False}
    moments = what_a_kill_would_leave(lambda: getattr(dossim, kind)(**options), monkeypatch)
    unbroken = outcome()
    playing = [files for files in moments if Path("out/result.json") not in files]
    finishing = moments[len(playing) :]
    assert playing and finishing
    spread = [playing[len(playing) * part // 3] for part in (1, 2)]
    # Once the checkpoint is gone, each further step only writes another table.
    for files in spread + finishing[: 8 if kind == "run" else 1]:
        restore(files)
        dossim.resume("out", report=False, workers=3)
        assert outcome() == unbroken


def games_checkpointed():
    with suppress(OSError):
        tables = json.loads(Path("out/checkpoint.json").read_text())["evidence"]["tables"]
        return any(table["tally"]["deals"] for table in tables)


@pytest.mark.skipif(os.name == "nt", reason="Windows has no such signals.")
@pytest.mark.parametrize("how", ["SIGINT", "SIGTERM", "SIGKILL"])
def test_a_real_signal_keeps_the_games_played(how):
    words = ["run", "greedy", "random", "--games", "1e9", "--seed", "1", "--out", "out"]
    process = commands.start(*words, preexec_fn=lambda: signal.signal(2, signal.SIG_DFL))
    try:
        commands.wait_until(games_checkpointed, process)
        with pytest.raises(dossim.InputError, match="Another dossim is writing to out"):
            dossim.resume("out")
    finally:
        process.send_signal(getattr(signal, how))
    status, _, said = commands.finished(process)
    if how != "SIGKILL":
        assert status == 130
        assert said.endswith("Interrupted.\nWhat was played is kept. To go on: dossim resume out\n")
    kept = dossim.load("out").to_dict()
    unbroken = dossim.run(**RUN | {"games": kept["games"]}).to_dict()
    assert not kept["complete"]
    assert [kept[key] for key in ("players", "turns")] == [unbroken["players"], unbroken["turns"]]


def test_an_incomplete_result_says_so_wherever_it_is_shown():
    assert interrupt(dossim.run, **RUN, out="out").endswith("dossim resume out")
    result = dossim.load("out")
    for shown in (invoke("report", "out"), repr(result), result._repr_html_(), result.findings[0]):
        assert "This study is incomplete" in shown
    page = Path("out/report.html").read_text("utf-8")
    assert "This study is incomplete" in page
    assert "Incomplete: " in page  # Begins the title of each chart.
    assert saved("out")["complete"] is result.to_dict()["complete"] is False
    assert not result.win_rates["complete"].any()
    assert Path("out/tables/win_rates.csv").read_text().rstrip().endswith(",False")

    dossim.resume("out", report=False)
    assert not Path("out/report.html").exists()
    assert "complete" not in Path("out/tables/win_rates.csv").read_text()


@pytest.mark.parametrize("kind", ["tournament", "compare", "sweep", "handicap", "tune"])
@pytest.mark.parametrize("after", [0, 3])
def test_every_study_can_be_shown_early_on(kind, after):
    interrupt(getattr(dossim, kind), **STUDIES[kind], **SHORT, out="out", after=after)
    assert "This study is incomplete" in dossim.load("out").findings[0]
    assert saved("out")["complete"] is False


def test_the_same_command_again_goes_on_too():
    interrupt(dossim.run, **RUN, out="out")
    again = dossim.run(**RUN, out="out").to_dict()
    assert again["timing"]["resumed"]
    assert essence(again) == essence(dossim.run(**RUN).to_dict())


def test_a_plug_in_is_found_from_elsewhere_and_refused_once_changed(monkeypatch):
    commands.write_plug_in(Path("project"))
    monkeypatch.chdir("project")
    Path("house.toml").write_text("hand_size = 5")
    options = RUN | {"players": ["mine.py", "greedy"], "rules": "house.toml"}
    unbroken = dossim.run(**options).to_dict()
    interrupt(dossim.run, **options, out="out")
    Path("house.toml").unlink()
    monkeypatch.chdir("..")

    Path("project/weights.py").write_text(commands.HELPER.replace("3", "4"))
    with pytest.raises(dossim.InputError, match=r"mine\.py has changed since the study began"):
        dossim.resume("project/out")
    Path("project/weights.py").write_text(f"# Only a comment is new.\n{commands.HELPER}")
    assert essence(dossim.resume("project/out", report=False).to_dict()) == essence(unbroken)


def test_a_function_must_be_passed_again():
    def mine(view, move):
        return move.points

    options = RUN | {"players": [mine, "greedy"]}
    interrupt(dossim.run, **options, out="out")
    with pytest.raises(dossim.InputError, match="Pass it again"):
        dossim.resume("out")
    resumed = dossim.resume("out", strategies=[mine], report=False)
    assert essence(resumed.to_dict()) == essence(dossim.run(**options).to_dict())


def test_another_engine_is_refused():
    interrupt(dossim.run, **RUN, out="out")
    path = Path("out/result.json")
    path.write_text(json.dumps(json.loads(path.read_text()) | {"engine": 999}))
    with pytest.raises(dossim.InputError, match="began on engine version 999"):
        dossim.resume("out")
