"""The slips that people make at the keyboard each get their own remedy."""

import shlex
from pathlib import Path

import pytest
from click.testing import CliRunner

from dossim import InputError
from dossim.cli.main import dossim as commands
from tests.commands import invoke


@pytest.fixture(autouse=True)
def files(in_empty_folder):
    Path("friday night.toml").write_text("colour_bonus = single\n")
    Path("mine.toml").write_text("[weights]\nshed = 1\n")
    Path("night").mkdir()
    Path("night/index.html").touch()


@pytest.mark.parametrize(
    ("typed", "remedy"),
    [
        ("compare hand_size = 5", "hand_size=VALUE, with no spaces"),
        ("compare hand_size=5 --players 2 3", "commas only"),
        ("compare hand_size=5, row_size=3", "no space after the commas"),
        ("compare friday night.toml", "needs its quotes"),
        ("compare mine.toml", "is a strategy"),
        ("run 'friday night.toml' greedy", "--rules"),
        ("run greedy,random", "spaces between players"),
        ("sweep hand_size=5-9", r"5\.\.9"),
        ("resume night", "holds a batch"),
    ],
)
def test_a_slip_is_told_its_remedy(typed, remedy):
    with pytest.raises(InputError, match=remedy):
        invoke(*shlex.split(typed))


def test_cards_without_quotes_are_told_to_have_them():
    result = CliRunner().invoke(commands, shlex.split("advise --hand R3 R4 --row R7"))
    assert result.exit_code == 2
    assert "Put quotes" in result.stderr


def test_help_is_a_command_too():
    assert invoke("help") == invoke("--help")
    assert invoke("help", "sweep") == invoke("sweep", "--help")
