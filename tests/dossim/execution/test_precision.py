"""--precision stops on the width of the intervals, at the same game on any number of workers."""

import pytest

import dossim
from tests.commands import SHORT, STUDIES, essence

pytestmark = pytest.mark.usefixtures("in_empty_folder")


def widest_margin(rates):
    return max((rates.high - rates.value).max(), (rates.value - rates.low).max())


@pytest.mark.parametrize("typed", [1, "1%", "1.0"])
def test_a_run_stops_soon_after_its_win_rates_are_precise_enough(typed):
    result = dossim.run(["greedy", "casual", "random"], precision=typed, **SHORT)
    assert 0.008 < widest_margin(result.win_rates) <= 0.01


def test_every_matchup_of_a_tournament_is_precise_enough():
    assert widest_margin(dossim.tournament(**STUDIES["tournament"], **SHORT).matchups) <= 0.04


@pytest.mark.parametrize(
    "kind", ["run", "tournament", "compare", "cards", "sweep", "handicap", "tune"]
)
def test_workers_do_not_move_where_a_study_stops(kind):
    options = STUDIES[kind] | SHORT | {"games": None, "precision": 4, "overwrite": True}
    one, five = (getattr(dossim, kind)(**options, workers=n).to_dict() for n in (1, 5))
    assert essence(one) == essence(five)


def test_games_that_nobody_wins_still_end_the_study():
    result = dossim.run(["greedy", "random"], precision=2, set="round_limit=1,target_score=9000")
    assert result.win_rates.wins.sum() == 0


def test_games_and_precision_together_are_refused():
    with pytest.raises(dossim.InputError, match="either games or precision"):
        dossim.run(games=10, precision=1)
