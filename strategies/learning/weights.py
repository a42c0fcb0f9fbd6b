"""The real-valued weights that training adjusts, and rounding them into a network to play on.

The colours share their weights, so that what is learnt of red is learnt of blue. An input has one
set of weights for the units of its own colour, and one for those of any other.
"""

from typing import Annotated

from simulator.cards import COLOUR_COUNT
from simulator.compiler.jit import kernel
from simulator.compiler.records import CACHE_LINE, Array, Float32, Int16, Record, Shape
from simulator.compiler.vectors import Vector, at_least, at_most, dot, load, store, where_positive
from strategies.learning.network import (
    COLOURED_UNITS,
    INPUT_SCALE,
    INPUTS,
    OUTPUT_SCALE,
    PLAIN_UNITS,
    Layer,
    Network,
    parts_of,
)

COLOURLESS = COLOUR_COUNT  # In place of a colour.
LARGEST_WEIGHT = 4.0  # So that sums of whole weights fit in 16 bits.
LARGEST_ERROR = 4.0
USUAL_CROWD = 19  # Inputs. More make a larger sum, and so would make a larger step.
PLAIN_OUTPUT_RATE, COLOURED_OUTPUT_RATE = 0.1, 0.025  # As shares of the inputs' rate of learning.


class Plain(Record, alignment=CACHE_LINE):
    units: Annotated[Array[Float32], Shape(PLAIN_UNITS)]


class Coloured(Record):
    units: Annotated[Array[Float32], Shape(COLOURED_UNITS)]


ByColour = Annotated[Array[Coloured], Shape(COLOUR_COUNT + 1)]


class Row(Record):
    """The weights of one input, and of its twins in the other colours."""

    plain: Plain
    own: Coloured
    other: Coloured


class Weights(Record):
    """A network in training."""

    rows: Annotated[Array[Row], Shape(INPUTS)]
    output: Row  # It has no colour of its own.
    # The hidden layer of the position that was last valued, and the steps for its inputs.
    plain: Plain
    coloured: ByColour
    own_steps: ByColour
    other_steps: ByColour
    # By input.
    row_of: Annotated[Array[Int16], Shape(INPUTS)]
    colour_of: Annotated[Array[Int16], Shape(INPUTS)]


class Term(Record):
    """One input of a position, and how many times it is added."""

    number: Int16
    times: Int16


@kernel
def estimate(weights: Weights, terms: Array[Term], start: int, end: int) -> float:
    """Value the position that some terms describe, and keep its hidden layer for `correct`."""
    plain, every = load(weights.output.plain) * 0, load(weights.output.other) * 0
    for colour in range(COLOUR_COUNT + 1):
        store(weights.coloured[colour], every)
    for index in range(start, end):
        number, times = terms[index].number, terms[index].times
        row, own = weights.rows[weights.row_of[number]], weights.coloured[weights.colour_of[number]]
        plain += load(row.plain) * times
        every += load(row.other) * times
        store(own, load(own) + (load(row.own) - load(row.other)) * times)
    store(weights.plain, plain)
    active = every * 0
    for colour in range(COLOUR_COUNT):
        store(weights.coloured[colour], load(weights.coloured[colour]) + every)
        active += at_least(load(weights.coloured[colour]), 0)
    output = weights.output
    return dot(at_least(plain, 0), load(output.plain)) + dot(active, load(output.other))


@kernel
def nudge(record: Record, step: Vector) -> None:
    store(record, load(record) + step)


@kernel
def work_out_steps(weights: Weights, step: float) -> None:
    """Work out how an input of each colour should move its weights for the coloured units."""
    whole = load(weights.output.other) * step
    total = whole * 0
    for colour in range(COLOUR_COUNT):
        store(weights.own_steps[colour], where_positive(load(weights.coloured[colour]), whole))
        total += load(weights.own_steps[colour])
    for colour in range(COLOUR_COUNT):
        others = total - load(weights.own_steps[colour])
        store(weights.other_steps[colour], others * (1 / (COLOUR_COUNT - 1)))
    store(weights.other_steps[COLOURLESS], total)


@kernel
def correct(
    weights: Weights, terms: Array[Term], start: int, end: int, error: float, rate: float
) -> None:
    """Take a step of gradient descent, given how far `estimate` has just fallen short."""
    present = 0
    for index in range(start, end):
        present += terms[index].times
    crowd = max(1.0, present / USUAL_CROWD)
    step = rate * min(max(error, -LARGEST_ERROR), LARGEST_ERROR) / (crowd * crowd * crowd)
    output, hidden = weights.output, load(weights.plain)
    plain_step = where_positive(hidden, load(output.plain) * step)
    work_out_steps(weights, step)
    nudge(output.plain, at_least(hidden, 0) * (PLAIN_OUTPUT_RATE * step))
    for colour in range(COLOUR_COUNT):
        nudge(
            output.other,
            at_least(load(weights.coloured[colour]), 0) * (COLOURED_OUTPUT_RATE * step),
        )
    for index in range(start, end):
        number, times = terms[index].number, terms[index].times
        row, colour = weights.rows[weights.row_of[number]], weights.colour_of[number]
        nudge(row.plain, plain_step * times)
        nudge(row.own, load(weights.own_steps[colour]) * times)
        nudge(row.other, load(weights.other_steps[colour]) * times)


@kernel
def scaled(weights: Record, scale: int) -> Vector:
    return at_most(at_least(load(weights), -LARGEST_WEIGHT), LARGEST_WEIGHT) * scale


@kernel
def round_row(layer: Layer, row: Row, own_colour: int, scale: int) -> None:
    parts = parts_of(layer)
    store(parts.plain, scaled(row.plain, scale))
    for colour in range(COLOUR_COUNT):
        store(parts.coloured[colour], scaled(row.other, scale))
    if own_colour != COLOURLESS:
        store(parts.coloured[own_colour], scaled(row.own, scale))


@kernel
def round_weights(network: Network, weights: Weights) -> None:
    """Write the weights into a network, as whole numbers."""
    for number in range(INPUTS):
        row = weights.rows[weights.row_of[number]]
        round_row(network.inputs[number], row, weights.colour_of[number], INPUT_SCALE)
    round_row(network.output, weights.output, COLOURLESS, OUTPUT_SCALE)
