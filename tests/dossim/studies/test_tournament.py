from collections import Counter
from itertools import combinations
from math import comb

import pytest

import dossim
from dossim.limits import MAX_ENTRANTS
from dossim.studies.seating import balanced_tables
from strategies.builtin.fixed import HEURISTICS


@pytest.mark.parametrize("size", range(2, 11))
def test_everyone_sits_equally_often_and_meets_everyone(size):
    for entrants in range(2, MAX_ENTRANTS + 1):
        tables = balanced_tables(entrants, size)
        seats = Counter(entrant for table in tables for entrant in table)
        pairs = {pair for table in tables for pair in combinations(sorted(set(table)), 2)}
        assert {len(table) for table in tables} == {size}
        assert len(set(seats.values())) == 1
        assert len(pairs) == comb(entrants, 2)
        assert len(tables) <= max(comb(entrants, 2), 130)
        assert entrants < size or all(len(set(table)) == size for table in tables)


@pytest.mark.parametrize("size", [2, 3, 4])
def test_plainly_unequal_players_are_put_in_order(size):
    result = dossim.tournament(["greedy", "random", "tuned"], table_size=size, games=600, seed=1)
    ranking = result.to_dict()["ranking"]
    assert [row["name"] for row in ranking] == ["tuned", "greedy", "random"]
    assert [row["tier"] for row in ranking] == [1, 2, 3]


def test_a_matchup_is_the_run_of_those_two():
    players, options = ["planner", "greedy"], {"games": 400, "seed": 3}
    matchups = dossim.tournament([*players, "random"], **options).to_dict()["matchups"]
    [met] = [row for row in matchups if [row["player"], row["opponent"]] == players]
    run = dossim.run(players, **options).to_dict()
    assert met["win_rate"] == pytest.approx(run["players"][0]["win_rate"])


def test_with_no_players_the_heuristics_meet():
    found = dossim.tournament(games=20, seed=1).to_dict()
    assert {row["name"] for row in found["ranking"]} == set(HEURISTICS)
    assert len(found["matchups"]) == len(HEURISTICS) * (len(HEURISTICS) - 1)


def test_a_strategy_entered_twice_shares_its_tier():
    ranking = dossim.tournament(["greedy", "greedy", "random"], games=400, seed=1).ranking
    assert dict(zip(ranking["name"], ranking["tier"], strict=True)) == {
        "greedy": 1,
        "greedy (2)": 1,
        "random": 2,
    }


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"players": ["greedy"]}, "takes 2 to 40 strategies, not 1"),
        ({"players": ["greedy"] * 41}, "not 41"),
        ({"table_size": 11}, "players must be a whole number from 2 to 10"),
        ({"table_size": 10, "set": "hand_size=11"}, "The deck is too small"),
    ],
)
def test_refusals(options, message):
    with pytest.raises(dossim.InputError, match=message):
        dossim.tournament(**options)
