"""Decisions a second, forced ones included, of the nearest published engines under random play."""

import random
import time

SECONDS = 1.5


def open_spiel_rate(players: int) -> float:
    """The whole game runs in C++. Only that is timed, not the counting of its decisions."""
    import pyspiel

    game = pyspiel.load_game("crazy_eights", {"players": players})
    bots = [pyspiel.make_uniform_random_bot(seat, seat) for seat in range(players)]
    decisions, seconds = 0, 0.0
    while seconds < SECONDS:
        state = game.new_initial_state()
        start = time.perf_counter()
        pyspiel.evaluate_bots(state, bots, random.getrandbits(30))
        seconds += time.perf_counter() - start
        decisions += sum(step.player >= 0 for step in state.full_history())
    return decisions / seconds


def rlcard_rate(players: int) -> float:
    """The bare game, without the observations that RLCard's environment encodes for learners."""
    from rlcard.games.uno.game import UnoGame

    game, decisions, start = UnoGame(num_players=players), 0, time.perf_counter()
    while time.perf_counter() - start < SECONDS:
        state, _ = game.init_game()
        while not game.is_over():
            state, _ = game.step(random.choice(state["legal_actions"]))
            decisions += 1
    return decisions / (time.perf_counter() - start)
