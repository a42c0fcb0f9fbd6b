"""`handicap` for three or more players, from its options to its answer."""

import json
import re
import shlex
from pathlib import Path

import pytest

import dossim
from tests.commands import essence, interrupt, invoke

FAMILY = ["child", "casual", "greedy"]


def search(rules, players=FAMILY, games=6000, **options):
    return dossim.handicap(*players, set=rules, games=games, seed=1, workers=1, **options)


@pytest.mark.parametrize(
    ("rules", "partners"),
    [
        ("target_score=100", 1),
        ("scoring=own-hand,rounds=3", 1),
        ("scoring=own-hand,elimination=true,target_score=80", 1),
        ("team_size=2,target_score=150", 2),
    ],
)
def test_each_player_wins_a_third_on_another_seed(rules, partners):
    found = search(rules).to_dict()["players"]
    specs = [each["closest"] for each in found for _ in range(partners)]
    again = dossim.run(specs, set=rules, games=12_000, seed=2, workers=1)
    assert list(again.win_rates["value"]) == pytest.approx([1 / 3] * len(specs), abs=0.03)
    assert min(each["head_start"] for each in found) == 0


def test_hand_sizes_do_what_head_starts_cannot():
    players, rules = ["random", "greedy", "greedy"], "scoring=rounds-won,target_score=1"
    found = search(rules, players).to_dict()["players"]
    assert [each["head_start"] for each in found] == [0, 0, 0]
    assert found[0]["cards"] < 7 == found[1]["cards"] == found[2]["cards"]


@pytest.mark.parametrize("rules", ["target_score=1000,round_limit=200", "single_round=true"])
def test_players_who_are_alike_get_the_same_help(rules):
    players = ["child:label=One", "child:label=Two", "greedy"]
    found = search(rules, players, 900).to_dict()["players"]
    one, other, parent = ((each["cards"], each["head_start"]) for each in found)
    assert one == other != parent == (7, 0)


def worst_gap(result, rules=None):
    """Play the answer on another seed, and return how far a win rate is from a fair one."""
    specs = [each["player"] for each in result.to_dict()["players"]]
    again = dossim.run(specs, set=rules, games=24_000, seed=99, workers=1)
    return abs(again.win_rates["value"] - 1 / len(specs)).max()


@pytest.mark.parametrize(
    ("players", "games", "seed"),
    [
        (["child", "casual"], 1000, 1),
        (["child", "casual", "planner"], 3000, 4),
        (["child", "casual", "greedy", "planner"], 3000, 1),
    ],
)
def test_a_search_that_luck_leaves_uneven_is_made_again_with_more_games(players, games, seed):
    result = dossim.handicap(*players, games=games, seed=seed, workers=1)
    assert result.to_dict()["even"]
    assert worst_gap(result) < 0.02
    assert {each["games"] for each in result.to_dict()["trials"]} == {4 * games}
    assert any(f"again with {4 * games:,} games" in each for each in result._analysis.page.notes)


@pytest.mark.parametrize("after", [3, 30])
def test_a_search_that_is_made_again_can_be_resumed(after, tmp_path):
    study = {"set": "target_score=50", "games": 60, "seed": 1, "workers": 1}
    whole = dossim.handicap(*FAMILY, **study)
    assert whole._study.notes["retries"] == [240, 960]
    interrupt(dossim.handicap, *FAMILY, out=tmp_path, report=False, after=after, **study)
    assert essence(dossim.resume(tmp_path, report=False).to_dict()) == essence(whole.to_dict())


@pytest.mark.parametrize(("players", "rounds"), [(FAMILY, 3), (["casual", "greedy", "planner"], 4)])
def test_a_rare_even_mix_of_cards_and_whole_rounds_is_found(players, rounds):
    rules = f"scoring=rounds-won,target_score={rounds}"
    assert worst_gap(search(rules, players, 12_000), rules) < 0.02


def test_no_handicaps_are_offered_where_none_are_even():
    result = search("hand_size=1,target_score=300", ["child", "tuned", "tuned"], 900, by="cards")
    assert [each["player"] for each in result.to_dict()["players"]] == [None] * 3
    assert result.findings[0].startswith("No help")
    assert "retries" not in result._study.notes


def test_equals_need_no_handicap():
    found = search("target_score=50", ["greedy"] * 3).to_dict()
    assert [each["closest"] for each in found["players"]] == ["greedy"] * 3
    assert {each["stage"] for each in found["trials"]} == {"unaided"}


@pytest.mark.usefixtures("in_empty_folder")
def test_the_command_a_batch_and_python_agree():
    Path("plan.toml").write_text(
        f"[[study]]\nkind = handicap\nplayers = {FAMILY}\ngames = 300\nseed = 1\n"
        "set = target_score=50"
    )
    (batch,) = dossim.batch("plan.toml", report=False).values()
    flags = "--set target_score=50 --games 300 --seed 1 --json --no-report --out saved"
    typed = json.loads(invoke("handicap", *FAMILY, *flags.split()))
    called = search("target_score=50", games=300).to_dict()
    assert typed["players"] == batch.to_dict()["players"] == called["players"]
    assert essence(dossim.resume("saved").to_dict()) == essence(typed)


@pytest.mark.usefixtures("in_empty_folder")
def test_the_next_step_prints_a_sheet_with_the_scores_that_the_report_gives():
    result = search("team_size=2,scoring=own-hand,target_score=50", games=300)
    words = shlex.split(result._analysis.page.next_command.partition("dossim ")[2])
    invoke(*words)
    on_sheet = re.findall(
        r"Starts the game with (\d+) point", Path("sheet.html").read_text("utf-8")
    )
    scores = [each["starting_score"] for each in result.to_dict()["players"]]
    assert [*map(int, on_sheet)] == [score for score in scores for _ in range(2)]
    assert scores[0] == 0 < scores[2]


def test_more_teams_than_a_table_seats_are_refused():
    with pytest.raises(dossim.InputError, match="3 teams of 4 need more than the 10 seats"):
        search("team_size=4")
