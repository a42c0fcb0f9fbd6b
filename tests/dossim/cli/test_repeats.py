"""Nothing that is typed is dropped in silence."""

import json
import shlex
from pathlib import Path

import click
import pytest

from dossim.cli.main import dossim as commands
from dossim.options import joined
from tests.commands import invoke

REQUIRED = {
    "compare": "first-out",
    "sweep": "decks=1,2",
    "design": "decks=1,2",
    "handicap": "child casual",
    "tune": "--save b",
    "advise": "--hand R3 --row R7",
    **dict.fromkeys(["batch", "resume", "report"], "x"),
}


def parsed(name, typed):
    return commands.commands[name].make_context(name, shlex.split(typed)).params


@pytest.mark.parametrize("name", commands.commands)
def test_every_option_keeps_or_names_each_value(name, caplog):
    for option in commands.commands[name].params:
        if isinstance(option, click.Option) and not option.is_flag:
            caplog.clear()
            flag = option.opts[0]
            value = parsed(name, f"{REQUIRED.get(name, '')} {flag} a {flag}=b")[option.name]
            if option.multiple and not option.callback:
                assert value == ("a", "b")
            elif option.callback is joined:
                assert value.endswith("a,b") and not caplog.messages
            else:
                warning = f"Warning: {flag} takes one value, so 'b' is used and 'a' is set aside."
                assert (value, caplog.messages) == ("b", [warning])


def test_lists_are_combined_and_a_value_may_be_repeated(caplog):
    assert parsed("compare", "first-out --players 2 --players 3,4")["table_sizes"] == "2,3,4"
    replay = parsed("replay", "--seed 1 --seed 1")
    assert (replay["seed"], replay["rules"]) == ("1", None)
    assert not caplog.messages


def test_a_name_beside_words_is_said_to_be_set_aside(caplog):
    invoke("strategies", "greedy", "--words", "--json")
    assert "'greedy' is set aside" in caplog.text


@pytest.mark.slow
@pytest.mark.usefixtures("in_empty_folder")
def test_advise_combines_its_lists_and_saves_only_where_told():
    typed = "advise --hand R3 --hand 'red wild dos' --row R7 --row G5 --opponents 5 --opponents 3"
    words = [*shlex.split(typed), "--rollouts", 20, "--seed", 1, "--workers", 1]
    printed = invoke(*words)
    assert "You hold R3 W2, the row is R7 G5, and the opponents hold 5, 3" in " ".join(
        printed.split()
    )
    assert "Report:" not in printed and not list(Path().iterdir())

    document = json.loads(invoke(*words, "--out", "here", "--no-report", "--json"))
    assert json.loads(Path("here/result.json").read_text())["moves"] == document["moves"]
    assert not Path("here/report.html").exists()
    invoke(*words, "--lays", 1, "--out", "here", "--overwrite")
    assert "Lay W2" in Path("here/report.html").read_text("utf-8")
