"""Charts, read back from their figures and pictures."""

import io
import subprocess
import sys
from dataclasses import replace
from itertools import combinations

import matplotlib
import numpy as np
import pytest
from fontTools.fontBuilder import FontBuilder
from fontTools.pens.ttGlyphPen import TTGlyphPen
from matplotlib.colors import to_rgb
from PIL import Image

from reports.page import Outline, Series
from reports.stats.statistic import Estimate
from reports.views import charts
from reports.views.charts import lettering
from reports.views.charts.layout import NOTHING_TO_DRAW
from reports.views.charts.lettering import text_width, wrap
from reports.views.charts.plots import HIDDEN_INTERVALS, PLOT_HEIGHT
from reports.views.palette import Palette
from tests.reports.views import samples
from tests.reports.views.figures import record_figures, visible_texts

PAIR = ["greedy", "random"]


def palette_for(chart, players=PAIR):
    return Palette(samples.page_of(chart, players=players))


def drawn(chart, players=PAIR):
    with pytest.MonkeyPatch.context() as monkeypatch:
        figures = record_figures(monkeypatch)
        charts.draw(chart, palette_for(chart, players))
    return figures[chart.slug]


def texts(figure):
    return [text.get_text().replace("\n", " ") for text in visible_texts(figure)]


def x_tick_labels(chart):
    """Read the ticks of the last axes, which in a heatmap are the colour bar's."""
    return [label.get_text() for label in drawn(chart).axes[-1].get_xticklabels()]


def wordy(chart):
    """Give the chart a long title and long names for its axes."""
    fields = {"title", "axis", "share_axis", "x_axis", "y_axis", "row_axis", "column_axis", "scale"}
    words = dict.fromkeys(fields & set(vars(chart)), " and ".join(samples.TEN[4:7]))
    return replace(chart, slug=f"wordy-{chart.slug}", **words)


def one_point(point):
    return replace(samples.dots(["greedy"]), series=[Series("rate", [point])], reference=None)


def spanning(low, high, percent):
    return replace(one_point(Estimate(low, low, high)), percent=percent)


CROWDED = [
    *samples.every_chart(samples.TEN),
    *(
        wordy(make(PAIR))
        for make in (samples.dots, samples.histogram, samples.curves, samples.matrix)
    ),
    replace(spanning(100_000, 700_000, percent=False), slug="large-numbers", labels=["W" * 45]),
    samples.curves(PAIR, [f"word {n}" for n in range(40)], "many-words"),
    samples.curves([f"player {n}" for n in range(30)], slug="many-series"),
    wordy(replace(one_point(Estimate()), slug="empty")),
]


@pytest.mark.filterwarnings("ignore:Glyph")
@pytest.mark.parametrize("chart", CROWDED, ids=lambda chart: chart.slug)
def test_no_text_is_cut_off_or_overlaps(chart):
    figure = drawn(chart, samples.TEN)
    boxes = [(text.get_window_extent(), text.get_text()) for text in visible_texts(figure)]
    assert len(boxes) >= 2
    for box, text in boxes:
        assert figure.bbox.contains(*box.p0) and figure.bbox.contains(*box.p1), text
    for (box, text), (other_box, other_text) in combinations(boxes, 2):
        assert not box.overlaps(other_box), (text, other_text)


@pytest.mark.filterwarnings("ignore:Glyph")
@pytest.mark.parametrize("names", [PAIR, samples.TEN])
def test_a_long_legend_does_not_squash_the_plot(names):
    figure = drawn(samples.curves(names), names)
    assert figure.axes[0].bbox.height / figure.dpi == pytest.approx(PLOT_HEIGHT, rel=0.1)


@pytest.mark.parametrize("make", [samples.dots, samples.histogram, samples.curves, samples.matrix])
def test_names_stay_text(make):
    names = [*samples.AWKWARD, r"$\frac$"]
    figure = drawn(make(names), names)
    assert set(names) <= set(texts(figure))
    assert not any(text.get_parse_math() or text.get_usetex() for text in visible_texts(figure))


@pytest.mark.parametrize("make", [samples.dots, samples.histogram, samples.matrix])
def test_the_picture_for_the_page_lacks_the_title_and_nothing_else(make):
    chart = make(PAIR)
    picture, figure = charts.draw(chart, palette_for(chart)), drawn(chart)
    titled, untitled = (Image.open(io.BytesIO(png)) for png in (picture.png, picture.untitled_png))
    assert untitled.size == picture.untitled_size
    assert np.array_equal(np.asarray(titled)[-untitled.height :], np.asarray(untitled))
    above = [t for t in visible_texts(figure) if t.get_window_extent().y1 > untitled.height]
    assert [text.get_text() for text in above] == [figure.get_suptitle()]
    assert above[0].get_window_extent().y0 > untitled.height


@pytest.mark.filterwarnings("error")
def test_missing_glyphs_give_no_warning():
    chart = samples.dots(["小红", "मोहन", "🂡", "a\x00\udcff"])
    assert charts.draw(chart, palette_for(chart)).png.startswith(b"\x89PNG")


def write_font(path, family, character):
    """Write a font that has one character, a triangle, and no bold."""
    pen = TTGlyphPen(None)
    pen.moveTo((0, 0))
    pen.lineTo((400, 700))
    pen.lineTo((800, 0))
    pen.closePath()
    font = FontBuilder(1000)
    font.setupGlyphOrder([".notdef", "sign"])
    font.setupCharacterMap({ord(character): "sign"})
    font.setupGlyf({".notdef": TTGlyphPen(None).glyph(), "sign": pen.glyph()})
    font.setupHorizontalMetrics({".notdef": (800, 0), "sign": (800, 0)})
    font.setupHorizontalHeader(ascent=800, descent=-200)
    font.setupNameTable({"familyName": family, "styleName": "Regular"})
    font.setupOS2()
    font.setupPost()
    font.save(path)
    return str(path)


def test_any_installed_font_is_used_however_new_it_is(tmp_path, monkeypatch, caplog):
    (tmp_path / "damaged.ttf").write_text("no font")
    paths = [write_font(tmp_path / f"{n}.ttf", f"Font {n}", c) for n, c in enumerate("कก小")]
    bundled = [f for f in lettering.fontManager.ttflist if matplotlib.get_data_path() in f.fname]
    monkeypatch.setattr(lettering.fontManager, "ttflist", bundled)
    monkeypatch.setattr(
        lettering, "findSystemFonts", lambda: [*paths, str(tmp_path / "damaged.ttf")]
    )
    monkeypatch.setattr(lettering, "installed_fonts", lettering.installed_fonts.__wrapped__)
    figure = drawn(replace(samples.dots(["कक", "Zoë", "한"]), title="小"))
    families = {tuple(text.get_fontfamily()) for text in visible_texts(figure)}
    assert families == {("DejaVu Sans", "Font 0", "Font 2")}
    assert not caplog.records


@pytest.mark.parametrize("make", [samples.dots, samples.histogram, samples.curves])
def test_a_player_has_the_same_colour_in_any_chart(make):
    chart = make(["c", "b"])
    palette = palette_for(chart, ["a", "b", "c"])
    image = Image.open(io.BytesIO(charts.draw(chart, palette).png)).convert("RGB")
    colours = np.array([colour for _, colour in image.getcolors()]) / 255
    found = {n: abs(colours - to_rgb(palette[n].colour)).max(axis=1).min() < 0.04 for n in "abc"}
    assert found == {"a": False, "b": True, "c": True}


def test_thirty_players_and_the_other_series_all_look_different():
    players = [f"player {n}" for n in range(30)]
    palette = palette_for(samples.forest(), players)
    looks = [palette[name] for name in [*players, "novice", "typical", "skilled"]]
    assert len({(look.colour, look.marker) for look in looks}) == 33
    assert len({look.colour for look in looks[:10] + looks[30:]}) == 13


def test_other_series_reuse_a_colour_only_if_they_never_share_a_chart():
    groups = [["official", "short"], ["novice", "skilled"], ["long", "short", "official"]]
    palette = Palette(samples.page_of(*map(samples.curves, groups)))
    assert len({palette[name].colour for name in groups[2]}) == 3
    assert palette["novice"] == palette["official"]


def test_dots_and_intervals_lie_at_their_values():
    axes = drawn(one_point(Estimate(0.3, 0.2, 0.5))).axes[0]
    assert list(axes.lines[0].get_xdata()) == [0.3]
    assert list(axes.collections[-1].get_segments()[0][:, 0]) == [0.2, 0.5]


def test_tick_labels_stand_where_the_axes_put_their_values():
    figure = drawn(one_point(Estimate(0.3, 0.2, 0.5)))
    label = next(text for text in visible_texts(figure) if text.get_text() == "40%")
    box, (x, _) = label.get_window_extent(), figure.axes[0].transData.transform((0.4, 0))
    assert (box.x0 + box.x1) / 2 == pytest.approx(x, abs=1)


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize(
    "chart",
    [
        one_point(Estimate()),
        replace(samples.dots(PAIR), labels=[], series=[]),
        samples.curves(PAIR, x=[]),
        samples.matrix([]),
        samples.matrix(["alone"]),
    ],
)
def test_a_chart_with_nothing_to_draw_says_so(chart):
    assert NOTHING_TO_DRAW in texts(drawn(chart))


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize(
    ("chart", "expected"),
    [
        (one_point(Estimate(1.0, 1.0, 1.0)), "100%"),
        (one_point(Estimate(0.0)), "0%"),
        (replace(one_point(Estimate(0.3, 0.299, 0.301)), reference=(1, "")), HIDDEN_INTERVALS),
        (samples.curves(PAIR, x=[7]), "7"),
        (samples.curves(PAIR, x=[False, True]), "True"),
        (samples.curves(PAIR, x=[f"word {n}" for n in range(40)]), "word 0"),
        (replace(samples.matrix(PAIR), values=[[0.5, 0.5]] * 2), "50%"),
    ],
)
def test_sparse_or_flat_values_are_still_drawn(chart, expected):
    assert expected in texts(drawn(chart))


def test_ticks_have_just_enough_digits():
    assert x_tick_labels(spanning(0.2495, 0.2525, percent=True)) == ["25.0%", "25.1%", "25.2%"]
    assert x_tick_labels(spanning(-2000, 2000, percent=False))[:3] == ["−2,000", "−1,000", "0"]


def test_percentages_are_ticked_below_zero_or_above_100_only_if_the_values_go_there():
    assert x_tick_labels(spanning(1, 1, percent=True))[-1] == "100%"
    assert x_tick_labels(spanning(0, 0, percent=True))[0] == "0%"
    zeros = replace(samples.matrix(PAIR, centre=None), values=[[0, 0], [0, 0]])
    assert x_tick_labels(zeros)[0] == "0%"
    assert x_tick_labels(spanning(-0.2, 0.2, percent=True))[0] == "−20%"


def test_a_colour_bar_about_a_fair_share_stops_at_zero():
    chart = replace(samples.matrix(PAIR, centre=0.25), values=[[0.3, 0.4], [0.5, 0.6]])
    assert drawn(chart).axes[1].get_xlim() == pytest.approx((0, 0.6))


def test_a_setting_with_no_value_keeps_its_place_on_the_axis():
    series = [Series("rate", [Estimate(1), Estimate(2), Estimate()])]
    assert x_tick_labels(replace(samples.curves(PAIR, x=[1, 2, 3]), series=series)) == list("123")


def test_a_row_with_no_value_says_so():
    assert texts(drawn(samples.forest())).count("no value") == 1


def test_a_name_too_long_to_show_keeps_its_end():
    wrapped = wrap("a very long name " * 20 + "(2)", 1.5, max_lines=2)
    assert wrapped.count("\n") == 1 and wrapped.endswith("(2)") and text_width(wrapped) <= 1.5


def test_a_name_wraps_after_its_punctuation_but_a_number_does_not():
    assert wrap("careful:slip=0.1,overlook=0.25", 1.5) == "careful:slip=0.1,\noverlook=0.25"
    assert wrap("after 1,000,000", 0.9) == "after\n1,000,000"


def test_the_users_matplotlib_settings_are_neither_used_nor_changed():
    chart = samples.curves(PAIR)
    plain = charts.draw(chart, palette_for(chart))
    theirs = {"figure.facecolor": "black", "font.size": 30, "figure.autolayout": True}
    with matplotlib.rc_context(theirs | {"text.usetex": True, "axes.grid": True}):
        before = matplotlib.rcParams.copy()
        assert charts.draw(chart, palette_for(chart)) == plain
        assert dict.items(matplotlib.rcParams) == dict.items(before)


def test_drawing_does_not_load_pyplot():
    code = (
        "import sys; from reports.views import html; from tests.reports.views import samples;"
        "files = html.render(samples.page_of(samples.matrix(['a', 'b'])));"
        "print(len(files), 'matplotlib.pyplot' in sys.modules)"
    )
    result = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True)
    assert result.stdout.strip() == "2 False", result.stderr


@pytest.mark.parametrize(("count", "plots"), [(1, 1), (2, 1), (3, 3)])
def test_more_than_two_distributions_each_have_a_plot_on_common_scales(count, plots):
    names = list("abc")[:count]
    figure = drawn(samples.histogram(names), names)
    assert len(figure.axes) == plots
    assert len({(axes.get_xlim(), axes.get_ylim()) for axes in figure.axes}) == 1
    assert {"points (each bar spans 10)", "median", "middle half"} <= set(texts(figure))
    marked = [list(line.get_xdata()) for line in figure.axes[0].lines]
    assert [55, 110] in marked and [80] in marked


def test_a_spike_of_zeros_is_cut_short_and_labelled():
    shares = {"a": [0.8, 0.1, 0.1], "b": [0.7, 0.2, 0.1], "c": [0.1, 0.2, 0.1]}
    figure = drawn(replace(samples.histogram(list("abc")), edges=[0, 10, 20, 30], shares=shares))
    assert [text.split()[-1] for text in texts(figure) if "this bar" in text] == ["80%", "70%"]
    assert 0.2 < figure.axes[0].get_ylim()[1] < 0.4


def test_a_heatmap_frames_cells_and_has_a_key_to_them():
    outlines = [Outline("surely", [(0, 1)]), Outline("perhaps", [(1, 0)], dashed=True)]
    figure = drawn(replace(samples.matrix(PAIR), outlines=outlines))
    assert {"surely", "perhaps"} <= set(texts(figure))
    frames = [
        (*frame.get_center(), frame.get_linestyle() == "solid") for frame in figure.axes[0].patches
    ]
    assert np.allclose(frames, [(1.5, 0.5, True), (0.5, 1.5, False)])


def test_a_line_that_begins_in_arabic_still_runs_from_the_left():
    assert wrap("ليلى wins", 5) == "\N{LEFT-TO-RIGHT MARK}ليلى wins" and wrap("Ann", 5) == "Ann"
