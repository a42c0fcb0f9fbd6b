"""A game that the designer plays, kept move by move, and all that they may see of it."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import takewhile
from pathlib import Path
from typing import TypedDict

from dossim.game import HUMAN, Game, Move
from dossim.lab.edition import Version, read_json, write_json
from reports.views.replay import story, viewer
from reports.views.replay.board import Board
from reports.wording import capitalise, counted
from simulator.errors import InputError, quoted
from simulator.results.saved_study import Event
from simulator.results.tags import Json
from simulator.rules.options import Rules
from simulator.rules.terms import ACTIONS
from strategies.builtin.catalogue import NAMES

DESIGNER = "Designer"
MOST_FRAMES = 200  # A player who is out of the game need not watch all the rest.
LONGEST_THOUGHT = 60.0  # Seconds. Anything longer was a break from the game.
HINT_ROLLOUTS = 2_000


class Decision(TypedDict):
    move: str
    called: bool  # Whether "DOS!" was called with it.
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


def check_bots(bots: Sequence[str]) -> None:
    for name in bots:
        if name not in NAMES:
            raise InputError(f"{quoted(name)} is not a built-in player.")


def players_for(bots: Sequence[str]) -> list[str]:
    check_bots(bots)
    labelled = (f"{name}:label={capitalise(name)} {at}" for at, name in enumerate(bots, 1))
    return [f"{HUMAN}:label={DESIGNER}", *labelled]


class Sitting:
    """One game of the designer's, and its file."""

    def __init__(self, path: Path, record: Record) -> None:
        self.path, self.record, self.rules = path, record, Rules(**record["rules"])
        self.game = self.played_again()
        self.seat = self.game.seating.index(DESIGNER)

    @classmethod
    def begin(cls, path: Path, version: Version, bots: list[str], seed: int | None) -> "Sitting":
        record = Record(
            version=version.number,
            rules=version.settings,
            bots=bots,
            seed=seed,
            decisions=[],
            events=[],
        )
        sitting = cls(path, record)
        sitting.save()
        return sitting

    @classmethod
    def load(cls, path: Path) -> "Sitting":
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
        return f"{self.path.stem}-{len(self.record['decisions'])}-{len(self.game.events)}"

    def play(self, decision: Decision) -> None:
        self.game.play(decision["move"], forget=not decision["called"])
        self.record["decisions"].append(decision)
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
        for place, frame in self.follow(events, min(first, last_deal(events))):
            if place >= first:
                frames.append(frame)
        now = replace(
            frame,
            hand=view.hand,
            row=view.row,
            hand_sizes=view.hand_sizes,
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
        """Describe the decision that is due as `advise` takes it, if it is a match or a lay."""
        view, kinds = self.game.view(self.seat), {move.kind for move in self.game.moves()}
        if not kinds & {"match", "lay", "draw"} or view.knocked_out or min(view.scores) < 0:
            return None
        turn = [
            *takewhile(
                lambda each: each["event"] not in ("end_turn", "deal"), reversed(self.game.events)
            )
        ][::-1]
        size = len(view.hand_sizes)
        order = [(self.seat + step * view.direction) % size for step in range(size)]
        order = [seat for seat in order if view.hand_sizes[seat]]
        drawn = [each["card"] for each in turn if each.get("why") == "turn" and each["card"]]
        matches = [f"{' '.join(each['cards'])} on {each['on']}" for each in turn if "on" in each]
        return {
            "rules": self.rules,
            "hand": view.hand,
            "row": view.row,
            "opponents": [view.hand_sizes[seat] for seat in order[1:]],
            "scores": [view.scores[seat] for seat in order][: len(order) // self.rules.team_size],
            "drawn": drawn[-1] if drawn and "lay" not in kinds else None,
            "matched": None if "lay" in kinds else ", ".join(matches),
            "lays": view.lays_owed if "lay" in kinds else 0,
            "round": view.rounds_played + 1 if self.rules.rounds else 1,
            "rollouts": HINT_ROLLOUTS,
        }


def last_deal(events: list[Event]) -> int:
    """Return the place of the latest deal, or of the end of the round before it."""
    return max(0, max(at for at, event in enumerate(events) if event["event"] == "deal") - 1)


def are_told_together(one: Event, other: Event) -> bool:
    keys = ("event", "seat", "why", "to")
    return one["event"] in story.TOLD_TOGETHER and all(one.get(k) == other.get(k) for k in keys)


@dataclass(frozen=True)
class Question:
    """The decision that is due, in words."""

    sitting: Sitting

    @cached_property
    def moves(self) -> list[Move]:
        """Those that shed most come first, and passing last."""
        return sorted(
            self.sitting.game.moves(),
            key=lambda move: (-len(move.cards), not move.bonus, move.kind == "pass"),
        )

    @property
    def kind(self) -> str:
        return self.moves[0].kind

    @property
    def text(self) -> str:
        view = self.sitting.game.view(self.sitting.seat)
        effect, unit = view.effect, ACTIONS[view.effect.do].unit if view.effect else ""
        name = (
            "" if not effect else "The bonus draw" if effect.name == "bonus" else f"“{effect.name}”"
        )
        size = f" ({counted(effect.amount, unit)})" if effect and effect.amount else ""
        match self.kind:
            case "match" if view.has_matched:
                return "You can match again."
            case "match":
                return "Your turn. Pick your cards, and then the card in the row that they match."
            case "draw":
                return "Your turn. You have no match."
            case "lay":
                return f"Lay {counted(view.lays_owed, 'card')} from your hand in the row."
            case "target":
                return f"{name}: choose a player."
            case "accept":
                return f"{name}: do you want it to happen?"
            case "answer":
                return f"{name}{size} is about to fall on you. Do you answer it?"
            case "jump-in":
                return "You hold the very card that is in the row. Do you jump in?"
        return f"{name}: choose a card to {self.kind}."

    def label(self, move: Move) -> str:
        """Word a move's button, which also shows its cards."""
        passes = {"match": "Match no more", "lay": "Lay no more", "answer": "Let it happen"}
        match move.kind:
            case "pass":
                return passes.get(self.kind, "No")
            case "draw":
                return "Draw"
            case "target":
                return self.sitting.game.seating[move.target or 0]
            case "accept":
                return "Yes"
            case "match":
                return ""
        return f"{move.name} with" if move.name else capitalise(move.kind.replace("-", " "))

    @property
    def needs_call(self) -> bool:
        """Whether some move of the designer's own turn would leave the hand at which one calls."""
        held = len(self.sitting.game.view(self.sitting.seat).hand)
        own = (move for move in self.moves if move.kind in ("match", "lay", "draw", "jump-in"))
        left = (
            held + self.sitting.rules.turn_draw if m.kind == "draw" else held - len(m.cards)
            for m in own
        )
        return bool(self.sitting.rules.call_penalty) and self.sitting.rules.call_at in left
