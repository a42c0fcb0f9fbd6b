"""Defaults and limits of the studies' options, where the command line can read them cheaply."""

from simulator.config.values import FloatRange, IntRange

DEFAULT_TABLE = ("early-double", "wild-hoarder", "colour-first", "greedy")
PACE, ROUND_PACE = 10.0, 45.0  # Seconds a turn, and to shuffle, deal and score a round.
CARD_PACE = 0.0  # Seconds for each card played, laid or drawn.

GAMES = IntRange(1, 10**10)
SEED = IntRange(0, 2**53 - 1)  # The most that JSON keeps exactly.
PRECISION = FloatRange(0.001, 25)
WORKERS = IntRange(1, 1_024)
GENERATIONS = IntRange(1, 10_000)
CANDIDATES = IntRange(10, 50_000)
ROLLOUTS = IntRange(1, 10**7)

MAX_ENTRANTS = 40
MAX_VARIANTS = 20
MAX_VALUES = 900  # Of one setting in a sweep or a design.
MAX_CELLS = 900
MAX_CELLS_LEARNT = 12  # A larger sweep trains no learner, unless it is asked to.
MAX_STUDIES = 1_000
MAX_GAMES_ON_A_PAGE = 20
