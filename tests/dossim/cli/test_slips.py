"""The slips that people make at the keyboard each get their own remedy."""

import shlex
from pathlib import Path

import pytest
from click.testing import CliRunner

from dossim import InputError, compare, sweep
from dossim.cli.main import dossim as commands
from dossim.execution.planning import StudyContext
from dossim.studies.axes import read_axes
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
        ("compare hand_size = 5", "give it as hand_size=VALUE, with no spaces"),
        ("sweep hand_size", "give it as hand_size=VALUE"),
        ("compare hand_size=5 --players 2 3", "commas only"),
        ("compare hand_size=5, row_size=3", "no space after the commas"),
        ("compare friday night.toml", "needs its quotes"),
        ("compare mine.toml", "is a strategy"),
        ("run 'friday night.toml' greedy", "--rules"),
        ("run greedy,random", "spaces between players"),
        ("sweep hand_size=5-9", r"5\.\.9"),
        ("resume night", "holds a batch"),
        ("run no-colour-bonus", "--rules no-colour-bonus, .* compare"),
        ("run greedy random hand_size=5", "give it as --set hand_size=5,"),
        ("run greedy random hand_size=5,decks=2", "--set hand_size=5,decks=2,"),
        ("run greedy random games=1000", "as --games 1000"),
        ("run greedy slip=0.1", "as in greedy:slip=0.1"),
        ("run expert rollouts=9", "expert:rollouts=9.* option of advise"),
        ("run greedy vs random", "Leave out the word vs"),
        ("run --set first-out", "--rules first-out"),
        ("run greedy:slip=0..0.5 random", r"give a sweep .* 1\.slip="),
        ("run greedy:slop=0..1 random", "Did you mean 'slip'"),
        ("run --out e.csv --save-games e.csv", "e.csv cannot be both a file to save and a folder"),
        ("tune --out a.toml/b --save a.toml", "a.toml cannot be both"),
        ("compare skip_cards=2", r'do = "skip" under \[\[effects'),
        ("compare draw2=2", r'^[^?]*do = "draw"[^?]*$'),
        ("compare reverse", 'do = "reverse"'),
        ("sweep skip=1..3", '^[^?]*do = "skip"'),
        ("run greedy:skip=0.1 random", "Did you mean 'slip'"),
        ("run --set partners=true", "--set team_size=2"),
        ("run triple_match=false", "give it as --set triple_match=false"),
        ("compare colour_match=on", "single_match=number-or-colour"),
        ("compare scoring=golf", r"give scoring=own-hand\.$"),
        ("compare next_starter=lowest", r"Did you mean 'lowest-score'\?$"),
        ("compare cards=5", "dealt is hand_size"),
        ("compare do=skip", "^[^?]*do is a field of an effect"),
        ("compare effect.1.amount=3", r"with effects\.1\.amount=3"),
        ("compare jump-in", "jump_in=VALUE"),
        ("compare stack_draw_twos=on", r"twos'\. A rule file can .* \"Stacking\" in [^?]*$"),
        ("compare hand_limit=12", '"A hand limit"'),
        ("compare trading=on", 'do = "give"'),
        ("compare flip", "leaves out two-sided cards"),
        ("compare challenge_draw_four=on", r"four'\. dossim leaves out bluffing[^.]*\.$"),
        ("compare turn_time_limit=30", "dossim has no time limit"),
        ("compare greedy random", "player of run.* --play greedy"),
        ("compare hand_size=5..9", "give a sweep"),
        ("compare hand_size=5-9", "give a sweep"),
        ("compare hand_size=5,6,7", "give a sweep"),
        ("compare target_score=1,000", "write numbers as 0.5 or 1000"),
        ("compare number_of_players=3", r"as --players 3\.$"),
        ("compare wild_dos=0", r"'wild_dos_copies' \(copies of Wild DOS\) or 'wild_dos_points'"),
        ("compare plan.toml", "is a batch"),
        ("handicap child vs casual", "Leave out the word vs"),
        ("handicap child casual decks=2", "--set decks=2"),
        ("sweep minutes=15..20", "--want minutes="),
        ("sweep greedy decks=1,2", "--play greedy"),
        ("sweep 1.slip=10..50%", "Give each number"),
        ("batch plan.toml", 'line 3: .* as set = "hand_size=5"'),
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
        ("run --players 3", "`dossim run greedy greedy random`."),
        ("run --hand-size 5", "--set hand_size=5"),
        ("run --hand_size=5", "--set hand_size=5"),
        ("run --no-color-bonus", "--rules no-colour-bonus"),
        ("run --play greedy", "option of compare, cards, sweep, design and rules"),
        ("run --teams 2", "--set team_size=2"),
        ("run --gmaes 5", "Did you mean '--games'?"),
        ("tune planner against greedy --save a.toml", "as --against"),
        ("batch plan.toml --games 5", "give it a line under"),
        ("greedy random", "player of run"),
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


@pytest.mark.parametrize(
    ("lines", "remedy"),
    [
        ("[[cards]];name = Skip;target_score = 5", "line 3: .* goes above the first"),
        ("[[cards]];name = Skip;do = skip", r"line 3: .* heading \[\[effects]]"),
        ("[[effects]];trigger = played", "line 2: .* `when` says"),
        ("[[effects]];when = played;do = swap", "line 3: .* Did you mean .swap-hands"),
        ("[[effects]];when = played;do = choose-colour", "line 3: .* leaves out naming a colour"),
        ("[[effects]];when = played;do = cancel", r"line 3: .* under \[\[answers]]"),
        ("[[phases]];sets = 2", "line 1: .* leaves out phases"),
        ("# [[effects]];when = played", "line 2: .* has no # before it"),
        ("[teams];size = 2", "line 1: .* team_size=2"),
    ],
)
def test_a_slip_in_a_rule_file_is_told_its_remedy(lines, remedy):
    Path("house.toml").write_text(lines.replace(";", "\n"))
    with pytest.raises(InputError, match=remedy):
        invoke("rules", "house.toml")


EFFECT = "[[effects]];name = Hit;when = played;do = draw"
ANSWER = f"{EFFECT};[[answers]];to = [Hit];with = [7];do = reflect"


@pytest.mark.parametrize(
    ("entry", "line", "hint"),
    [
        (EFFECT, "skip = true", "`misses_turn = true` makes whoever draws miss a turn too."),
        (EFFECT, "points = 3", "In an effect, `amount` says how many."),
        (ANSWER, "multiply = 2", "In an answer, only `add` raises the effect's amount."),
        (ANSWER, "amount = 2", "In an answer, only `add` raises the effect's amount."),
        (ANSWER, "who = next", "Only the player on whom an effect falls can answer it."),
        (ANSWER, "cards = [7]", "`with` lists the cards that give an answer."),
    ],
)
def test_a_guessed_field_is_not_told_what_its_name_means_elsewhere(entry, line, hint):
    Path("house.toml").write_text(f"{entry};{line}".replace(";", "\n"))
    with pytest.raises(InputError) as refusal:
        invoke("rules", "house.toml")
    assert str(refusal.value).endswith(f"'{line.split()[0]}'. {hint}")


@pytest.mark.parametrize("study", [compare, sweep])
def test_python_is_not_told_to_pass_the_option_that_it_refused(study):
    with pytest.raises(InputError, match=r"'players'\. Their number is table_size \(table_sizes"):
        study("hand_size=5", players=3)


def test_help_is_a_command_too():
    assert invoke("help") == invoke("--help")
    assert invoke("help", "sweep") == invoke("sweep", "--help")
    assert invoke("handicap", "a", "b", "c", "--help") == invoke("handicap", "--help")
