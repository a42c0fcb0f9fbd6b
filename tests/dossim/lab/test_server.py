"""The lab obeys only its own pages, and its command starts, refuses and dies cleanly."""

import json
import random
import re
import socket
from contextlib import contextmanager, suppress
from http.client import HTTPException
from itertools import count
from pathlib import Path
from threading import Timer

import pytest

from dossim.lab.controller import SCREENS
from dossim.lab.server import MOST_BYTES
from simulator.rules.files import load_rules
from tests.commands import files_in, finished, start
from tests.dossim.lab.client import Client, Page

EDIT = json.dumps({"path": ["hand_size"], "value": "5"})
MARKUP = "<blink x='\"'>&amp;{{7*7}}"


def test_a_request_without_the_secret_or_from_elsewhere_is_refused(lab):
    within = lab.base.removeprefix(lab.root)
    for root in ("", "/wrong", lab.root[:-1], f"{lab.root}x", "/%C3%A9", "/%ff"):
        assert lab.request(f"{root}{within}/do/set", EDIT)[0] == 403
        assert lab.request(f"{root}/")[0] == lab.request(f"{root}/assets/lab.js")[0] == 403
    for headers in (
        {"Host": f"elsewhere.test:{lab.port}"},
        {"Host": "127.0.0.1"},
        {"Origin": "http://elsewhere.test"},
        {"Origin": "http://127.0.0.1"},
        {"Origin": "null"},
    ):
        assert lab.request("do/set", EDIT, headers)[0] == 403
        assert lab.request("rules", None, headers)[0] == 403
    assert lab.version == 1
    own = f"localhost:{lab.port}"
    assert lab.request("do/set", EDIT, {"Host": own, "Origin": f"http://{own}"})[0] == 200


def test_a_request_that_is_too_large_or_of_no_stated_size_is_refused_unread(lab):
    for headers in ({"Content-Length": str(MOST_BYTES + 1)}, {"Transfer-Encoding": "chunked"}):
        assert lab.request("do/set", b"", headers)[0] == 413
    assert lab.request("do/set", EDIT.ljust(MOST_BYTES))[0] == 200


def test_nonsense_is_refused_and_changes_nothing(lab):
    lab.get("rules")
    before = files_in("house.lab/versions")
    for body in (b"", b"{", b"3", b"\xff", b"[" * 9_000, b'{"value": "\\ud800"}'):
        assert lab.request("do/set", body)[0] == 400
    paths = [["x"], ["x", "y", "z"], ["against"], ["players"], ["pace"], ["wish"], [9], 7, {"a": 1}]
    for action in ("set", "ready", "add", "remove", "take", "restore", "note", "choose", "x"):
        for path in paths:
            odd = {"value": [{}], "vary": [[{}], 3], "want": "x"}
            assert lab.post(f"do/{action}", path=path, version=1, **odd)["error"]
    for path in ("x", "versions?before=x", "live/figures", "documents/9/sheet.html"):
        assert lab.request(path)[0] == 400
    assert files_in("house.lab/versions") == before


def test_no_request_names_a_file_or_runs_python(open_lab):
    Path("edition").mkdir()
    Path("private.toml").write_text('name = "Private"\nhand_size = 3\n')
    Path("mine.py").write_text("open('ran', 'w')\n")
    lab = open_lab("hand_size = 7", "edition/house.toml")
    private = Path("private.toml").absolute()
    for path in (
        f"{lab.root}/assets/..%2Fprivate.toml",
        f"{lab.root}/editions/private/rules",
        f"{lab.root}/editions/..%2Fprivate/rules",
        "documents/1/../../../private.toml",
        f"documents/1/{private.as_posix()}",
    ):
        status, text = lab.request(path.replace(" ", "%20"))
        assert status in (400, 404) and "Private" not in text
    for key in ("extends", "players", "cards", "effects"):
        assert lab.attempt("set", key, value=str(private))["error"]
    assert lab.attempt("set", "name", value=f'x"\nextends = "{private}')["error"]
    for bot in ("mine.py", "mine.py:mine", str(private), "casual:file=mine.py"):
        assert lab.post("game/new", bots=[bot])["error"]
    want = [["minutes", "", "15"]]
    for vary in (["1", "mine.py"], ["rules", str(private)], ["hand_size", "3", "4,1=mine.py"]):
        assert lab.attempt("choose", "wish", vary=[vary], want=want)["error"]
    lab.post(f"{lab.root}/do/create", path=[str(private.with_suffix(""))])
    assert [load_rules(each).hand_size for each in Path("dossim-editions").iterdir()] == [7]
    assert lab.version == 1 and not Path("ran").exists()


def test_users_text_stays_text(lab):
    lab.do("ready", "Draw Two")
    for path in (
        ["name"],
        ["about"],
        ["cards", "Draw Two", "text"],
        ["answers", "Stack", "name"],
        ["effects", "Draw Two", "name"],
    ):
        version = lab.set(*path, MARKUP)
    lab.do("note", 1, value=MARKUP)
    lab.do("choose", "wish", vary=[["hand_size", "3", "4"]], want=[["minutes", MARKUP, ""]])
    documents = [f"documents/{version}/{name}.html" for name in ("sheet", "cards", "deck")]
    pages = [lab.get(each) for each in (f"{lab.root}/", *SCREENS, *documents)]
    pages.append(next(news["html"] for news in lab.news("figures") if news["html"]))
    Path("house.toml").write_text(f"{MARKUP} = 1")
    pages.append(lab.get("rules"))
    assert "blink" not in set().union(*(Page(each).tags for each in pages))
    controls = lab.page().controls
    assert controls["name",].value == controls["effects", MARKUP, "name"].value == MARKUP


@contextmanager
def running(command):
    """A lab in a process of its own, which is killed afterwards."""
    with start(command, "house.toml", "--no-browser") as process:
        try:
            address = process.stdout.readline().decode().strip()
            pattern = r"http://127\.0\.0\.1:\d+/[\w-]{20,}/editions/house/(rules|play)"
            assert re.fullmatch(pattern, address), address or process.stderr.read()
            assert address.endswith("/play") == (command == "play")
            yield Client(address), process
        finally:
            process.kill()


@pytest.mark.slow
def test_bad_arguments_and_a_second_lab_are_refused_without_a_traceback(lab):
    Path("broken.toml").write_text("hand_size = 500")
    with socket.create_server(("127.0.0.1", 0)) as taken:
        for words, cause in (
            (["--port", "70000"], "port"),
            (["--port", str(taken.getsockname()[1])], "Choose another"),
            (["missing.toml"], "no file"),
            (["broken.toml"], "line 1"),
            (["house.toml"], "Another lab"),
        ):
            status, out, error = finished(start("lab", *words, "--no-browser"))
            assert (status, out) == (2, "") and cause in error and "Traceback" not in error
    assert [each.name for each in Path().glob("*.lab")] == ["house.lab"]
    assert lab.set("hand_size", "5") == 2


@pytest.mark.slow
def test_a_kill_at_any_moment_loses_nothing_that_was_acknowledged(open_lab):
    Path("house.toml").write_text("# Ours.\nhand_size = 2\nsingle_round = true\n")
    chance, targets, kept, notes = random.Random(1), count(300), {}, {}
    for command in ("play", "lab"):
        with running(command) as (lab, process):
            if command == "play":
                last_table = re.search('data-place=".*?"', lab.play_to_the_end())[0]
            kill = Timer(chance.uniform(0.1, 0.4), process.kill)
            with suppress(OSError, HTTPException):
                for target in targets:
                    version = lab.post("do/set", path=["target_score"], value=target)["version"]
                    kept[version] = target
                    lab.post("do/note", path=[version], value=f"Note {target}")
                    notes[version] = f"Note {target}"
                    if not kill.ident:  # Only now, so that even a slow machine has saved something.
                        kill.start()
    lab, shown = open_lab(), {}
    assert last_table in lab.post("game/look")["frames"][-1]["html"]
    assert load_rules("house.toml").target_score >= max(kept.values())
    for before in range(50, lab.version + 51, 50):
        shown |= lab.page(f"versions?before={before}").controls
    assert {number: shown[number,].value for number in notes} == notes
    for number, target in kept.items():
        assert load_rules(f"house.lab/versions/{number}.toml").target_score == target
    lab.do("restore", min(kept))
    assert load_rules("house.toml").target_score == kept[min(kept)]
    assert "# Ours." in Path("house.toml").read_text()
