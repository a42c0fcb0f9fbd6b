"""What follows a learner's practice: any trials of shedding biases, and then its evaluation."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import NamedTuple, Self

from simulator.cards import all_cards
from simulator.digests import derived_seed
from simulator.results.saved_study import Evaluation, Learnt
from simulator.rules.options import Rules
from simulator.running.chunks import empty_game, play_chunk
from simulator.running.tables import Player, TableSetup
from strategies.learning.network import IN_HAND, VALUE_SCALE, Network, packed, unpacked
from strategies.specs import one_among

# Too few rounds may not teach even that a small hand is good, so each of these biases gets a trial.
SHEDDING_BIASES = (0, VALUE_SCALE // 32, VALUE_SCALE // 4)
# For so many turns of practice there is one in each trial, and in each part of the evaluation.
IN_A_TRIAL, AMONG_GREEDY, AMONG_PLANNERS, BY_ITSELF = 16, 8, 32, 32
STEP_TURNS = 100_000
TRIAL_DEALS, EVALUATION_DEALS = "heats", "exam"  # Seeds are derived from these very words.
MOST_POINTS = 60  # That count for one card, so that a large hand's total fits in 16 bits.

# Gives the players of an evaluation: the learner with what it has learnt, `greedy` and `planner`.
EvaluationPlayers = Callable[[Learnt], tuple[Player, Player, Player]]


class Score(NamedTuple):
    """How the learner has done so far at one table."""

    games: int = 0
    wins: int = 0
    stalls: int = 0
    turns: int = 0


UNPLAYED = Score()


@dataclass(frozen=True)
class EvaluationSoFar:
    """The state of a training job whose practice is over."""

    weights: str
    rounds_practised: int
    turns_practised: int
    trials: tuple[Score, ...] = ()  # One for each of SHEDDING_BIASES, until the best is known.
    among_greedy: Score = UNPLAYED
    among_planners: Score = UNPLAYED
    by_itself: Score = UNPLAYED

    @classmethod
    def after_practice(cls, network: Network, rounds: int, turns: int, cut_short: bool) -> Self:
        trials = (UNPLAYED,) * len(SHEDDING_BIASES) if cut_short else ()
        return cls(packed(network), rounds, turns, trials)

    @property
    def evaluation(self) -> Evaluation:
        return Evaluation(
            rounds=self.rounds_practised,
            games=self.among_greedy.games,
            wins=self.among_greedy.wins,
            planner_games=self.among_planners.games,
            planner_wins=self.among_planners.wins,
            own_games=self.by_itself.games,
            own_stalls=self.by_itself.stalls,
        )

    def has_played(self, score: Score, turns_to_one: int) -> bool:
        """Say whether a table has had its turns, at one for so many of practice."""
        return score.turns * turns_to_one >= self.turns_practised


@dataclass(frozen=True)
class Evaluator:
    """Plays the trials and the evaluation of one training job, a step at a time."""

    rules: Rules
    size: int
    seed: int
    players_for: EvaluationPlayers

    def go_on(self, state: EvaluationSoFar) -> EvaluationSoFar | Learnt:
        """Play some more games, or return what the training job comes to if there are none left."""
        if state.trials:
            return self.go_on_with_trials(state)
        learner, greedy, planner = self.players_for(
            Learnt(weights=state.weights, exam=state.evaluation)
        )
        if not state.has_played(state.among_greedy, AMONG_GREEDY):
            table = self.table(learner, greedy, EVALUATION_DEALS)
            return replace(state, among_greedy=played_on(state.among_greedy, table, state))
        if not state.has_played(state.among_planners, AMONG_PLANNERS):
            table = self.table(learner, planner, EVALUATION_DEALS)
            return replace(state, among_planners=played_on(state.among_planners, table, state))
        if not state.has_played(state.by_itself, BY_ITSELF):
            table = self.table(learner, learner, EVALUATION_DEALS)
            return replace(state, by_itself=played_on(state.by_itself, table, state))
        score = state.among_greedy
        lost = score.wins * self.size < score.games * self.rules.team_size
        weights = only_shedding(state.weights, self.rules) if lost else state.weights
        return Learnt(weights=weights, exam=state.evaluation)

    def go_on_with_trials(self, state: EvaluationSoFar) -> EvaluationSoFar:
        """Play on in the first unfinished trial, or else keep the bias that won most often.

        The trials have deals of their own, so that picking the best cannot flatter the evaluation.
        """
        trials = list(state.trials)
        for index, trial in enumerate(trials):
            if not state.has_played(trial, IN_A_TRIAL):
                weights = with_shedding_bias(state.weights, SHEDDING_BIASES[index])
                players = self.players_for(Learnt(weights=weights, exam=state.evaluation))
                trials[index] = played_on(trial, self.table(*players[:2], TRIAL_DEALS), state)
                return replace(state, trials=tuple(trials))
        shares = [trial.wins / trial.games for trial in trials]
        best = SHEDDING_BIASES[shares.index(max(shares))]
        return replace(state, weights=with_shedding_bias(state.weights, best), trials=())

    def table(self, learner: Player, others: Player, purpose: str) -> TableSetup:
        players = one_among(learner, others, self.size, self.rules)
        return TableSetup(self.rules, players, derived_seed(self.seed, purpose))


def played_on(score: Score, table: TableSetup, state: EvaluationSoFar) -> Score:
    """Add a step's games at a table to the first player's score there."""
    turns = min(state.turns_practised // (2 * BY_ITSELF), STEP_TURNS)
    games = min(8 * score.games, turns * score.games // max(score.turns, 1))
    tally = play_chunk(table, score.games // table.rotations, table.deals_for(max(games, 1))).tally
    return Score(
        score.games + tally.games,
        score.wins + int(tally["player.wins"][:, 0].sum()),
        score.stalls + int(tally["game.unfinished"].sum()),
        score.turns + int(tally["game.turns"].sum()),
    )


def with_shedding_bias(weights: str, shedding_bias: int) -> str:
    network = Network.from_bytes(unpacked(weights).raw.tobytes())
    network.shedding_bias = shedding_bias
    return packed(network)


def only_shedding(weights: str, rules: Rules) -> str:
    """Replace some weights by those of a player who sheds most cards, and then most points."""
    network, points = Network.zeroed(), empty_game(rules).lookups.points
    network.patience, network.worth = 0, unpacked(weights).worth
    for card in all_cards(rules.cards):
        network.inputs[IN_HAND + card].units[0] = min(points[card], MOST_POINTS)
    network.output.units[0] = -1
    return packed(network)
