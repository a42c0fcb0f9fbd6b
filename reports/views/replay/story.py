"""Follow a game's events and put them into words, for the transcript and the replay viewer."""

from collections.abc import Iterable, Iterator
from itertools import groupby

from reports.views.text import counted
from simulator.cards import COLOURS
from simulator.results.tags import Json

COLOUR_NAMES = {"R": "red", "G": "green", "B": "blue", "Y": "yellow"}
TURN_EVENTS = {"match", "draw", "reshuffle", "refill", "lay"}
DRAW_REASONS = {
    "turn": "",
    "bonus": " for the double colour match",
    "unmatched": " for what is left unmatched",
    "call": " for not calling “DOS!”",
}


class CardName(str):
    """A card's notation, told apart from the words around it: a player may be called R7."""

    @property
    def in_words(self) -> str:
        if self == "W2":
            return "Wild DOS"
        return f"{COLOUR_NAMES[self[0]]} {self[1:].replace('#', 'Wild #')}"

    @property
    def order(self) -> tuple[int, int]:
        """By number, then Wild #, then Wild DOS."""
        if self == "W2":
            return 12, 0
        return 11 if self[1:] == "#" else int(self[1:]), COLOURS.index(self[0])


Phrase = list[str]  # words and Cards, to be run together


class Board:
    """What lies on the table after the events applied so far."""

    def __init__(self, head_starts: list[int]) -> None:
        self.head_starts = head_starts
        self.names: list[str] = []
        self.hands: list[list[CardName]] = []
        self.row: list[CardName] = []
        self.scores: list[int] = []
        self.round = 0
        self.turn = 0  # within the round, counting from 1; 0 until the first has begun
        self.to_play = 0  # whose turn that is
        self.turn_events: list[Json] = []
        self.between_turns = True

    def apply(self, event: Json) -> None:
        kind = event["event"]
        if kind == "deal":
            self.deal(event)
        elif kind in TURN_EVENTS or kind == "end_turn":
            self.play(event)
        elif kind == "end_round" and event["winner"] is not None:
            self.scores[event["winner"]] += event["points"]
        elif kind == "end_game":
            self.scores = list(event["scores"])

    def deal(self, event: Json) -> None:
        if "game" in event or not self.names:
            self.names = event["seating"]
            self.scores = list(self.head_starts) or [0] * len(self.names)
            self.round = 0
        self.hands = [[CardName(card) for card in hand] for hand in event["hands"]]
        self.row = [CardName(card) for card in event["row"]]
        self.round += 1
        self.turn, self.to_play, self.between_turns = 0, event["starter"], True

    def play(self, event: Json) -> None:
        if self.between_turns:
            self.to_play = self.next_to_play
            self.turn += 1
            self.turn_events = []
        self.between_turns = event["event"] == "end_turn"
        if not self.between_turns:
            self.turn_events.append(event)
            self.move_cards(event)

    def move_cards(self, event: Json) -> None:
        match event:
            case {"event": "match", "seat": seat, "on": centre, "cards": cards}:
                self.row.remove(centre)
                for card in cards:
                    self.hands[seat].remove(card)
            case {"event": "draw", "seat": seat, "card": str(card)}:
                self.hands[seat].append(CardName(card))
            case {"event": "refill", "card": str(card)}:
                self.row.append(CardName(card))
            case {"event": "lay", "seat": seat, "card": card}:
                self.hands[seat].remove(card)
                self.row.append(CardName(card))

    @property
    def next_to_play(self) -> int:
        return (self.to_play + 1) % len(self.names) if self.turn else self.to_play

    def hand(self, seat: int) -> list[CardName]:
        return sorted(self.hands[seat], key=lambda card: card.order)


def joined(phrases: Iterable[Phrase], separator: str) -> Phrase:
    return [part for phrase in phrases for part in (separator, *phrase)][1:]


def listed(cards: Iterable[str], separator: str) -> Phrase:
    return joined(([CardName(card)] for card in cards), separator)


def clause(events: list[Json], position: Board, implied: int | None = None) -> Phrase:
    """One event of a turn, or a run of like ones. The seat that is `implied` goes unnamed."""

    def who(seat: int) -> Phrase:
        return [] if seat == implied else [position.names[seat], " "]

    event = events[0]
    match event["event"]:
        case "match":
            played = listed(event["cards"], " and ")
            bonus = [" for a colour bonus"] if event["bonus"] else []
            return [
                *who(event["seat"]),
                "matches ",
                CardName(event["on"]),
                " with ",
                *played,
                *bonus,
            ]
        case "draw":
            by_seat = groupby(events, lambda each: each["seat"])
            draws = [[*who(seat), "draws ", *cards_of(own)] for seat, own in by_seat]
            return [*joined(draws, ", "), DRAW_REASONS[event["why"]]]
        case "lay":
            return [*who(event["seat"]), "lays ", *cards_of(events)]
        case "refill":
            return ["the row gets ", *cards_of(events)]
    return ["the discards are shuffled into a new pile"]


def cards_of(events: Iterable[Json]) -> Phrase:
    return listed((event["card"] for event in events if event["card"]), " and ") or ["nothing"]


def runs(events: list[Json]) -> Iterator[list[Json]]:
    """Draws, refills and lays that can be told together; each match by itself."""
    for (kind, _), run in groupby(events, lambda event: (event["event"], event.get("why"))):
        alike = list(run)
        yield from ([event] for event in alike) if kind == "match" else [alike]


def whole_turn(position: Board) -> Phrase:
    """The latest turn. Its player goes unnamed until someone else has been mentioned."""
    player = position.to_play
    clauses, implied = list[Phrase](), True
    for run in runs(position.turn_events):
        words = clause(run, position, player if implied else None)
        if clauses and "seat" not in run[0]:
            clauses[-1] += [" (", *words, ")"]
        else:
            clauses.append(words)
        implied = implied and all(event.get("seat", player) == player for event in run)
    held = len(position.hands[player])
    who = [] if implied else [position.names[player], " "]
    ending = [*who, f"has {counted(held, 'card')} left." if held else "goes out."]
    return joined([*(clauses or [["passes"]]), ending], "; ")


def round_opening(position: Board) -> str:
    return f"Round {position.round} is dealt; {position.names[position.to_play]} starts."


def round_result(event: Json, position: Board) -> str:
    if event["winner"] is None:
        return f"Round {position.round} reaches the turn limit with no winner."
    winner, points = position.names[event["winner"]], counted(event["points"], "point")
    return f"{winner} wins round {position.round} and scores {points}."


def game_result(event: Json, position: Board) -> str:
    rounds = counted(position.round, "round")
    if event["winner"] is None:
        return f"The game is unfinished after {rounds}: nobody wins."
    points = counted(position.scores[event["winner"]], "point")
    return f"{position.names[event['winner']]} wins the game with {points} after {rounds}."
