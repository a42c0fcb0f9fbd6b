"""Questions that play no study: what happened in a game, and what matches what."""

from collections import Counter
from collections.abc import Iterable, Iterator
from typing import Any, NamedTuple

from dossim import limits
from dossim.running.planning import StudyContext
from simulator.cards import card_name, parse_cards
from simulator.config.values import IntRange, read_value
from simulator.engine.moves import PASS, centre_of
from simulator.results.tags import Json
from simulator.rules.files import load_rules
from simulator.running.positions import has_bonus, set_position
from simulator.running.replays import cards_played, events_of
from simulator.running.tables import TableSetup
from strategies.players import Roster


class Match(NamedTuple):
    on: str
    cards: tuple[str, ...]
    bonus: bool


def legal_matches(
    hand: str | Iterable[str], row: str | Iterable[str], rules: Any = None
) -> list[Match]:
    """The distinct matches that a hand can make on a row, whatever the deck holds."""
    rules = load_rules(rules)
    copies = Counter(parse_cards(hand))
    held = [card for card, count in copies.items() for _ in range(min(count, 2))]
    _, moves = set_position(rules, held, sorted(set(parse_cards(row))))
    return [
        Match(card_name(centre_of(move)), tuple(cards_played(move)), has_bonus(move, rules))
        for move in moves
        if move != PASS
    ]


def replay(
    players: Any = limits.DEFAULT_TABLE,
    *,
    game: int = 0,
    games: int = 1,
    rules: Any = None,
    set: Any = None,
    seed: int | None = None,
    uncompiled: bool = False,
) -> Iterator[Json]:
    """The events of `games` games from number `game`, as the run with that seed played them."""
    table, numbers = games_to_replay(players, game, games, rules, set, seed, uncompiled)
    return (event for number in numbers for event in events_of(table, number))


def games_to_replay(
    players: Any, game: Any, games: Any, rules: Any, changes: Any, seed: Any, uncompiled: bool
) -> tuple[TableSetup, range]:
    setting = StudyContext.read(Roster(uncompiled=uncompiled), rules, changes, seed)
    first = read_value("game", IntRange(0, limits.GAMES.high), game)
    numbers = range(first, first + read_value("games", limits.GAMES, games))
    return setting.table(setting.roster.specs_of(players)), numbers
