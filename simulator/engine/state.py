"""The engine's state. It is one record, passed by pointer, so that play allocates nothing.

numba checks no index, so each array's length is the most that any allowed rules can need.
"""

from typing import TYPE_CHECKING, Annotated

import numpy as np

from simulator.cards import (
    CARD_CODES,
    MAX_NEW_CARDS,
    NO_CARD,
    RANKS,
    WILD_DOS_RANK,
    Card,
)
from simulator.compiler.records import CACHE_LINE, Array, Int16, Int32, Record, Shape, UInt8, UInt32
from simulator.compiler.wide import WORD_BITS, Wide, WideField
from simulator.config.expressions import MAX_DEPTH
from simulator.config.values import Choice, IntList
from simulator.engine.recording.counters import ClauseCounts, Counters, PlayerCounts
from simulator.rules.answers import MAX_ANSWERS
from simulator.rules.deck import deck_of
from simulator.rules.effects import MAX_CONDITION_STEPS, MAX_EFFECTS
from simulator.rules.new_cards import MAX_NAME_LENGTH
from simulator.rules.options import MAX_PLAYERS, OPTIONS, Rules
from simulator.rules.terms import LIKENESSES, TRIGGERS

CardSet = int  # A mask with bit `card` set for each of the first 64 cards: see cardsets.py.
WideSet = Wide  # Likewise, for all cards. The rest are *high*, and only house rules have them.
HIGH_CARDS = 1 << NO_CARD  # Where a CardSet has to say so, this stands for any of those.
RankSet = int  # A mask with one bit for each rank.
ColourSet = int  # A mask with bit `colour` set for each colour.
Move = int  # A centre card and the cards played on it: see moves.py.
Seat = int  # From 0, in the order in which play begins.
EffectSet = int  # A mask with a bit for each effect, by its place in the rules.
SeatSet = int  # A mask with bit `seat` set for each seat.
Key = np.uint64  # The state of a random number generator: see rng.py.
Address = int  # Of a compiled policy, or of a record.

NOBODY = -1  # In place of a seat.
ALL_COLOURS, NO_COLOUR = 0b01111, 0b10000  # The second is the colour set of NO_CARD.
# What a centre card and a first card share: their colours, and this if they match only by colour.
NO_BONUS_ALONE, SHARINGS = 0b100000, 64
NO_NUMBER = -1
RANK_SETS = 2**WILD_DOS_RANK
LARGEST_DECK = Rules(
    decks=4,
    number_copies=[10] * 10,
    wild_number_copies=10,
    wild_dos_copies=48,
    cards=[{"name": f"New{place}", "wild": True, "copies": 48} for place in range(MAX_NEW_CARDS)],
)
MAX_DECK = len(deck_of(LARGEST_DECK))
MAX_MOVES = 5 * 2**19  # More than any rules have matches, as a test shows.
MOST_EFFECTS_IN_TURN = 1_000  # More stall the round.
BONUS_EFFECT = MAX_EFFECTS  # The place among the effects at which step 6 is described as one.
POLICY_MEMORY_BYTES = 76_000
LOG_WINDOW = 2**16
HISTORY_LENGTH = 2**13

(
    # In these phases, play waits for a decision.
    MUST_DRAW,  # The turn has begun with no match to make, so the only move is PASS.
    MATCHING,  # A move is a match, or PASS to draw or to make no more.
    LAYING,  # A move is a lay, or PASS to lay no more.
    TARGETING,  # This and the next four are the choices that house rules add: see choices.py.
    ACCEPTING,
    ANSWERING,
    DISCARDING,
    JUMPING_IN,
    # In these, a turn goes on by itself.
    STARTING,
    REFILLING,
    ENDING,
    # The round is over.
    WENT_OUT,
    STALLED,
    # The rest are those of resolving.py.
    OPENING,  # a round
    CLOSING,  # a turn
    SETTLING,  # whether anyone has gone out, and then taking up the next effect
    OFFERING,  # it to its player
    BEGINNING,  # it
    AIMING,  # it at its next target
    THREATENING,  # the target, who may answer
    FALLING,  # on the target
    PARTING,  # with cards of a player's choice
    INVITING,  # others to jump in
) = range(23)

ByCard = Annotated[Array[UInt8], Shape(CARD_CODES)]  # 1 or 0: numba has no such array of bools.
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


class ConditionStep(Record):
    operation: int
    argument: float  # A number, or the place of a word.


class EffectData(Record):
    """An effect. Its words are numbered as in effects/firing.py."""

    when: int
    match_sizes: int  # A mask with a bit for each number of cards played that fires it.
    needs_bonus: bool
    has_targets: bool
    picks_opponent: bool
    is_optional: bool
    outlasts_going_out: bool
    draws_until: bool
    misses_turn: bool
    do: int
    who: int
    amount: int  # With `until`, the number of cards that is to be expected.
    up_to: int
    which: int  # From 1, or 0 if it has none.
    harm: int  # To its target, as in `Action.harm`.
    acting_place: int  # Its place among the effects that do more than count.
    answers: int  # A mask with a bit for each that can answer it,
    answering: WideField  # and all the cards that they are given with.
    step_count: int
    cards: ByCard
    until: ByCard
    steps: Annotated[Array[ConditionStep], Shape(MAX_CONDITION_STEPS)]


class AnswerData(Record):
    do: int
    add: int
    cards: ByCard


class CardName(Record):
    """A new card's name, for strategies."""

    key: int  # Its `name_key`.
    length: int
    letters: Annotated[Array[Int32], Shape(MAX_NAME_LENGTH)]


class Lookups(Record):
    """Tables worked out from the rules before play. lookups.py makes and explains them."""

    deck_size: int
    # Each of these spares the usual rules some tests.
    goes_by_rank: bool  # There are no triples, no new cards and no singles by colour.
    lists_matches: bool  # There are high cards, or no simple doubles, so listing.py must find them.
    has_triples: bool
    has_simple_doubles: bool  # There are no triples, and no new card has a number.
    draws_more: bool  # Step 2 may draw more than one card, or fire an effect.
    has_extras: bool  # Effects, choices, cards that stay or a row that is cleared.
    always_resolves: bool  # Even a turn that has fired nothing must end by way of resolving.py.
    is_plain: bool  # It `goes_by_rank`, and has no extras.
    first_phase: int  # Of a round.
    card_codes: int  # Every card of these rules is below this.
    bit: Annotated[Array[CardSet], Shape(CARD_CODES)]  # The set of just that card, unless high.
    points: Annotated[Array[Int16], Shape(CARD_CODES)]
    colours_of: Annotated[Array[UInt8], Shape(CARD_CODES)]
    shared: Annotated[Array[UInt8], Shape(CARD_CODES, CARD_CODES)]
    bonus: Annotated[Array[UInt8], Shape(SHARINGS, CARD_CODES)]
    shed: Annotated[Array[UInt8], Shape(SHARINGS, CARD_CODES)]
    single_bonus: bool
    double_bonus: bool
    copies: Annotated[Array[Int16], Shape(CARD_CODES)]
    ease: Annotated[Array[float], Shape(CARD_CODES)]
    mean_ease: float
    centre_shift: UInt32  # Turns a centre card into the first index of the next three.
    partners: Annotated[Array[CardSet], Shape(WORD_BITS, WORD_BITS)]
    openers: Annotated[Array[CardSet], Shape(WORD_BITS, 2, 64)]
    twin_openers: Annotated[Array[CardSet], Shape(WORD_BITS)]
    reach: Annotated[Array[CardSet], Shape(RANK_SETS)]
    reach_by: Annotated[Array[Reach], Shape(RANK_SETS)]
    twin_reach: Annotated[Array[CardSet], Shape(RANK_SETS)]
    reach_by_byte: Annotated[Array[CardSet], Shape(WORD_BITS // 8, 256)]
    coverage: Annotated[Array[float], Shape(RANK_SETS)]
    deck: Stack
    singles: Annotated[Array[WideField], Shape(CARD_CODES)]
    firsts: Annotated[Array[WideField], Shape(RANKS, RANKS)]
    numbered_new: WideField  # The new cards that have a number.
    seconds: Annotated[Array[WideField], Shape(RANKS, RANKS)]
    thirds: Annotated[Array[WideField], Shape(RANKS, RANKS, RANKS)]
    single_reach: Annotated[Array[WideField], Shape(CARD_CODES)]
    double_reach: Annotated[Array[WideField], Shape(RANKS, RANKS)]
    triple_reach: Annotated[Array[WideField], Shape(RANKS, RANKS, RANKS)]
    effect_count: int
    effects_change_play: bool  # Some effect does more than count.
    fired_by: Annotated[Array[EffectSet], Shape(len(TRIGGERS))]  # Each `when`.
    earning_lays: EffectSet
    allowing: Annotated[Array[EffectSet], Shape(CARD_CODES)]  # Those whose `cards` allow each card.
    effects: Annotated[Array[EffectData], Shape(MAX_EFFECTS + 1)]
    answers: Annotated[Array[AnswerData], Shape(MAX_ANSWERS)]
    alike: Annotated[Array[WideField], Shape(len(LIKENESSES), CARD_CODES)]  # By `which`, and card.
    jumping: WideField  # The cards that a player could jump in with.
    is_shown: ByCard  # When it is drawn.
    is_number_card: ByCard  # It has a number, and is no wild.
    number: Annotated[Array[Int16], Shape(CARD_CODES)]  # NO_NUMBER unless it stands for just one.
    new_names: Annotated[Array[CardName], Shape(MAX_NEW_CARDS)]


class Cards(Record):
    """A hand or the row."""

    held: CardSet  # `distinct_cards` gives the high cards too.
    twice: CardSet  # The cards held more than once.
    size: int
    points: int
    # The centre cards that a hand can match. In its own turn this lags. With `lists_matches`, it
    # is only those that `list_matches` last found.
    reach: CardSet
    count: Annotated[Array[UInt8], Shape(CARD_CODES)]  # By card. There are at most 192 of a kind.


class Firing(Record):
    """An effect that has fired, and waits to be carried out."""

    effect: UInt8
    seat: UInt8  # Of its player.
    card: UInt8


class Pending(Record):
    """The effect that is being carried out."""

    effect: int
    seat: Seat  # Of its player.
    card: Card
    targets: SeatSet  # Still to come. Between turns, those still to be asked if they jump in.
    target: Seat  # On whom it is about to fall,
    sender: Seat  # and who sent it there.
    amount: int


class PublicState(Record):
    """What everyone at the table can see."""

    players: int
    to_play: UInt32  # The seat whose turn it is,
    decider: UInt32  # and the one that must decide now.
    phase: UInt32
    rounds: int  # Played so far in this game.
    turns: int  # In this round, with this one.
    row: Cards
    # The turn so far.
    matched: bool
    drew: bool
    caught: bool  # Without calling "DOS!".
    matches_left: int
    must_use: Card  # The drawn card, where the rules require a match to use it.
    lays: int  # Still owed.
    optional_lays: int  # Of those, the ones that an optional effect earned.
    double_bonuses: int
    unmatched: int  # Centre cards.
    waiting_count: int  # Of the effects in `waiting`,
    waiting_done: int  # and of those at its front that have been taken up.
    # The order of play.
    following: Annotated[Array[UInt8], Shape(MAX_PLAYERS)]  # The next seat after each.
    turns_owed: int  # The skips still to be paid, and one more if `plays_again`.
    plays_again: bool  # Whether an effect has given the next turn to `next_player`.
    next_player: Seat
    # Randomness for strategies and traits. It is apart from the shuffle's, and tells nothing of it.
    player_rng: Key
    round_key: Key  # Where `player_rng` began this round.
    hand_sizes: BySeat  # As of each seat's last turn or forced draw.
    passed_over: BySeat  # The centre cards that each has left unmatched since their last new card.
    scores: BySeat
    score_sign: int  # −1 where the lowest score is best, and otherwise 1.
    teams: int  # Without partners, each player is one.
    sides: BySeat  # For each seat, the set of itself and its partners,
    opponents: BySeat  # and the set of the others who are still in the round.
    playing: SeatSet  # All but those who have been eliminated.
    in_round: SeatSet  # Of those, all but the knocked out,
    in_play: int  # and how many they are.
    direction: int  # 1 up the seats, or −1 down.
    skips: BySeat  # Turns that each is still to miss.
    turns_unmatched: int  # Running, towards clear_row_after.
    # For resolving.py.
    stage: int
    last_move: Move  # Kept only under rules with extras.
    last_cards: int  # The effects that it fired by emptying the hand. They are first in `waiting`.
    gone_out: Seat
    has_outlasted: bool  # The round was won by knocking out the other sides.
    pending: Pending
    staying: Cards  # Played this turn, and to join the row at step 3.
    discarded: UInt32
    discards: Annotated[Array[UInt8], Shape(MAX_DECK + 1)]  # The spare is for `discard`.
    # The effects that wait for the end of this turn. It is last, so that a copy can stop short.
    waiting: Annotated[Array[Firing], Shape(MOST_EFFECTS_IN_TURN + 1)]


class PolicyMemory(Record, alignment=CACHE_LINE):
    """Room for a strategy's parameters and scratch work. The engine never looks inside."""

    space: Annotated[Array[int], Shape(POLICY_MEMORY_BYTES // 8)]


class PlayerState(Record):
    """What only one player can see."""

    hand: Cards
    index: UInt32  # In the order in which the players were given.
    policy: Address
    own_choices: int  # A mask of the phases, from TARGETING on, in which the policy is asked.
    # The traits.
    slip: float
    overlook: float
    forget: float
    colour_blind: float
    has_lapses: bool  # Whether any of those four is above zero.
    cards: int  # Dealt at the start of a round.
    head_start: int
    starting_score: int  # What all the table's head starts come to for this player.
    turns_at_deal: int  # `counts.turns` when this round began.
    # This game so far. They are added to the bucket when it ends.
    counts: PlayerCounts
    played: Annotated[Array[int], Shape(CARD_CODES)]  # Times that each card was played in a match.
    clauses: ClauseCounts  # Over the whole chunk.
    memory: PolicyMemory
    stack: Annotated[Array[float], Shape(MAX_DEPTH)]  # For working out an expression.
    reads_history: bool
    history: Address  # Of the table's History, which is too large to be copied with a position.


class LegalMoves(Record):
    """The moves open at one decision.

    They are usually left implicit, in `centres` and the hand, and visited by `fold_matches` or
    `fold_lays`. They are written out in `moves` only when some must be left out or read twice.
    """

    centres: CardSet  # Those that can be matched, or HIGH_CARDS. It is empty unless a match is due.
    twins: CardSet  # With the next two, the hand's `summary_of`.
    low_ranks: UInt32
    high_ranks: UInt32
    may_pass: bool
    listed: bool  # If so, only the first `count` of `moves` are open.
    count: UInt32
    found: UInt32  # By listing.py, before any were left out,
    listed_centres: WideField  # and the centre cards of those.
    moves: Annotated[Array[UInt32], Shape(MAX_MOVES)]  # Lowest first.


class GameStatistics(Record):
    """What counting.py follows through one game."""

    turns: int  # In the rounds that are over.
    last_hit: int  # The latest turn of the game that hit an opponent, from 1.
    first_winner: Seat  # The lowest seat of the side that won the first round.
    first_step: int  # How far that took them: see FIRST_ROUND_STEPS.
    leader: Seat
    reached_half: bool  # Whether anyone has half the target score, or half the rounds are played.
    behind_at_half: BySeat
    largest_hand: int
    largest_row: int


class PaceValues(Record):
    """How long people take over play, in milliseconds. Only counting.py reads it."""

    turn: Annotated[Array[int], Shape(MAX_PLAYERS)]  # By player, in the order given.
    card: int
    round: int


class LogEntry(Record):
    """One event: see recording/events.py."""

    kind: UInt8
    seat: UInt8
    value: int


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
    deal: Key
    starter: Seat  # Of this round.
    winner: Seat  # The lowest seat of the side that has won the game, or NOBODY.
    bucket: UInt32  # Where this deal is counted.
    logging: bool  # For a replay, or for a strategy that reads the history.
    logged: int  # Events so far. It starts below zero to skip those before the log's window.
    statistics: GameStatistics
    order: Annotated[Array[UInt8], Shape(MAX_PLAYERS)]  # The players round the table in this deal.
    seating: Annotated[Array[UInt8], Shape(MAX_PLAYERS)]  # The player in each seat in this game.
    pile: Stack
    public: PublicState
    rules: RuleValues
    lookups: Lookups
    players: Annotated[Array[PlayerState], Shape(MAX_PLAYERS)]  # In the order given.
    pace: PaceValues
    counters: Counters
    log: Annotated[Array[LogEntry], Shape(LOG_WINDOW)]
    # The same rules with no colour bonus, as a colour-blind player sees them. Set only if needed.
    colourless_rules: RuleValues
    colourless_lookups: Lookups
    history: History
    legal: LegalMoves  # It is last, since most of it is never touched, and so takes no memory.


BYTES_BEFORE_WAITING = PublicState.offset_of("waiting")
