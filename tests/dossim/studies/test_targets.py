"""Reading --want: each slip is answered with its cause and its remedy."""

import pytest
from click.testing import CliRunner

from dossim import InputError
from dossim.cli.main import dossim as command
from dossim.studies.targets import read_targets
from reports.words.targets import targets_phrase

pytestmark = pytest.mark.usefixtures("in_empty_folder")

FAMILY = "--play child:label=Zoë --play child --play casual --games 10"


@pytest.mark.parametrize("study", ["design", "sweep", "compare"])
@pytest.mark.parametrize(
    ("want", "message"),
    [
        ("minutes=10...12", "two dots: minutes=LOW..HIGH"),
        ("minutes=...12", "two dots"),
        ("comebacks=10%-20%", "two dots"),
        ("minutes<12", "minutes=..HIGH"),
        ("minutes=12..10", "lower end first"),
        ("minutes = 10..12", "no spaces in it: 'minutes=10..12'"),
        ("minutes= 10..12", "no spaces in it: 'minutes=10..12'"),
        ("minutes=10 .. 12", "no spaces in it: 'minutes=10..12'"),
        ("minutes=..12 each.wins=30%..37%", "a --want of its own"),
        ("minutes=..12 2.wins=30%..37%", "a --want of its own"),
        ("minutes=..12 short_rounds=..10%", "a --want of its own"),
        ("each.wins=33%", "'each.wins=33%'. Give a range"),
        ("each.wins=30..37", "each.wins is a rate"),
        ("zzz=1..2", "each.wins, 1.wins"),
        ("time=..12", "Did you mean 'minutes'"),
        ("fairness=..12", "Did you mean 'each.wins'"),
        ("tension=1..", "comebacks"),
        ("Zoë.wins=30%..", "1.wins for the first player"),
    ],
)
def test_a_slip_in_a_target_is_explained(study, want, message):
    assert message in refusal(f"{study} hand_size=5 {FAMILY} --want {want}")


@pytest.mark.parametrize(
    ("want", "message"),
    [
        ("short_rounds=..1", "for one in a hundred, write 1%"),
        ("short_rounds=0%..100%", "Every game meets"),
        ("minutes=0..", "Every game meets"),
        ("comebacks=120%..", "No game can meet"),
        ("minutes=..10 --want minutes=20..", "exclude each other"),
        ("each.wins=30%..37% --want 2.wins=50%..", "exclude each other"),
        ("each.wins=45%..55%", "at least 135%"),
        ("each.wins=..30%", "at most 90%"),
        ("1.wins=60%.. --want 3.wins=60%..", "at least 120%"),
    ],
)
def test_a_foregone_target_is_refused(want, message):
    for study in "design", "compare", "sweep":
        assert message in refusal(f"{study} hand_size=5 {FAMILY} --want {want}")


@pytest.mark.parametrize(
    ("setting", "message"),
    [
        ("rounds=4..2", "lower end first"),
        ("rounds=2...4", "two dots"),
        ("1.slip=0..50:10", "such as 0.5 or 50%"),
        ("1.slip=10,20", "such as 0.5 or 50%"),
    ],
)
def test_a_slip_in_a_setting_is_explained(setting, message):
    assert message in refusal(f"design {setting} {FAMILY} --want minutes=..12")


def refusal(typed):
    result = CliRunner().invoke(command, typed.split())
    assert result.exit_code == 2 or isinstance(result.exception, InputError)
    return f"{result.output} {result.exception}"


@pytest.mark.parametrize(
    ("want", "teams"),
    [
        (["each.wins=45%..55%"], True),
        (["each.wins=25%..", "minutes=..12", "minutes=10.."], False),
        (["starter_edge_game=0..", "skill=0..", "unfinished=..0", "1.wins=..10%"], False),
    ],
)
def test_targets_that_some_rules_might_meet_and_others_miss_are_accepted(want, teams):
    assert len(read_targets(want, [4], teams=teams)) >= 4


def test_a_player_s_number_is_never_next_to_a_figure_and_gives_way_to_a_label():
    specs = ["child:label=Zoë", "casual"]
    assert targets_phrase(read_targets("each.wins=30%..", [2], specs)) == (
        "Zoë's wins at least 30%; player 2's wins at least 30%"
    )
    assert "Zoë" not in targets_phrase(read_targets("1.wins=30%..", [4], specs))  # She has 2 seats.
