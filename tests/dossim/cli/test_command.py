"""The command in the surroundings that users give it."""

import json
import os
import shlex
import subprocess
import sys
from pathlib import Path

import pytest

import dossim
from tests import commands
from tests.commands import SHORT, STUDIES, finished, invoke, saved, start

pytestmark = [pytest.mark.slow, pytest.mark.usefixtures("in_empty_folder")]

SMALL = ["--games", "20", "--seed", "1", "--no-report"]


def python(code):
    return subprocess.run([sys.executable, "-c", code], capture_output=True, text=True)


def test_help_imports_nothing_slow():
    code = """
import sys
from dossim.cli.main import dossim
for words in [[], *([name] for name in dossim.commands)]:
    dossim([*words, "--help"], standalone_mode=False)
print(sorted({"numba", "numpy", "pandas", "matplotlib"} & set(sys.modules)))
"""
    assert python(code).stdout.endswith("[]\n")


@pytest.mark.parametrize("kind", STUDIES)
@pytest.mark.parametrize("rules", [{"rules": "first-out"}, {"set": "target_score=30,decks=2"}])
def test_the_printed_command_reproduces_the_study(kind, rules):
    first = getattr(dossim, kind)(**STUDIES[kind], **rules, out="first", report=False).to_dict()
    words = shlex.split(first["output"]["command"])[1:]
    if kind == "advise":
        assert json.loads(invoke(*words, "--json"))["moves"] == first["moves"]
        return
    invoke(*words, "--out", "again", "--no-report", "--overwrite")
    assert saved("again")["evidence"]["tables"] == saved("first")["evidence"]["tables"]


def test_the_printed_command_needs_no_rule_file():
    Path("house.toml").write_text("target_score = 40\nnumber_copies = [3,3,3,3,3,1,1,1,1,1]")
    variants = ["house.toml", "official", "hand_size=5"]
    options = STUDIES["compare"] | SHORT | {"variants": variants, "rules": "simplified"}
    options["skilled"] = "tuned"  # Learners for each rule set would take long.
    first = dossim.compare(**options, out="first", report=False).to_dict()
    Path("house.toml").unlink()
    invoke(*shlex.split(first["output"]["command"])[1:], "--out", "again", "--no-report")
    assert saved("again")["evidence"]["tables"] == saved("first")["evidence"]["tables"]


def test_runs_in_the_same_second_get_a_folder_each():
    for _ in range(3):
        invoke("run", "greedy", "random", *SMALL)
    assert len(list(Path("dossim-results").glob("run-*/result.json"))) == 3


def test_the_command_is_immune_to_files_named_like_our_packages():
    commands.write_plug_in(Path("bots"))
    Path("library").mkdir()
    for folder in (".", "bots", "library"):
        for name in ("simulator", "strategies", "reports"):
            Path(folder, f"{name}.py").write_text("raise SystemExit('shadowed')")
    process = start("run", "bots/mine.py", "greedy", *SMALL, env={"PYTHONPATH": "library"})
    status, printed, _ = finished(process)
    assert status == 0 and "mine v greedy" in printed


def test_importing_names_the_file_to_rename():
    Path("strategies.py").touch()
    assert "strategies.py hides dossim's own 'strategies'" in python("import dossim").stderr


def closed_pipe():
    reader, writer = os.pipe()
    os.close(reader)
    return os.fdopen(writer, "wb")


@pytest.mark.parametrize("words", [["rules"], ["replay", "--json", "--seed", "1", "--games", "1M"]])
def test_a_closed_pipe_ends_the_output_quietly(words):
    with closed_pipe() as pipe:
        status, _, said = finished(start(*words, stdout=pipe))
    assert status == 0
    assert not [line for line in said.splitlines() if not line.startswith("Compiling")]


def test_a_study_outlives_the_reader_of_its_progress():
    Path("night.toml").write_text("[[study]]\nkind = run\nplayers = [greedy, random]\ngames = 20")
    with closed_pipe() as pipe:
        process = start("batch", "night.toml", "--no-report", stdout=pipe, stderr=pipe)
    assert finished(process)[0] == 0
    assert dossim.load("dossim-results/night/run-greedy-random").complete


@pytest.mark.parametrize("encoding", ["ascii", "cp437"])
def test_a_console_that_is_not_utf8_shows_what_it_can(encoding):
    words = ["run", "greedy:label=Nguyễn", "random", *SMALL, "--out", "kết quả"]
    status, printed, _ = finished(start(*words, env={"PYTHONIOENCODING": encoding}))
    assert status == 0 and "Nguyen v random" in printed and "Results: k" in printed


def test_bad_input_is_one_line_and_status_2():
    status, printed, said = finished(start("rules", "ễ\x1b[2J.toml", env={"LC_ALL": "C"}))
    assert (status, printed) == (2, "")
    assert said.startswith("Error: There is no file") and said.count("\n") == 1
    assert "\x1b" not in said


@pytest.mark.skipif(os.name == "nt", reason="A process there cannot send itself Ctrl-C.")
def test_ctrl_c_ends_a_command_that_never_looks_for_it_even_in_compiled_code():
    code = """
import hashlib, os, signal, sys, threading
signal.signal(signal.SIGINT, signal.default_int_handler)
from dossim.cli.main import dossim, main
@dossim.command()
def stubborn():
    threading.Timer(0.1, os.kill, [os.getpid(), signal.SIGINT]).start()
    hashlib.pbkdf2_hmac("sha256", b"", b"", 2**30)
sys.argv[1:] = ["stubborn"]
main()
"""
    process = python(code)
    assert (process.returncode, process.stderr) == (130, "Interrupted.\n")


PRESS_DURING_IMPORT = """
import runpy, signal, sys
signal.signal(signal.SIGINT, signal.default_int_handler)
class Press:
    def find_spec(self, name, *_):
        if name == {module!r}:
            signal.raise_signal(signal.SIGINT)
sys.meta_path.insert(0, Press())
sys.argv[:] = ["dossim", "run"]
runpy.run_module("dossim", run_name="__main__")
"""


@pytest.mark.skipif(os.name == "nt", reason="A process there cannot send itself Ctrl-C.")
@pytest.mark.parametrize("module", ["dossim.shadowing", "dossim.execution.playing"])
def test_ctrl_c_in_the_first_moments_gives_no_traceback_and_leaves_nothing(module):
    process = python(PRESS_DURING_IMPORT.format(module=module))
    assert (process.returncode, process.stderr) == (130, "Interrupted.\n")
    assert os.listdir() == []


def test_importing_dossim_leaves_ctrl_c_alone():
    code = """
import signal
signal.signal(signal.SIGINT, signal.default_int_handler)
import dossim
print(signal.getsignal(signal.SIGINT) is signal.default_int_handler)
"""
    assert python(code).stdout == "True\n"


def test_a_notebooks_backend_does_not_stop_the_report():
    words = ["run", "greedy", "random", "--games", "20", "--out", "out"]
    status, _, said = finished(start(*words, env={"MPLBACKEND": "not_installed_inline"}))
    assert status == 0, said
    assert Path("out/report.html").exists()


def test_a_study_in_a_folder_named_like_an_option_is_resumed_as_advised(monkeypatch):
    monkeypatch.setenv("DOSSIM_COMMAND", "dossim")
    advice = commands.interrupt(dossim.run, **STUDIES["run"], **SHORT, out="-x", after=0)
    invoke(*shlex.split(advice.partition("To go on: dossim")[2]), "--no-report")
    assert dossim.load("-x").complete
