"""What comparisons that were really played say, and whom they take for the strong player."""

import pandas as pd
import pytest

import dossim
from dossim.execution.planning import StudyContext
from dossim.studies.seating import skill_table
from reports.measurement.metrics import METRICS
from reports.measurement.skill import strong_player
from reports.page import Scorecard
from strategies.players import Roster


def compare(variants, play=(), **options):
    quick = {"games": 600, "seed": 1, "workers": 1, "skilled": "tuned"}
    return dossim.compare(variants, play=play, **quick | options)


@pytest.mark.parametrize(
    ("spec", "strong", "weak"),
    [
        ("CHILD:forget=0.15", "tuned", "child"),
        ("casual:label=Mum", "tuned", "casual"),
        ("Tuned:label=Pro", "tuned", "greedy"),
        ("tuned:slip=0.5", "tuned", "tuned:slip=0.5"),
        ("child:cards=4,head_start=9", "tuned:cards=4,head_start=9", "child:cards=4,head_start=9"),
    ],
)
def test_the_skill_table_goes_by_who_the_players_are(spec, strong, weak):
    context = StudyContext.read(Roster(), None, None, 1)
    seated = skill_table(context, context.table([spec] * 3), context.roster.player("tuned")).players
    wanted = context.roster.players([strong, weak, weak])
    assert [each.identity for each in seated] == [each.identity for each in wanted]


@pytest.mark.parametrize(
    ("plain", "spelt"),
    [
        (["child"], ["child:forget=0.15"]),
        (["casual"], ["CASUAL:label=Mum"]),
        (["child", "casual", "casual"], ["Child", "casual:label=Mum", "casual:label=Dad"]),
    ],
)
def test_spelling_changes_no_number(plain, spelt):
    one, other = (compare("hand_size=5", each, table_sizes=3, games=60) for each in (plain, spelt))
    for name, frame in one.tables.items():
        numbers = other.tables[name].select_dtypes("number")
        pd.testing.assert_frame_equal(frame.select_dtypes("number"), numbers)


@pytest.mark.parametrize(
    ("players", "strong"),
    [
        (["child", "casual"], 1),
        (["child:head_start=150", "casual"], 1),
        (["child", "casual:head_start=50"], 1),
        (["child:cards=6", "tuned"], 1),
        (["child:cards=2", "casual"], None),
        (["casual:head_start=150", "casual"], None),
    ],
)
def test_a_handicap_never_makes_the_strong_player(players, strong):
    (table,) = dossim.run(players, games=600, seed=1, workers=1)._study.tables
    assert strong_player(table) == strong


def test_each_player_s_win_rate_is_given_and_the_strong_player_is_named():
    players = ["child:head_start=90", "casual"]
    result = compare("target_score=400", players)
    alone = dossim.run(players, games=600, seed=1, workers=1)
    assert result.win_rates["before"].tolist() == alone.win_rates["value"].tolist()
    assert result.win_rates["verdict"].tolist() == ["lower", "higher"]
    assert result.strong_player["name"].tolist() == ["casual"]
    text = " ".join(result.findings)
    assert "the change helps casual" in text and "The change hurts child" in text
    assert "handicap: against child (with a head start of 90 points), casual wins" in text


def test_skill_is_said_to_be_unknown_where_a_smaller_hand_wins():
    result = compare("row_size=3", ["child:cards=2", "casual"], games=200)
    assert result.changes.query("metric == 'skill'")["before"].isna().all()
    assert any("the handicap hides who plays better" in each for each in result.findings)


def test_a_single_round_leaves_out_what_is_true_by_definition():
    result = compare("first-out", "casual", table_sizes=2)
    page, caveats = result._analysis.page, result.changes.set_index("metric")["caveat"]
    left_out = set(caveats.index[caveats == "does not apply"])
    assert {"shutouts", "comebacks", "rounds_per_game", "points_per_round"} <= left_out
    assert caveats["largest_row"] == "follows game length"
    assert result.changes.set_index("metric")["after"]["shutouts"] == 1
    cards = [block for block in page.blocks if isinstance(block, Scorecard)]
    shown = {t.heading.text for card in cards for t in card.topics if t.rows[1][1].mark.sign != "–"}
    assert not shown & {METRICS[name].label for name in left_out}
    assert "points-per-round" not in {getattr(block, "slug", "") for block in page.blocks}


@pytest.mark.parametrize(
    ("variant", "habit"),
    [("bonus_lay=optional", "decline a lay"), ("must_match=true", "pass up a match")],
)
def test_a_rule_that_the_players_never_use_is_not_said_to_have_no_effect(variant, habit):
    unused, used = (
        compare(variant, each, table_sizes=2, games=200) for each in ("casual", "tuned")
    )
    assert f"only because these players never {habit}" in unused.findings[0]
    assert not any("hardly changes" in each and "length" in each for each in unused.findings)
    assert "rule not used" not in set(used.changes["caveat"])
