"""Pages as they are printed in a terminal."""

import io
import subprocess
import sys

import pytest

from reports.page import Cell, Grid
from reports.views import terminal
from reports.views.replay import transcript
from tests.reports.views import samples


@pytest.fixture(autouse=True)
def plain_80_columns(monkeypatch):
    monkeypatch.setenv("COLUMNS", "80")
    for name in ("FORCE_COLOR", "NO_COLOR", "TTY_COMPATIBLE"):
        monkeypatch.delenv(name, raising=False)


def printed(show, *arguments, encoding="utf-8"):
    file = io.TextIOWrapper(io.BytesIO(), encoding=encoding, newline="")
    show(*arguments, file=file)
    file.flush()
    return file.buffer.getvalue().decode(encoding)


def unwrapped(text):
    return " ".join(text.split())


def test_warnings_come_first_and_only_main_tables_are_shown():
    text = printed(terminal.show, samples.full_page(samples.AWKWARD))
    assert text.index("This is incomplete") < text.index("wins 31.2%") < text.index("Who wins")
    side = Grid("Side table", ["a"], [[Cell("b")]])
    assert "Side table" not in printed(terminal.show, samples.page_of(side))


@pytest.mark.parametrize("columns", [1, 2, 10])
@pytest.mark.parametrize("width", [60, 80, 200])
def test_no_number_is_cut_at_a_table_of_ten(columns, width, monkeypatch):
    monkeypatch.setenv("COLUMNS", str(width))
    table = samples.rates_table(samples.TEN, columns)
    text = printed(terminal.show, samples.page_of(table))
    assert max(map(len, text.splitlines())) <= width
    assert "…" not in text
    for cell in (cell for row in table.rows for cell in row[1:]):
        assert cell.text in text and cell.note in text


@pytest.mark.parametrize("width", range(60, 101, 8))
def test_no_number_is_cut_to_make_room_for_long_text(width, monkeypatch):
    monkeypatch.setenv("COLUMNS", str(width))
    number = Cell("1,234,567", 1_234_567, "1,234,000 to 1,235,000")
    rows = [[Cell(name), number, Cell(name), number] for name in samples.TEN[4:7]]
    heading = "A heading that is far longer than any of its numbers"
    table = Grid("T", ["Player", heading, "Rival", heading], rows, in_terminal=True)
    text = printed(terminal.show, samples.page_of(table))
    assert max(map(len, text.splitlines())) <= width
    assert text.count(number.text) == text.count(number.note) == 6


def test_numbers_line_up_with_their_notes_beside_them():
    rows = [[Cell("a"), Cell("1.5", 1.5, "1 to 2")], [Cell("b"), Cell("10.5", 10.5)]]
    page = samples.page_of(Grid("T", ["Who", "Mean"], rows, in_terminal=True))
    first, second = printed(terminal.show, page).splitlines()[-2:]
    assert first.endswith("1.5 (1 to 2)")
    assert first.index(".5") == second.index(".5")


def test_a_continued_table_repeats_every_column_that_names_its_rows():
    settings = [[Cell("5", 5), Cell(str(draw), draw)] for draw in range(2)]
    rows = [[*row, *[samples.rate_cell(0.5)] * 4] for row in settings]
    table = Grid("T", ["hand_size", "bonus_draw", *"abcd"], rows, in_terminal=True)
    assert printed(terminal.show, samples.page_of(table)).count("hand_size   bonus_draw") == 2


def test_a_table_of_metrics_names_each_group_once_and_leaves_out_definitions():
    rows = [[Cell("Length"), Cell(name, note="What it means."), Cell("7", 7)] for name in "ab"]
    page = samples.page_of(Grid("T", ["", "Metric", "Value"], rows, in_terminal=True))
    assert unwrapped(printed(terminal.show, page)).endswith("Length a 7 b 7")


@pytest.mark.parametrize("name", [*samples.AWKWARD, "[/bold]", ":smile:"])
def test_names_stay_text(name):
    page = samples.page_of(samples.rates_table([name], 1), findings=[name])
    assert printed(terminal.show, page).count(name) == 2
    assert f"{name} wins round 1" in printed(transcript.show, samples.two_rounds([name, "Bo"]), [])


def test_control_characters_never_reach_the_terminal():
    name = "a\x1b[2J\x9b\x07\r\u202e\udcffb"
    page = samples.page_of(samples.rates_table([name]), findings=[name])
    text = printed(terminal.show, page)
    text += printed(transcript.show, samples.two_rounds([name, "Bo"]), [0, 0])
    assert text.replace("\n", "").isprintable()


@pytest.mark.parametrize("encoding", ["ascii", "cp1252", "cp437"])
def test_other_encodings_get_ascii_signs_and_lines(encoding):
    text = printed(terminal.show, samples.full_page(samples.TEN), encoding=encoding)
    assert "Nguyen</b> wins 31.2% +/- 0.1 of games, 2x as many as the next -> -3." in unwrapped(
        text
    )
    assert text.isascii() and "\n?? " in text
    assert max(map(len, text.splitlines())) <= 80


def test_a_closed_pipe_is_left_to_the_caller():
    class Closed(io.StringIO):
        def write(self, text):
            raise BrokenPipeError

    with pytest.raises(BrokenPipeError):
        terminal.show(samples.page_of(), Closed())
    with pytest.raises(BrokenPipeError):
        transcript.show(samples.two_rounds(), [0, 0], Closed())


def test_the_text_views_load_nothing_slow():
    code = (
        "import sys, reports.views.terminal, reports.views.csv_files;"
        "import reports.views.replay.transcript;"
        "print({'matplotlib', 'jinja2', 'pandas', 'numba'} & set(sys.modules))"
    )
    result = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True)
    assert result.stdout.strip() == "set()", result.stderr
