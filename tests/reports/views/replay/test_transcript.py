"""Games as they are printed in a terminal."""

import io
from functools import partial

import pytest

from reports.views.replay import transcript
from simulator.rules.options import Rules
from tests.reports.views import samples, test_terminal
from tests.reports.views.test_terminal import printed, unwrapped

plain_80_columns = test_terminal.plain_80_columns


def test_a_transcript_gives_each_hand_row_and_running_score():
    text = unwrapped(printed(transcript.show, samples.two_rounds(), [0, 5]))
    assert text.startswith("Game 3: Ann, Bo")
    assert (
        "1. Ann hand R3 R4 B9 W2 row R7 Y8 "
        "matches R7 with R3 and R4 for a colour bonus (the row gets G1); lays B9; "
        "Bo draws B1 for the double colour match; Ann has 1 card left. "
        "2. Bo hand B1 Y1 G5 G5 row Y8 G1 B9 "
        "the discards are shuffled into a new pile; draws R1; lays Y1; has 4 cards left. "
        "Ann wins round 1 and scores 12 points. Scores: Ann 12, Bo 5"
    ) in text
    assert text.endswith("Scores: Ann 12, Bo 45 Bo wins the game with 45 points after 2 rounds.")


def test_a_single_round_has_no_scores():
    text = printed(
        partial(transcript.show, rules=Rules(single_round=True)), samples.two_rounds(), [0, 5]
    )
    assert "Ann wins round 1." in text
    assert not any(word in text.lower() for word in ("score", "points", "head start"))


def test_a_stalled_game_has_no_winner():
    events = [
        samples.two_rounds()[0],
        samples.event("end_turn", seat=0),
        samples.event("end_round", winner=None, points=0, scores=[0, 0]),
        samples.event("end_game", winner=None, scores=[0, 0]),
    ]
    text = printed(transcript.show, events, [0, 0])
    assert "passes; has 4 cards left." in text
    assert "turn limit with no winner" in text and "unfinished after 1 round:" in text


def test_a_transcript_is_written_as_the_events_arrive():
    file = io.StringIO()

    def events():
        yield from samples.two_rounds()[:6]
        raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        transcript.show(events(), [0, 0], file)
    assert "matches R7" in file.getvalue()


def test_cards_are_coloured_but_a_player_named_like_one_is_not(monkeypatch):
    monkeypatch.setenv("FORCE_COLOR", "1")
    monkeypatch.setenv("TERM", "xterm-256color")
    text = printed(transcript.show, samples.two_rounds(["Ann", "R7"]), [0, 0])
    assert "mR7\x1b[0m with" in text
    assert "; R7 draws" in unwrapped(text)
