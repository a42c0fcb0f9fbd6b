"""Random numbers that depend on a key and nothing else.

A seed gives each deal a key, and a deal gives keys for its seating and for each round. So any game
can be played on its own, and a strategy's random choices never change a shuffle.
"""

import numpy as np

from simulator.compiler.jit import kernel
from simulator.engine.state import Key, PublicState

STEP = np.uint64(0x9E3779B97F4A7C15)


@kernel
def mix(bits: Key) -> Key:
    """Scramble 64 bits, by the output function of SplitMix64."""
    bits = (bits ^ (bits >> np.uint64(30))) * np.uint64(0xBF58476D1CE4E5B9)
    bits = (bits ^ (bits >> np.uint64(27))) * np.uint64(0x94D049BB133111EB)
    return bits ^ (bits >> np.uint64(31))


@kernel
def subkey(key: Key, branch: int) -> Key:
    """Derive a key that is unrelated to its parent and to the parent's other branches."""
    return mix(mix(key) + np.uint64(branch) * STEP)


@kernel
def deal_key(seed: int, deal_number: int) -> Key:
    return subkey(np.uint64(seed), deal_number)


@kernel
def seating_key(deal: Key) -> Key:
    return subkey(deal, 0)


@kernel
def shuffle_key(deal: Key, round_number: int) -> Key:
    return subkey(deal, 2 * round_number + 1)


@kernel
def players_key(deal: Key, round_number: int) -> Key:
    return subkey(deal, 2 * round_number + 2)


@kernel
def next_shuffle(state: Key) -> Key:
    """Advance the shuffle's linear congruential generator. The multiplier is Steele and Vigna's.

    The top bits of such a generator are sound, and each round takes only a few dozen numbers from
    a start that `subkey` has mixed well.
    """
    return state * np.uint64(0xD1342543DE82EF95) + STEP


@kernel
def next_player_bits(public: PublicState) -> Key:
    """Advance the generator that strategies and traits share, and return 64 random bits."""
    public.player_rng += STEP
    return mix(public.player_rng)


@kernel
def randbelow(bits: Key, limit: int) -> int:
    """Turn 64 random bits into a whole number from 0 to limit − 1, using the top ones."""
    return int(np.int64(((bits >> np.uint64(32)) * np.uint64(limit)) >> np.uint64(32)))


@kernel
def uniform(bits: Key) -> float:
    """Turn 64 random bits into a number from 0 up to, but not including, 1."""
    return np.int64(bits >> np.uint64(11)) * 2.0**-53
