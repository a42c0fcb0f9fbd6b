"""Players are named with their conditions, and known by what they are."""

import pytest

from reports.studies.cautions import people_caution
from reports.studies.naming import full_name
from simulator.results.migration import settings_from_spec
from simulator.results.saved_study import Entrant, PlayedTable
from simulator.results.tallies import Tally
from simulator.rules.options import Rules
from strategies.players import read_players


def entrants(*specs):
    return [player.entrant for player in read_players(specs)]


def from_format_1(name, spec, about=""):
    saved = {"name": name, "spec": spec, "identity": "", "about": about}
    settings = settings_from_spec(saved)
    return Entrant(**saved, settings=settings)


@pytest.mark.parametrize(
    ("spec", "name"),
    [
        ("child", "child"),
        ("casual:label=Mum", "Mum"),
        ("child:head_start=1", "child (with a head start of 1 point)"),
        (
            "CHILD:Cards=3, head-start=1k",
            "child (with a head start of 1,000 points and a hand of 3 cards)",
        ),
        ("child:slip=0", "child (with slip=0)"),
        ("greedy:slip=0.25,label=Jo: age 6", "Jo: age 6 (with slip=0.25)"),
        (
            "wild-hoarder:release_at=5,cards=1",
            "wild-hoarder (with a hand of 1 card and release_at=5)",
        ),
    ],
)
def test_a_name_has_the_conditions_whichever_version_saved_it(spec, name):
    (player,) = entrants(spec)
    assert full_name(player) == full_name(from_format_1(player.name, spec)) == name


def test_spelling_out_what_a_player_already_has_is_no_condition():
    assert [*map(full_name, entrants("child:forget=0.15,head_start=0"))] == ["child"]


def test_a_handicap_in_a_file_is_a_condition(tmp_path):
    (tmp_path / "kid.toml").write_text('based_on = "greedy"\n[traits]\nhead_start = 90\n')
    (player,) = entrants(tmp_path / "kid.toml")
    assert full_name(player) == "kid (with a head start of 90 points)"


@pytest.mark.parametrize(
    ("spec", "name"),
    [(r"C:\a=b\mine.py", "mine"), ("mine.py::mine:bold=yes", "mine (with bold=true)")],
)
def test_an_old_spec_with_a_path_or_a_switch(spec, name):
    assert full_name(from_format_1("mine", spec)) == name


@pytest.mark.parametrize(
    ("specs", "who"),
    [
        (["casual", "casual", "Child:label=Jo"], "casual and Jo"),
        (["greedy:slip=0.5,overlook=0.2,forget=0.15", "tuned"], "greedy"),
        (["child:slip=0,overlook=0,forget=0", "tuned:cards=5,head_start=9"], ""),
    ],
)
def test_the_caution_on_people_goes_by_traits(specs, who):
    table = PlayedTable({}, Rules(), entrants(*specs), 0, Tally.empty(len(specs)))
    caution = f"The mistakes of {who} are assumptions about people, not measurements of them."
    assert people_caution([table]) == (caution if who else "")


def test_a_first_version_s_description_loses_the_figures_that_were_changed():
    about = "A young player: plays as greedy does, but picks at random at 50% of decisions."
    assert from_format_1("child", "child:cards=5", about).about == about
    assert from_format_1("child", "child:slip=0.7", about).about == (
        "A young player: plays as greedy does, but with its usual mistakes changed by slip=0.7."
    )
