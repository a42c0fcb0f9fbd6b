"""A comparison's targets, and its brief."""

import html
import re
from dataclasses import replace
from pathlib import Path

import pytest
from reports.brief import MAX_ROWS

import dossim
from reports.views.html import render_brief
from tests.commands import invoke
from tests.reports.studies.compare.test_compare_report import comparison, grid_of
from tests.reports.synthetic import checked_analysis

pytestmark = pytest.mark.usefixtures("in_empty_folder")

# Games of about 34, 19 and 24 minutes, beside the baseline's 24.
LENGTHS = (lambda *_: 160, lambda *_: 70, lambda *_: 100)


def target(metric, low=None, high=None):
    return {"metric": metric, "low": low, "high": high}


def analysis_with(*targets, lengths=LENGTHS, **options):
    study = comparison(*lengths, **options)
    study.notes["want"] = list(targets)
    return checked_analysis(study)


def verdicts(analysis):
    return [each.verdict for page in analysis.brief for each in page.candidates]


def test_each_candidate_is_judged_against_the_targets():
    analysis = analysis_with(target("minutes", 15, 20), target("starter_wins_game", high=0.6))
    (page,) = analysis.brief
    assert page.answer == "B meets the targets. The baseline does not. A and C miss at least one."
    missed = "Misses 1 of 2 targets:"
    assert verdicts(analysis) == [missed, "Meets both targets.", missed]
    assert re.match(
        r"playing time \(34\.\d minutes\)\. Games take longer", page.candidates[0].reasons
    )
    assert page.candidates[1].reasons.endswith("It passes at 3 of 3 other tables.")
    assert page.grids[0].columns[2:] == ["Baseline", "A", "B", "C"]
    assert [cell.note for cell in page.grids[0].rows[0][2:]] == ["✗", "✗", "✓", "✗"]
    assert page.chart.band[:2] == (15, 20)
    assert analysis.page.findings[0].startswith(
        'At a typical table of 2, "v2" meets the targets (playing time 15 to 20 minutes; '
    )


def test_the_json_has_every_target_at_every_table():
    short_with_four = [lambda _, players: 70 if players == 4 else 160]
    analysis = analysis_with(target("minutes", high=20), lengths=short_with_four)
    rows = analysis.summary["targets"]
    met = {(row["variant"], row["table"], row["players"]) for row in rows if row["meets"] != "no"}
    assert len(rows) == 8 and met == {("v1", "typical", 4), ("v1", "skilled", 4)}
    assert rows[0].keys() >= {"metric", "low", "high", "estimate"}
    assert analysis.frames["targets"]["at_most"].tolist() == [20] * 8
    assert [cell.text for cell in grid_of(analysis, "targets-by-table").column(2)] == [
        "no",
        "surely",
    ] * 2
    assert analysis.brief[0].candidates[0].reasons.endswith("It passes at 2 of 3 other tables.")
    assert analysis.brief[0].chart.reference == (20, "wanted: at most")


def test_a_target_whose_end_lies_in_the_interval_is_too_close_to_tell():
    minutes = analysis_with(target("minutes", high=99)).summary["targets"][0]["estimate"]["value"]
    analysis = analysis_with(target("minutes", high=minutes), lengths=LENGTHS[2:])
    assert verdicts(analysis) == ["Too close to tell:"]
    assert analysis.brief[0].answer.startswith("No candidate is shown to meet the target.")


def test_a_verdict_counts_the_targets_in_doubt_beside_those_missed():
    minutes = analysis_with(target("minutes", high=99)).summary["targets"][0]["estimate"]["value"]
    wanted = target("minutes", high=minutes), target("starter_wins_game", high=0.01)
    assert verdicts(analysis_with(*wanted, lengths=LENGTHS[2:])) == [
        "In doubt on 1 of 2 targets, and misses 1:"
    ]


def test_fairness_is_said_to_be_to_the_first_player():
    for each in analysis_with().brief[0].candidates[:2]:
        assert "fairness to the first player" in each.reasons


def test_a_page_with_few_candidates_has_room_for_all_their_changes():
    changes = "hand_size=5,rounds=3,call_penalty=0,colour_bonus=off,clear_row_after=3,bonus_draw=2"
    dossim.compare(f"{changes},row_size=3", play=["greedy"] * 2, games=20, seed=1, out="out")
    assert "more change" not in Path("out/brief.html").read_text(encoding="utf-8")


def test_a_head_start_that_does_not_count_is_no_handicap():
    play = ["random:head_start=150", "greedy"]
    text = " ".join(dossim.compare("single_round=true", play=play, games=1500, seed=1).findings)
    assert "(the handicap does not count under these rules)" in text
    assert "against the handicap" not in text


def test_a_game_that_stalls_meets_nothing():
    analysis = analysis_with(target("minutes", high=99), stalls=True)
    assert verdicts(analysis) == ["Breaks down."] * 3
    assert analysis.brief[0].answer.endswith("No judgement can be made of A, B and C.")
    wanted, main = analysis.brief[0].grids
    assert wanted.rows[0][3].text == "broken" and "“broken” means" in wanted.caption
    assert [cell.text for cell in main.rows[0]][::3] == ["Unfinished games", "100%"]


def test_without_targets_it_shows_the_main_metrics():
    analysis = analysis_with()
    (grid,) = analysis.brief[0].grids
    assert grid.rows[0][0].text == "Playing time"
    assert [cell.note for cell in grid.rows[0][2:]] == ["", "▲", "▼", "="]
    assert verdicts(analysis) == ["Changes the game.", "Changes the game.", "Changes nothing."]
    assert analysis.summary["targets"] == [] and not analysis.brief[0].answer


def test_a_reversal_at_other_tables_is_told():
    analysis = analysis_with(lengths=[lambda _, players: 160 if players == 2 else 70])
    assert "longer (the reverse at some tables)" in analysis.brief[0].candidates[0].reasons


def test_a_sixth_candidate_starts_a_second_page():
    pages = analysis_with(lengths=LENGTHS * 2, table_kinds=[("typical", 2)], deals=200).brief
    assert [page.grids[0].columns[2:] for page in pages] == [
        ["Baseline", *"ABCDE"],
        ["Baseline", "F"],
    ]


def test_every_target_has_a_row_however_many_there_are():
    (page,) = analysis_with(*(target("minutes", high=n) for n in range(30)), deals=200).brief
    assert len(page.grids[0].rows) >= 30 and sum(len(g.rows) for g in page.grids) <= MAX_ROWS


def test_names_stay_text():
    (page,) = analysis_with(deals=200).brief
    hostile = replace(page.candidates[0], name="<script>&")
    document = render_brief([replace(page, candidates=[hostile])]).decode()
    assert "<script" not in document and html.escape("<script>&") in document


def test_the_command_writes_a_brief_that_says_how_many_games_overrun():
    words = ["target_score=30", "--set", "target_score=99", "--play", "greedy", "--play", "random"]
    words += ["--want", "minutes=..10", "--want", "2.wins=..40%", "--games", "600", "--seed", "1"]
    printed = invoke("compare", *words, "--out", "out")
    assert f"Brief: {Path('out', 'brief.html')}" in printed
    assert "Games over 10 minutes" in Path("out/brief.html").read_text(encoding="utf-8")
    result = dossim.load("out")
    assert re.search(r"play runs over 10 minutes in \d+%", result.findings[0])
    assert "--want minutes=..10" in result.to_dict()["output"]["command"]


def test_a_batch_takes_targets():
    study = "kind = compare\nvariants = ['hand_size=5']\nplay = [greedy]\nplayers = 2\ngames = 50"
    Path("b.toml").write_text(f"[[study]]\n{study}\nwant = ['minutes=..500']\n")
    (result,) = dossim.batch("b.toml", report=False).values()
    assert result.targets["meets"].tolist() == ["surely"] * 2


def test_a_target_on_a_player_who_is_not_at_every_table_is_refused():
    with pytest.raises(dossim.InputError, match="names player 3"):
        dossim.compare("hand_size=5", want="3.wins=..40%")
