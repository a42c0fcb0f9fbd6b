"""Planning `advise`: rollouts for each whole turn, and for each next move. It plays no tables."""

from collections.abc import Sequence
from functools import lru_cache, partial
from threading import Lock
from typing import cast

from dossim.execution.planning import Arguments, StudyContext, StudyPlan
from dossim.studies.positions import Position, read_matches
from dossim.studies.seating import usual_size
from reports.studies.advise.saved import (
    MOST_TURNS,
    AdviseNotes,
    SampledMove,
    SampledTurn,
    Totals,
    notes_of,
)
from simulator.cards import Card, parse_cards
from simulator.config.values import IntRange, as_list, read_value
from simulator.engine.state import Move
from simulator.errors import Location, located
from simulator.rules.options import Rules
from simulator.running.chunks import empty_game
from simulator.running.positions import legal_moves, make_moves
from simulator.running.runner import Runner
from simulator.running.training import TrainingJob
from strategies.builtin.learners import Learner
from strategies.learning.network import unpacked
from strategies.learning.rounds import seat_learners
from strategies.search import advice
from strategies.search.hands import choose_models
from strategies.search.turns import Turn, list_turns

experience_lock = Lock()  # So that threads wait for one experience, and do not each gather it.


def plan(context: StudyContext, given: Arguments) -> StudyPlan:
    """Check the options of `advise`, and say what to play."""
    rules = context.rules
    position = Position(
        rules,
        read_cards("hand", given.hand, rules),
        read_cards("row", given.row, rules),
        read_cards("discards", given.discards, rules),
        read_cards("drawn", given.drawn, rules),
        read_matches(given.matched, rules),
        read_numbers("An opponent's hand size", IntRange(1, 2_000), given.opponents, "opponents")
        or [rules.hand_size] * (usual_size(2, [rules]) - 1),
        given.lays,
        read_numbers("A score", IntRange(0, 1_000_000), given.scores, "scores"),
        given.round,
    )
    arguments = given.replace(
        hand=position.names(position.hand),
        row=position.names(position.row),
        discards=position.names(position.discards) or None,
        drawn=position.names(position.drawn) or None,
        matched=position.matches_text() or None,
        opponents=position.opponents,
        scores=position.scores,
    )
    position.check_turn()
    position.check_cards()
    position.check_row()
    position.check_scores()
    if position.matched:
        position.set_turn()  # It refuses a match that the rules do not allow.

    def play(runner: Runner) -> None:
        notes, learnt = notes_of(runner.study), runner.learnt(usual_training_job(position))
        notes["exam"] = learnt["exam"]
        game = position.set_out(unpacked(learnt["weights"]))
        moves, turns = legal_moves(game), list_turns(game, MOST_TURNS)
        shared = position, learnt["weights"], arguments.rollouts, context.seed
        turns_done, moves_done = notes.setdefault("turns", []), notes.setdefault("next_moves", [])
        turn_calls = [partial(sample_turn, *shared, turn) for turn in turns[len(turns_done) :]]
        for sampled_turn in runner.answers(turn_calls):
            turns_done.append(sampled_turn)
        move_calls = [partial(sample_move, *shared, move) for move in moves[len(moves_done) :]]
        for sampled_move in runner.answers(move_calls):
            moves_done.append(sampled_move)

    notes = AdviseNotes(situation=position.in_words(), teams=position.size // rules.team_size)
    return StudyPlan(arguments, play, [], notes, versions={"advice": advice.VERSION})


def usual_training_job(position: Position) -> TrainingJob:
    """Return the training job of `learner`, with its default training, at this position's table."""
    learner = Learner()
    defaults = {name: each.default for name, each in learner.parameters.items()}
    return learner.training_job(defaults, position.rules, position.size)


def read_cards(name: str, typed: object, rules: Rules) -> list[Card]:
    with located(Location(field=name, label=name)):
        return parse_cards("" if typed is None else typed, rules.cards)


def read_numbers(name: str, allowed: IntRange, typed: object, field: str) -> list[int]:
    numbers = typed.replace(",", " ").split() if isinstance(typed, str) else as_list(typed)
    return [read_value(name, allowed, number, field) for number in numbers]


@lru_cache(maxsize=1)  # Every move of one position needs the same, and it is large.
def experience_of(
    rules: Rules, size: int, weights: str, rollouts: int, seed: int
) -> advice.Experience:
    game = empty_game(rules)
    seat_learners(game, size, unpacked(weights))
    return advice.experience_at(game, rollouts, seed)


def sample(
    position: Position, weights: str, rollouts: int, seed: int, moves: Sequence[Move]
) -> Totals:
    """Play on from some moves many times. All meet the same guesses, which steadies their order.

    The position is set out here, on the worker, since the engine's state holds addresses.
    """
    with experience_lock:
        experience = experience_of(position.rules, position.size, weights, rollouts, seed)
    hand, row = position.hand + position.played, position.row + position.centres
    # A refilled row is no longer the one that the others left.
    is_refilled = position.lays and position.unmatched < len(position.row)
    models = choose_models(
        experience.seen, position.opponents, len(hand), [] if is_refilled else row
    )
    game, totals = position.set_out(unpacked(weights)), advice.Sample.zeroed()
    make_moves(game, moves[:-1])
    advice.compiled_sampler()(game, moves[-1], experience, models, rollouts, seed, totals)
    return cast(Totals, {key: totals.raw[key].tolist() for key in Totals.__annotations__})


def sample_move(
    position: Position, weights: str, rollouts: int, seed: int, move: Move
) -> SampledMove:
    totals = sample(position, weights, rollouts, seed, [move])
    return SampledMove(text=position.move_text(move), totals=totals)


def sample_turn(
    position: Position, weights: str, rollouts: int, seed: int, turn: Turn
) -> SampledTurn:
    return SampledTurn(
        text=position.turn_text(turn),
        totals=sample(position, weights, rollouts, seed, turn.moves),
        goes_out=turn.goes_out,
        draws=turn.draws,
        hand=position.names(turn.hand).split(),
        lays=turn.lays,
        effects=turn.effects,
        opponents_draw=turn.opponents_draw,
        penalty=turn.penalty,
    )
