"""Planning `advise`: rollouts for each legal move. It plays no tables."""

from functools import partial

from dossim import limits
from dossim.running.planning import Plan, StudyContext
from dossim.studies.advise.position import Position, card_names
from reports.studies.advise.saved import AdviseArguments, AdviseNotes, SampledMove, notes_of
from simulator.cards import Card, parse_cards
from simulator.config.values import IntRange, as_list, read_value
from simulator.digests import derived_seed
from simulator.engine.state import Move
from simulator.errors import located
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
        read_cards("hand", hand),
        read_cards("row", row),
        read_cards("discards", discards),
        read_cards("drawn", drawn),
        read_hand_sizes(opponents) or [context.rules.hand_size],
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


def read_cards(name: str, typed: object) -> list[Card]:
    with located(name):
        return parse_cards("" if typed is None else typed)


def read_hand_sizes(typed: object) -> list[int]:
    sizes = typed.replace(",", " ").split() if isinstance(typed, str) else as_list(typed)
    return [read_value("An opponent's hand size", IntRange(1, 2_000), size) for size in sizes]


def arguments_for(position: Position, rollouts: int) -> AdviseArguments:
    return AdviseArguments(
        hand=card_names(position.hand),
        row=card_names(position.row),
        discards=card_names(position.discards) or None,
        drawn=card_names(position.drawn) or None,
        opponents=position.opponents,
        lays=position.lays,
        rollouts=rollouts,
    )


def sample(position: Position, rollouts: int, seed: int, move: Move) -> SampledMove:
    """Play one move out many times.

    The position is set out here, on the worker, since the engine's state holds addresses.
    """
    game, _ = position.set_out()
    wins, points, squares = compiled_sampler()(game, move, rollouts, derived_seed(seed, move))
    text = position.move_text(move)
    return SampledMove(
        text=text, rollouts=rollouts, wins=wins, points=points, points_squared=squares
    )
