"""Playing one game again with the log on, and reading the log as events."""

from collections.abc import Iterator
from itertools import islice

from simulator.cards import NO_CARD, card_name
from simulator.engine.moves import centre_of, first_of, second_of
from simulator.engine.recording import events
from simulator.engine.state import LOG_WINDOW
from simulator.results.saved_study import Replay
from simulator.results.tags import Json
from simulator.running.chunks import new_game, play
from simulator.running.tables import TableSetup

MOST_EVENTS_KEPT = 4_000
DRAW_REASONS = {
    events.TURN_DRAW: "turn",
    events.BONUS_DRAW: "bonus",
    events.UNMATCHED_DRAW: "unmatched",
    events.CALL_DRAW: "call",
}


def log_of(table: TableSetup, number: int, deck: list[int] | None = None) -> Iterator[int]:
    """A game longer than the log is played once more for each further window of it."""
    skipped, total = 0, 1
    while skipped < total:
        games = new_game(table)
        games["logging"], games["logged"] = True, -skipped
        if deck:
            games["rules"]["deck"][0, : len(deck)] = deck
        play(table, games, number, 1)
        total = skipped + int(games["logged"][0])
        yield from games["log"][0, : total - skipped].tolist()
        skipped += LOG_WINDOW


def events_of(table: TableSetup, number: int, deck: list[int] | None = None) -> Iterator[Json]:
    """The events of one game of a run. `deck` replaces the order of the cards before shuffling."""
    reader = LogReader(table, number)
    for entry in log_of(table, number, deck):
        if event := reader.read(entry >> 24, entry & 0xFFFFFF):
            yield event


def head_starts(table: TableSetup, deal: Json) -> list[int]:
    """By seat, for the game that this deal event begins."""
    by_name = {player.name: player.traits.head_start for player in table.players}
    return [by_name[name] for name in deal["seating"]]


class LogReader:
    """Keeps what the log states only once: the seating, the scores and whose turn it is."""

    def __init__(self, table: TableSetup, number: int) -> None:
        self.players = table.players
        self.first_deal: Json = {"game": number}
        self.seating: list[str] = []
        self.scores: list[int] = []
        self.hands: list[list[str]] = [[] for _ in self.players]
        self.row: list[str] = []
        self.seat = self.last_seat = 0

    def read(self, kind: int, value: int) -> Json | None:
        seat, card = divmod(value, 256)
        match kind:
            case events.SEATED:
                self.seating.append(self.players[card].name)
                self.scores.append(self.players[card].traits.head_start)
            case events.DEALT:
                self.hands[seat].append(card_name(card))
            case events.TURNED_UP:
                self.row.append(card_name(card))
            case events.ROUND_BEGINS:
                return self.deal(seat)
            case events.MATCH | events.BONUS_MATCH:
                played = {"on": card_name(centre_of(value)), "cards": cards_played(value)}
                bonus = kind == events.BONUS_MATCH
                return {"event": "match", "seat": self.seat, **played, "bonus": bonus}
            case events.RESHUFFLE:
                return {"event": "reshuffle"}
            case events.REFILL:
                return {"event": "refill", "card": card_name(card)}
            case events.LAY:
                return {"event": "lay", "seat": seat, "card": card_name(card)}
            case events.TURN_ENDS:
                self.last_seat, self.seat = seat, (seat + 1) % len(self.players)
                return {"event": "end_turn", "seat": seat}
            case events.POINTS:
                self.scores[self.last_seat] += value
                return {"event": "end_round", "winner": self.last_seat, "points": value}
            case events.ROUND_STALLS:
                return {"event": "end_round", "winner": None, "points": 0}
            case events.GAME_WON | events.GAME_UNFINISHED:
                winner = seat if kind == events.GAME_WON else None
                return {"event": "end_game", "winner": winner, "scores": self.scores}
            case _:
                why = DRAW_REASONS[kind]
                return {"event": "draw", "seat": seat, "card": card_name(card), "why": why}
        return None

    def deal(self, starter: int) -> Json:
        event = {"event": "deal", **self.first_deal, "starter": starter}
        event |= {"hands": self.hands, "row": self.row, "seating": list(self.seating)}
        self.seat, self.first_deal = starter, {}
        self.hands, self.row = [[] for _ in self.players], []
        return event


def cards_played(move: int) -> list[str]:
    return [card_name(card) for card in (first_of(move), second_of(move)) if card != NO_CARD]


def kept_replay(
    table: TableSetup,
    number: int,
    role: str,
    tags: Json | None = None,
    most: int = MOST_EVENTS_KEPT,
) -> Replay:
    """A game to save with the results. Only the beginning of a very long one is kept."""
    kept = list(islice(events_of(table, number), most))
    cut = kept[-1]["event"] != "end_game"
    return Replay(role, number, kept, head_starts(table, kept[0]), cut, tags or {})
