"""The slips that people make at the keyboard each get their own remedy."""

import shlex
from pathlib import Path

import pytest
from click.testing import CliRunner

from dossim import InputError
from dossim.cli.main import dossim as commands
from dossim.running.planning import StudyContext
from dossim.studies.sweep.axes import read_axes
from strategies.players import Roster
from tests.commands import invoke


@pytest.fixture(autouse=True)
def files(in_empty_folder, monkeypatch):
    monkeypatch.setenv("DOSSIM_COMMAND", "dossim")
    Path("plan.toml").write_text("[[study]]\nkind = run\nhand_size = 5\n")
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
        ("run no-colour-bonus", "--rules no-colour-bonus, .*`dossim compare no-colour-bonus`"),
        ("run greedy random hand_size=5", "give it as --set hand_size=5,"),
        ("run greedy random hand_size=5,decks=2", "--set hand_size=5,decks=2,"),
        ("run greedy random games=1000", "give it as --games 1000"),
        ("run greedy slip=0.1", "as in greedy:slip=0.1"),
        ("run expert rollouts=9", "option of advise.* write expert:rollouts=9"),
        ("run greedy vs random", "Leave out the word vs"),
        ("run --set first-out", "--rules first-out"),
        ("run greedy:slip=0..0.5 random", r"`dossim sweep 1\.slip=0\.\.0\.5:0\.1`"),
        ("compare greedy random", "--play greedy.*`dossim run greedy casual`"),
        ("compare hand_size=5..9", r"`dossim sweep hand_size=5\.\.9`"),
        ("compare hand_size=5-9", r"`dossim sweep hand_size=5\.\.9`"),
        ("compare hand_size=5,6,7", "`dossim sweep hand_size=5,6,7`"),
        ("compare target_score=1,000", "write numbers as 0.5 or 1000"),
        ("compare number_of_players=3", r"give it as --players 3\.$"),
        ("compare wild_dos=0", r"'wild_dos_copies' \(copies of Wild DOS\) or 'wild_dos_points'"),
        ("compare plan.toml", "is a batch"),
        ("sweep minutes=15..20", "--want minutes="),
        ("sweep greedy decks=1,2", "--play greedy"),
        ("sweep 1.slip=10..50%", "Give each number"),
        ("batch plan.toml", 'line 3: .* write set = "hand_size=5"'),
        ("run --games '1 million'", "as in 250000, 250k, 1M or 1e6"),
        ("run --set target_score=1.000", "as in 1000 or 1k"),
        ("run greedy:slip=10 random", r"such as 0\.5 or 50%"),
    ],
)
def test_a_slip_is_told_its_remedy(typed, remedy):
    with pytest.raises(InputError, match=remedy):
        invoke(*shlex.split(typed))


@pytest.mark.parametrize(
    ("typed", "remedy"),
    [
        ("advise --hand R3 R4 --row R7", "no place for 'R4'. Put quotes"),
        ("advise --hand R3 --row R7 --games 9", "give --rollouts N"),
        ("run --players 3", "name three, as in `dossim run greedy greedy random`."),
        ("run --hand-size 5", "--set hand_size=5"),
        ("run --hand_size=5", "--set hand_size=5"),
        ("run --no-color-bonus", "--rules no-colour-bonus"),
        ("run --play greedy", "--play is an option of compare and sweep."),
        ("run --gmaes 5", "Did you mean '--games'?"),
        ("handicap child vs casual", "Leave out the word vs"),
        ("handicap child casual decks=2", "--set decks=2"),
        ("tune planner against greedy --save a.toml", "--against PLAYER"),
        ("batch plan.toml --games 5", "in the batch file, give it a line"),
        ("greedy random", "`dossim run greedy casual`"),
        ("comapre", "Did you mean 'compare'?"),
    ],
)
def test_a_word_with_no_place_is_told_its_remedy(typed, remedy):
    result = CliRunner().invoke(commands, shlex.split(typed))
    assert result.exit_code == 2
    assert remedy in result.stderr


@pytest.mark.parametrize(
    ("typed", "values"),
    [("0,10%,0.5", [0, 0.1, 0.5]), ("0..30%:10%", [0, 0.1, 0.2, 0.3]), ("7%..8%", [0.07, 0.08])],
)
def test_a_chance_is_swept_in_percentages(typed, values):
    context = StudyContext.read(Roster(), None, None, 1)
    assert read_axes(context, [f"1.slip={typed}"], ["greedy"]) == {"1.slip": values}


def test_help_is_a_command_too():
    assert invoke("help") == invoke("--help")
    assert invoke("help", "sweep") == invoke("sweep", "--help")
    assert invoke("handicap", "a", "b", "c", "--help") == invoke("handicap", "--help")
