"""The manual's commands and code run, page by page and in order, at a small size.

A block whose first line is a comment with a file's name is saved under that name.
"""

import re
import shlex
import shutil
from dataclasses import replace
from pathlib import Path

import pytest
from click.testing import CliRunner

import dossim
from dossim.cli.main import dossim as commands
from dossim.execution.outputs import RunOptions
from dossim.execution.stopping import StoppingRule
from dossim.interruptions import signalled
from dossim.studies.design import planner as design
from strategies.tuning.search import Tuning

pytestmark = pytest.mark.slow

HOME = Path(__file__).parent.parent
PAGES = [HOME / "README.md", *sorted((HOME / "docs").glob("*.md"))]
BLOCK = re.compile(r"^```(\w+)\n(.*?)^```", re.MULTILINE | re.DOTALL)
FILE_NAME = re.compile(r"# ([\w-]+\.(?:toml|py))\b")
RUNNABLE = [page for page in PAGES if re.search("^```(sh|python)", page.read_text("utf-8"), re.M)]


@pytest.fixture
def small(tmp_path, monkeypatch):
    shutil.copytree(HOME / "examples", tmp_path / "examples")
    monkeypatch.chdir(tmp_path)
    read, search, pool = StoppingRule.read, Tuning.search, RunOptions.pool
    explore = design.search

    def few_games(given, default_games, judges_rules=False):
        read(given, default_games)  # What the page says must still be valid.
        return StoppingRule(4, None, judges_rules=judges_rules)

    def short_search(tuning, *rest):
        return search(replace(tuning, generations=1, games=2), *rest)

    monkeypatch.setattr(StoppingRule, "read", few_games)
    monkeypatch.setattr("strategies.builtin.learners.DEFAULT_TRAINING", 100)
    monkeypatch.setattr(design, "search", lambda found, most, random: explore(found, 40, random))
    monkeypatch.setattr(Tuning, "search", short_search)
    monkeypatch.setattr(Tuning, "population", 6)
    # tests/dossim/lab starts real labs. Here one opens its file, and ends without serving it.
    monkeypatch.setattr("uvicorn.Server.run", lambda server, sockets: sockets[0].close())
    monkeypatch.setattr("webbrowser.open", lambda address: None)
    monkeypatch.setattr(signalled, "wait", lambda seconds: True)
    # test_cluster.py starts a real cluster. Here its games are played on threads.
    monkeypatch.setattr(RunOptions, "pool", lambda given: pool(replace(given, scheduler=None)))


def run_line(line):
    words = shlex.split(line.replace("python start.py", "dossim"), comments=True)
    if words[:1] != ["dossim"] or words[1:] == ["test"]:
        return
    words, target = (words[1:-2], words[-1]) if ">" in words else (words[1:] or ["run"], None)
    command = commands.commands[words[0]]
    quick = ["--no-report"] * any(option.name == "no_report" for option in command.params)
    result = CliRunner().invoke(commands, words + quick, catch_exceptions=False)
    assert result.exit_code == 0, (line, result.output)
    if target:
        Path(target).write_text(result.stdout, "utf-8")


@pytest.mark.parametrize("page", RUNNABLE, ids=lambda page: page.name)
def test_a_page_s_commands_and_code_run(page, small):
    scope = {"__name__": "__main__"}
    for language, text in BLOCK.findall(page.read_text("utf-8")):
        if named := FILE_NAME.match(text):
            Path(named[1]).write_text(text, "utf-8")
        elif language == "python":
            exec(compile(text, page.name, "exec"), scope)
        elif language == "sh":
            for line in text.replace("\\\n", " ").splitlines():
                run_line(line)


def anchors(page):
    headings = re.findall(r"^#+ (.*)", BLOCK.sub("", page.read_text("utf-8")), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_every_link_leads_somewhere(page):
    for path, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text("utf-8")):
        target = page.parent / path if path else page
        assert target.exists(), path
        assert not anchor or anchor in anchors(target), f"{path}#{anchor}"


def test_the_readme_lists_every_page():
    readme = PAGES[0].read_text("utf-8")
    assert [page.name for page in PAGES[1:] if f"(docs/{page.name})" not in readme] == []


def test_the_python_page_names_the_whole_interface():
    text = (HOME / "docs" / "python.md").read_text("utf-8")
    assert [name for name in dossim.__all__ if not re.search(rf"`{name}\b", text)] == []
