"""One open edition: what each of its screens shows, and what each of its buttons does."""

import logging
import re
import secrets
from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import partial
from threading import RLock
from typing import TypeVar

from dossim.lab import edits, form, goals
from dossim.lab.edition import OFFICIAL, Edition, Wish, numbered_files
from dossim.lab.jobs import Job, Jobs
from dossim.lab.pages import render
from dossim.lab.panels import Subject, run_study
from dossim.lab.play import Decision, Frame, Playtest, Record
from dossim.sheets import sheet_of
from reports.measurement.metrics import METRICS
from reports.sheet.faces import render_cards
from reports.studies.captions import IN_BRIEF
from reports.studies.design.candidates import Design
from reports.views import html
from reports.views.csv_files import csv_bytes
from reports.views.replay.board import CardName
from simulator.config.values import FloatRange, IntRange, Name, ValueType, as_list, read_value
from simulator.errors import InputError, quoted
from simulator.results.pace import SECONDS
from simulator.rules.idle import idle_warnings
from simulator.rules.options import TABLE_SIZE
from strategies.builtin.catalogue import NAMES, built_in

Value = TypeVar("Value")

SCREENS = ("rules", "cards", "play", "goal", "versions", "print")
DOCUMENTS = {
    "sheet": "Rule sheet",
    "cards": "New cards",
    "deck": "Whole deck",
    "brief": "One-page summary",
    "report": "Full report",
}
NUMBER, NOTE, THOUGHT = IntRange(0, 10**9), Name(500), FloatRange(0, 1e9)
# The built-in players, with those that stand for people first, and how each plays.
BOTS = {
    name: IN_BRIEF.get(name) or built_in(name).about
    for name in ("child", "casual", "learner", "expert", *NAMES)
}
VERSIONS_ON_A_PAGE = 50
CARD_NAME = re.compile(r"\b(?:[RGBY](?:[0-9]+|#)|W2|[RGBYW]-\w+)")


@dataclass(frozen=True)
class Sent:
    """What a page sent, which is checked as it is read."""

    values: Mapping[str, object]

    def read(self, key: str, value_type: ValueType[Value]) -> Value:
        return read_value(key, value_type, self.values.get(key))

    def text(self, key: str) -> str:
        return str(self.values.get(key) or "")

    def texts(self, key: str) -> list[str]:
        return [str(each) for each in as_list(self.values.get(key))]

    def rows(self, key: str, length: int) -> list[list[str]]:
        rows = ([*map(str, as_list(row)), *[""] * length] for row in as_list(self.values.get(key)))
        return [[each.strip() for each in row[:length]] for row in rows]


class Controller:
    """The screens and the actions of one edition."""

    def __init__(self, edition: Edition) -> None:
        self.edition, self.jobs = edition, Jobs()
        self.playing = RLock()
        self.playtest: Playtest | None = None

    def subject(self) -> Subject:
        return Subject.of(self.edition, self.edition.refresh())

    # Screens

    def screen(self, name: str, query: Mapping[str, str]) -> str:
        subject = self.subject()
        shown = {"screen": name, "screens": SCREENS, "edition": self.edition, "subject": subject}
        return render(f"screen_{name}.html", **shown, **self.contents(name, subject, Sent(query)))

    def contents(self, screen: str, subject: Subject, query: Sent) -> dict[str, object]:
        rules, choices = subject.version.rules, self.edition.choices
        match screen:
            case "rules":
                return {
                    "description": form.description_controls(rules),
                    "groups": form.option_groups(rules),
                    "entries": form.entries_of(rules),
                    "gallery": edits.GALLERY,
                    "warnings": idle_warnings(rules, subject.players),
                }
            case "play":
                others = subject.players - 1
                bots = [*choices.bots, *["casual"] * others][:others]
                games = numbered_files(self.edition.folder / "games")
                return {"bots": bots, "names": BOTS, "in_brief": IN_BRIEF, "has_game": bool(games)}
            case "goal":
                settings, wish = goals.settings_of(rules), choices.wish or goals.USUAL_WISH
                ticked = wish["vary"] or goals.USUALLY_VARIED
                return {"settings": settings, "wish": wish, "ticked": ticked, "metrics": METRICS}
            case "versions":
                end = query.read("before", NUMBER) if query.text("before") else NUMBER.high
                earlier = [each for each in [*self.edition.versions.values()] if each.number < end]
                return {"versions": earlier[::-1][:VERSIONS_ON_A_PAGE]}
            case "print":
                what = query.text("what") if query.text("what") in DOCUMENTS else "sheet"
                return {"documents": DOCUMENTS, "what": what}
        return {}

    # The parts of screens that take time

    def job(self, panel: str, subject: Subject) -> Job | None:
        """Return the work that fills a panel, which this request keeps going."""
        wish, version = self.edition.choices.wish, subject.version.number
        match panel:
            case "figures":
                return self.jobs.wanted(panel, subject.key, subject.compare)
            case "worth":
                return self.jobs.wanted(panel, (version, subject.players), subject.cards)
            case "search" if wish:
                return self.jobs.wanted(panel, (subject.key, repr(wish)), subject.design)
            case "hint":
                with self.playing:
                    if (playtest := self.playtest) and (position := playtest.position()):
                        return self.jobs.wanted(panel, playtest.place, partial(advise, position))
        return None

    def document(self, number: int, name: str) -> bytes:
        """Render something to print, or one of the report's tables."""
        subject = Subject.of(self.edition, self.edition.version(number))
        if name == "sheet.html":
            return sheet_of(subject.rules, [])
        if name in ("cards.html", "deck.html"):
            return render_cards(subject.rules, whole_deck=name == "deck.html")
        job = self.jobs.latest.get("figures")
        if not (job and job.key == subject.key and job.result):
            raise InputError("The figures of this version are not ready. Open it from Print.")
        analysis = job.result._analysis
        frames = {f"tables/{key}.csv": frame for key, frame in analysis.frames.items()}
        if name in frames:
            return csv_bytes(frames[name])
        if name == "brief.html" and analysis.brief:
            return html.render_brief(analysis.brief)
        if name == "report.html":
            with drawing:
                return html.render(analysis.page)["report.html"]
        raise InputError(f"There is no document {quoted(name)}.")

    # Actions

    def act(self, action: str, sent: Sent) -> None:
        """Do what a control or a button asks.

        One that must not be done twice says which version it was pressed at, and is then ignored.
        """
        edition, path, value = self.edition, sent.texts("path"), sent.values.get("value")
        with edition.lock:
            is_fresh = sent.text("version") == str(edition.refresh().number)
            match action, path:
                case "set", [key]:
                    edition.edit(lambda rules: edits.with_option(rules, key, value))
                case "set", [heading, name, key]:
                    edition.edit(lambda rules: edits.with_field(rules, heading, name, key, value))
                case "ready", [name] if name in edits.GALLERY:
                    edition.edit(edits.GALLERY[name].added_to)
                case "add" | "remove" | "take" | "undo", _ if not is_fresh:
                    pass
                case "add", [heading, *card]:
                    edition.edit(lambda rules: edits.with_new_entry(rules, heading, *card[:1]))
                case "remove", [heading, name]:
                    edition.edit(lambda rules: edits.without_entry(rules, heading, name))
                case "take", [place]:
                    self.take(read_value("option", NUMBER, place))
                case "undo", []:
                    edition.undo()
                case "restore", [number]:
                    edition.restore(read_value("version", NUMBER, number))
                case "note", [number]:
                    note = sent.read("value", NOTE) if sent.text("value").strip() else ""
                    edition.annotate(read_value("version", NUMBER, number), note)
                case "choose", [choice]:
                    self.choose(choice, sent)
                case _:
                    raise InputError(f"The lab has no action {quoted(action)}. Reload the page.")

    def choose(self, choice: str, sent: Sent) -> None:
        choose = self.edition.choose
        match choice:
            case "against":
                number = sent.read("value", NUMBER)
                against = OFFICIAL if number == OFFICIAL else self.edition.version(number).number
                choose(lambda chosen: replace(chosen, against=against))
            case "players":
                choose(lambda chosen: replace(chosen, players=sent.read("value", TABLE_SIZE)))
            case "pace":
                pace = (
                    read_value("pace", SECONDS, sent.text("value")) if sent.text("value") else None
                )
                choose(lambda chosen: replace(chosen, pace=pace))
            case "wish":
                vary = {key: ends for key, *ends in sent.rows("vary", 3)}
                wish = Wish(vary=vary, want=sent.rows("want", 3))
                goals.design_options(wish, self.edition.current.rules)
                choose(lambda chosen: replace(chosen, wish=wish))
            case _:
                raise InputError(f"The lab has no choice {quoted(choice)}. Reload the page.")

    def take(self, place: int) -> None:
        """Make one of a search's answers the next version."""
        job = self.job("search", self.subject())
        best = Design.from_study(job.result._study.pooled()).best if job and job.result else []
        if place >= len(best):
            raise InputError("The search has changed meanwhile. Wait for its answer.")
        self.edition.edit(lambda rules: rules.replace(name=rules.name, **best[place].changes))

    # Play

    def play(self, action: str, sent: Sent) -> list[dict[str, object]]:
        """Act in the game, and return the frames to show. A move that comes too late is ignored."""
        with self.playing:
            playtest = self.latest_playtest() if action != "new" else None
            first = len(playtest.game.events) if playtest else 0
            is_fresh = playtest and sent.text("place") == playtest.place
            if action == "new":
                playtest = self.begin(sent.texts("bots"), secrets.randbelow(10**9))
            elif playtest and is_fresh and action == "again":
                playtest, first = self.begin(playtest.record["bots"], playtest.record["seed"]), 0
            elif playtest and is_fresh and action == "move":
                seconds, called = (
                    round(sent.read("seconds", THOUGHT), 2),
                    bool(sent.values.get("called")),
                )
                playtest.play(Decision(move=sent.text("move"), called=called, seconds=seconds))
            elif playtest and is_fresh and action == "undo":
                playtest.undo()
            if not playtest:
                return []
            *frames, now = playtest.frames(first)
            current = self.edition.current.number
            table = partial(self.table, playtest, current)
            return [*(table(frame, False) for frame in frames), table(now, True)]

    def table(
        self, playtest: Playtest, current: int, frame: Frame, is_now: bool
    ) -> dict[str, object]:
        question = playtest.question() if is_now else None
        shown = {"playtest": playtest, "frame": frame, "question": question, "is_now": is_now}
        return {
            "html": render("table.html", **shown, current=current, pace=self.edition.choices.pace),
            **frame.event,
        }

    def begin(self, bots: list[str], seed: int | None) -> Playtest:
        version, folder = self.edition.refresh(), self.edition.folder / "games"
        number = 1 + max((int(path.stem) for path in numbered_files(folder)), default=0)
        record = Record(
            version=version.number,
            rules=version.settings,
            bots=bots,
            seed=seed,
            decisions=[],
            events=[],
        )
        playtest = Playtest(folder / f"{number}.json", record)
        playtest.save()
        self.playtest = playtest
        self.edition.choose(lambda chosen: replace(chosen, bots=bots))
        return self.playtest

    def latest_playtest(self) -> Playtest | None:
        """Return the game under way, which may be one that an earlier lab left."""
        for path in [] if self.playtest else numbered_files(self.edition.folder / "games")[-1:]:
            try:
                self.playtest = Playtest.load(path)
            except (ValueError, KeyError, TypeError) as error:  # Its file stays as it is.
                logging.getLogger("dossim").warning(f"Warning: cannot go on with {path}: {error}")
        return self.playtest


drawing = RLock()  # matplotlib's settings belong to the whole process.


def advise(position: Mapping[str, object], job: Job) -> None:
    """Show what `advise` says first, with its cards named as they are on the table."""
    result = run_study(job, "advise", position)
    page = result._analysis.page

    def in_words(sentence: str) -> str:
        return CARD_NAME.sub(
            lambda found: CardName(found[0]).in_words(result.rules.cards), sentence
        )

    job.show(render("hint.html", sentences=map(in_words, [*page.warnings, *page.findings[:1]])))
