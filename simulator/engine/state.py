"""The engine's state. It is one record, passed by pointer, so that play allocates nothing.

numba checks no index, so each array's length is the most that any allowed rules can need.
"""

from typing import TYPE_CHECKING, Annotated

import numpy as np

from simulator.cards import CARD_CODES, RANKS, WILD_DOS_RANK, Card
from simulator.compiler.records import Array, Int16, Int32, Record, Shape, UInt8, UInt32
from simulator.config.values import Choice, IntList
from simulator.engine.recording.counters import ClauseCounts, Counters, PlayerCounts
from simulator.rules.deck import deck_of
from simulator.rules.options import MAX_PLAYERS, OPTIONS, Rules

CardSet = int  # A mask with bit `card` set for each card in the set: see cardsets.py.
RankSet = int  # A mask with one bit for each rank.
ColourSet = int  # A mask with bit `colour` set for each colour.
Move = int  # A centre card and the cards played on it: see moves.py.
Seat = int  # From 0, in the order of play.
Key = np.uint64  # The state of a random number generator: see rng.py.
Address = int  # Of a compiled policy, or of a record.

NOBODY = -1  # In place of a seat.
ALL_COLOURS, NO_COLOUR = 0b01111, 0b10000  # The second is the colour set of NO_CARD.
RANK_SETS = 2**WILD_DOS_RANK
MAX_DECK = len(
    deck_of(Rules(decks=4, number_copies=[10] * 10, wild_number_copies=10, wild_dos_copies=48))
)
# Each centre card, with every card and every pair.
MAX_MOVES = CARD_CODES * (CARD_CODES + CARD_CODES * CARD_CODES // 2)
POLICY_MEMORY_BYTES = 20_000
LOG_WINDOW = 2**16
HISTORY_LENGTH = 2**13

BySeat = Annotated[Array[int], Shape(MAX_PLAYERS)]
Stack = Annotated[Array[UInt8], Shape(MAX_DECK)]  # of cards


def option_field(key: str) -> object:
    value_type = OPTIONS[key].value_type
    if isinstance(value_type, IntList):
        return Annotated[Array[int], Shape(value_type.length)]
    return int


def choice_code(key: str, word: str) -> int:
    """Return the number that stands, in RuleValues, for one choice of an option."""
    choice = OPTIONS[key].value_type
    assert isinstance(choice, Choice)
    return choice.words.index(word)


if TYPE_CHECKING:

    class RuleValues(Record, Rules):
        """The rule options as whole numbers. Compare a choice with `choice_code`, not its word."""

else:
    # Made from OPTIONS, so that each option is declared only once.
    option_fields = {key: option_field(key) for key in OPTIONS}
    RuleValues = type("RuleValues", (Record,), {"__annotations__": option_fields})


class Reach(Record):
    """The centre cards that some ranks can match."""

    single: CardSet
    double: CardSet  # with two different ranks


class Lookups(Record):
    """Tables worked out from the rules before play. lookups.py makes and explains them."""

    deck_size: int
    points: Annotated[Array[Int16], Shape(CARD_CODES)]
    colours_of: Annotated[Array[UInt8], Shape(CARD_CODES)]
    bonus: Annotated[Array[UInt8], Shape(NO_COLOUR + 1, 64)]
    shed: Annotated[Array[UInt8], Shape(NO_COLOUR + 1, 64)]
    single_bonus: bool
    double_bonus: bool
    copies: Annotated[Array[Int16], Shape(CARD_CODES)]
    ease: Annotated[Array[float], Shape(CARD_CODES)]
    mean_ease: float
    partners: Annotated[Array[CardSet], Shape(RANKS, 64)]
    openers: Annotated[Array[CardSet], Shape(RANKS, 2, 64)]
    twin_openers: Annotated[Array[CardSet], Shape(RANKS)]
    reach: Annotated[Array[CardSet], Shape(RANK_SETS)]
    reach_by: Annotated[Array[Reach], Shape(RANK_SETS)]
    twin_reach: Annotated[Array[CardSet], Shape(RANK_SETS)]
    coverage: Annotated[Array[float], Shape(RANK_SETS)]
    deck: Stack


class Cards(Record):
    """A hand or the row."""

    held: CardSet
    twice: CardSet  # The cards held more than once.
    size: int
    points: int
    count: Annotated[Array[UInt8], Shape(56)]  # By card. There are at most 192 of a kind.


class PublicState(Record):
    """What everyone at the table can see."""

    players: int
    seat: UInt32  # Whose turn it is.
    turns: int  # In this round, with this one.
    row: Cards
    # The turn so far.
    matched: bool
    drew: bool
    laying: bool
    caught: bool  # Without calling "DOS!".
    matches_left: int
    must_use: Card  # The drawn card, where the rules require a match to use it.
    lays: int  # Still owed.
    double_bonuses: int
    unmatched: int  # Centre cards.
    # Randomness for strategies and traits. It is apart from the shuffle's, and tells nothing of it.
    player_rng: Key
    round_key: Key  # Where `player_rng` began this round.
    hand_sizes: BySeat  # As of each seat's last turn or forced draw.
    scores: BySeat
    discarded: UInt32
    discards: Annotated[Array[UInt8], Shape(MAX_DECK + 1)]  # The spare is for `discard`.


class PolicyMemory(Record):
    """Room for a strategy's parameters and scratch work. The engine never looks inside."""

    space: Annotated[Array[int], Shape(POLICY_MEMORY_BYTES // 8)]


class PlayerState(Record):
    """What only one player can see."""

    hand: Cards
    index: UInt32  # In the order in which the players were given.
    policy: Address
    # The traits.
    slip: float
    overlook: float
    forget: float
    colour_blind: float
    cards: int  # Dealt at the start of a round.
    head_start: int
    # This game so far. They are added to the bucket when it ends.
    counts: PlayerCounts
    played: Annotated[Array[int], Shape(CARD_CODES)]  # Times that each card was played in a match.
    clauses: ClauseCounts  # Over the whole chunk.
    memory: PolicyMemory
    reads_history: bool
    history: Address  # Of the table's History, which is too large to be copied with a position.


class LegalMoves(Record):
    """The moves open at one decision.

    They are usually left implicit, in `centres` and the hand, and visited by `fold_matches` or
    `fold_lays`. They are written out in `moves` only when some must be left out or read twice.
    """

    centres: CardSet  # The centre cards that can be matched. It is empty when a lay is due.
    twins: CardSet  # With the next two, the hand's `summary_of`.
    low_ranks: UInt32
    high_ranks: UInt32
    may_pass: bool
    listed: bool  # If so, only the first `count` of `moves` are open.
    count: UInt32
    moves: Annotated[Array[UInt32], Shape(MAX_MOVES)]  # Lowest first.


class GameStatistics(Record):
    """What counting.py follows through one game."""

    turns: int
    leader: Seat
    reached_half: bool  # Whether anyone has half of the target score.
    behind_at_half: BySeat
    largest_hand: int
    largest_row: int


class LogEntry(Record):
    """One event: see recording/events.py."""

    kind: UInt8
    seat: UInt8
    value: Int32


class History(Record):
    """The events of this round that everyone saw: see recording/events.py.

    Event number N is at place N % HISTORY_LENGTH, so a very long round loses its oldest.
    """

    count: int
    kinds: Annotated[Array[UInt8], Shape(HISTORY_LENGTH)]
    seats: Annotated[Array[UInt8], Shape(HISTORY_LENGTH)]
    values: Annotated[Array[Int32], Shape(HISTORY_LENGTH)]
    turns: Annotated[Array[Int32], Shape(HISTORY_LENGTH)]


class GameState(Record):
    """Everything about one table, hidden cards included. No strategy is given it."""

    shuffle_rng: Key
    in_pile: UInt32
    bucket: UInt32  # Where this deal is counted.
    logging: bool  # For a replay, or for a strategy that reads the history.
    logged: int  # Events so far. It starts below zero to skip those before the log's window.
    rounds: int  # Played so far in this game.
    statistics: GameStatistics
    order: Annotated[Array[UInt8], Shape(MAX_PLAYERS)]  # The players round the table in this deal.
    seating: Annotated[Array[UInt8], Shape(MAX_PLAYERS)]  # The player in each seat in this game.
    pile: Stack
    public: PublicState
    rules: RuleValues
    lookups: Lookups
    players: Annotated[Array[PlayerState], Shape(MAX_PLAYERS)]  # In the order given.
    legal: LegalMoves
    counters: Counters
    log: Annotated[Array[LogEntry], Shape(LOG_WINDOW)]
    # The same rules with no colour bonus, as a colour-blind player sees them. Set only if needed.
    colourless_rules: RuleValues
    colourless_lookups: Lookups
    history: History
