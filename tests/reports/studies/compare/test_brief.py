"""A comparison's targets, and its brief."""

import html
import re
from dataclasses import replace
from pathlib import Path

import pytest

import dossim
from reports.views.html import render_brief
from reports.words.additions import card_sentence, effect_sentence
from simulator.rules.files import load_rules
from tests.commands import invoke
from tests.reports.studies.compare.test_compare_report import comparison, scores
from tests.reports.synthetic import checked_analysis, grid_titled

pytestmark = pytest.mark.usefixtures("in_empty_folder")

EXAMPLES = Path(__file__).parents[4] / "examples" / "rules"
# Games of about 34, 19 and 24 minutes, beside the baseline's 24.
LENGTHS = (lambda *_: 160, lambda *_: 70, lambda *_: 100)


def target(metric, low=None, high=None):
    return {"metric": metric, "low": low, "high": high}


def analysis_with(*targets, lengths=LENGTHS, **options):
    study = comparison(*lengths, **options)
    study.notes["want"] = list(targets)
    return checked_analysis(study)


def verdicts(analysis):
    return [row[2].text for row in analysis.brief.lead[0].rows]


def test_each_candidate_is_judged_against_the_targets():
    analysis = analysis_with(target("minutes", 15, 20), target("starter_wins_game", high=0.6))
    answer = "For 2 casual players, “v2” meets the targets."
    assert analysis.brief.findings[0] == analysis.page.findings[0] == answer
    assert verdicts(analysis) == [
        "For 2 casual players, it misses the target for playing time. Games take longer.",
        "It meets every target for all these players. Games are shorter.",
        "For 2 casual players, it misses the target for playing time. It changes no game.",
    ]
    marks = [row[1].lstrip("0123456789.") for row in scores(analysis.brief, "Playing time")]
    assert marks == ["✗", "✗", "✓", "✗"]


@pytest.mark.parametrize(
    ("short", "where"),
    [
        ({("typical", 4), ("skilled", 4)}, "with 4 players"),
        (
            {("typical", 4), ("skilled", 2), ("skilled", 4)},
            "for 4 casual players and 2 or 4 experts",
        ),
    ],
)
def test_a_miss_names_its_line_up_and_those_for_which_the_target_is_met(short, where):
    lengths = [lambda *lineup: 70 if lineup in short else 160, LENGTHS[0]]
    analysis = analysis_with(target("minutes", high=20), lengths=lengths)
    assert analysis.page.findings[1] == f"“v1” meets the target only {where}."
    assert analysis.page.next_step.startswith("Try with people any rules that are on target")
    assert verdicts(analysis)[0].startswith(
        f"For 2 casual players, it misses the target for playing time. It meets the target {where}."
    )


def test_a_row_with_a_target_has_one_number_of_decimals():
    minutes = analysis_with(target("minutes", high=99)).summary["targets"][0]["estimate"]["value"]
    rows = scores(analysis_with(target("minutes", high=round(minutes))).page, "Playing time")
    assert len({len(cell[:-1].partition(".")[2]) for row in rows for cell in row[1:]}) == 1


def test_the_json_has_every_target_at_every_table():
    short_with_four = [lambda _, players: 70 if players == 4 else 160]
    analysis = analysis_with(target("minutes", high=20), lengths=short_with_four)
    rows = analysis.summary["targets"]
    met = {(row["variant"], row["table"], row["players"]) for row in rows if row["meets"] != "no"}
    assert len(rows) == 8 and met == {("v1", "typical", 4), ("v1", "skilled", 4)}
    assert rows[0].keys() >= {"metric", "low", "high", "estimate"}
    assert analysis.frames["targets"]["at_most"].tolist() == [20] * 8
    statuses = grid_titled(analysis.page, "For 4 casual").column(3)
    assert [cell.text for cell in statuses if cell.text] == ["no", "surely"]


def test_a_target_whose_end_lies_in_the_interval_is_too_close_to_tell():
    minutes = analysis_with(target("minutes", high=99)).summary["targets"][0]["estimate"]["value"]
    analysis = analysis_with(target("minutes", high=minutes), lengths=LENGTHS[1:])
    assert "it is too near the edge of the target for playing time" in verdicts(analysis)[1]
    assert analysis.brief.findings[0].endswith("“v2” may, but it is too close to call.")


def test_a_brief_bears_the_edition_s_name_says_what_each_card_does_and_carries_the_warnings():
    options = {"play": ["casual", "tuned"], "table_sizes": [2, 3], "games": 20, "seed": 1}
    result = dossim.compare(EXAMPLES / "party.toml", **options, out="out")
    brief = html.unescape(Path("out/brief.html").read_text(encoding="utf-8"))
    rules = load_rules(EXAMPLES / "party.toml")
    assert f"<h1>{rules.name}</h1>" in brief and "A fair share is" in brief
    assert all(effect_sentence(effect, rules.cards) in brief for effect in rules.effects)
    assert all(card_sentence(card) in brief for card in rules.cards)
    (warning,) = result.to_dict()["warnings"]
    assert warning in brief and "<a " not in brief and "<script" not in brief


def test_with_teams_it_says_what_is_fair():
    result = dossim.compare("team_size=2", play="casual", skilled="tuned", games=400, seed=1)
    *_, after, alone, in_teams = scores(result._analysis.brief, "Fairness")
    assert after[1].endswith("*") and alone == ["fair share", "25%"]
    assert in_teams == ["fair in teams of 2", "50%"]


def test_a_head_start_that_does_not_count_is_no_handicap():
    play = ["random:head_start=150", "greedy"]
    text = " ".join(dossim.compare("single_round=true", play=play, games=1500, seed=1).findings)
    assert "(the handicap does not count under these rules)" in text
    assert "against the handicap" not in text


def test_a_game_that_stalls_meets_nothing():
    analysis = analysis_with(target("minutes", high=99), stalls=True)
    assert all(
        each.startswith("The game breaks down: games stall. For 2 casual players, it cannot")
        for each in verdicts(analysis)
    )
    assert "none of the variants surely meets the target" in analysis.brief.findings[0]
    assert scores(analysis.brief, "Playing time")[1][1:] == ["!"] * 4
    assert {row["meets"] for row in analysis.summary["targets"][4:]} == {"unknown"}


def test_names_stay_text():
    brief = analysis_with(deals=200).brief
    document = render_brief(replace(brief, title="<script>&")).decode()
    assert "<script" not in document and html.escape("<script>&") in document


def test_the_command_writes_a_brief_that_says_how_many_games_overrun():
    words = ["target_score=30", "--set", "target_score=99", "--play", "greedy", "--play", "random"]
    words += ["--want", "minutes=..10", "--want", "2.wins=..40%", "--games", "600", "--seed", "1"]
    printed = invoke("compare", *words, "--out", "out")
    assert f"Brief: {Path('out', 'brief.html')}" in printed
    assert "Games over 10 minutes" in Path("out/brief.html").read_text(encoding="utf-8")
    result = dossim.load("out")
    assert re.search(r"play runs over 10 minutes in \d+%", result.findings[1])
    assert "--want minutes=..10" in result.to_dict()["output"]["command"]


def test_only_a_report_that_has_a_brief_beside_it_names_one():
    result = dossim.compare("hand_size=5", play=["greedy", "random"], games=20, out="out")
    assert "brief.html" in Path("out/report.html").read_text(encoding="utf-8")
    assert "brief.html" not in repr(result)


def test_a_batch_takes_targets():
    study = "kind = compare\nvariants = ['hand_size=5']\nplay = [greedy]\nplayers = 2\ngames = 50"
    Path("b.toml").write_text(f"[[study]]\n{study}\nwant = ['minutes=..500']\n")
    (result,) = dossim.batch("b.toml", report=False).values()
    assert result.targets["meets"].tolist() == ["surely"] * 2
    assert "--seed" not in repr(result) and "Games vary" not in repr(result)


def test_a_target_on_a_player_who_is_not_at_every_table_is_refused():
    with pytest.raises(dossim.InputError, match="names player 3"):
        dossim.compare("hand_size=5", want="3.wins=..40%")
