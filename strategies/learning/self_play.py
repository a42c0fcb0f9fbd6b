"""The learner's training job for one rule set and table size: practice, and then an evaluation."""

import random
from dataclasses import dataclass
from functools import cached_property, lru_cache
from pathlib import Path

import numpy as np

from simulator.cards import NO_CARD, all_cards, first_card_of, printed_colour, rank_of
from simulator.digests import derived_seed, digest, source_digest
from simulator.rules.effects import cards_passing
from simulator.rules.options import Rules, differences
from simulator.running.chunks import empty_game
from simulator.running.training import Step
from strategies.learning.evaluation import EvaluationPlayers, EvaluationSoFar, Evaluator
from strategies.learning.network import CHOICE, EFFECT, IN_HAND, IN_ROW, INPUTS, KEPT
from strategies.learning.plans import LearnerMemory
from strategies.learning.practice import (
    Practice,
    Trajectory,
    compiled_practice,
    compiled_practice_policy,
)
from strategies.learning.rounds import seat_learners
from strategies.learning.weights import COLOURLESS, Weights

VERSION = 3  # Moves whenever the same job gives other weights, or those are read differently.

RATE, DECAY, EXPLORING, REWARD_SIZE = 0.02, 0.45, 0.07, 1.0
WARM_UP = 2_000
WORK_PER_ROUND = 1_500  # At most, on average. Four players under the official rules need 600.
STEP_WORK = 4_000_000
FIRST_WEIGHTS = 0.15  # The largest.
# These inputs are enough to make the hidden units differ. The others start at zero, and so take no
# room in a saved result under the many rules that never use them.
RANDOM_AT_FIRST = [
    *range(IN_HAND, IN_HAND + 64),
    *range(IN_ROW, IN_ROW + 64),
    *range(EFFECT, EFFECT + 16),
    *range(KEPT, CHOICE),
]
# None of these can matter to a round that starts from level scores, between players with no traits.
IGNORED_OPTIONS = ("next_starter", "call_at", "call_penalty")


@lru_cache(maxsize=64)
def rules_that_matter(rules: Rules) -> Rules:
    """Leave out what practice cannot notice, so that rules which differ only so share a job."""
    official = Rules().to_dict()
    effects = [effect for effect in rules.effects if effect.do != "count"]
    return rules.replace(
        name=None, **{key: official[key] for key in IGNORED_OPTIONS}, effects=effects
    )


def treats_colours_alike(rules: Rules) -> bool:
    """Say whether no effect or answer singles out a colour."""
    listed = [each for effect in rules.effects for each in (effect.cards, effect.until)]
    listed += [answer.with_ for answer in rules.answers]
    filters = [set(cards_passing(each, rules.cards)) for each in listed]
    cards = all_cards(rules.cards)
    return all((c in own) == (first_card_of(rank_of(c)) in own) for own in filters for c in cards)


def set_first_weights(weights: Weights, rules: Rules, seed: int) -> None:
    """Make the weights small and random, and say which inputs share theirs."""
    weights.row_of[:], weights.colour_of[:] = range(INPUTS), [COLOURLESS] * INPUTS
    is_shared = treats_colours_alike(rules)
    for card in all_cards(rules.cards):
        if (colour := printed_colour(card, rules.cards)) is not None:
            for first in (IN_HAND, IN_ROW):
                weights.colour_of[first + card] = colour
                weights.row_of[first + card] = first + (
                    first_card_of(rank_of(card)) if is_shared else card
                )
    uniform = random.Random(seed).random  # Python promises the same numbers in every version.
    for part in ("plain", "own", "other"):
        units = weights.raw["rows"][part]["units"]
        for number in RANDOM_AT_FIRST:
            units[number] = [FIRST_WEIGHTS * (2 * uniform() - 1) for _ in units[number]]
        units[[IN_HAND + NO_CARD, IN_ROW + NO_CARD]] = 0
    for output, size in ((weights.output.plain, 0.2), (weights.output.other, 0.1)):
        output.units[:] = np.resize([size, -size], len(output.units))


@dataclass(frozen=True)
class SelfPlay:
    """One training job of the learner."""

    rules: Rules
    size: int
    rounds: int
    seed: int
    players_for: EvaluationPlayers

    @cached_property
    def key(self) -> str:
        rules = sorted(differences(Rules(), self.rules).items())
        return digest(VERSION, rules, self.size, self.rounds, self.seed)

    @property
    def source(self) -> str:
        # Its evaluation, and so its shedding bias, depend on how `greedy` and `planner` play.
        code = ("learning/*.py", "prospects.py", "builtin/heuristics.py", "features/*.py")
        return source_digest(Path(__file__).parent.parent, *code)

    def step_after(self, last: Step | None) -> Step:
        if last is None:
            return self.practise(self.first_practice())
        if isinstance(last.state, bytes):
            return self.practise(Practice.from_bytes(last.state))
        assert isinstance(last.state, EvaluationSoFar)
        return self.evaluate(last.state)

    def first_practice(self) -> Practice:
        practice = Practice.zeroed()
        practice.seed, practice.rounds = derived_seed(self.seed, "practice"), self.rounds
        practice.warm_up = min(WARM_UP, 1 + self.rounds // 10)
        practice.most_work = WORK_PER_ROUND * self.rounds
        practice.rate, practice.decay = RATE, DECAY
        practice.exploring, practice.reward_size = EXPLORING, REWARD_SIZE
        set_first_weights(practice.weights, self.rules, self.seed)
        return practice

    def practise(self, practice: Practice) -> Step:
        """Practise for one step. Where steps begin and end changes nothing."""
        game, trajectory = empty_game(self.rules), Trajectory.zeroed()
        trajectory.practice = practice.address
        seat_learners(game, self.size, practice.network)
        for player in game.players[: self.size]:
            player.policy = compiled_practice_policy().address
            LearnerMemory.within(player.memory).practice = trajectory.address
        compiled_practice()(game, practice, trajectory, STEP_WORK)
        if practice.progress < 1:
            return Step(int(practice.progress * self.rounds), practice.raw.tobytes())
        rounds, turns = practice.rounds_done, practice.turns_done
        state = EvaluationSoFar.after_practice(
            practice.network, rounds, turns, rounds < self.rounds
        )
        return Step(self.rounds, state)

    def evaluate(self, state: EvaluationSoFar) -> Step:
        reached = Evaluator(self.rules, self.size, self.seed, self.players_for).go_on(state)
        if isinstance(reached, EvaluationSoFar):
            return Step(self.rounds, reached)
        return Step(self.rounds, None, reached)
