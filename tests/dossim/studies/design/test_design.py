"""`design` with real games: its answers, its rule files and what it says."""

import gc
import json
import math
import shlex
from pathlib import Path

import pytest

import dossim
from dossim.execution.planning import Arguments, StudyContext
from dossim.studies.axes import Variations
from dossim.studies.design.space import Space
from reports.measurement.metrics import METRICS
from reports.measurement.players import PLAYER_FIGURES, metric_named
from simulator.invocation import program
from simulator.results.tallies import Tally
from simulator.rules.files import load_rules
from strategies.players import Roster
from tests.commands import SHORT, essence, interrupt, invoke, saved
from tests.reports.synthetic import checked_analysis
from tests.reports.test_findings import trace

pytestmark = pytest.mark.usefixtures("in_empty_folder")

PARTY = Path(__file__).parents[4] / "examples" / "rules" / "party.toml"
SETTINGS = ["hand_size=5..9:2", "target_score=40..200:40"]
BRISK = ["minutes=9..15", "short_rounds=..12%"]
QUICK = {"table_size": 3, "games": 800, "seed": 1, "report": False}


def design(settings, want, **options):
    return dossim.design(settings, want=want, **QUICK | options)


def text_of(result):
    page = result._analysis.page
    paragraphs = [block for block in page.blocks if isinstance(block, str)]
    return " ".join([*result.findings, page.next_step, *page.notes, *paragraphs])


def test_it_agrees_with_a_sweep_and_its_first_file_meets_the_targets_on_another_seed():
    found = design(SETTINGS, BRISK, out="out").to_dict()
    swept = dossim.sweep(SETTINGS, want=BRISK, skilled="greedy", **QUICK).to_dict()
    assert [each["settings"] for each in found["best"]] == swept["want"]["surely"] != []
    assert found["tried"] == found["combinations"] == len(swept["cells"])
    again = dossim.run(found["best"][0]["play"], rules="out/1.toml", games=2_000, seed=2).to_dict()
    assert 9 < again["metrics"]["minutes"]["value"] < 15
    assert again["metrics"]["short_rounds"]["value"] < 0.12


@pytest.mark.parametrize("want", [BRISK, ["minutes=..10", "lead_changes=2.."]])
def test_every_figure_of_a_finding_links_to_a_row_that_shows_it(want):
    result = design(["hand_size=9", "target_score=80,200"], want)
    page = checked_analysis(result._study).page
    assert sum(trace(each, page, result._study) for each in page.findings) >= 1


def test_it_says_why_its_first_file_leads():
    text = text_of(design(["target_score=40..200:80", "rounds=0,2"], "minutes=..9"))
    assert "1.toml is put first because no other stays closer" in text


def test_finalists_play_other_deals_than_screening_did():
    result = design("hand_size=9", "short_rounds=..12%")
    screened, confirmed = result.screening.iloc[0], result.to_dict()["best"][0]
    assert screened.games == confirmed["games"]
    assert screened.value != confirmed["targets"][0]["estimate"]["value"]


def test_an_evolutionary_search_is_the_same_on_any_workers_and_when_resumed():
    options = {"settings": [*SETTINGS, "row_size=1..3", "bonus_draw=0..3"], "want": BRISK}
    options |= QUICK | {"candidates": 30}
    whole = dossim.design(**options, workers=1).to_dict()
    interrupt(dossim.design, **options, out="out", workers=3, after=35)
    assert "has not finished" in text_of(dossim.load("out")) and not Path("out/1.toml").exists()
    assert essence(dossim.resume("out", workers=2, report=False).to_dict()) == essence(whole)
    assert whole["tried"] == 30 and "tried 30 of the 180" in text_of(dossim.load("out"))


def test_screening_frees_each_tally_without_waiting_for_the_garbage_collector():
    def tallies():
        return sum(type(each) is Tally for each in gc.get_objects())

    gc.disable()
    try:
        before = tallies()
        design("target_score=1..60", "minutes=..99", games=10)
        assert tallies() - before < 20
    finally:
        gc.enable()


def test_conflicting_targets_are_named_and_no_file_is_saved():
    result = design("target_score=40..200:80", ["minutes=..10", "lead_changes=2.."], out="out")
    found = result.to_dict()
    assert "The targets for playing time and lead changes conflict" in text_of(result)
    assert (found["meets"], found["best"], list(Path("out").glob("*.toml"))) == ("no", [], [])
    assert [each["metric"] for each in found["conflicts"][0]] == ["minutes", "lead_changes"]
    assert {40, 200} <= {each["settings"]["target_score"] for each in found["nearest"]}


def test_a_target_that_applies_nowhere_is_not_called_missed():
    result = design("hand_size=5,7", "comebacks=10%..", rules="first-out")
    assert "Comebacks could not be judged for any of them" in text_of(result)


def test_rules_that_stall_are_dropped_and_counted(caplog):
    result = design("turn_limit=10,1000", "minutes=..20")  # Games that are cut short look quick.
    assert not result.to_dict()["best"] and "stalled" not in caplog.text
    assert "breaks down with 1 of those tried, such as turn_limit=10" in text_of(result)


def test_two_targets_for_one_metric_are_told_apart():
    result = design("target_score=50,200", ["minutes=..10", "minutes=9.9.."])
    assert "for playing time at most 10 minutes and playing time at least 9.9" in text_of(result)


def test_a_player_s_settings_are_searched_and_given_beside_the_rule_file():
    settings = ["target_score=100,200", "1.head_start=0..120:40"]
    play = ["child:label=Zoë", "casual"]
    result = design(settings, "1.wins=44%..60%", play=play, table_size=2, out="out")
    assert result.to_dict()["best"][0]["changes"] == {"1.head_start": 80}
    assert "a head start of 80 points for player 1 (Zoë)" in text_of(result)
    assert "Of those tried, 1 could not be played" in text_of(result)
    assert "child:label=Zoë,head_start=80" in Path("out/1.toml").read_text("utf-8")


def commands_in(path):
    lines = Path(path).read_text("utf-8").splitlines()
    commands = [line.removeprefix(f"#   {program()} ") for line in lines if line.startswith("#   ")]
    return [shlex.split(each) for each in commands]


def test_the_commands_in_a_rule_file_work_as_written_and_give_the_same_time():
    paces = {"pace": 7, "round_pace": 30.5, "card_pace": 2}
    result = design("hand_size=5", "minutes=..99", out="my out", **paces)
    check, sheet = commands_in("my out/1.toml")
    again = json.loads(invoke(*check, "--games", 800, "--seed", 1, "--json", "--no-report"))
    assert (
        again["cells"][0]["metrics"]["minutes"] == result.to_dict()["best"][0]["metrics"]["minutes"]
    )
    invoke(*sheet)
    assert Path("my out/sheet-1.html").exists()


def test_the_command_in_a_rule_file_checks_a_target_for_skill():
    result = design("hand_size=5", "skill=5%..", skilled="planner", out="out")
    check, _ = commands_in("out/1.toml")
    again = json.loads(invoke(*check, "--games", 800, "--seed", 1, "--json", "--no-report"))
    assert again["cells"][0]["metrics"]["skill"] == result.to_dict()["best"][0]["metrics"]["skill"]
    assert again["want"]["surely"] == [{"players": 3}]


def test_a_varied_pace_is_not_said_to_hold_throughout():
    searched = design("1.pace=5,10", "minutes=..99", games=100)
    options = QUICK | {"games": 100, "skilled": "greedy"}
    for result in (searched, dossim.sweep("1.pace=5,10", want="minutes=..99", **options)):
        assert "assumes 10 seconds a turn and 45" in text_of(result)
        assert "Where 1.pace is given, player 1 takes that many seconds" in text_of(result)


def test_the_title_claims_no_more_than_was_shown():
    sure = design("hand_size=7", "minutes=..99", games=100)
    minutes = sure.to_dict()["best"][0]["metrics"]["minutes"]["value"]
    unsure = design("hand_size=7", f"minutes=..{minutes}", games=100)
    assert sure._analysis.page.title == "DOS: rules that meet the target"
    assert unsure._analysis.page.title == "DOS: rules that may or may not meet the target"


def test_large_unasked_changes_are_named_and_marked():
    result = design(["hand_size=5", "rounds=3"], "minutes=5..7")
    page = checked_analysis(result._study).page
    unasked = " ".join(each for each in page.findings if each.startswith("As a side effect"))
    assert "without winning a round" in unasked and "before everyone has had two turns" in unasked
    assert "minutes" not in unasked and "fewer rounds" not in unasked
    signs = [[cell.mark.sign if cell.mark else "" for cell in row[1:]] for row in page.lead[0].rows]
    assert signs[:3] == [["✓", "✗"], ["", ""], ["▲", ""]]
    assert "side effect" not in text_of(design("target_score=201", "minutes=..99"))


def test_a_miss_of_fewer_targets_comes_first():
    family = ["child:pace=25,slip=0.7", "child:slip=0.3,pace=15", "casual"]
    want = ["minutes=10..12", "long_game_minutes=..8"]  # Two rounds narrowly miss both.
    result = design("rounds=1..3", want, play=family, games=400)
    rows = (each["targets"] for each in result.to_dict()["nearest"])
    missed = [sum(each["meets"] == "no" for each in row) for row in rows]
    assert missed == sorted(missed) and missed[0] == 1


def test_a_rule_file_holds_the_whole_rule_set_and_an_edited_one_is_kept():
    options = {"rules": PARTY, "games": 100, "out": "out", **SHORT}
    result = design(["cards.Skip.copies=1,3", "effects.4=off"], "minutes=..99", **options)
    rules = load_rules("out/1.toml")
    assert rules == result.rules.replace(**{"cards.Skip.copies": 1, "effects.4": False})
    assert "“Seven swap” taken out and 1 Skip card in each colour (" in text_of(result)
    Path("out/1.toml").write_text("hand_size = 3")
    with pytest.raises(dossim.InputError, match=r"1\.toml has been changed"):
        design(["cards.Skip.copies=1,3", "effects.4=off"], "minutes=..99", **options)
    assert Path("out/1.toml").read_text() == "hand_size = 3"


def test_a_study_that_replaces_another_leaves_none_of_its_rule_files():
    words = ["design", "hand_size=5,6", "--games", 100, "--out", "out", "--no-report"]
    assert "1.toml, out" in invoke(*words, "--want", "minutes=..99")
    invoke(*words, "--want", "minutes=..1", "--overwrite")
    assert not list(Path("out").glob("*.toml"))


@pytest.mark.slow
def test_a_learner_is_trained_only_for_finalists_and_only_if_skill_is_wanted():
    options = {"games": 200, "table_size": 2, **SHORT}
    design("hand_size=3..12", "minutes=..99", out="none", **options)
    result = design("hand_size=3..12", ["skill=1%..", "short_rounds=..99%"], out="some", **options)
    assert [len(saved(each)["evidence"]["learnt"]) for each in ("none", "some")] == [0, 4]
    assert result.to_dict()["best"][0]["metrics"]["skill"]["value"] > 0.1


def test_every_metric_and_every_figure_of_a_player_can_be_wanted():
    names = [*METRICS, *(f"2.{figure}" for figure in PLAYER_FIGURES)]
    for some in (names[:30], names[30:]):
        want = [f"{name}=..{'99.9%' if metric_named(name).is_rate else 9999}" for name in some]
        found = design("hand_size=7", want, skilled="greedy", games=200).to_dict()
        assert [each["meets"] for each in found["best"][0]["targets"]] == ["surely"] * len(some)


@pytest.mark.parametrize(
    ("settings", "values", "changes"),
    [
        (["players=2..4", "single_round=true,false"], [3, False], {}),
        (["1.slip=0,0.5", "2.pace=10,20", "1.cards=6,7"], [0.5, 10, 7], {}),
        (["cards.Skip.copies=1,2", "effects.1=on,off", "effects.4.cards=5,7"], [2, True, "7"], {}),
        (["hand_size=5,7", "1.cards=5,7"], [5, 5], {"hand_size": 5}),
        (["hand_size=5,7", "1.cards=5,7"], [5, 7], {"hand_size": 5, "1.cards": 7}),
    ],
)
def test_a_value_that_the_table_has_anyway_is_no_change(settings, values, changes):
    context = StudyContext.read(Roster(), PARTY, None, 1)
    given = Arguments(settings=settings, play="child", table_size=3)
    space = Space.of(Variations.read(context, given), pace=10)
    point = tuple(each.values.index(v) for each, v in zip(space.dimensions, values, strict=True))
    assert space.changes(point) == changes
    assert len(space.simplest(99)) == math.prod(len(each.values) for each in space.dimensions)


@pytest.mark.parametrize(
    ("settings", "want", "message"),
    [
        ("hand_size=5..9", (), "A design needs a target"),
        ((), "minutes=..9", "Give a setting to vary"),
        ("hand_size=5..9", "4.wins=..9%", "count from 1 to 3"),
        ("1.head_start=200,300", "minutes=..9", "1.head_start=200: .* already reaches the target"),
        ("target_score=1..10000", "minutes=..9", "900 values at most"),
    ],
)
def test_bad_input_is_refused(settings, want, message):
    with pytest.raises(dossim.InputError, match=message):
        design(settings, want)
