"""The lab's figures are those of the command line, and belong to the version that they name."""

import html
import json
import re
import shlex
from io import StringIO
from pathlib import Path
from threading import Event, Thread

import pandas as pd
import pytest

import dossim
from dossim.lab.pages import templates
from dossim.lab.panels import figure_text
from reports.measurement.figures import TYPICAL, Lineup
from reports.measurement.metrics import MINUTES
from reports.studies.compare.blocks import main_metrics, scorecard
from reports.studies.compare.comparison import Comparison
from reports.views.csv_files import csv_bytes
from simulator.rules.files import load_rules
from tests.commands import invoke
from tests.dossim.lab.client import version_of

QUICK = "single_round = true\nhand_size = 4\nplayers = 2\n"
CASUAL, FIGURE = Lineup(TYPICAL, 2), re.compile(r"\d+")


def command_in(panel):
    return shlex.split(html.unescape(re.search("<pre><code>(.*?)</code>", panel, re.S)[1]))


def words_in(markup):
    return " ".join(html.unescape(re.sub("<[^>]*>", "", markup)).split())


def result_of_command(panel):
    program, *words = command_in(panel)
    assert program == "dossim"
    invoke(*words, "--out", "out", "--no-report")
    return dossim.load("out")


@pytest.mark.slow
def test_the_settled_figures_are_those_of_the_command_shown(open_lab, brief_looks):
    lab = open_lab(QUICK)
    lab.do("ready", "Draw Two")
    lab.set("effects", "Draw Two", "name", 'Ann\'s "two", #1')
    version = lab.set("row_size", "3")
    lab.do("choose", "against", value=version - 1)
    lab.do("choose", "pace", value="7.5")
    panel = lab.settled()
    result = result_of_command(panel)
    comparison = Comparison.of(result._study.pooled())
    rows = scorecard(comparison, main_metrics(comparison))
    table = templates().from_string(
        "{% import 'blocks.html' as b with context %}{{ b.scorecard(it) }}"
    )
    (shown,) = re.findall("<table.*</table>", panel, re.S)
    figures = FIGURE.findall(words_in(shown))
    theirs = table.render(it=rows, stands_alone=True, anchors_cited=set())
    (theirs,) = re.findall("<table.*</table>", theirs, re.S)
    assert len(figures) > 20 and words_in(shown) == words_in(theirs)
    for key, frame in result._analysis.frames.items():  # Only the sides' names may differ.
        ours, theirs = (
            pd.read_csv(StringIO(text)).drop(columns="variant", errors="ignore")
            for text in (
                lab.get(f"documents/{version}/tables/{key}.csv"),
                csv_bytes(frame).decode(),
            )
        )
        pd.testing.assert_frame_equal(ours, theirs, check_exact=True)
    assert f"<dd>{figure_text(comparison.variants[0].side.cases[CASUAL], MINUTES)}</dd>" in lab.get(
        "versions"
    )


def test_quick_edits_end_with_the_last_ones_figures_and_none_is_shown_as_anothers(open_lab):
    lab, seen, enough = open_lab(QUICK), [], Event()

    def poll():
        while not enough.is_set():
            seen.append(json.loads(lab.get("live/figures?seen=0")))
            enough.wait(0.02)

    next(news for news in lab.news("figures") if news["html"])  # It may have to compile.
    watcher = Thread(target=poll)
    watcher.start()
    try:
        for version in range(2, 22):
            assert lab.set("wild_dos_points", str(100 + version)) == version
            if version % 5 == 0:  # Otherwise a busy machine might show no figures at all.
                seen.append(next(news for news in lab.news("figures") if news["html"]))
    finally:
        enough.set()
        watcher.join()
    last = next(news for news in lab.news("figures") if news["html"])
    assert last["version"] == 21
    for news in [*seen, last]:
        assert not news["error"]
        if news["html"] and news["version"] > 1:
            assert version_of(news["html"]) == news["version"]
            assert f"wild_dos_points={100 + news['version']}" in str(command_in(news["html"]))
    assert "not ready" in lab.request("documents/20/report.html")[1]


def test_rules_that_seat_nobody_are_explained_in_place_of_figures(open_lab):
    lab = open_lab("hand_size = 30\ncolours = 1\n")
    for screen in ("rules", "cards", "play", "goal", "versions", "print"):
        lab.get(screen)
    for panel in ("figures", "worth"):
        *_, last = lab.news(panel)
        assert "deck" in last["error"] and not last["html"]


@pytest.mark.slow
def test_the_answer_of_a_search_becomes_the_next_version(open_lab):
    lab = open_lab(QUICK.replace("4", "12"))
    lab.do("choose", "wish", vary=[["hand_size", "2", "3"]], want=[["minutes", "", "30"]])
    panel = lab.settled("search")
    size = re.search(r"Option 1: play with \D*(\d+)", words_in(panel))[1]
    assert lab.do("take", 0) == 2
    assert load_rules(Path("house.toml")).hand_size == int(size) < 4
