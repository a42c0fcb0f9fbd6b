"""The network that values a position: its inputs, and the whole-number weights that it plays on.

It has one hidden layer, which is the sum of one row of weights for each input that is present. Some
hidden units are plain, and the others come in a group for each colour.
"""

import base64
import zlib
from itertools import accumulate
from typing import Annotated

from simulator.cards import CARD_CODES, COLOUR_COUNT
from simulator.compiler.intrinsics import view_as, view_at
from simulator.compiler.jit import kernel
from simulator.compiler.lifetimes import made_once
from simulator.compiler.records import CACHE_LINE, Array, Int16, Record, Shape
from simulator.compiler.vectors import Vector, at_least, dot, load
from simulator.rules.effects import MAX_EFFECTS

PLAIN_UNITS, COLOURED_UNITS = 32, 8
UNITS = PLAIN_UNITS + COLOUR_COUNT * COLOURED_UNITS

# Whole weights are real ones times these. A value comes out times their product.
INPUT_SCALE, OUTPUT_SCALE = 512, 1024
VALUE_SCALE = INPUT_SCALE * OUTPUT_SCALE

FEW = 4  # Two counts that share a kind of input each stop below this.
COUNTS = 16  # A count has an input for each value, and the last is for any larger one too.
# The first input of each kind. A card's or an effect's is present once for each there is.
(
    IN_HAND,
    IN_ROW,
    EFFECT,  # Fired in this turn, and yet to be carried out.
    KEPT,  # Cards in hand once the turn's lays and penalties are paid.
    LAYS,  # Still owed, plus one. The first is for a player who is about to draw.
    ROW,
    REACH,  # The kinds of centre card that the hand could match, in fours.
    # Of the row's cards, those that the hand could match, times FEW, plus those of a rank that the
    # next player has passed over.
    ROW_MATCHES,
    PASSED_OVER,  # Ranks, by the next player.
    NEXT,  # This and the next five are the other players' hand sizes, after any bonus draws.
    FEWEST,
    AVERAGE,
    MOST,
    PREVIOUS,
    PARTNER,
    IN_PLAY,  # Players who are still in the round.
    JAMMED,  # Turns to go until clear_row_after clears the row.
    # The rest are for choices.py.
    CHOICE,  # Twice its kind, plus one for declining.
    WAIT,  # Other players' turns before the player's own.
    TARGET_PLACE,
    TARGET_CARDS,
    FALLS_ON_PLAYER,  # This and the next are by effect, with step 6 as the last.
    FALLS_ELSEWHERE,
    UNKNOWN_CARDS,  # That the hand is to gain. It may be present a negative number of times.
    KNOCKED_OUT,
    INPUTS,
) = accumulate(
    [0, CARD_CODES, CARD_CODES, MAX_EFFECTS, *[COUNTS] * 18, *[MAX_EFFECTS + 1] * 2, 1, 1]
)


class Layer(Record, alignment=CACHE_LINE):
    units: Annotated[Array[Int16], Shape(UNITS)]


class Network(Record):
    """All that a learner has learnt. The rows for NO_CARD are zero."""

    inputs: Annotated[Array[Layer], Shape(INPUTS)]
    output: Layer
    patience: int  # Turns in a round, after which it just sheds cards rather than stall the game.
    worth: float  # Of one unit of value, as a chance of winning a game from level scores.
    shedding_bias: int  # What each card kept takes from a value, until its patience runs out.


class PlainUnits(Record):
    units: Annotated[Array[Int16], Shape(PLAIN_UNITS)]


class ColouredUnits(Record):
    units: Annotated[Array[Int16], Shape(COLOURED_UNITS)]


class LayerParts(Record):
    """A layer, seen as its groups of units."""

    plain: PlainUnits
    coloured: Annotated[Array[ColouredUnits], Shape(COLOUR_COUNT)]


network_at, parts_of = view_at(Network), view_as(LayerParts)


def packed(network: Network) -> str:
    """Write a network as text, for JSON."""
    return base64.b64encode(zlib.compress(network.raw.tobytes())).decode()


@made_once  # Players' records hold a network's address.
def unpacked(text: str) -> Network:
    return Network.from_bytes(zlib.decompress(base64.b64decode(text)))


@kernel
def counting(first: int, count: int) -> int:
    """Return the input that stands for a count, given the first input of its kind."""
    return first + min(count, COUNTS - 1)


@kernel
def weights_of(network: Network, number: int) -> Vector:
    return load(network.inputs[number])


@kernel
def value_of(network: Network, hidden: Vector) -> int:
    return int(dot(at_least(hidden, 0), load(network.output)))
