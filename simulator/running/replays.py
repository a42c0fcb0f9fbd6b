"""Playing one game again: to read its log as events, or to see how it stood when it stalled.

Whose turn it is and what everyone has scored are in the log, and are never worked out here.
"""

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import chain, combinations_with_replacement, islice

from simulator.cards import NO_CARD, Card, NewCards, card_name, rank_of
from simulator.engine.moves import centre_of, first_of, second_of, third_of
from simulator.engine.observing import cards_of
from simulator.engine.recording import events
from simulator.engine.state import BONUS_EFFECT, LOG_WINDOW, WENT_OUT, Move, Seat
from simulator.results.events import house_rule_keys
from simulator.results.saved_study import Event, Replay
from simulator.results.stalls import StalledPosition
from simulator.results.tags import Json
from simulator.rules.answers import BONUS
from simulator.rules.deck import deck_of
from simulator.rules.effects import Effect
from simulator.rules.matching import matches_under, matching_of
from simulator.rules.options import Rules, differences
from simulator.running.chunks import new_game, play
from simulator.running.tables import TableSetup

MOST_EVENTS_KEPT = 4_000
DRAW_REASONS = {
    events.TURN_DRAW: "turn",
    events.BONUS_DRAW: "bonus",
    events.UNMATCHED_DRAW: "unmatched",
    events.CALL_DRAW: "call",
    events.EFFECT_DRAW: "effect",
}


SEAT_EVENTS = {
    events.SKIP: "skip",
    events.TURN_ENDS: "end_turn",
    events.KNOCK_OUT: "knock_out",
    events.JUMP_IN: "jump_in",
}


def log_of(
    table: TableSetup, number: int, deck: list[Card] | None = None
) -> Iterator[tuple[int, Seat, int]]:
    """Yield the entries of one game's log. A long game is played again for each window of it."""
    skipped, total = 0, 1
    while skipped < total:
        game = new_game(table)
        game.logging, game.logged = True, -skipped
        if deck:
            game.lookups.deck[: len(deck)] = deck
        play(table, game, number, 1)
        total = skipped + game.logged
        yield from game.raw["log"][: game.logged].tolist()
        skipped += LOG_WINDOW


def events_of(table: TableSetup, number: int, deck: list[Card] | None = None) -> Iterator[Event]:
    """Yield the events of one game. `deck` replaces the order of the cards before shuffling."""
    reader = LogReader(table.names, table.rules, number)
    for kind, seat, value in log_of(table, number, deck):
        if event := reader.read(kind, seat, value):
            yield event


def head_starts(table: TableSetup, deal: Event) -> list[int]:
    """List the first scores by seat, for the game that this `deal` event begins."""
    by_name = dict(zip(table.names, table.starting_scores, strict=True))
    return [by_name[name] for name in deal["seating"]]


class LogReader:
    """Turns log entries into events, gathering the several that make up a deal or an effect."""

    def __init__(self, names: list[str], rules: Rules, number: int) -> None:
        self.names, self.rules = names, rules
        self.targets: list[Seat] = []
        self.aim: Json = {}  # What the next answer would answer.
        self.first_deal: Json = {"game": number}
        self.seating: list[str] = []
        self.scores = [0] * len(names)
        self.hands: list[list[str]] = [[] for _ in names]
        self.row: list[str] = []
        self.latest_deal: Event = {}

    def read(self, kind: int, seat: Seat, value: int) -> Event | None:
        """Take one entry, and return the event that it completes, if any."""
        event = self.gather(kind, seat, value)
        return event and event | house_rule_keys(event, self.latest_deal, self.rules)

    def gather(self, kind: int, seat: Seat, value: int) -> Event | None:
        match kind:
            case events.SEATED:
                self.seating.append(self.names[value])
            case events.DEALT:
                self.hands[seat].append(card_name(value, self.rules.cards))
            case events.TURNED_UP:
                self.row.append(card_name(value, self.rules.cards))
            case events.SCORE:
                self.scores[seat] = value
            case events.TARGET:
                self.targets.append(seat)
            case events.EFFECT:
                return self.effect(seat, self.rules.effects[value])
            case events.AIMED:
                effect = BONUS if value == BONUS_EFFECT else self.rules.effects[value]
                self.aim = {"effect": effect.name, "target": seat}
            case events.ANSWER:
                return self.answer(seat, *divmod(value, 1 << events.DETAIL_SHIFT))
            case events.ROUND_BEGINS:
                self.latest_deal = self.deal(seat)
                return self.latest_deal
            case events.ROUND_WON | events.ROUND_STALLS:
                winner, scores = seat if kind == events.ROUND_WON else None, list(self.scores)
                return {"event": "end_round", "winner": winner, "points": value, "scores": scores}
            case events.GAME_WON | events.GAME_UNFINISHED:
                winner = seat if kind == events.GAME_WON else None
                return {"event": "end_game", "winner": winner, "scores": self.scores}
            case _:
                return turn_event(kind, seat, value, self.rules.cards)
        return None

    def effect(self, seat: Seat, effect: Effect) -> Event:
        event = {"event": "effect", "seat": seat, "name": effect.name, "do": effect.do}
        event["targets"], self.targets = self.targets, []
        return event

    def answer(self, seat: Seat, index: int, card: Card) -> Event:
        answer, name = self.rules.answers[index], card_name(card, self.rules.cards)
        event = {"event": "answer", "seat": seat, "name": answer.name, "card": name}
        return event | {
            "do": answer.do,
            **self.aim,
            "to": self.targets.pop() if self.targets else None,
        }

    def deal(self, starter: Seat) -> Event:
        event = {"event": "deal", **self.first_deal, "starter": starter}
        event |= {"hands": self.hands, "row": self.row, "seating": list(self.seating)}
        self.first_deal, self.hands, self.row = {}, [[] for _ in self.names], []
        return event


def turn_event(kind: int, seat: Seat, value: int, new_cards: NewCards) -> Event:
    """Turn an entry that was logged during a turn into its event."""
    match kind:
        case events.MATCH | events.BONUS_MATCH:
            on, cards = card_name(centre_of(value), new_cards), cards_played(value, new_cards)
            bonus = kind == events.BONUS_MATCH
            return {"event": "match", "seat": seat, "on": on, "cards": cards, "bonus": bonus}
        case events.RESHUFFLE:
            return {"event": "reshuffle"}
        case events.ROW_CLEARED:
            return {"event": "clear_row"}
        case _ if kind in SEAT_EVENTS:
            return {"event": SEAT_EVENTS[kind], "seat": seat}
    to, card = divmod(value, 1 << events.DETAIL_SHIFT)
    name = card_name(card, new_cards)
    match kind:
        case events.REFILL:
            return {"event": "refill", "card": name}
        case events.LAY:
            return {"event": "lay", "seat": seat, "card": name}
        case events.DISCARD | events.ROW_DISCARD:
            return {
                "event": "discard",
                "seat": seat if kind == events.DISCARD else None,
                "card": name,
            }
        case events.PASS_CARD:
            return {"event": "pass_card", "seat": seat, "to": to, "card": name}
    return {"event": "draw", "seat": seat, "card": name, "why": DRAW_REASONS[kind]}


def cards_played(move: Move, new_cards: NewCards) -> list[str]:
    cards = (first_of(move), second_of(move), third_of(move))
    return [card_name(card, new_cards) for card in cards if card != NO_CARD]


def kept_replay(
    table: TableSetup,
    number: int,
    role: str,
    tags: Json | None = None,
    most: int = MOST_EVENTS_KEPT,
) -> Replay:
    """Replay a game, to save it with the results. Only the start of a very long one is kept."""
    kept = list(islice(events_of(table, number), most))
    cut = kept[-1]["event"] != "end_game"
    while cut and table.rules.answers and kept[-1]["event"] not in ("deal", "end_turn"):
        kept.pop()  # An effect that has lost its answer would seem to fall.
    changes = differences(Rules(), table.rules)
    return Replay(role, number, kept, head_starts(table, kept[0]), cut, tags or {}, changes)


def stalled_position(table: TableSetup, number: int) -> StalledPosition:
    """Play a game that is known to stall, and describe its last position."""
    game, rules, size = new_game(table), table.rules, len(table.players)
    play(table, game, number, 1)
    public, seating = game.public, [int(index) for index in game.seating[:size]]
    row = cards_of(public.row)
    hands = [cards_of(each.hand) for each in game.players[:size]]
    to_draw = Counter(deck_of(rules)) - Counter(chain(row, *hands))

    def names(cards: Sequence[Card]) -> list[str]:
        return [card_name(card, rules.cards) for card in cards]

    limit = "turn_limit" if public.turns >= rules.turn_limit else "effects"
    return StalledPosition(
        game=number,
        limit="round_limit" if public.phase == WENT_OUT else limit,
        row=names(row),
        hands=[*map(names, hands)],
        scores=[int(public.scores[seating.index(player)]) for player in range(size)],
        to_draw=names(sorted(to_draw.elements())),
        is_dead=not any(holds_match(hand, row, rules) for hand in hands),
    )


def holds_match(hand: Sequence[Card], row: Sequence[Card], rules: Rules) -> bool:
    """Say whether a hand can match any centre card. Asking the engine would mean compiling."""
    matches, ranks = matches_under(matching_of(rules)), Counter(map(rank_of, hand))
    return any(matches.singles[centre, card] for centre in row for card in hand) or any(
        by_ranks[rank_of(centre), *played]
        for size, by_ranks in ((2, matches.doubles), (3, matches.triples))
        for played in combinations_with_replacement(ranks, size)
        if Counter(played) <= ranks
        for centre in set(row)
    )
