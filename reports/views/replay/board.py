"""What lies on the table as a game's events are followed.

Whose turn it is, who is still playing and each round's scores are read from the events. The rules
supply only what those leave out: a card that stays, an effect's amount, and who are partners.
"""

from collections import Counter
from collections.abc import Iterable, Iterator

from reports.views.replay.phrases import CardName
from simulator.cards import all_cards, card_name
from simulator.results.saved_study import Event
from simulator.rules.options import Rules

TURN_EVENTS = {"match", "draw", "reshuffle", "refill", "lay", "effect", "clear_row", "end_turn"}


class Board:
    """What lies on the table after the events applied so far."""

    def __init__(self, head_starts: list[int], rules: Rules) -> None:
        self.head_starts, self.rules = head_starts, rules
        self.cards = {card_name(card, rules.cards): card for card in all_cards(rules.cards)}
        self.amounts = {effect.name: effect.amount or 0 for effect in rules.effects}
        self.names: list[str] = []
        self.hands: list[list[CardName]] = []
        self.row: list[CardName] = []
        self.scores: list[int] = []
        self.gains: list[int] = []  # what the end of the last round added to each score
        self.playing: list[int] = []  # the seats that are still in the game
        self.leavers: list[int] = []  # those that left it just before this round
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
                self.end_round(event["scores"])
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

    def deal(self, event: Event) -> None:
        if "game" in event or not self.names:
            self.names = event["seating"]
            self.scores = list(self.head_starts) or [0] * len(self.names)
            self.playing, self.round = [], 0
        self.hands = [[CardName(card) for card in hand] for hand in event["hands"]]
        self.row = [CardName(card) for card in event["row"]]
        self.leavers = [seat for seat in self.playing if not self.hands[seat]]
        self.playing = [seat for seat, hand in enumerate(self.hands) if hand]
        self.round += 1
        self.turn, self.to_play, self.is_reversed = 0, event["starter"], False

    def end_round(self, scores: list[int]) -> None:
        self.gains = [new - old for new, old in zip(scores, self.scores, strict=True)]
        self.scores = list(scores)
        self.skips.clear()

    def move_cards(self, event: Event) -> None:
        match event:
            case {"event": "match", "seat": seat, "on": centre, "cards": cards}:
                self.row.remove(centre)
                for card in cards:
                    self.hands[seat].remove(card)
                if staying := self.card_staying(event):
                    self.row.append(staying)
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
                    self.scores[scorer] += self.amounts[effect["name"]]

    def pass_hands(self) -> None:
        order = self.order_of_play
        hands = [self.hands[seat] for seat in order]
        for seat, hand in zip([*order[1:], order[0]], hands, strict=True):
            self.hands[seat] = hand

    def card_staying(self, event: Event) -> CardName | None:
        """Return the played card that a match leaves in the row, if it leaves one."""
        if event["event"] != "match" or self.rules.played_card != "stays":
            return None
        return CardName(max(event["cards"], key=self.cards.__getitem__))

    def hand(self, seat: int) -> list[CardName]:
        return sorted(self.hands[seat], key=self.cards.__getitem__)

    @property
    def order_of_play(self) -> list[int]:
        return self.playing[::-1] if self.is_reversed else self.playing

    @property
    def teams(self) -> range:
        """The lowest seat of each team. Without partners, each player is one."""
        return range(len(self.names) // self.rules.team_size)

    def team_of(self, seat: int) -> range:
        """List a seat and those of its partners."""
        return range(seat % len(self.teams), len(self.names), len(self.teams))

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
