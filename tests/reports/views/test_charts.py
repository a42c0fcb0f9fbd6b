import io
from dataclasses import replace
from itertools import combinations

import matplotlib
import numpy as np
import pytest
from matplotlib.colors import to_rgb
from PIL import Image

from reports.page import Estimate, Series
from reports.views import charts
from reports.views.charts.lettering import LABEL
from reports.views.charts.plots import HIDDEN_INTERVALS
from reports.views.charts.scale import scale_for
from reports.views.charts.sheet import NOTHING_TO_DRAW
from reports.views.palette import Palette
from tests.reports.views import samples

PAIR = ["greedy", "random"]


def palette_for(chart, players=PAIR):
    return Palette(samples.page_of(chart, players=players))


def drawn(chart, players=PAIR):
    sheet = charts.sheet_for(chart, palette_for(chart, players))
    sheet.picture()
    return sheet


def texts(sheet):
    return [text.get_text().replace("\n", " ") for text in sheet.figure.texts]


def one_point(point):
    return replace(samples.dots(["greedy"]), series=[Series("rate", [point])], reference=None)


@pytest.mark.filterwarnings("ignore:Glyph")
@pytest.mark.parametrize("chart", samples.every_chart(samples.TEN), ids=lambda chart: chart.slug)
def test_no_text_is_cut_off_or_overlaps(chart):
    figure = drawn(chart, samples.TEN).figure
    boxes = [(text.get_window_extent(), text.get_text()) for text in figure.texts]
    for box, text in boxes:
        assert figure.bbox.contains(*box.p0) and figure.bbox.contains(*box.p1), text
    for (box, text), (other_box, other_text) in combinations(boxes, 2):
        assert not box.overlaps(other_box), (text, other_text)


@pytest.mark.parametrize("make", [samples.dots, samples.histogram, samples.curves])
def test_names_stay_text(make):
    names = [*samples.AWKWARD, r"$\frac$"]
    assert set(names) <= set(texts(drawn(make(names), names)))


@pytest.mark.filterwarnings("error")
def test_missing_glyphs_give_no_warning():
    chart = samples.dots(["小红", "मोहन", "🂡", "a\x00\udcff"])
    assert charts.draw(chart, palette_for(chart)).png.startswith(b"\x89PNG")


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
    axes = drawn(one_point(Estimate(0.3, 0.2, 0.5))).plots[0].axes
    assert list(axes.lines[0].get_xdata()) == [0.3]
    assert list(axes.collections[0].get_segments()[0][:, 0]) == [0.2, 0.5]


def test_tick_labels_stand_where_the_axes_put_their_values():
    sheet = drawn(one_point(Estimate(0.3, 0.2, 0.5)))
    label = next(text for text in sheet.figure.texts if text.get_text() == "40%")
    box, (x, _) = label.get_window_extent(), sheet.plots[0].axes.transData.transform((0.4, 0))
    assert (box.x0 + box.x1) / 2 == pytest.approx(x, abs=1)


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize(
    "chart",
    [
        one_point(Estimate()),
        replace(samples.dots(PAIR), labels=[], series=[]),
        replace(samples.histogram(PAIR), edges=[], shares={}),
        replace(samples.histogram(PAIR), edges=[0, 1], shares={"greedy": [0.0]}),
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
    assert scale_for([0.2495, 0.2525], percent=True).labels == ["25.0%", "25.1%", "25.2%"]
    assert scale_for([-2000, 2000], room=1.5).labels == ["−2,000", "0", "2,000"]
    assert scale_for([0.97, 1], percent=True, margins=(0, 1)).labels[-1] == "100%"


def test_a_name_too_long_to_show_keeps_its_end():
    wrapped = LABEL.wrap("a very long name " * 20 + "(2)", 1.5, most_lines=2)
    assert wrapped.count("\n") == 1 and wrapped.endswith("(2)") and LABEL.width(wrapped) <= 1.5


def test_the_users_matplotlib_settings_are_neither_used_nor_changed():
    chart = samples.curves(PAIR)
    plain = charts.draw(chart, palette_for(chart))
    theirs = {"figure.facecolor": "black", "font.size": 30, "figure.autolayout": True}
    with matplotlib.rc_context(theirs | {"text.usetex": True, "axes.grid": True}):
        before = matplotlib.rcParams.copy()
        assert charts.draw(chart, palette_for(chart)) == plain
        assert dict.items(matplotlib.rcParams) == dict.items(before)
