"""Random numbers that depend on a key and nothing else. `mix` is SplitMix64's."""

from typing import Any

import numpy as np

from simulator.compiler.jit import kernel

Key = Any  # An unsigned 64-bit number.

STEP = np.uint64(0x9E3779B97F4A7C15)


@kernel
def mix(bits: Key) -> Key:
    bits = (bits ^ (bits >> np.uint64(30))) * np.uint64(0xBF58476D1CE4E5B9)
    bits = (bits ^ (bits >> np.uint64(27))) * np.uint64(0x94D049BB133111EB)
    return bits ^ (bits >> np.uint64(31))


@kernel
def subkey(key: Key, branch: int) -> Key:
    """A key unrelated to its parent and to the parent's other branches."""
    return mix(mix(key) + np.uint64(branch) * STEP)


@kernel
def next_shuffle(state: Key) -> Key:
    """One multiplication a card, by a constant of Steele and Vigna's.

    The top bits of such a generator are sound, and each round takes only a few dozen numbers from
    a start that `subkey` has mixed well.
    """
    return state * np.uint64(0xD1342543DE82EF95) + STEP


@kernel
def randbelow(bits: Key, limit: int) -> Any:
    """A whole number from 0 to limit − 1, from the top of 64 random bits."""
    return np.int64(((bits >> np.uint64(32)) * np.uint64(limit)) >> np.uint64(32))


@kernel
def fraction(bits: Key) -> float:
    """A number from 0 up to, but not including, 1."""
    return np.int64(bits >> np.uint64(11)) * 2.0**-53


@kernel
def next_luck(table: Any) -> Key:
    table.luck += STEP
    return mix(table.luck)
