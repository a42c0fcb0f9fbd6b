"""Using a lab over HTTP, as its pages do."""

import json
import re
from dataclasses import dataclass, field
from html import unescape
from html.parser import HTMLParser
from http.client import HTTPConnection
from time import monotonic
from urllib.parse import urlsplit


@dataclass
class Control:
    """A field of a page: what it shows, and the values that it offers."""

    kind: str
    offered: list = field(default_factory=list)
    shown: list = field(default_factory=list)

    @property
    def value(self):
        """What lab.js would send."""
        if self.kind == "switch":
            return bool(self.shown)
        return self.shown if self.kind in ("numbers", "ticks") else self.shown[0]


class Page(HTMLParser):
    """A screen's controls by their paths, its buttons, and the names of its tags."""

    def __init__(self, html):
        super().__init__()
        self.html, self.controls, self.buttons, self.tags, self.open = html, {}, [], set(), None
        self.feed(html)

    def handle_starttag(self, tag, attributes):
        given = dict(attributes)
        path, control = tuple(json.loads(given.get("data-path", "[]"))), self.open
        self.tags.add(tag)
        if "data-kind" in given:
            self.open = Control(given["data-kind"])
            if given["data-do"] != "choose":
                self.controls[path] = self.open
        elif "data-do" in given:
            self.buttons.append((given["data-do"], *path))
        elif control and (tag == "option" or given.get("type") == "checkbox"):
            control.offered.append(given.get("value"))
            control.shown += [given.get("value")] * bool(given.keys() & {"selected", "checked"})
        elif control and given.get("type") in ("number", "text") and control.kind != "ticks":
            control.shown.append(given["value"])

    def handle_endtag(self, tag):
        if tag == "div":
            self.open = None


class Client:
    """Makes requests relative to the address that a lab printed."""

    def __init__(self, address):
        parts = urlsplit(address)
        self.port, self.base = parts.port, parts.path.rpartition("/")[0]
        self.root = f"/{parts.path.split('/')[1]}"

    def request(self, path, body=None, headers=None):
        """Return the status and the text."""
        connection = HTTPConnection("127.0.0.1", self.port, timeout=120)
        try:
            path = path if path.startswith("/") else f"{self.base}/{path}"
            connection.request("GET" if body is None else "POST", path, body, headers or {})
            response = connection.getresponse()
            return response.status, response.read().decode()
        finally:
            connection.close()

    def get(self, path):
        status, text = self.request(path)
        assert status == 200, text
        return text

    def page(self, screen="rules"):
        return Page(self.get(screen))

    def post(self, address, /, **values):
        """Return the answer, which has an `error` if it is a refusal."""
        status, text = self.request(address, json.dumps(values))
        assert status in (200, 400), (status, address, values, text)
        return json.loads(text)

    @property
    def version(self):
        return json.loads(self.get("live/version?seen=0"))["version"]

    def attempt(self, action, *path, **values):
        return self.post(f"do/{action}", **{"path": path, "version": self.version} | values)

    def do(self, action, *path, **values):
        answer = self.attempt(action, *path, **values)
        assert "error" not in answer, (action, path, values, answer)
        return answer["version"]

    def set(self, *path_and_value):
        *path, value = path_and_value
        return self.do("set", *path, value=value)

    def news(self, panel):
        """Yield each answer that has something new, until the panel is done."""
        seen, end = 0, monotonic() + 300
        while monotonic() < end:
            news = json.loads(self.get(f"live/{panel}?seen={seen}"))
            seen = news["stamp"]
            if "html" in news:
                yield news
            if news["done"]:
                return
        raise TimeoutError(panel)

    def settled(self, panel="figures"):
        *_, last = self.news(panel)
        assert not last["error"], last["error"]
        return last["html"]

    def play_to_the_end(self):
        """Play a game, always taking the first move offered. Return the last table shown."""
        answer = self.post("game/new", bots=["greedy"])
        while move := re.search('data-move="(.*?)"', table := answer["frames"][-1]["html"]):
            place = re.search('data-place="(.*?)"', table)[1]
            answer = self.post("game/move", place=place, move=unescape(move[1]), seconds=2)
        return table


def version_of(html):
    return int(re.search(r'data-of="(\d+)"', html)[1])
