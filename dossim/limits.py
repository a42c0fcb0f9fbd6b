"""Defaults and limits of the studies' options, where the command line can read them cheaply."""

from simulator.values import Real, Whole

DEFAULT_TABLE = ("early-double", "wild-hoarder", "colour-first", "greedy")

GAMES = Whole(1, 10**10)
SEED = Whole(0, 2**53 - 1)  # The most that JSON keeps exactly.
PRECISION = Real(0.001, 25)
SECONDS = Real(0, 3_600)
WORKERS = Whole(1, 1_024)
GENERATIONS = Whole(1, 10_000)
ROLLOUTS = Whole(1, 10**7)

MAX_ENTRANTS = 40
MAX_VARIANTS = 20
MAX_CELLS = 900
MAX_STUDIES = 1_000
