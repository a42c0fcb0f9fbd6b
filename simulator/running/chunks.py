"""Playing a chunk: a pure function of a table and a range of deals, for threads or a cluster."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from time import perf_counter

import numpy as np
from numpy.typing import NDArray

from simulator.engine.dealt_cards import Openings, compiled_card_counting
from simulator.engine.games import compiled_engine, compiled_step
from simulator.engine.lookups import lookups_for, rule_values
from simulator.engine.play import is_deciding
from simulator.engine.recording.counters import CardCounters, GameRow
from simulator.engine.seats import arrange_table
from simulator.engine.state import GameState, PaceValues, PlayerState
from simulator.errors import DossimError
from simulator.results.game_rows import RowFormat
from simulator.results.pace import Pace
from simulator.results.tallies import Tally
from simulator.rules.options import Rules
from simulator.running.tables import TableSetup
from simulator.running.training import LearningStrategy, learnt_here

Engine = Callable[[GameState, int, int, int, int, NDArray[np.void]], None]  # As `play_games`.

NO_ROWS, USUAL_PACE = GameRow.array(0), Pace()


@dataclass(frozen=True)
class Chunk:
    """What playing some deals gave."""

    tally: Tally
    rows: bytes  # For --save-games, if they were asked for.
    seconds: float


def empty_game(rules: Rules) -> GameState:
    """Allocate the engine's state for a rule set, with nobody seated."""
    game = GameState.zeroed()
    game.rules, game.lookups = rule_values(rules), lookups_for(rules)
    return game


def new_game(table: TableSetup) -> GameState:
    """Allocate the engine's state for a table, compiling and teaching its players if need be."""
    table, game = table.trained(learnt_here), empty_game(table.rules)
    arrange_table(game.public, game.rules, len(table.players))
    if any(player.traits.colour_blind for player in table.players):
        rules = table.rules.replace(colour_bonus="off")
        game.colourless_rules, game.colourless_lookups = rule_values(rules), lookups_for(rules)
    for index, (player, state) in enumerate(zip(table.players, game.players, strict=False)):
        state.index, state.starting_score = index, table.starting_scores[index]
        traits = replace(player.traits, cards=player.hand_size(table.rules))
        for name in vars(traits).keys() - {"pace"}:
            state.raw[name] = getattr(traits, name)
        state.has_lapses = any((traits.slip, traits.overlook, traits.forget, traits.colour_blind))
        player.strategy.install(state, player.parameters, table.rules)
        state.history = game.history.address
        game.logging |= state.reads_history
    return game


def pace_values(table: TableSetup, pace: Pace) -> PaceValues:
    """Write a pace, and the players' own, as whole milliseconds."""
    values = PaceValues.zeroed()
    values.card, values.round = round(1000 * pace.card_seconds), round(1000 * pace.round_seconds)
    for index, player in enumerate(table.players):
        values.turn[index] = round(1000 * pace.of_turn(player.traits.pace))
    return values


def compile_table(table: TableSetup) -> None:
    """Compile whatever a table needs."""
    state = PlayerState.zeroed()
    for player in table.players:
        if isinstance(player.strategy, LearningStrategy):
            player.strategy.compile()
        else:
            player.strategy.install(state, player.parameters, table.rules)
    engine_for(table, CardCounters.zeroed() if table.counts_cards else None)


def engine_for(table: TableSetup, cards: CardCounters | None) -> Engine:
    """Return what plays a table's games, and adds to `cards` if they are given."""
    if cards is None:
        return compiled_engine()
    counting, step = compiled_card_counting(), compiled_step().address

    def engine(game: GameState, *games: int | NDArray[np.void]) -> None:
        game.logging, again = True, new_game(table)
        try:
            counting(game, again, step, Openings.zeroed(), cards, *games)
        except Exception:
            if not is_deciding(game.public):  # It was in the second playing that a strategy failed.
                game.public.decider = again.public.decider
            raise

    return engine


def play(
    table: TableSetup,
    game: GameState,
    first: int,
    count: int,
    rows: NDArray[np.void] = NO_ROWS,
    cards: CardCounters | None = None,
) -> None:
    """Play `count` games from number `first`. If a strategy fails, say where."""
    try:
        engine_for(table, cards)(game, table.seed, table.rotations, first, count, rows)
    except DossimError:
        raise
    except Exception as error:
        # Compiled code leaves no traceback, so the same game is played again in Python.
        failed = first + sum(bucket.games for bucket in game.counters.buckets)
        culprit, plain = table.players[game.seating[game.public.decider]], table.uncompiled()
        engine_for(plain, cards)(new_game(plain), table.seed, table.rotations, failed, 1, NO_ROWS)
        raise culprit.strategy.failure(error) from None


def play_chunk(
    table: TableSetup,
    first_deal: int,
    deals: int,
    row_format: RowFormat | None = None,
    pace: Pace = USUAL_PACE,
) -> Chunk:
    """Play some deals, each in all its rotations, and time the games at a pace."""
    game, first, count = new_game(table), first_deal * table.rotations, deals * table.rotations
    game.pace = pace_values(table, pace)
    rows = GameRow.array(count) if row_format else NO_ROWS
    cards = CardCounters.zeroed() if table.counts_cards else None
    engine_for(table, cards)  # Any compiling is done before the clock starts.
    start = perf_counter()
    play(table, game, first, count, rows, cards)
    text = row_format.as_csv(rows, first, table.rotations) if row_format else b""
    seconds = perf_counter() - start
    clauses = [player.clauses for player in game.players[: len(table.players)]]
    tally = Tally.from_counters(deals, game.counters, clauses)
    return Chunk(tally if cards is None else tally.with_cards(cards), text, seconds)
