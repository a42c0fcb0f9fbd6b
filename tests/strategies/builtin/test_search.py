import pytest

import dossim

GIFT = {"rounds": 1, "effects": [{"when": "played", "do": "score", "who": "next", "amount": 50}]}


def test_even_a_small_search_beats_greedy_by_far():
    result = dossim.run(["expert:rollouts=32", "greedy"], games=60, seed=1)
    assert result.win_rates["low"][0] > 0.65


def test_search_plays_to_win_a_single_round():
    result = dossim.run(["expert:rollouts=32", "greedy"], games=1500, seed=1, rules="first-out")
    assert result.win_rates["low"][0] > 0.52


@pytest.mark.parametrize(
    "options",
    [{"scoring": "own-hand", "target_score": 60}, GIFT, GIFT | {"team_size": 2}],
    ids=["low scores win", "an effect that helps the opponent", "partners"],
)
def test_search_plays_for_whatever_wins_under_the_rules(options):
    # Where playing costs points, nobody goes out in a rollout, and it runs to the turn limit.
    rules = dossim.Rules(**options, turn_limit=30)
    players = [name for name in ("expert:rollouts=3", "greedy") for _ in range(rules.team_size)]
    assert dossim.run(players, games=40, seed=1, rules=rules).win_rates["low"][0] > 0.55
