"""Pages as HTML source."""

from base64 import b64decode
from dataclasses import replace
from html.parser import HTMLParser

import pytest

from reports.page import Cell, Grid, Link, Prose, ReplayBlock, cited
from reports.views import html
from reports.views.replay import viewer
from tests.reports.views import samples


class Document(HTMLParser):
    def __init__(self, source):
        super().__init__()
        self.elements, self.text = [], ""
        self.feed(source if isinstance(source, str) else source["report.html"].decode())

    def handle_starttag(self, tag, attributes):
        self.elements.append((tag, dict(attributes)))

    def handle_data(self, text):
        self.text += text

    def all(self, wanted):
        return [attributes for tag, attributes in self.elements if tag == wanted]


@pytest.fixture(scope="module")
def files():
    return html.render(samples.full_page(samples.AWKWARD))


def test_each_chart_is_a_file_and_an_embedded_image_with_alt_text(files):
    charts = samples.every_chart(samples.AWKWARD)
    assert set(files) == {"report.html", *(f"charts/{chart.slug}.png" for chart in charts)}
    images = Document(files).all("img")
    assert [image["alt"] for image in images] == [chart.alt for chart in charts]
    assert all(image["src"].startswith("data:image/png;") for image in images)


def test_twenty_five_such_charts_would_fit_in_three_megabytes(files):
    assert len(files["report.html"]) / (len(files) - 1) * 25 < 3_000_000


def test_every_section_is_folded_and_every_id_is_unique(files):
    document = Document(files)
    ids = [attributes["id"] for _, attributes in document.elements if "id" in attributes]
    assert len(ids) == len(set(ids))
    assert document.all("details") == [{"id": f"section-{number}"} for number in (1, 2, 3, 4)]


@pytest.mark.parametrize("name", [*samples.AWKWARD, '"></script><u x="', "{{ 1 + 1 }}", "&amp;"])
def test_names_stay_text(name):
    def page(name):
        blocks = [
            name,
            samples.rates_table([name]),
            samples.scorecard([name]),
            ReplayBlock(name, samples.replay([name, "Bo"])),
        ]
        return samples.page_of(*blocks, Link(name, name), players=[name], findings=[name])

    for view in (html.render, html.fragment):
        awkward, plain = Document(view(page(name))), Document(view(page("Zebedee")))
        assert [tag for tag, _ in awkward.elements] == [tag for tag, _ in plain.elements]
        assert awkward.text == plain.text.replace("Zebedee", name)


def test_text_that_cannot_be_encoded_is_replaced():
    assert "a\ufffd\ufffdb" in Document(html.render(samples.page_of("a\x00\udcffb"))).text


@pytest.mark.parametrize(
    ("path", "address"),
    [
        ("my study #1/report.html", "my%20study%20%231/report.html"),
        ("study\\report.html", "study/report.html"),
        ("javascript:x", "javascript%3Ax"),
        ("//study/report.html", "study/report.html"),
    ],
)
def test_links_stay_relative(path, address):
    assert Document(html.render(samples.page_of(Link("A", path)))).all("a") == [{"href": address}]


@pytest.mark.parametrize("slugs", [["a", "a"], ["../a"]])
def test_a_chart_cannot_take_the_file_of_another(slugs):
    with pytest.raises(ValueError, match="slug"):
        html.render(samples.page_of(*(samples.dots(["greedy"], slug) for slug in slugs)))


def test_empty_tables_and_games_say_so():
    game = ReplayBlock("A game", replace(samples.replay(), events=[]))
    text = Document(html.render(samples.page_of(Grid("A table", ["a"], []), game))).text
    assert "Nothing to show." in text and "No moves of this game were kept." in text


def test_a_fragment_is_light_and_leaves_the_notebook_alone():
    document = Document(html.fragment(samples.full_page(samples.AWKWARD)))
    assert not {"style", "script", "link", "img"} & {tag for tag, _ in document.elements}
    assert len(document.all("table")) == 3
    assert document.text.index("incomplete") < document.text.index("wins 31.2%")


def test_each_step_of_a_replay_shows_the_table_after_its_event():
    steps = list(viewer.steps(samples.replay()))
    deal, match, refill, lay, draw = steps[:5]
    assert (deal["hands"][0], deal["scores"]) == (["R3", "R4", "B9", "W2"], [0, 5])
    assert (match["hands"][0], match["row"]) == (["B9", "W2"], ["Y8"])
    assert match["sentence"] == "Ann matches red 7 with red 3 and red 4 for a colour bonus."
    assert refill["sentence"] == "The row gets green 1."
    assert (lay["hands"][0], lay["row"]) == (["W2"], ["Y8", "G1", "B9"])
    assert (draw["hands"][1], draw["active"]) == (["B1", "Y1", "G5", "G5"], [0])
    assert [step["scores"] for step in steps if step["event"] == "end_round"] == [[12, 5], [12, 45]]


def test_each_figure_links_to_the_first_cell_that_has_its_anchor():
    grid = Grid("G", ["a"], [[Cell("1", 1, anchor=anchor)] for anchor in ("x", "y", "x", "z")])
    page = samples.page_of(grid, findings=[Prose("So\x1b ", cited("1", "x"), "."), "Plain."])
    document = Document(html.render(replace(page, warnings=[cited("Mind.", "z")])))
    assert [link["href"] for link in document.all("a")][:2] == ["#z", "#x"]
    assert [each.get("id") for each in document.all("th")[1:]] == ["x", None, None, "z"]
    assert "So\ufffd 1." in document.text


def test_a_grid_links_to_its_frame_or_else_to_its_own_cells():
    grid = Grid("G", ["Name", "Share"], [[Cell("=1+1"), Cell("25%", 0.2512, "20% to 30%")]])
    own, framed = Document(html.render(samples.page_of(grid, replace(grid, csv="wins")))).all("a")
    assert framed["href"] == "tables/wins.csv"
    assert b64decode(own["href"].removeprefix("data:text/csv;base64,")).splitlines() == [
        b"Name,Share,Share (note)",
        b"'=1+1,0.2512,20% to 30%",
    ]


def test_a_replay_gives_its_game_number_and_counts_seats_from_one():
    game = ReplayBlock("A game", replace(samples.replay(), game=1234))
    text = " ".join(Document(html.render(samples.page_of(game))).text.split())
    assert "--game 1234" in text and "Ann seat 1" in text and "Bo seat 2" in text
