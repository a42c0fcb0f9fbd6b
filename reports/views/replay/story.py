"""Following a game's events and putting them into words, for the transcript and the viewer.

Nothing here knows a rule. Whose turn it is, and the scores, are read from the events.
"""

from collections.abc import Iterable, Iterator
from functools import cache
from itertools import groupby

from reports.wording import counted
from simulator.cards import parse_cards
from simulator.results.saved_study import Event

COLOUR_NAMES = {"R": "red", "G": "green", "B": "blue", "Y": "yellow"}
TURN_EVENTS = {"match", "draw", "reshuffle", "refill", "lay", "end_turn"}
TURN_BEGINS = "begin_turn"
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
        self.turn_events: list[Event] = []

    def follow(self, events: Iterable[Event]) -> Iterator[Event]:
        """Apply each event and then yield it. A turn is announced first, by TURN_BEGINS."""
        for group in turns_and_others(events):
            if group[0]["event"] in TURN_EVENTS:
                self.begin_turn(group)
                yield {"event": TURN_BEGINS}
            for event in group:
                self.apply(event)
                yield event

    def begin_turn(self, events: list[Event]) -> None:
        """Begin the turn that these events make up."""
        self.to_play = player_of(events, self.to_play)
        self.turn += 1
        self.turn_events = []

    def apply(self, event: Event) -> None:
        match event["event"]:
            case "deal":
                self.deal(event)
            case "end_round" | "end_game":
                self.scores = list(event["scores"])
            case "end_turn":
                pass
            case _:
                self.turn_events.append(event)
                self.move_cards(event)

    def deal(self, event: Event) -> None:
        if "game" in event or not self.names:
            self.names = event["seating"]
            self.scores = list(self.head_starts) or [0] * len(self.names)
            self.round = 0
        self.hands = [[CardName(card) for card in hand] for hand in event["hands"]]
        self.row = [CardName(card) for card in event["row"]]
        self.round += 1
        self.turn, self.to_play = 0, event["starter"]

    def move_cards(self, event: Event) -> None:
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

    def hand(self, seat: int) -> list[CardName]:
        return sorted(self.hands[seat], key=card_order)


card_order = cache(parse_cards)


def player_of(turn: list[Event], otherwise: int) -> int:
    """Return whose turn this is: its `end_turn`'s seat or, if it is cut off, the first named."""
    seats = [event["seat"] for event in turn if "seat" in event]
    return int(turn[-1]["seat"] if turn[-1]["event"] == "end_turn" else [*seats, otherwise][0])


def turns_and_others(events: Iterable[Event]) -> Iterator[list[Event]]:
    """Group events into whole turns, with every other event on its own."""
    turn: list[Event] = []
    for event in events:
        turn.append(event)
        if event["event"] == "end_turn" or event["event"] not in TURN_EVENTS:
            yield turn
            turn = []
    if turn:  # A saved game may be cut off in the middle of a turn.
        yield turn


def interleaved(phrases: Iterable[Phrase], separator: str) -> Phrase:
    return [part for phrase in phrases for part in (separator, *phrase)][1:]


def card_list(cards: Iterable[str], separator: str) -> Phrase:
    return interleaved(([CardName(card)] for card in cards), separator)


def describe(events: list[Event], board: Board, implied: int | None = None) -> Phrase:
    """Describe one event, or a run of like ones. The seat that is `implied` goes unnamed."""

    def who(seat: int) -> Phrase:
        return [] if seat == implied else [board.names[seat], " "]

    event = events[0]
    match event["event"]:
        case "match":
            played = card_list(event["cards"], " and ")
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
            return [*interleaved(draws, ", "), DRAW_REASONS[event["why"]]]
        case "lay":
            return [*who(event["seat"]), "lays ", *cards_of(events)]
        case "refill":
            return ["the row gets ", *cards_of(events)]
    return ["the discards are shuffled into a new pile"]


def cards_of(events: Iterable[Event]) -> Phrase:
    return card_list((event["card"] for event in events if event["card"]), " and ") or ["nothing"]


def like_runs(events: list[Event]) -> Iterator[list[Event]]:
    """Group the draws, refills and lays that can be told together. A match stands alone."""
    for (kind, _), run in groupby(events, lambda event: (event["event"], event.get("why"))):
        alike = list(run)
        yield from ([event] for event in alike) if kind == "match" else [alike]


def whole_turn(board: Board) -> Phrase:
    """Describe the latest turn. Its player goes unnamed until someone else is mentioned."""
    player = board.to_play
    parts, implied = list[Phrase](), True
    for run in like_runs(board.turn_events):
        words = describe(run, board, player if implied else None)
        if parts and "seat" not in run[0]:
            parts[-1] += [" (", *words, ")"]
        else:
            parts.append(words)
        implied = implied and all(event.get("seat", player) == player for event in run)
    held = len(board.hands[player])
    who = [] if implied else [board.names[player], " "]
    ending = [*who, f"has {counted(held, 'card')} left." if held else "goes out."]
    return interleaved([*(parts or [["passes"]]), ending], "; ")


def round_opening(board: Board) -> str:
    return f"Round {board.round} is dealt; {board.names[board.to_play]} starts."


def round_result(event: Event, board: Board) -> str:
    if event["winner"] is None:
        return f"Round {board.round} reaches the turn limit with no winner."
    winner, points = board.names[event["winner"]], counted(event["points"], "point")
    return f"{winner} wins round {board.round} and scores {points}."


def game_result(event: Event, board: Board) -> str:
    rounds = counted(board.round, "round")
    if event["winner"] is None:
        return f"The game is unfinished after {rounds}: nobody wins."
    points = counted(board.scores[event["winner"]], "point")
    return f"{board.names[event['winner']]} wins the game with {points} after {rounds}."
