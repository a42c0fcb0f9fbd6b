"""The engine's state, as numpy records. numba passes them by pointer and allocates nothing.

numba checks no index, so each array's length is the most that any allowed rules can need.
"""

from typing import Any

import numba
import numpy as np

from simulator.cards import CARD_CODES, WILD_DOS_RANK
from simulator.config.values import IntList
from simulator.results.tallies import BUCKET, MAX_WHEN_RULES, SHEET
from simulator.rules.options import MAX_PLAYERS, OPTIONS, Rules, deck_of

# For annotations: mypy cannot see a record's fields.
Cards = Any
GameState = Any
Lookups = Any
LegalMoves = Any
PlayerState = Any
PublicState = Any

NOBODY = -1
ALL_COLOURS, NO_COLOUR = 0b01111, 0b10000  # Sets of colours. The second is NO_CARD's own.
RANKS = WILD_DOS_RANK + 1
RANK_SETS = 2**WILD_DOS_RANK
MAX_DECK = len(
    deck_of(Rules(decks=4, number_copies=[10] * 10, wild_number_copies=10, wild_dos_copies=48))
)
MAX_MOVES = CARD_CODES * (
    CARD_CODES + CARD_CODES * CARD_CODES // 2
)  # Each centre card, with every card and pair.
MAX_PARAMETERS = 512
MAX_PROGRAM = 2048
MAX_DEPTH = 64
LOG_WINDOW = 2**16


def record(**fields: Any) -> np.dtype[Any]:
    """A field is a type, or a tuple of a type and a shape."""
    return np.dtype(list(fields.items()), align=True)


# A hand or the row. A set of cards is a 64-bit mask with bit `card` set for each.
CARDS = record(
    held=np.int64,
    twice=np.int64,  # The cards held more than once.
    size=np.int64,
    points=np.int64,
    count=(np.uint8, 56),  # At most 192 of a kind.
)

# The rules, and tables made from them. lookups.py says what each table holds.
LOOKUPS = record(
    **{
        key: (np.int64, option.kind.length) if isinstance(option.kind, IntList) else np.int64
        for key, option in OPTIONS.items()
    },
    deck_size=np.int64,
    worth=(np.int16, CARD_CODES),
    colours_of=(np.uint8, CARD_CODES),
    bonus=(np.uint8, (NO_COLOUR + 1, 64)),
    shed=(np.uint8, (NO_COLOUR + 1, 64)),
    single_bonus=np.bool_,
    double_bonus=np.bool_,
    copies=(np.int16, CARD_CODES),
    ease=(np.float64, CARD_CODES),
    usual_ease=np.float64,
    partners=(np.int64, (RANKS, 64)),
    openers=(np.int64, (RANKS, 2, 64)),
    twin_openers=(np.int64, RANKS),
    reach=(np.int64, RANK_SETS),
    reach_by=(record(single=np.int64, double=np.int64), RANK_SETS),
    twin_reach=(np.int64, RANK_SETS),
    coverage=(np.float64, RANK_SETS),
    deck=(np.uint8, MAX_DECK),
)

# What everyone can see.
TABLE = record(
    size=np.int64,
    seat=np.uint32,  # Whose turn it is.
    turns=np.int64,  # In this round, with this one.
    row=CARDS,
    # The turn so far.
    matched=np.bool_,
    drew=np.bool_,
    laying=np.bool_,
    caught=np.bool_,  # Without calling "DOS!".
    matches_left=np.int64,
    must_use=np.int64,  # The drawn card, where the rules require it.
    lays=np.int64,  # Still owed.
    double_bonuses=np.int64,
    unmatched=np.int64,
    # Chance for strategies and traits, apart from the shuffle's.
    luck=np.uint64,
    round_luck=np.uint64,
    hand_sizes=(np.int64, MAX_PLAYERS),  # As of each seat's last turn or forced draw.
    scores=(np.int64, MAX_PLAYERS),
    discarded=np.uint32,
    discards=(np.uint8, MAX_DECK + 1),  # One spare, for a single's missing second card.
)

# What only this player can see.
PLAYER = record(
    hand=CARDS,
    index=np.uint32,  # In the order given.
    chooser=np.int64,  # An address.
    slip=np.float64,
    overlook=np.float64,
    forget=np.float64,
    cards=np.int64,
    head_start=np.int64,
    # This game so far.
    counts=BUCKET["players"].base,
    played=(np.int64, CARD_CODES),  # Times that each card was played in a match.
    # The strategy's own.
    helper=np.int64,
    decisions=np.int64,
    fired=(np.int64, MAX_WHEN_RULES),
    parameters=(np.float64, MAX_PARAMETERS),
    program=(np.uint16, MAX_PROGRAM),
)

# Room to plan a turn in. strategies/planning.py explains it.
PLAN = record(
    first=np.int64,
    hand=CARDS,
    using=(np.int64, 64),
    shedding=(np.int64, 5),
    levels=(
        record(
            matches=np.int64,
            beyond=np.int64,
            untried=np.int64,
            open=np.int64,
            move=np.int64,
            highest=np.int64,
        ),
        MAX_DEPTH + 2,
    ),
    on=(np.int64, 64),
    moves=(np.int64, 64),
)

# The moves open to the player, lowest first, and room for their strategy to think in.
OFFER = record(
    centres=np.int64,  # The centre cards that they can match; none when they are to lay.
    twins=np.int64,  # With the next two, the hand's `summary_of`.
    low_ranks=np.uint32,
    high_ranks=np.uint32,
    may_pass=np.bool_,
    listed=np.bool_,  # If so, only the first `count` of `moves` are open.
    planned=np.bool_,  # If so, `plan` has been worked out.
    count=np.uint32,
    plan=PLAN,
    applied=np.int64,  # A bit for each `when` rule that applied at this decision.
    stack=(np.float64, MAX_DEPTH),
    moves=(np.uint32, MAX_MOVES),
)

GAME = record(
    shuffle=np.uint64,
    in_pile=np.uint32,
    bucket=np.uint32,
    logging=np.bool_,
    logged=np.int64,  # Starts below zero to skip the events before the window.
    # This game so far, for the tallies.
    rounds=np.int64,
    turns=np.int64,
    leader=np.int64,
    reached_half=np.bool_,
    behind_at_half=(np.int64, MAX_PLAYERS),
    largest_hand=np.int64,
    largest_row=np.int64,
    order=(np.uint8, MAX_PLAYERS),  # The players round the table in this deal.
    seating=(np.uint8, MAX_PLAYERS),  # The player in each seat in this game.
    pile=(np.uint8, MAX_DECK),
    table=TABLE,
    rules=LOOKUPS,
    players=(PLAYER, MAX_PLAYERS),
    offer=OFFER,
    sheet=SHEET,
    log=(np.int32, LOG_WINDOW),
)

# A row of --save-games. Seats, scores and the winner go by player, in the order given.
GAME_ROW = record(
    winner=np.int64,
    rounds=np.int64,
    turns=np.int64,
    seats=(np.int64, MAX_PLAYERS),
    scores=(np.int64, MAX_PLAYERS),
)

CHOOSER = numba.int64(*map(numba.from_dtype, (PLAYER, TABLE, LOOKUPS, OFFER)))


def code(key: str, word: str) -> int:
    """The number under which LOOKUPS holds one choice of an option."""
    return int(OPTIONS[key].kind.words.index(word))  # type: ignore[attr-defined]
