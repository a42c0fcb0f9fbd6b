"""What comparisons that were really played say, and whom they take for the strong player."""

import re

import pandas as pd
import pytest

import dossim
from dossim.execution.planning import StudyContext
from dossim.studies.seating import skill_table
from reports.measurement.metrics import METRICS
from reports.measurement.skill import strong_player
from reports.page import Finding, Grid, Intervals
from strategies.players import Roster

NUMBER = re.compile(r"\d[\d,]*(?:\.\d+)?")
# Counts of tables and players, and numbered names, which no grid need hold.
COUNTS = re.compile(r"tables? of \d+(?:(?:,| or) \d+)*|(?:\d+ of the )?\d+ tables|\(\d\)|\d+ other")


def compare(variants, play=(), **options):
    return dossim.compare(variants, play=play, **{"games": 600, "seed": 1, "workers": 1} | options)


def grids_of(result):
    return {each.slug: each for each in result._analysis.page.blocks if isinstance(each, Grid)}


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
    assert "The change helps casual" in text and "The change hurts child" in text
    assert "against the handicap: casual, against child (with a head start of 90 points)," in text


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
    assert not left_out & {name for finding in page.findings for name in finding.metrics}
    shown = {row[0].text for row in grids_of(result)["summary-1"].rows}
    shown |= {label for each in page.blocks if isinstance(each, Intervals) for label in each.labels}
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
    assert f"the rule is never used: casual players never {habit}" in unused.findings[0]
    assert not any("hardly changes" in each and "length" in each for each in unused.findings)
    assert "rule not used" not in set(used.changes["caveat"])


def is_shown(figure, grids):
    """Say whether a grid has a number with an interval that rounds to a finding's figure."""
    tolerance = 0.5 * 10 ** -len(figure.partition(".")[2]) + 1e-9
    return any(
        abs(abs(cell.sort) * (100 if "%" in cell.text else 1) - float(figure.replace(",", "")))
        <= tolerance
        for grid in grids
        for row in grid.rows
        for cell in row
        if cell.sort is not None and (cell.note or not cell.sort)
    )


@pytest.mark.slow
@pytest.mark.parametrize(
    ("variants", "play", "sizes"),
    [
        (["no-colour-bonus"], [], [2, 3]),
        (["hand_size=5", "first-out"], ["child", "casual"], [2, 3]),
        (["turn_limit=20", "row_size=3", "simplified"], ["casual"], [2, 4]),
        (["target_score=100"], ["child:head_start=60", "casual", "tuned"], [3]),
    ],
)
def test_every_figure_in_a_finding_stands_in_a_grid_that_it_cites(variants, play, sizes):
    result = compare(variants, play, table_sizes=sizes, games=1000)
    grids, checked = grids_of(result), 0
    for finding in result._analysis.page.findings:
        assert isinstance(finding, Finding) and "=" not in finding
        text = re.sub(r"^With [^,]*,|\(with [^)]*\)", "", COUNTS.sub("", finding))
        for figure in NUMBER.findall(text):
            assert is_shown(figure.rstrip(","), [grids[slug] for slug in finding.grids]), finding
            checked += 1
    assert checked >= 6
