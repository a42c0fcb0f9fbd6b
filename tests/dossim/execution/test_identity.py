"""Which saved studies count as the one now asked for."""

from dataclasses import replace
from pathlib import Path

import pytest

import dossim
from dossim.execution.identity import is_same_study
from dossim.kinds import STUDIES
from dossim.studies import plan_study
from strategies.players import Roster
from tests.commands import files_in

pytestmark = pytest.mark.usefixtures("in_empty_folder")

HOARDER = 'based_on = "wild-hoarder"\n[parameters]\nrelease_at = 3\n[traits]\nslip = 0.1\n'
CAREFUL = '[weights]\nshed = 1\n[[rules]]\nwhen = "is_double"\nadd = 2\n'


def planned(**options):
    usual = {"players": ["greedy", "random"], "games": 10, "seed": 1}
    return plan_study(STUDIES["run"], Roster(), usual | options).study


def test_a_rule_option_that_a_saved_study_lacks_is_taken_at_its_default():
    study = planned()
    assert is_same_study(replace(study, arguments=study.arguments | {"rules": {}}), study)


@pytest.mark.parametrize(
    "change",
    [{"seed": 2}, {"games": 12}, {"set": "row_size=3"}, {"players": ["greedy", "random:slip=1"]}],
)
def test_any_difference_in_the_question_makes_another_study(change):
    assert not is_same_study(planned(), planned(**change))


@pytest.mark.parametrize(
    ("text", "old", "new"),
    [
        (HOARDER, "3", "4"),
        (HOARDER, "0.1", "0.2"),
        (HOARDER, "based_on", 'name = "other"\nbased_on'),
        (CAREFUL, "shed = 1", "shed = 2"),
        (CAREFUL, "is_double", "is_lay"),
        (CAREFUL, "add = 2", "add = 3"),
    ],
)
def test_an_edited_strategy_is_noticed(text, old, new):
    studies = []
    for content in (text, f"# Only a comment is new.\n{text}", text.replace(old, new)):
        Path("mine.toml").write_text(content)
        studies.append(planned(players=["mine.toml", "greedy"]))
    first, commented, edited = studies
    assert is_same_study(first, commented) and not is_same_study(first, edited)


def test_an_argument_from_a_newer_version_is_refused_and_not_ignored():
    study = planned()
    with pytest.raises(dossim.InputError, match=r"'wisdom'.* Upgrade"):
        is_same_study(replace(study, arguments=study.arguments | {"wisdom": 1}), study)


def test_a_batch_keeps_the_defaults_that_it_was_played_with(monkeypatch):
    from dossim.studies import run

    text = "[[study]]\nkind = run\nplayers = [greedy, random]\n"
    Path("night.toml").write_text(text)

    def games_with_default(games):
        monkeypatch.setattr(run, "RUN_GAMES", games)
        (result,) = dossim.batch("night.toml", report=False).values()
        return result.to_dict()["games"]

    assert games_with_default(10) == 10
    before = files_in(".")
    assert games_with_default(20) == 10
    assert files_in(".") == before
    Path("night.toml").write_text(f"{text}games = 30")
    assert games_with_default(20) == 30
    Path("night.toml").write_text(text)
    assert games_with_default(20) == 20
