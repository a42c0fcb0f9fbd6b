"""The part of the benchmark that times the lab, by making the requests that its pages make."""

import html
import json
import re
import statistics
import subprocess
import sys
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from functools import partial
from itertools import cycle, islice
from pathlib import Path
from typing import NotRequired, TypedDict
from urllib.parse import urljoin
from urllib.request import ProxyHandler, build_opener

from measuring import COMMAND, Version, seconds_for

from dossim.lab.controller import SCREENS
from dossim.lab.jobs import STAGES

HAND_SIZES = (5, 6, 8)  # Each needs learners of its own, which the empty cache does not have.
QUICK_EDITS, BETWEEN_EDITS = 20, 0.25
REPLIES = 50


class News(TypedDict):
    """How a panel stands. It has the HTML only if that has not been seen."""

    version: int
    stamp: int
    status: str
    done: bool
    html: NotRequired[str]
    error: NotRequired[str]


@dataclass(frozen=True)
class Lab:
    """A running lab, with one edition open."""

    address: str
    folder: Path

    def ask(self, path: str, body: object = None) -> bytes:
        data = None if body is None else json.dumps(body).encode()
        with build_opener(ProxyHandler({})).open(urljoin(self.address, path), data) as response:
            return bytes(response.read())

    def news(self, seen: int = 0) -> News:
        """Ask for the figures, which starts the work on them or keeps it going."""
        news: News = json.loads(self.ask(f"live/figures?seen={seen}"))
        if news.get("error"):
            sys.exit(news["error"])
        if news.get("html") and f'data-of="{news["version"]}"' not in news["html"]:
            sys.exit(f"Version {news['version']} was shown with another's figures.")
        return news

    def edit(self, hand_size: int) -> int:
        """Change a rule and draw the screen again. Return the number of the new version."""
        self.ask("do/set", {"path": ["hand_size"], "value": hand_size})
        version = self.news()["version"]
        self.ask("rules")
        return version

    def follow(self, start: float) -> dict[str, float]:
        """Wait for all the figures, and return the seconds from `start` to each milestone."""
        seconds, seen = dict[str, float](), 0
        while "done" not in seconds:
            news = self.news(seen)
            seen, is_practising = news["stamp"], news["status"].startswith(STAGES["rounds"])
            reached = {"first": news.get("html"), "settled": is_practising, "done": news["done"]}
            now = time.perf_counter() - start
            seconds = {name: now for name in reached if reached[name]} | seconds
        return seconds

    def saved_figures(self, version: int) -> object:
        return json.loads((self.folder / "versions" / f"{version}.json").read_bytes())["figures"]


@contextmanager
def running_lab(scratch: Path) -> Iterator[Lab]:
    """Start a lab on the official rules, with an empty cache."""
    file, environment = scratch / "edition.toml", Version(cache=scratch / "cache").environment
    file.write_text('name = "Benchmark"\n')
    command = [*COMMAND, "lab", str(file), "--no-browser"]
    with subprocess.Popen(
        command, env=environment, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True
    ) as process:
        try:
            assert process.stdout
            if not (address := process.stdout.readline().strip()):
                sys.exit(f"This failed: {' '.join(command)}")
            yield Lab(address, file.with_suffix(".lab"))
        finally:
            process.terminate()


def show(what: str, seconds: Sequence[float]) -> None:
    spread = f"  ({min(seconds):.2f} to {max(seconds):.2f})" if seconds[1:] else ""
    print(f"{f'seconds, lab: {what}':48} {statistics.median(seconds):7.2f}{spread}", flush=True)


def while_compiling(running: Lab) -> None:
    """Go round the screens until the first comparison, which compiles everything, is done."""
    screens, seconds = cycle(SCREENS), []
    while not running.news()["done"]:
        seconds.append(seconds_for(partial(running.ask, next(screens))))
        time.sleep(0.25)
    show("slowest screen while compiling", [max(seconds)])


def edits(running: Lab) -> None:
    timings = []
    for hand_size in HAND_SIZES:
        start = time.perf_counter()
        version = running.edit(hand_size)
        timings.append(running.follow(start))
    show("edit to first figures", [each["first"] for each in timings])
    show("edit to settled, casual players", [each["settled"] for each in timings])
    show("edit to the end, with experts", [each["done"] for each in timings])

    # These end at the rules that were just measured, so their figures are known.
    sizes = [*islice(cycle(range(9, 14)), QUICK_EDITS - 1), HAND_SIZES[-1]]
    first = time.perf_counter()
    for place, hand_size in enumerate(sizes):
        time.sleep(max(0, first + place * BETWEEN_EDITS - time.perf_counter()))
        running.news()
        start = time.perf_counter()
        last = running.edit(hand_size)
    show(f"making {QUICK_EDITS} quick edits", [time.perf_counter() - first])
    show("the last of them to its figures", [running.follow(start)["first"]])
    if running.saved_figures(last) != running.saved_figures(version):
        sys.exit("The quick edits did not end with the last one's figures.")


def replies(running: Lab, bot: str) -> Iterator[float]:
    """Play on and on against three bots. Yield the seconds of each move to which they reply."""
    while True:
        frames = json.loads(running.ask("game/new", {"bots": [bot] * 3}))["frames"]
        while move := re.search('data-move="(.*?)"', frames[-1]["html"]):
            (place,) = re.findall('data-place="(.*?)"', frames[-1]["html"])
            body = {"place": place, "move": html.unescape(move[1]), "called": True, "seconds": 1}
            start = time.perf_counter()
            frames = json.loads(running.ask("game/move", body))["frames"]
            if len({frame.get("seat") for frame in frames} - {None}) > 1:
                yield time.perf_counter() - start


def lab(scratch: Path) -> None:
    start = time.perf_counter()
    with running_lab(scratch) as running:
        running.ask("rules")
        show("command to first screen", [time.perf_counter() - start])
        while_compiling(running)
        edits(running)
        for bot in ("casual", "learner"):
            _, *warm = islice(replies(running, bot), 1 + REPLIES)
            show(f"reply of three {bot} bots", warm)
