"""Planning `advise`: rollouts for each legal move. It plays no tables."""

from functools import partial

from dossim import limits
from dossim.running.plans.planning import Plan, StudyContext
from dossim.studies.advise.position import Position
from reports.studies.advise.saved import AdviseArguments, AdviseNotes, SampledMove, notes_of
from simulator.cards import Card, parse_cards
from simulator.config.values import IntRange, as_list, read_value
from simulator.engine.state import Move
from simulator.errors import located
from simulator.rules.options import Rules
from simulator.running.lessons import Lesson
from simulator.running.runner import Runner
from strategies.builtin.learners import Learner
from strategies.learning.network import unpacked
from strategies.search import advice


def plan(
    context: StudyContext,
    *,
    hand: object,
    row: object,
    opponents: object,
    discards: object,
    drawn: object,
    lays: object,
    scores: object,
    round: object,
    rollouts: object,
) -> Plan:
    """Check the options of `advise`, and say what to play."""
    position = Position(
        context.rules,
        read_cards("hand", hand, context.rules),
        read_cards("row", row, context.rules),
        read_cards("discards", discards, context.rules),
        read_cards("drawn", drawn, context.rules),
        read_numbers("An opponent's hand size", IntRange(1, 2_000), opponents)
        or [context.rules.hand_size] * (2 * context.rules.team_size - 1),
        read_value("lays", IntRange(0, 100), lays),
        read_numbers("A score", IntRange(0, 1_000_000), scores),
        read_value("round", IntRange(1, 100_000), round),
    )
    arguments = arguments_for(position, read_value("rollouts", limits.ROLLOUTS, rollouts))
    position.check_turn()
    position.check_cards()
    position.check_scores()

    def play(runner: Runner) -> None:
        sampled = notes_of(runner.study).setdefault("moves", [])
        learnt = runner.learnt(usual_lesson(position))
        notes_of(runner.study)["exam"] = learnt["exam"]
        _, moves = position.set_out(unpacked(learnt["weights"]))
        sampling = partial(sample, position, learnt["weights"], arguments.rollouts, context.seed)
        for answer in runner.answers([partial(sampling, move) for move in moves[len(sampled) :]]):
            sampled.append(answer)

    notes = AdviseNotes(
        situation=position.in_words(), teams=position.size // context.rules.team_size
    )
    return Plan(arguments, play, [], notes, versions={"advice": advice.VERSION})


def usual_lesson(position: Position) -> Lesson:
    """Return the lesson of `learner`, with its default training, at this position's table."""
    learner = Learner()
    defaults = {name: each.default for name, each in learner.parameters.items()}
    return learner.lesson(defaults, position.rules, position.size)


def read_cards(name: str, typed: object, rules: Rules) -> list[Card]:
    with located(name):
        return parse_cards("" if typed is None else typed, rules.cards)


def read_numbers(name: str, allowed: IntRange, typed: object) -> list[int]:
    numbers = typed.replace(",", " ").split() if isinstance(typed, str) else as_list(typed)
    return [read_value(name, allowed, number) for number in numbers]


def arguments_for(position: Position, rollouts: int) -> AdviseArguments:
    return AdviseArguments(
        hand=position.names(position.hand),
        row=position.names(position.row),
        discards=position.names(position.discards) or None,
        drawn=position.names(position.drawn) or None,
        opponents=position.opponents,
        lays=position.lays,
        scores=position.scores,
        round=position.round,
        rollouts=rollouts,
    )


def sample(position: Position, weights: str, rollouts: int, seed: int, move: Move) -> SampledMove:
    """Play one move out many times. All moves meet the same guesses, which steadies their order.

    The position is set out here, on the worker, since the engine's state holds addresses.
    """
    (game, _), totals = position.set_out(unpacked(weights)), advice.Sample.zeroed()
    advice.compiled_sampler()(game, move, rollouts, seed, totals)
    return SampledMove(
        text=position.move_text(move),
        rollouts=rollouts,
        wins=totals.rounds_won,
        points=totals.points,
        points_squared=totals.points_squared,
        games=totals.games_won,
        games_squared=totals.games_won_squared,
    )
