"""Planning `advise`: rollouts for each legal move. It plays no tables."""

from functools import partial

from dossim import limits
from dossim.running.planning import Plan, StudyContext
from dossim.studies.advise.position import Position
from reports.studies.advise.saved import AdviseArguments, AdviseNotes, SampledMove, notes_of
from simulator.cards import Card, parse_cards
from simulator.config.values import IntRange, as_list, read_value
from simulator.digests import derived_seed
from simulator.engine.moves import random_key
from simulator.engine.state import Move
from simulator.errors import located
from simulator.rules.options import Rules
from simulator.running.runner import Runner
from strategies.builtin.search import compiled_sampler


def plan(
    context: StudyContext,
    *,
    hand: object,
    row: object,
    opponents: object,
    discards: object,
    drawn: object,
    lays: object,
    rollouts: object,
) -> Plan:
    """Check the options of `advise`, and say what to play."""
    position = Position(
        context.rules,
        read_cards("hand", hand, context.rules),
        read_cards("row", row, context.rules),
        read_cards("discards", discards, context.rules),
        read_cards("drawn", drawn, context.rules),
        read_hand_sizes(opponents) or [context.rules.hand_size] * (2 * context.rules.team_size - 1),
        read_value("lays", IntRange(0, 100), lays),
    )
    arguments = arguments_for(position, read_value("rollouts", limits.ROLLOUTS, rollouts))
    position.check_turn()
    position.check_cards()

    def play(runner: Runner) -> None:
        sampled = notes_of(runner.study).setdefault("moves", [])
        _, moves = position.set_out()
        sampling = partial(sample, position, arguments.rollouts, context.seed)
        for answer in runner.answers([partial(sampling, move) for move in moves[len(sampled) :]]):
            sampled.append(answer)

    return Plan(arguments, play, [], AdviseNotes(situation=position.in_words()))


def read_cards(name: str, typed: object, rules: Rules) -> list[Card]:
    with located(name):
        return parse_cards("" if typed is None else typed, rules.cards)


def read_hand_sizes(typed: object) -> list[int]:
    sizes = typed.replace(",", " ").split() if isinstance(typed, str) else as_list(typed)
    return [read_value("An opponent's hand size", IntRange(1, 2_000), size) for size in sizes]


def arguments_for(position: Position, rollouts: int) -> AdviseArguments:
    return AdviseArguments(
        hand=position.names(position.hand),
        row=position.names(position.row),
        discards=position.names(position.discards) or None,
        drawn=position.names(position.drawn) or None,
        opponents=position.opponents,
        lays=position.lays,
        rollouts=rollouts,
    )


def sample(position: Position, rollouts: int, seed: int, move: Move) -> SampledMove:
    """Play one move out many times.

    The position is set out here, on the worker, since the engine's state holds addresses.
    """
    game, _ = position.set_out()
    own_seed = derived_seed(seed, random_key(move))
    wins, points, squares = compiled_sampler()(game, move, rollouts, own_seed)
    text = position.move_text(move)
    return SampledMove(
        text=text, rollouts=rollouts, wins=wins, points=points, points_squared=squares
    )
