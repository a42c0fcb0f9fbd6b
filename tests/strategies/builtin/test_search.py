import dossim


def test_even_a_small_search_beats_greedy_by_far():
    result = dossim.run(["expert:rollouts=32", "greedy"], games=60, seed=1)
    assert result.win_rates["low"][0] > 0.65


def test_search_plays_to_win_a_single_round():
    result = dossim.run(["expert:rollouts=32", "greedy"], games=1500, seed=1, rules="first-out")
    assert result.win_rates["low"][0] > 0.52
