"""The counters behind every statistic. counting.py adds to them, and a Tally is read from them.

They are whole numbers only, so that chunks merge exactly, and are kept apart in 64 buckets, by deal
number mod 64. Buckets are independent of each other, so their spread gives an interval for any
statistic. Two tables with one seed put the same deals in the same bucket, so that holds for any
paired difference too.
"""

from typing import Annotated

from simulator.cards import RANKS
from simulator.compiler.records import Array, Record, Shape
from simulator.rules.answers import MAX_ANSWERS
from simulator.rules.effects import MAX_EFFECTS
from simulator.rules.options import MAX_PLAYERS

BUCKETS = 64
MAX_CLAUSES = 60

# A histogram has a bin for each value below its `exact` limit, then 32 bins for each doubling.
BINS_PER_DOUBLING = 32
EXACT_VALUES, VALUE_BINS = 512, 1024
EXACT_LENGTHS, LENGTH_BINS = 64, 640
# Playing time is binned as a length is, in ticks. This many make every whole minute up to 64 an
# edge between two bins, so the games that overrun such a figure are counted exactly.
TICKS_PER_MINUTE = 64

# Games are told apart by how far their first round took its winner, in equal steps towards the
# target score. The last step is for those who reached it.
FIRST_ROUND_STEPS = 16

ByStepAndSide = Annotated[Array[int], Shape(FIRST_ROUND_STEPS, MAX_PLAYERS)]
ByRank = Annotated[Array[int], Shape(RANKS)]
ByPlayerAndSeat = Annotated[Array[int], Shape(MAX_PLAYERS, MAX_PLAYERS)]
TableHistogram = Annotated[Array[int], Shape(VALUE_BINS)]
PlayerHistograms = Annotated[Array[int], Shape(MAX_PLAYERS, VALUE_BINS)]

# An extreme packs a value above the number of the game that set it, inverted, so that taking the
# maximum keeps the largest value and, among equals, the earliest game. Zero means there is none.
Extreme = int
GAME_BITS = 38
LAST_GAME = 2**GAME_BITS - 1


class PlayerCounts(Record):
    """What one player did. Partners are each credited with what their team wins and scores."""

    wins: int
    round_wins: int
    starts: int  # rounds that the player started, stalled ones too
    start_wins: int  # those of them that the player won
    turns: int
    matches: int
    doubles: int
    triples: int
    bonuses: int
    wild_dos: int  # played in matches
    wild_numbers: int  # played in matches
    wilds_kept: int  # turns that ended with a Wild # or Wild DOS in the hand
    draws: int  # turns in which the player drew, by choice or for want of a match
    cards_drawn: int  # for any reason, after the deal
    lays: int
    missed_calls: int
    points: int  # that opponents held in the rounds won
    rounds_lost: int  # in which an opponent went out while the player was still in the game
    points_left: int  # in the hand, in those rounds
    final_score: int
    answers: int
    jump_ins: int  # each is one of `turns` too
    knock_outs: int  # times that the player was knocked out
    cards_parted: int  # answered with, discarded, given or stolen from the player


class SeatCounts(Record):
    """What was won from one seat, whoever sat there."""

    wins: int
    round_wins: int


class ClauseCounts(Record):
    """How often the `when` clauses of one player's TOML strategy applied."""

    decisions: int  # at which the strategy was asked
    fired: Annotated[Array[int], Shape(MAX_CLAUSES)]  # those at which each applied to some move


class Bucket(Record):
    """The counts from one bucket of deals."""

    games: int
    unfinished: int
    rounds: int  # stalled ones too
    turns: int
    points: int
    wild_points: int  # the part of `points` that came from wilds
    starter_round_wins: int
    starter_game_wins: int  # by the side of seat 0, which starts the first round
    lead_changes: int  # a new sole leader after a round, other than the game's first
    comebacks: int  # the winner trailed at halfway
    winning_margin: int  # over the runner-up, added up over finished games
    shutouts: int  # games in which some player won no round
    turns_with_choice: int  # began with more than one distinct match on offer
    turns_without_match: int  # began with none
    dead_row_turns: int  # began with none on offer to anyone at the table
    turns_with_hit: int  # made an opponent draw, miss a turn, lose their hand or score worse
    short_rounds: int  # were won before some player had had two turns
    largest_hand: int  # each game's largest, added up
    largest_row: int  # likewise
    reshuffles: int
    effects: Annotated[Array[int], Shape(MAX_EFFECTS)]  # times that each was carried out
    answers: Annotated[Array[int], Shape(MAX_ANSWERS)]  # times that each was given
    players: Annotated[Array[PlayerCounts], Shape(MAX_PLAYERS)]  # in the order given
    seats: Annotated[Array[SeatCounts], Shape(MAX_PLAYERS)]
    first_round_wins: ByStepAndSide  # counting the sides from the starter's
    game_wins_after: ByStepAndSide  # counting the sides from the first round's winner's
    game_turns: Annotated[Array[int], Shape(LENGTH_BINS)]  # a histogram
    game_times: Annotated[Array[int], Shape(LENGTH_BINS)]  # a histogram, of whole ticks overrun


class Histograms(Record):
    """The distributions that need no interval, and so are not kept by bucket."""

    round_turns: TableHistogram
    game_rounds: TableHistogram
    round_points: PlayerHistograms  # of the rounds that the player won
    points_left: PlayerHistograms  # of the rounds that the player lost
    final_scores: PlayerHistograms  # from 0 up
    final_scores_below: PlayerHistograms  # how far the others were below 0


class Extremes(Record):
    """The games that are worth replaying."""

    longest: Extreme  # in turns
    comeback: Extreme  # points behind at halfway
    first_of_length: Annotated[Array[Extreme], Shape(LENGTH_BINS)]  # to find a typical game
    first_stalled: Annotated[Array[Extreme], Shape(BUCKETS)]  # in each bucket, as a sample


class Counters(Record):
    """All that is counted in one chunk of games."""

    buckets: Annotated[Array[Bucket], Shape(BUCKETS)]
    histograms: Histograms
    extremes: Extremes


class CardBucket(Record):
    """What dealt_cards.py counts in one bucket of deals."""

    dealt: ByRank
    dealt_to_winner: ByRank  # of the round
    drawn: ByRank
    played: ByRank
    laid: ByRank
    answered: ByRank
    left: ByRank  # in the hands of a round's losers
    # A side is known by its lowest seat, and the player there. Only a game's first round counts.
    round_winners: ByPlayerAndSeat
    game_winners: ByPlayerAndSeat
    same_round_winner: int  # games whose second playing had the same, or likewise none
    same_game_winner: int


class CardCounters(Record):
    buckets: Annotated[Array[CardBucket], Shape(BUCKETS)]


class GameRow(Record):
    """One game, for --save-games. Seats, scores and the winner go by player, in the order given."""

    winner: int
    rounds: int
    turns: int
    seats: Annotated[Array[int], Shape(MAX_PLAYERS)]
    scores: Annotated[Array[int], Shape(MAX_PLAYERS)]
