"""A game that the designer plays, kept move by move, and all that they may see of it."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import cycle, takewhile
from pathlib import Path
from string import ascii_uppercase
from typing import TypedDict
from zlib import crc32

from dossim.game import HUMAN, Game, Move
from dossim.lab.edition import read_json, write_json
from reports.views.replay import story, viewer
from reports.views.replay.board import Board
from reports.wording import capitalise, counted, prose_list
from reports.words.additions import action_phrase
from simulator.engine.observing import Observation, PendingEffect
from simulator.errors import InputError, quoted
from simulator.results.saved_study import Event
from simulator.results.tags import Json
from simulator.rules.answers import BONUS
from simulator.rules.options import Rules
from simulator.rules.terms import ACTIONS
from strategies.builtin.catalogue import NAMES

DESIGNER = "Designer"
MOST_FRAMES = 200  # A player who is out of the game need not watch all the rest.
LONGEST_THOUGHT = 60.0  # Seconds. Anything longer was a break from the game.
HINT_ROLLOUTS = 2_000


class Decision(TypedDict):
    move: str
    called: bool  # Whether "DOS!" was called with it, or there was no need to.
    seconds: float


class Record(TypedDict):
    """A game's file. All but its events, which are there for other programs, sets it up again."""

    version: int
    rules: Json
    bots: list[str]
    seed: int | None
    decisions: list[Decision]
    events: list[Event]


@dataclass(frozen=True)
class Frame:
    """The table at one moment, as the designer sees it."""

    sentence: str
    where: str
    hand: Sequence[str]
    row: Sequence[str]
    hand_sizes: list[int]
    scores: list[int]
    notes: list[str]
    active: list[int]
    direction: str
    log: list[str]  # The round's earlier sentences, latest first.
    event: Event = field(default_factory=dict)  # Without any card that is hidden.
    cards: Sequence[str] = ()  # Those that have just moved, if they may be seen.


def players_for(bots: Sequence[str]) -> list[str]:
    """Seat the designer and some bots. Only built-in ones will do, so that no Python is run."""
    for name in bots:
        if name not in NAMES:
            raise InputError(f"{quoted(name)} is not a built-in player.")
    lettered = zip(bots, cycle(ascii_uppercase))  # A number would be taken for the seat's.
    labelled = (f"{name}:label={capitalise(name)} {letter}" for name, letter in lettered)
    return [f"{HUMAN}:label={DESIGNER}", *labelled]


class Playtest:
    """One game of the designer's, and its file."""

    def __init__(self, path: Path, record: Record) -> None:
        self.path, self.record, self.rules = path, record, Rules(**record["rules"])
        self.game = self.played_again()
        self.seat = self.game.seating.index(DESIGNER)

    @classmethod
    def load(cls, path: Path) -> "Playtest":
        return cls(path, read_json(path, Record))

    def played_again(self) -> Game:
        game = Game(players_for(self.record["bots"]), rules=self.rules, seed=self.record["seed"])
        for decision in self.record["decisions"]:
            game.play(decision["move"], forget=not decision["called"])
        return game

    def save(self) -> None:
        self.record["seed"], self.record["events"] = self.game.seed, self.game.events
        write_json(self.path, dict(self.record))

    @property
    def place(self) -> str:
        """Names the decision that is due, so that a move made for another is not taken for it."""
        made = [(each["move"], each["called"]) for each in self.record["decisions"]]
        return f"{self.path.stem}-{len(made)}-{crc32(repr(made).encode())}"

    def play(self, decision: Decision) -> None:
        """Make a move. A call can be missed only where the question offered it."""
        question = self.question()
        forget = bool(question and question.needs_call and not decision["called"])
        self.game.play(decision["move"], forget=forget)
        self.record["decisions"].append(decision | {"called": not forget})
        self.save()

    @property
    def can_undo(self) -> bool:
        return bool(self.record["decisions"]) and not self.game.over

    def undo(self) -> None:
        if self.can_undo:
            self.record["decisions"].pop()
            self.game = self.played_again()
            self.save()

    @property
    def pace(self) -> float | None:
        """The seconds that the designer has taken over a turn, on average."""
        turns = self.game.events.count({"event": "end_turn", "seat": self.seat})
        seconds = sum(min(each["seconds"], LONGEST_THOUGHT) for each in self.record["decisions"])
        return max(0.1, round(seconds / turns, 1)) if turns else None

    def frames(self, first: int) -> list[Frame]:
        """Show what has happened from one event on, and last of all how the table stands now."""
        view, events = self.game.view(self.seat), self.game.events
        first, frames = max(first, len(events) - MOST_FRAMES), []
        for place, frame in self.follow(events, last_deal(events[: first + 1])):
            if place >= first:
                frames.append(frame)
        now = replace(
            frame,
            scores=view.scores,
            active=frame.active if self.game.over else [self.seat],
            event={},
            cards=(),
        )
        return [*frames, now]

    def follow(self, events: list[Event], first: int) -> Iterator[tuple[int, Frame]]:
        """Yield a frame for each event from one on. A run of like ones shares the last one's."""
        board, log, run = Board([]), list[str](), list[Event]()
        real = (
            each
            for each in board.follow([*events, *self.answers_to_come()])
            if each["event"] not in ("begin_turn", "end_opening")
        )
        for place, (_, event) in enumerate(zip(events, real, strict=False)):
            run = [*run, event]
            if place + 1 < len(events) and are_told_together(event, events[place + 1]):
                continue
            told, run = run, []
            if place >= first and event["event"] != "end_turn":
                frame = self.frame(told, board, log)
                log = [frame.sentence, *(log[:1] if event["event"] == "deal" else log)]
                yield place, frame

    def answers_to_come(self) -> list[Event]:
        """Stand in for an answer that the designer may yet give, so that the effect is held up."""
        effect = self.game.view(self.seat).effect
        if not (effect and any(move.kind == "answer" for move in self.game.moves())):
            return []
        seats = range(len(self.game.seating))
        return [{"event": "answer", "effect": effect.name, "target": seat} for seat in seats]

    def frame(self, run: list[Event], board: Board, log: list[str]) -> Frame:
        event, seats = run[-1], range(len(board.names))
        kind, who = event["event"], board.names[event.get("seat") or 0]
        cards = [each["card"] for each in run if each.get("card")]
        if kind in ("draw", "pass_card") and self.seat not in (event["seat"], event.get("to")):
            count, cards = counted(len(cards), "card"), []
            if kind == "draw":
                sentence = f"{who} draws {count}{story.DRAW_REASONS[event['why']]}."
            else:
                sentence = f"{who} hands {count} to {board.names[event['to']]}."
        elif run[1:]:
            words = story.in_words(story.describe(run, board, self.rules), board.new_cards) + "."
            sentence = words if event.get("seat") is not None else capitalise(words)
        else:
            sentence = viewer.sentence(event, board, self.rules)
        return Frame(
            sentence=sentence,
            where=story.round_name(board, self.rules),
            hand=board.hand(self.seat),
            row=sorted(board.row, key=board.cards.__getitem__),
            hand_sizes=[len(hand) for hand in board.hands],
            scores=list(board.scores),
            notes=[viewer.seat_note(seat, event, board) for seat in seats],
            active=viewer.active_seats(event, board),
            direction=viewer.direction(board, self.rules),
            log=log,
            event={key: event[key] for key in ("event", "seat", "to") if key in event},
            cards=viewer.cards_spent(event) if kind == "match" else cards,
        )

    def question(self) -> "Question | None":
        return None if self.game.over else Question(self)

    def position(self) -> dict[str, object] | None:
        """Describe the decision that is due as `advise` takes it, if `advise` can be told of it."""
        view, kinds = self.game.view(self.seat), {move.kind for move in self.game.moves()}
        if not kinds & {"match", "lay", "draw"} or view.knocked_out or min(view.scores) < 0:
            return None
        if "lay" in kinds and any(effect.do == "lay" for effect in self.rules.effects):
            return None  # `advise` cannot always work out from a refilled row what was earned.
        turn = latest_turn(self.game.events)
        matches = [each for each in turn if each["event"] == "match"]
        played = [card for each in matches for card in each["cards"]]
        drawn = [each["card"] for each in turn if each.get("why") == "turn"][-1:]
        # `advise` adds the cards of this turn's matches to the discards itself.
        spent = Counter(played + [each["on"] for each in matches])
        spent -= Counter(each["stays"] for each in matches if "stays" in each)
        is_reshuffled = not spent <= Counter(view.discards)
        if is_reshuffled or (view.has_drawn and not set(drawn) & {*view.hand, *played}):
            return None
        size = len(view.hand_sizes)
        order = [(self.seat + step * view.direction) % size for step in range(size)]
        order = [seat for seat in order if view.hand_sizes[seat]]
        return {
            "rules": self.rules,
            "hand": view.hand,
            "row": view.row,
            "discards": [*(Counter(view.discards) - spent).elements()],
            "opponents": [view.hand_sizes[seat] for seat in order[1:]],
            "scores": [view.scores[seat] for seat in order][: len(order) // self.rules.team_size],
            "drawn": drawn[0] if drawn else None,
            "matched": [f"{' '.join(each['cards'])} on {each['on']}" for each in matches],
            "lays": view.lays_owed if "lay" in kinds else 0,
            "round": view.rounds_played + 1 if self.rules.rounds else 1,
            "rollouts": HINT_ROLLOUTS,
        }


def latest_turn(events: list[Event]) -> list[Event]:
    """Return the events of the turn under way."""
    since = takewhile(lambda each: each["event"] not in ("end_turn", "deal"), reversed(events))
    return [*since][::-1]


def last_deal(events: list[Event]) -> int:
    """Return the place of the latest deal, or of the end of the round before it."""
    return max(0, max(at for at, event in enumerate(events) if event["event"] == "deal") - 1)


def are_told_together(one: Event, other: Event) -> bool:
    keys = ("event", "seat", "why", "to")
    return one["event"] in story.TOLD_TOGETHER and all(one.get(k) == other.get(k) for k in keys)


@dataclass(frozen=True)
class Question:
    """The decision that is due, in words."""

    playtest: Playtest

    @cached_property
    def moves(self) -> list[Move]:
        """Those that shed most come first, and passing last."""
        return sorted(
            self.playtest.game.moves(),
            key=lambda move: (-len(move.cards), not move.bonus, move.kind == "pass"),
        )

    @property
    def kind(self) -> str:
        return self.moves[0].kind

    @cached_property
    def view(self) -> Observation:
        return self.playtest.game.view(self.playtest.seat)

    @property
    def turn(self) -> str:
        """Names the turn, for the whole of which a call of "DOS!" holds."""
        return f"{self.playtest.path.stem}-{self.view.rounds_played}-{self.view.turn}"

    @property
    def text(self) -> str:
        if self.view.effect:
            return self.about(self.view.effect)
        match self.kind:
            case "match" if self.view.has_matched:
                return "You can match again."
            case "match" if self.view.has_drawn:
                return "Now that you have drawn, you can match."
            case "match":
                return "Your turn. Pick your cards, and then the card in the row that they match."
            case "lay":
                verb = "You may lay" if self.moves[-1].kind == "pass" else "Lay"
                return f"{verb} {counted(self.view.lays_owed, 'card')} from your hand in the row."
            case "jump-in":
                return "You hold the very card that is in the row. Do you jump in?"
        return "Your turn. You have no match."

    def about(self, pending: PendingEffect) -> str:
        """Ask for one of the choices that an effect brings."""
        rules, names = self.playtest.rules, self.playtest.game.seating
        name = "The bonus draw" if pending.name == BONUS.name else f"“{pending.name}”"
        targets = prose_list([names[seat] for seat in pending.targets])
        match self.kind:
            case "answer":
                amount, unit = pending.amount, ACTIONS[pending.do].unit
                size = f" ({counted(amount, unit)})" if amount else ""
                return f"{name}{size} is about to fall on you. Do you answer it?"
            case "give":
                return f"{name}: choose a card to give to {targets}."
            case "discard":
                return f"{name}: choose a card to discard."
        effect = next(each for each in rules.effects if each.name == pending.name)
        who = "each of " * (len(pending.targets) > 1) + (targets or "a player of your choice")
        asked = "Which player?" if self.kind == "target" else "Do you want that?"
        return f"{name}: {action_phrase(effect, rules.cards, who, DESIGNER)}. {asked}"

    def label(self, move: Move) -> str:
        """Word a move's button, which also shows its cards."""
        matching = "Match no more" if self.view.has_matched else "Do not match"
        passes = {"match": matching, "lay": "Keep my cards", "answer": "Let it happen"}
        match move.kind:
            case "pass":
                return passes.get(self.kind, "No")
            case "target":
                return self.playtest.game.seating[move.target or 0]
            case "accept":
                return "Yes"
            case "match":
                return ""
        return f"{move.name} with" if move.name else capitalise(move.kind.replace("-", " "))

    @property
    def needs_call(self) -> bool:
        """Whether some move of the designer's own turn may leave the hand at which one calls."""
        rules, held = self.playtest.rules, len(self.view.hand)
        shedding = ("match", "lay", "jump-in")
        left = {held - len(move.cards) for move in self.moves if move.kind in shedding}
        if any(move.kind == "draw" for move in self.moves):
            fewest = held + rules.turn_draw
            left.add(max(fewest, rules.call_at) if rules.draw_until_match else fewest)
        return bool(rules.call_penalty) and rules.call_at in left
