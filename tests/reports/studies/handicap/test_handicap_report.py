"""The report of `handicap`, from studies whose truth is known."""

from dataclasses import replace

import pytest

import dossim
from simulator.rules.options import Rules
from tests.reports.synthetic import checked_analysis, study_of, table_of, tally_of, winners_with

HALVES, THIRDS = [1 / 2] * 2, [1 / 3] * 3


def table(role, chances, starts=None, cards=None, deals=20_000, rules=None, stalls=0):
    size = len(chances)
    starts, cards = starts or [0] * size, cards or [7] * size
    winners = winners_with(chances, deals)
    winners[: int(stalls * deals)] = -1
    tags = {"role": role, "cards": cards, "head_starts": starts}
    played = table_of(tally_of(winners, size), "abcd"[:size], rules, **tags)
    players = [
        replace(each, spec=f"{each.name}:head_start={start}") if start else each
        for each, start in zip(played.players, starts, strict=True)
    ]
    return replace(played, players=players)


def report(*tables, complete=True):
    others = tables[0].names[2:]
    return checked_analysis(study_of("handicap", list(tables), complete=complete, players=others))


def searched(confirmed, starts=None, cards=None, **options):
    """Report on a search whose closest try was even, and then went like this on fresh deals."""
    size = len(confirmed)
    starts = starts or [90, *[50] * (size - 2), 0]
    return report(
        table("unaided", [0.1, *[0.9 / (size - 1)] * (size - 1)], rules=options.get("rules")),
        table("trial", [1 / size] * size, starts, cards, rules=options.get("rules")),
        table("confirm", confirmed, starts, cards, **options),
    )


@pytest.mark.parametrize(
    ("fair", "unfair", "specs"),
    [
        (HALVES, [0.4, 0.6], ["a:head_start=90", "b"]),
        (THIRDS, [1 / 3, 0.3, 2 / 3 - 0.3], ["a:head_start=90", "b:head_start=50", "c"]),
    ],
)
def test_a_game_is_even_only_if_everyone_is_on_the_fresh_deals(fair, unfair, specs):
    even, uneven = searched(fair), searched(unfair)
    assert [each["player"] for each in even.summary["players"]] == specs
    assert "makes the game about even" in even.page.findings[0]
    assert "more simulated games" not in " ".join(even.page.findings)
    assert not any(each["player"] for each in uneven.summary["players"])
    assert [each["closest"] for each in uneven.summary["players"]] == specs
    assert uneven.page.findings[0].startswith("No help that was tried makes the game even")


@pytest.mark.parametrize("chances", [HALVES, THIRDS])
def test_few_games_settle_nothing(chances):
    page = searched(chances, deals=50).page
    assert f"--games {4 * 50 * len(chances)}" in page.next_step
    assert "?" in [mark.sign for mark in page.lead[0].key]


def test_the_first_of_two_players_has_keys_at_the_top():
    summary = searched(HALVES).summary
    weak, strong = summary["players"]
    assert (summary["player"], summary["head_start"]) == ("a:head_start=90", 90)
    assert weak["win_rate"] == summary["win_rate"]
    assert strong["win_rate"]["value"] == pytest.approx(1 - weak["win_rate"]["value"])


@pytest.mark.parametrize(
    ("scoring", "scores", "words"),
    [
        ("winner-takes", [90, 50, 0], "90 points for a, 50 points for b and 0 points for c."),
        ("rounds-won", [90, 50, 0], "round already won"),
        ("own-hand", [0, 40, 90], "40 points for b, 90 points for c and 0 points for a."),
    ],
)
def test_it_says_what_to_write_on_the_score_sheet(scoring, scores, words):
    analysis = searched(THIRDS, rules=Rules(scoring=scoring))
    assert list(analysis.frames["players"]["starting_score"]) == scores
    assert [cell.sort for cell in analysis.page.lead[0].rows[0][1:]] == scores
    assert words in analysis.page.findings[2]


def test_a_single_round_has_hands_and_no_scores():
    page = searched(THIRDS, [0] * 3, [7, 5, 7], rules=Rules(single_round=True)).page
    assert "Deal 5 cards to b and 7 cards to everyone else." in page.findings
    assert "score sheet" not in repr(page.lead) + " ".join(page.findings)


def test_a_game_that_breaks_down_gets_no_recommendation():
    analysis = searched(HALVES, stalls=0.5)
    assert analysis.page.findings[0].startswith("No help can be recommended")
    assert "--sheet" not in repr(analysis.page)
    assert set(analysis.frames["players"]["caveat"]) == {"distorted by stalls"}
    assert analysis.summary["players"][0]["caveat"] == "distorted by stalls"


def test_a_search_that_ends_where_it_began_offers_no_help():
    page = searched([0.1, 0.9], [0, 0]).page
    assert page.findings[0].startswith("No help")
    assert "this help" not in repr(page)


@pytest.mark.parametrize(
    ("chances", "deals", "words", "step"),
    [
        (HALVES, 20_000, "already even", "Play as you are."),
        (THIRDS, 50, "more simulated games", "--games"),
        ([0.7, 0.3], 20_000, "is ahead", "naming b first"),
    ],
)
def test_it_says_why_nothing_was_searched_for(chances, deals, words, step):
    page = report(table("unaided", chances, deals=deals)).page
    assert words in page.findings[0]
    assert step in page.next_step


def test_an_unfinished_search_recommends_nothing():
    tables = table("unaided", [0.1, 0.9]), table("trial", HALVES, [90, 0])
    analysis = report(*tables, complete=False)
    assert (analysis.summary["even"], analysis.summary["closest"]) == (False, None)
    assert "has not finished" in analysis.page.findings[0]


def test_handicaps_that_were_given_are_not_called_none():
    given = "random:head_start=5,forget=0.5", "greedy:cards=6"
    result = dossim.handicap(*given, set="target_score=40", games=200, seed=1, workers=1)
    text = " ".join(result.findings)
    assert "random (with a head start of 5 points and forget=0.5)" in text
    assert "6 cards to greedy" in text
    assert "Without help" not in text
