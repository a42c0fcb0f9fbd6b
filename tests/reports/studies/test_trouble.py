"""Trouble at any table comes first, in every study, and a healthy game gets no warning."""

import re

import pytest

import dossim
from reports.measurement.trouble import failure_of
from reports.studies.cautions import trouble_warnings
from simulator.rules.options import Rules
from tests.reports.synthetic import table_of, tally_of

QUICK = {"seed": 1, "workers": 1}
PILE_UP = Rules(
    hand_size=15, single_round=True, bonus_draw=3, double_match="either", call_penalty=1
)


def stalling(stalls, players, rules=None):
    tally = tally_of([[-1]] * stalls + [[0]] * (1000 - stalls), players)
    tally["player.round_wins"][0, 0] = tally["game.rounds"].sum() - stalls
    return table_of(tally, ["a", *(f"a ({k})" for k in range(2, players + 1))], rules)


def test_stalls_at_one_table_are_not_diluted_by_the_others():
    short = Rules(turn_limit=20)
    tables = [stalling(0, 2), stalling(0, 4), stalling(0, 2, short), stalling(400, 4, short)]
    stalls, caveat = trouble_warnings(tables, Rules())
    assert stalls.startswith(
        "Games stall for 4 a players under turn_limit=20: 40% ended with no winner. "
        "They were given up at turn_limit=20."
    )
    assert caveat.startswith("Where the game breaks down")


def test_many_tables_share_one_warning():
    tables = [stalling(0, 2, Rules(decks=2)), *(stalling(k, 3) for k in range(1, 51))]
    (warning,) = trouble_warnings(tables, Rules())
    assert warning.startswith(
        "Games stall under the official rules, most of all for 3 a players: 5.0% ended"
    )


def test_the_round_limit_is_told_from_the_turn_limit():
    result = dossim.run(["greedy", "random"], set="round_limit=3", games=20, **QUICK)
    assert "They were given up at round_limit=3." in result.findings[0]


@pytest.mark.parametrize(
    ("against_planner", "failure"),
    [
        ({}, ""),
        ({"planner_games": 400, "planner_wins": 190}, ""),
        ({"planner_games": 400, "planner_wins": 170}, "loses to planner"),
    ],
)
def test_a_learner_has_failed_if_it_is_shown_to_lose_to_planner(against_planner, failure):
    exam = {"rounds": 9, "games": 400, "wins": 300, "own_games": 50, "own_stalls": 0}
    assert failure_of(exam | against_planner, 0.5) == failure


def test_a_game_that_piles_up_does_not_read_as_healthy():
    result = dossim.run(["casual"] * 4, rules=PILE_UP, games=400, **QUICK)
    assert result.findings[:2] == [
        "Hands pile up: the largest hand of a game averages 65 cards.",
        "The pile keeps running out: the discards are reshuffled 58 times in an average round.",
    ]
    assert result.findings[2].startswith("The centre row grows very long")
    assert result.findings[-1].endswith("the game breaks down.")
    assert result.to_dict()["warnings"] == result.findings[:3]
    assert not any(words in repr(result) for words in ("inutes", "choice"))


def test_a_sweep_names_the_table_that_piles_up():
    options = {"play": ["casual"], "skilled": "greedy", "games": 100, **QUICK}
    result = dossim.sweep(["players=2,4"], rules=PILE_UP, **options)
    assert re.match(r"Hands pile up.* for 4 casual players", result.findings[0])


@pytest.mark.parametrize("size", [2, 5, 8, 10])
@pytest.mark.parametrize("player", ["greedy", "casual", "child"])
def test_the_official_rules_are_never_in_trouble(player, size):
    assert not dossim.run([player] * size, games=300, **QUICK).to_dict()["warnings"]


def test_a_large_deal_is_not_a_pile_up():
    result = dossim.run(["greedy:cards=30", "greedy"], set="single_round=true", games=200, **QUICK)
    assert not result.to_dict()["warnings"]


@pytest.mark.parametrize("rules", ["single_round=true", "round_limit=1"])
def test_a_head_start_that_cannot_count_is_flagged_in_every_study(rules):
    helped, shared = "greedy:head_start=50", {"games": 20, **QUICK}
    results = [
        dossim.run([helped, "random"], set=rules, **shared),
        dossim.tournament([helped, "random", "casual"], set=rules, **shared),
        dossim.handicap(helped, "random", set=rules, **shared),
        dossim.compare([rules], play=[helped, "random"], **shared),
        dossim.sweep(["hand_size=5,6"], play=[helped, "random"], set=rules, **shared),
    ]
    for result in results:
        assert sum(each.startswith("The head start of greedy") for each in result.findings) == 1


def test_a_head_start_that_counts_is_not_flagged():
    result = dossim.run(["greedy:head_start=50", "random"], games=20, **QUICK)
    assert not result.to_dict()["warnings"]
