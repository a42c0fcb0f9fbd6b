"""What lies on the table as a game's events are followed. It needs no rules."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from itertools import takewhile

from simulator.cards import Card, NewCard, NewCards, all_cards, card_name
from simulator.results.saved_study import Event

# These may also come between a deal and its first turn, as may a draw that an effect causes.
OPENING_EVENTS = {
    *("reshuffle", "refill", "clear_row", "effect", "answer", "discard", "pass_card", "knock_out")
}
TURN_EVENTS = {*OPENING_EVENTS, "jump_in", "match", "draw", "lay", "end_turn"}
COLOUR_NAMES = {"R": "red", "G": "green", "B": "blue", "Y": "yellow", "W": "wild"}


class CardName(str):
    """A card's notation, told apart from the words around it: a player may be called R7."""

    def in_words(self, new_cards: NewCards) -> str:
        if self == "W2":
            return "Wild DOS"
        names = {f"-{kind.word}": kind.name for kind in new_cards} | {"#": "Wild #"}
        return f"{COLOUR_NAMES[self[0]]} {names.get(self[1:], self[1:])}"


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
        self.knocked_out: list[int] = []  # those of them that are out of this round
        self.skips: Counter[int] = Counter()  # the turns that each seat has still to miss
        self.is_reversed = False
        self.round = 0
        self.turn = 0  # within the round, counting from 1; 0 until the first has begun
        self.to_play = 0  # whose turn that is
        self.turn_events: list[Event] = []  # or, before the first turn, those since the deal
        self.effect: Event = {}  # the latest
        # Where it has still to fall: by its first target, the seat that it has reached and the
        # amount that it has come to.
        self.aims: dict[int, tuple[int | None, int]] = {}

    def follow(self, events: Iterable[Event]) -> Iterator[Event]:
        """Apply each event and then yield it.

        A turn is announced first, by `begin_turn`, and `end_opening` follows whatever happens
        before a round's first turn. An effect that is going to be answered is marked `answered`.
        """
        for group, is_opening in grouped(events):
            if group[0]["event"] in TURN_EVENTS and not is_opening:
                self.begin_turn(group)
                yield {"event": "begin_turn"}
            for place, event in enumerate(group, 1):
                if event["event"] == "effect" and targets_answering(event, group[place:]):
                    event = event | {"answered": True}
                self.apply(event)
                if self.aims:
                    self.let_fall(targets_answering(self.effect, group[place:]))
                yield event
            if is_opening:
                yield {"event": "end_opening"}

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
            case "answer":
                self.turn_events.append(event)
                self.answer(event)
            case "knock_out":
                self.turn_events.append(event)
                self.knocked_out.append(event["seat"])
                del self.skips[event["seat"]]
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
        self.knocked_out, self.turn_events = [], []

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
            case {"event": "discard", "seat": seat, "card": card}:
                (self.row if seat is None else self.hands[seat]).remove(card)
            case {"event": "pass_card", "seat": seat, "to": other, "card": card}:
                self.hands[seat].remove(card)
                self.hands[other].append(CardName(card))
            case {"event": "clear_row"}:
                self.row = []

    def carry_out(self, effect: Event) -> None:
        """Aim an effect at its targets or, if it has none, do what no later event will show."""
        targets = effect["targets"]
        if effect["do"] == "score":  # It falls on a team once.
            targets = [next(s for s in targets if s in self.team_of(seat)) for seat in targets]
        self.effect = effect
        self.aims = {target: (target, effect.get("amount", 0)) for target in targets}
        if effect["do"] == "reverse":
            self.is_reversed = not self.is_reversed
        elif effect["do"] == "pass-hands":
            self.pass_hands()

    def answer(self, answer: Event) -> None:
        self.hands[answer["seat"]].remove(answer["card"])
        if (target := answer["target"]) in self.aims:  # The draw of step 6 is aimed by no event.
            self.aims[target] = answer["to"], self.aims[target][1] + answer.get("add", 0)

    def let_fall(self, awaited: set[int]) -> None:
        """Let the latest effect fall on each target in turn, up to one whose answer is to come."""
        for target in [*takewhile(lambda target: target not in awaited, self.aims)]:
            seat, amount = self.aims.pop(target)
            if seat is not None:
                self.fall_on(seat, amount)

    def fall_on(self, seat: int, amount: int) -> None:
        """Do to one seat what the latest effect does, unless that follows in events of its own."""
        match self.effect:
            case {"do": "skip"} | {"misses_turn": True}:
                self.skips[seat] += 1
            case {"do": "swap-hands", "seat": player}:
                self.hands[player], self.hands[seat] = self.hands[seat], self.hands[player]
            case {"do": "score"}:
                for scorer in self.team_of(seat):
                    self.scores[scorer] += amount

    def pass_hands(self) -> None:
        order = self.order_of_play
        hands = [self.hands[seat] for seat in order]
        for seat, hand in zip([*order[1:], order[0]], hands, strict=True):
            self.hands[seat] = hand

    def hand(self, seat: int) -> list[CardName]:
        return sorted(self.hands[seat], key=self.cards.__getitem__)

    @property
    def order_of_play(self) -> list[int]:
        in_round = [seat for seat in self.playing if seat not in self.knocked_out]
        return in_round[::-1] if self.is_reversed else in_round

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


def targets_answering(effect: Event, later: Sequence[Event]) -> set[int]:
    """Return the first targets of an effect for which some later events hold an answer."""
    own = takewhile(lambda event: event["event"] != "effect", later)
    return {event["target"] for event in own if event.get("effect") == effect["name"]}


def grouped(events: Iterable[Event]) -> Iterator[tuple[list[Event], bool]]:
    """Group events into whole turns and openings, with every other event on its own.

    Each group comes with whether it is an opening: all that happens before a round's first turn.
    """
    group, is_opening = list[Event](), False
    for event in events:
        kind = event["event"]
        if is_opening and kind not in OPENING_EVENTS and event.get("why") != "effect":
            # A reshuffle goes with the draw that needed it.
            first = [group.pop()] if group and group[-1]["event"] == "reshuffle" else []
            if group:
                yield group, True
            group, is_opening = first, False
        group.append(event)
        if kind == "end_turn" or kind not in TURN_EVENTS:
            yield group, False
            group, is_opening = [], kind == "deal"
    if group:  # A saved game may be cut off in the middle of a turn.
        yield group, is_opening
