"""Defaults and limits that are needed in more than one place, and are quick to import."""

from simulator.config.values import FloatRange, IntRange

DEFAULT_TABLE = ("early-double", "wild-hoarder", "colour-first", "greedy")
PACE, ROUND_PACE = 10.0, 45.0  # Seconds a turn, and to shuffle, deal and score a round.
CARD_PACE = 0.0  # Seconds for each card played, laid or drawn.

DEFAULT_GAMES, RUN_GAMES, HANDICAP_GAMES = 20_000, 1_000_000, 40_000  # At each table.
MANY_TABLES = 50  # Beyond this, each table of a tournament gets half as many games by default.
DEFAULT_GENERATIONS, TRIAL_GAMES = 100, 250  # Of `tune`.

GAMES = IntRange(1, 10**10)
SEED = IntRange(0, 2**53 - 1)  # The most that JSON keeps exactly.
PRECISION = FloatRange(0.001, 25)
WORKERS = IntRange(1, 1_024)

MAX_ENTRANTS = 40
MAX_VARIANTS = 20
MAX_VALUES = 900  # Of one setting in a sweep or a design.
MAX_CELLS = 900
MAX_CELLS_LEARNT = 12  # A larger sweep trains no learner, unless it is asked to.
MAX_STUDIES = 1_000
MAX_GAMES_ON_A_PAGE = 20
