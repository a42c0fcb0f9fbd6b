"""What lies on the table as a game's events are followed. It needs no rules."""

from collections import Counter
from collections.abc import Iterable, Iterator

from simulator.cards import Card, NewCard, all_cards, card_name
from simulator.results.saved_study import Event

TURN_EVENTS = {"match", "draw", "reshuffle", "refill", "lay", "effect", "clear_row", "end_turn"}
COLOUR_NAMES = {"R": "red", "G": "green", "B": "blue", "Y": "yellow", "W": "wild"}


class CardName(str):
    """A card's notation, told apart from the words around it: a player may be called R7."""

    @property
    def in_words(self) -> str:
        if self == "W2":
            return "Wild DOS"
        return f"{COLOUR_NAMES[self[0]]} {self[1:].removeprefix('-').replace('#', 'Wild #')}"


class Board:
    """What lies on the table after the events applied so far."""

    def __init__(self, head_starts: list[int]) -> None:
        self.head_starts = head_starts
        self.new_cards: list[NewCard] = []
        self.cards: dict[str, Card] = {}  # every card that there could be, by name
        self.names: list[str] = []
        self.teams: list[list[int]] = []  # the seats of each; without partners, each player is one
        self.hands: list[list[CardName]] = []
        self.row: list[CardName] = []
        self.scores: list[int] = []
        self.gains: list[int] = []  # what the end of the last round added to each score
        self.playing: list[int] = []  # the seats that are still in the game
        self.skips: Counter[int] = Counter()  # the turns that each seat has still to miss
        self.is_reversed = False
        self.round = 0
        self.turn = 0  # within the round, counting from 1; 0 until the first has begun
        self.to_play = 0  # whose turn that is
        self.turn_events: list[Event] = []

    def follow(self, events: Iterable[Event]) -> Iterator[Event]:
        """Apply each event and then yield it. A turn is announced first, by `begin_turn`."""
        for group in turns_and_others(events):
            if group[0]["event"] in TURN_EVENTS:
                self.begin_turn(group)
                yield {"event": "begin_turn"}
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
            case "end_round":
                self.end_round(event)
            case "end_game":
                self.scores = list(event["scores"])
            case "skip":
                self.skips[event["seat"]] -= 1
            case "end_turn":
                pass
            case "effect":
                self.turn_events.append(event)
                self.carry_out(event)
            case _:
                self.turn_events.append(event)
                self.move_cards(event)

    def begin_game(self, deal: Event) -> None:
        self.new_cards = [NewCard(**card) for card in deal.get("new_cards", [])]
        self.cards = {card_name(card, self.new_cards): card for card in all_cards(self.new_cards)}
        self.names = deal["seating"]
        self.playing = list(range(len(self.names)))
        self.teams = deal.get("teams", [[seat] for seat in self.playing])
        self.scores = list(self.head_starts) or [0] * len(self.names)
        self.round = 0

    def deal(self, event: Event) -> None:
        if "game" in event or not self.names:
            self.begin_game(event)
        self.hands = [[CardName(card) for card in hand] for hand in event["hands"]]
        self.row = [CardName(card) for card in event["row"]]
        self.round += 1
        self.turn, self.to_play, self.is_reversed = 0, event["starter"], False

    def end_round(self, event: Event) -> None:
        self.gains = [new - old for new, old in zip(event["scores"], self.scores, strict=True)]
        self.scores = list(event["scores"])
        self.playing = [seat for seat in self.playing if seat not in event.get("eliminated", [])]
        self.skips.clear()

    def move_cards(self, event: Event) -> None:
        match event:
            case {"event": "match", "seat": seat, "on": centre, "cards": cards}:
                self.row.remove(centre)
                for card in cards:
                    self.hands[seat].remove(card)
                if "stays" in event:
                    self.row.append(CardName(event["stays"]))
            case {"event": "draw", "seat": seat, "card": str(card)}:
                self.hands[seat].append(CardName(card))
            case {"event": "refill", "card": str(card)}:
                self.row.append(CardName(card))
            case {"event": "lay", "seat": seat, "card": card}:
                self.hands[seat].remove(card)
                self.row.append(CardName(card))
            case {"event": "clear_row"}:
                self.row = []

    def carry_out(self, effect: Event) -> None:
        """Do what an effect does, unless that follows in events of its own."""
        seat, targets = effect["seat"], effect["targets"]
        match effect["do"]:
            case "skip":
                self.skips.update(targets)
            case "reverse":
                self.is_reversed = not self.is_reversed
            case "swap-hands":
                (other,) = targets
                self.hands[seat], self.hands[other] = self.hands[other], self.hands[seat]
            case "pass-hands":
                self.pass_hands()
            case "score":
                for scorer in {each for target in targets for each in self.team_of(target)}:
                    self.scores[scorer] += effect["amount"]

    def pass_hands(self) -> None:
        order = self.order_of_play
        hands = [self.hands[seat] for seat in order]
        for seat, hand in zip([*order[1:], order[0]], hands, strict=True):
            self.hands[seat] = hand

    def hand(self, seat: int) -> list[CardName]:
        return sorted(self.hands[seat], key=self.cards.__getitem__)

    @property
    def order_of_play(self) -> list[int]:
        return self.playing[::-1] if self.is_reversed else self.playing

    @property
    def has_partners(self) -> bool:
        return len(self.teams) < len(self.names)

    @property
    def team_names(self) -> dict[int, str]:
        """Each team's name, by its lowest seat."""
        return {first: self.team_name(first) for first, *_ in self.teams}

    def team_of(self, seat: int) -> list[int]:
        """List a seat and those of its partners."""
        return next(team for team in self.teams if seat in team)

    def team_name(self, seat: int) -> str:
        return " & ".join(self.names[each] for each in self.team_of(seat))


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
