"""A table with the learner in every seat, and playing a round at it from level scores."""

from simulator.compiler.intrinsics import call_address, widen
from simulator.compiler.jit import kernel
from simulator.engine.games import compiled_step, deal_round
from simulator.engine.seats import arrange_table, keep_playing, player_at
from simulator.engine.state import GameState, Key, Move, PlayerState
from strategies.features.vocabulary import CHOICE_WORDS, choices_made_with
from strategies.learning.choosing import compiled_learner
from strategies.learning.network import Network
from strategies.learning.plans import LearnerMemory, as_learner


def install_learner(player: PlayerState, network: Network) -> LearnerMemory:
    """Make a player's record the learner's. The network must outlive it."""
    memory = LearnerMemory.within(player.memory)
    player.policy = memory.policy = compiled_learner().address
    memory.network, player.own_choices = network.address, choices_made_with(CHOICE_WORDS)
    return memory


def seat_learners(game: GameState, size: int, network: Network) -> None:
    """Fill a table with learners who have no traits, ready for `take_step`."""
    arrange_table(game.public, game.rules, size)
    for seat, player in enumerate(game.players[:size]):
        game.seating[seat] = player.index = seat
        player.cards = game.rules.hand_size
        install_learner(player, network).step = compiled_step().address


@kernel
def take_step(game: GameState, move: Move) -> Move:
    """Do as the engine's `step` does."""
    return call_address(as_learner(game.players[0].memory).step, (game, widen(move)))


@kernel
def deal_level_round(game: GameState, deal: Key, in_play: int) -> None:
    """Deal a game's first round to the first so many seats, with seat 0 to start."""
    public = game.public
    public.rounds = 0
    if public.playing != (1 << in_play) - 1:
        keep_playing(public, (1 << in_play) - 1)
    for seat in range(public.players):
        public.scores[seat] = as_learner(player_at(game, seat).memory).turn = 0
    deal_round(game, deal, 0)
