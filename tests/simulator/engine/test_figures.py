"""The reference figures of docs/rules.md, which come from separate programs."""

import pytest

import dossim


@pytest.mark.parametrize(
    ("strategy", "players", "rounds", "turns", "points", "starter_wins"),
    [
        ("random", 2, 20.84, 9.549, 16.67, 0.5386),
        ("random", 4, 7.593, 12.785, 63.23, 0.2926),
        ("greedy", 2, 26.86, 7.814, 12.97, 0.5316),
        ("greedy", 4, 7.479, 11.447, 62.40, 0.2898),
    ],
)
def test_a_table_of_one_strategy(strategy, players, rounds, turns, points, starter_wins):
    # About a million rounds, at which each tolerance is some four standard errors.
    result = dossim.run([strategy] * players, games=round(1e6 / rounds), seed=1).to_dict()
    found = {name: estimate["value"] for name, estimate in result["metrics"].items()}
    assert result["unfinished"] == 0
    assert found["rounds_per_game"] == pytest.approx(rounds, rel=0.005)
    assert found["turns_per_round"] == pytest.approx(turns, rel=0.005)
    assert found["points_per_round"] == pytest.approx(points, rel=0.005)
    assert found["starter_wins_round"] == pytest.approx(starter_wins, abs=0.002)


def test_greedy_beats_random_in_91_per_cent_of_games():
    greedy, _ = dossim.run(["greedy", "random"], games=80_000, seed=1).to_dict()["players"]
    assert greedy["win_rate"]["value"] == pytest.approx(0.910, abs=0.004)
