"""The report of `sweep`, from studies whose truth is known."""

import re
from functools import cache

import numpy as np
import pytest

import dossim
from reports.measurement.metrics import METRICS
from reports.page import Chart
from reports.stats.statistic import Estimate
from tests.reports.synthetic import (
    checked_analysis,
    grid_titled,
    study_of,
    table_of,
    tally_of,
)


def sweep(sizes, want=(), words=("sum",)):
    """Games take 7.5 + 5 × hand_size minutes, but with "either" the sizes count backwards."""
    rng, tables = np.random.default_rng(1), []
    axes = [{"key": "hand_size", "values": sizes}, {"key": "double_match", "values": list(words)}]
    axes = axes[: 1 + (len(words) > 1)]
    for size in sizes:
        for word in words:
            steps = max(sizes) + 1 - size if word == "either" else size
            turns = 30 * steps + rng.permutation([-9, 9] * 250)[:, None]
            settings = dict(zip([axis["key"] for axis in axes], (size, word), strict=False))
            tags = {"role": "main", "cell": len(tables), "settings": settings}
            tables.append(table_of(tally_of([[0]] * 500, turns=turns), ["a", "a (2)"], **tags))
    want = [{"metric": "minutes", "low": low, "high": high} for low, high in want]
    return checked_analysis(study_of("sweep", tables, {"axes": axes, "want": want}))


def test_sweep_targets_are_met_surely_or_perhaps():
    analysis = sweep([1, 2, 3, 4], [(15, 22.5)])
    assert [cell["meets"] for cell in analysis.summary["cells"]] == [
        "no",
        "surely",
        "perhaps",
        "no",
    ]
    assert analysis.summary["want"]["surely"] == [{"hand_size": 2}]
    assert analysis.page.findings[:2] == [
        "To meet the target (playing time 15 to 22.5 minutes), choose hand_size=2.",
        "It would take more games to tell whether hand_size=3 will do.",
    ]


def test_sweep_offers_compare_only_what_it_takes():
    step = sweep([1, 2, 3], [(15, 22.5)], words=("sum", "either")).page.next_step
    assert step.endswith("compare command, as in hand_size=2,double_match=sum.")
    tags = {"role": "main", "cell": 0, "settings": {"players": 2}}
    table = table_of(tally_of([[0]] * 500), ["a", "a (2)"], **tags)
    study = study_of("sweep", [table], {"axes": [{"key": "players", "values": [2]}]})
    assert "compare" not in checked_analysis(study).page.next_step


def test_sweep_names_the_nearest_when_no_setting_will_do():
    nearest = sweep([1, 2], [(None, 5)]).page.findings[1]
    assert nearest == "The nearest was hand_size=1, with playing time 12.5 minutes."


def test_sweep_tells_the_range_and_draws_two_keys_as_a_grid():
    assert sweep([4, 1]).page.findings[0] == (
        "Going from hand_size=4 to hand_size=1, games are shorter: 12 minutes instead of 28."
    )
    grid = sweep([1, 2, 4], words=("sum", "off")).page.lead[0]
    assert (grid.rows, grid.values[1]) == (["sum", "off"], pytest.approx([12.5, 17.5, 27.5]))


def block(page, slug, kind):
    (found,) = [each for each in page.blocks if isinstance(each, kind) and each.slug == slug]
    return found


def test_a_figure_from_two_settings_names_both():
    finding = sweep([1, 4], words=("sum", "either")).page.findings[0]
    assert len(re.findall(r"\(hand_size=\d, double_match=\w+\)", finding)) == 2


def test_heatmaps_frame_the_cells_that_meet_the_target():
    page = sweep([1, 2, 3], [(15, 22.5)], words=("sum", "either")).page
    surely, perhaps = block(page, "minutes-grid", Chart).outlines
    assert (surely.label, surely.cells) == ("surely meets the target", [(0, 1), (1, 1)])
    assert (perhaps.dashed, perhaps.cells) == (True, [(1, 0), (0, 2)])


def test_a_doubt_that_the_interval_does_not_show_is_explained():
    low = sweep([1]).summary["cells"][0]["metrics"]["minutes"]["low"]
    page = sweep([1], [(None, low - 0.001)] * 2).page
    status = grid_titled(page, "The main figures").rows[0][-1]
    assert status.text == "perhaps" and "among so many figures" in status.note


@cache
def played(settings, play=(), want=()):
    options = {"play": list(play), "want": list(want)}
    return dossim.sweep(settings.split(), **options, skilled="tuned", games=600, seed=1, workers=1)


def page_of(*given, **options):
    return played(*given, **options)._analysis.page


@pytest.mark.slow
def test_skill_is_told_in_wins_only_where_a_fair_share_stays_the_same():
    (in_wins,) = (each for each in page_of("target_score=20,200").findings if "skill" in each)
    assert "against 3 casual players, an expert wins" in in_wins
    (rescaled,) = (each for each in page_of("players=2,4").findings if "skill" in each)
    assert "of the way to always winning" in rescaled


@pytest.mark.slow
def test_a_metric_is_left_out_where_it_does_not_apply_but_stays_in_the_json():
    result = played("single_round=true,false", want=("comebacks=..50%",))
    page = result._analysis.page
    assert page.findings[0].endswith("choose single_round=false.")
    assert page.findings[1].startswith("That leaves out single_round=true")
    row = grid_titled(page, "The main figures").rows[0]
    assert (row[1].text, row[-1].note) == ("does not apply", "does not apply")
    assert result.to_dict()["cells"][0]["caveats"]["comebacks"] == "does not apply"
    assert block(page, "comebacks", Chart).series[0].points[0] == Estimate()
    assert result.to_dict()["cells"][0]["metrics"]["comebacks"]["value"] == 0
    assert result.to_dict()["want"]["surely"] == [{"single_round": False}]


@pytest.mark.slow
def test_a_setting_whose_games_stall_is_not_recommended_for_being_short():
    advice, _, left_out, stalls = page_of("turn_limit=10,1000", want=("minutes=..10",)).findings
    assert advice.startswith("No setting that was tried") and "turn_limit=10," in left_out
    assert "fewer games get stuck" in stalls


@pytest.mark.slow
def test_only_the_health_of_a_table_is_quoted_where_hands_pile_up():
    page = dossim.sweep("bonus_draw=0,10", skilled="tuned", games=100, seed=1)._analysis.page
    (finding,) = page.findings
    signs = (each for each in METRICS.values() if each.group == "Signs of trouble")
    assert any(each.rise_phrase in finding for each in signs)
    assert grid_titled(page, "The main figures").rows[1][1].text in (
        "game breaks down",
        "distorted by stalls",
    )


@pytest.mark.slow
def test_handicaps_are_in_names_and_are_not_taken_for_skill():
    page = page_of("1.head_start=0,100", play=("child:cards=5", "casual"))
    assert "the change helps child (with a hand of 5 cards)" in page.findings[0]
    assert page.subtitle.startswith("Played by child (with a hand of 5 cards) and casual")
    assert not any("skill" in finding.lower() for finding in page.findings)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("settings", "words"),
    [
        ("must_match=true,false", "changed no game between these players"),
        ("must_match=true,false hand_size=5,7", "Whether must_match is true or false changed no"),
        ("bonus_lay=optional,required", "These players seldom if ever decline a lay"),
    ],
)
def test_a_rule_that_the_players_never_use_is_called_that(settings, words):
    assert words in page_of(settings).findings[0]


@pytest.mark.slow
def test_a_rule_that_the_players_do_use_is_not_called_unused(tmp_path):
    strategy = tmp_path / "declines.toml"
    strategy.write_text("[weights]\nis_match = 1\nis_lay = -1\n")
    page = page_of("bonus_lay=optional,required", play=(str(strategy),))
    assert not any("these players" in finding.lower() for finding in page.findings)


@pytest.mark.slow
def test_each_players_wins_and_habits_can_be_wanted():
    want = ("each.wins=38%..62%", "2.Doubles-per-turn=0.1..")
    result = played("1.head_start=0,75,190", play=("child", "casual"), want=want)
    document, page = result.to_dict(), result._analysis.page
    assert document["want"]["surely"] == [{"1.head_start": 75}]
    for cell, row in zip(
        document["cells"], grid_titled(page, "Share of games won").rows, strict=True
    ):
        rates = [player["win_rate"] for player in cell["players"]]
        assert [each["estimate"] for each in cell["targets"][:2]] == rates
        assert [each.sort for each in row[1:]] == [rate["value"] for rate in rates]
    assert grid_titled(page, "Share of games won").in_terminal
    alone = dossim.run(["child", "casual"], games=600, seed=1, workers=1).habits
    doubles = alone.query("name == 'casual' and habit == 'doubles_per_turn'")["value"].item()
    assert document["cells"][0]["targets"][2]["estimate"]["value"] == doubles


@pytest.mark.parametrize(
    ("settings", "want", "words"),
    [
        ("decks=1,2", "wins=30%..", "Say whose wins you mean: 1.wins"),
        ("decks=1,2", "5.wins=30%..", "the players count from 1 to 4"),
        ("decks=1,2", "0.wins=30%..", "the players count from 1 to 4"),
        ("players=2,3", "3.wins=30%..", "the players count from 1 to 2"),
        ("players=2,3", "each.wins=30%..", "needs tables of one size"),
        ("decks=1,2", "1.minutes=..20", "measured for the whole table"),
        ("decks=1,2", "1.wins=30..37", "Write 30%"),
        ("decks=1,2", "1.double_per_turn=1..", "doubles_per_turn"),
    ],
)
def test_a_target_about_a_player_is_checked(settings, want, words):
    with pytest.raises(dossim.InputError, match=words):
        dossim.sweep(settings, want=want)


@pytest.mark.parametrize(
    ("settings", "played", "refused", "reason"),
    [
        (
            ["hand_size=7,20", "players=2,6"],
            3,
            {"hand_size": 20, "players": 6},
            "deck is too small",
        ),
        (["players=5,4", "team_size=2"], 1, {"players": 5, "team_size": 2}, "teams"),
        (["1.head_start=10,50"], 1, {"1.head_start": 50}, "head start"),
    ],
)
def test_a_cell_that_cannot_be_played_is_left_out_and_named(settings, played, refused, reason):
    result = dossim.sweep(settings, set="target_score=40", skilled="tuned", games=20, seed=1)
    summary = checked_analysis(result._study).summary
    assert len(summary["cells"]) == played
    assert [each["settings"] for each in summary["refused"]] == [refused]
    assert "One combination cannot be played" in result.findings[0] and reason in result.findings[0]
