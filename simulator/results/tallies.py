"""What is counted while games are played: whole numbers only, so that chunks merge exactly.

Counters are kept apart in 64 buckets, by deal number mod 64. Buckets are independent of each
other, so their spread gives an interval for any statistic, and since two tables with one seed put
the same deals in the same bucket, for any paired difference too.
"""

from dataclasses import dataclass
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from simulator.rules.options import MAX_PLAYERS

Counts = NDArray[np.int64]

BUCKETS = 64
MAX_WHEN_RULES = 60

GAME_COUNTERS = (
    "games",
    "unfinished",
    "rounds",  # stalled ones too
    "turns",
    "points",
    "wild_points",  # the part of `points` that came from wilds
    "starter_round_wins",
    "starter_game_wins",  # by seat 0, which starts the first round
    "lead_changes",  # a new sole leader after a round, other than the game's first
    "comebacks",  # the winner trailed when someone first reached half the target
    "winning_margin",  # over the runner-up, added up over finished games
    "shutouts",  # games in which some player won no round
    "turns_with_choice",  # began with more than one distinct match on offer
    "turns_without_match",  # began with none
    "short_rounds",  # were won before some player had had two turns
    "largest_hand",  # each game's largest, added up
    "largest_row",  # likewise
    "reshuffles",
)
PLAYER_COUNTERS = (
    "wins",
    "round_wins",
    "turns",
    "matches",
    "doubles",
    "bonuses",
    "wild_dos",  # played in matches
    "wild_numbers",  # played in matches
    "draws",  # turns in which the player drew for want of a match
    "lays",
    "missed_calls",
    "points",  # scored
    "points_left",  # in the hand when someone else went out
    "final_score",
)
SEAT_COUNTERS = ("wins", "round_wins")

# A histogram has a bin for each value below its `exact` limit, then 32 bins for each doubling.
BINS_PER_DOUBLING = 32
EXACT_VALUES, VALUE_BINS = 512, 1024
EXACT_LENGTHS, LENGTH_BINS = 64, 640
TABLE_HISTOGRAMS = ("round_turns", "game_rounds")
PLAYER_HISTOGRAMS = (
    "round_points",  # of the rounds that the player won
    "points_left",  # of the rounds that someone else won
    "final_scores",
)

# A record packs a value above the game that set it, inverted, so that taking the maximum keeps
# the largest value and, among equals, the earliest game. Zero means that there is none.
GAME_BITS = 38
LAST_GAME = 2**GAME_BITS - 1
RECORDS = ("longest", "comeback")  # turns; points behind when someone first reached half the target


def counters(names: tuple[str, ...], *shape: int) -> list[Any]:
    return [(name, np.int64, shape) for name in names]


BUCKET = np.dtype(
    [
        *counters(GAME_COUNTERS),
        ("players", counters(PLAYER_COUNTERS), MAX_PLAYERS),
        ("seats", counters(SEAT_COUNTERS), MAX_PLAYERS),
        ("game_turns", np.int64, LENGTH_BINS),
    ],
    align=True,
)
SHEET = np.dtype(
    [
        ("buckets", BUCKET, BUCKETS),
        *counters(TABLE_HISTOGRAMS, VALUE_BINS),
        *counters(PLAYER_HISTOGRAMS, MAX_PLAYERS, VALUE_BINS),
        *counters(RECORDS),
        ("first_of_length", np.int64, LENGTH_BINS),
    ],
    align=True,
)


def bin_edges(exact: int, bins: int) -> Counts:
    """Bin i holds the values from edges[i] up to, but not including, edges[i + 1]."""
    doubling, step = np.divmod(np.arange(bins + 1 - exact), BINS_PER_DOUBLING)
    coarse = (exact + step * exact // BINS_PER_DOUBLING) << doubling
    return np.concatenate([np.arange(exact), coarse])


VALUE_EDGES = bin_edges(EXACT_VALUES, VALUE_BINS)
LENGTH_EDGES = bin_edges(EXACT_LENGTHS, LENGTH_BINS)


@dataclass(frozen=True)
class Tally:
    """The counts from deals 0 to `deals` − 1 at one table, or from one chunk of them.

    name                 shape
    game.COUNTER         buckets
    player.COUNTER       buckets × players, in the order given
    seat.COUNTER         buckets × seats
    lengths.game_turns   buckets × LENGTH_BINS
    histogram.NAME       VALUE_BINS, or players × VALUE_BINS
    when.decisions       players: how often each TOML strategy was asked
    when.fired           players × MAX_WHEN_RULES: at how many of those a rule applied to some move
    record.NAME          one packed record, or one for each length bin
    """

    deals: int
    counts: dict[str, Counts]

    @classmethod
    def from_sheet(cls, deals: int, sheet: Any, players: Any) -> Self:
        """Read the engine's records: a SHEET, and the players' own for their `when` rules."""
        size, buckets = len(players), sheet["buckets"]
        counts = {
            **{f"game.{name}": buckets[name] for name in GAME_COUNTERS},
            **{f"player.{name}": buckets["players"][name][:, :size] for name in PLAYER_COUNTERS},
            **{f"seat.{name}": buckets["seats"][name][:, :size] for name in SEAT_COUNTERS},
            "lengths.game_turns": buckets["game_turns"],
            **{f"histogram.{name}": sheet[name] for name in TABLE_HISTOGRAMS},
            **{f"histogram.{name}": sheet[name][:size] for name in PLAYER_HISTOGRAMS},
            **{f"when.{name}": players[name] for name in ("decisions", "fired")},
            **{f"record.{name}": sheet[name] for name in (*RECORDS, "first_of_length")},
        }
        return cls(deals, {name: np.array(array) for name, array in counts.items()})

    @classmethod
    def empty(cls, players: int) -> Self:
        when = np.zeros(players, counters(("decisions",)) + counters(("fired",), MAX_WHEN_RULES))
        return cls.from_sheet(0, np.zeros((), SHEET), when)

    def __getitem__(self, name: str) -> Counts:
        return self.counts[name]

    def __add__(self, other: "Tally") -> "Tally":
        merged = {
            name: (np.maximum if name.startswith("record.") else np.add)(mine, other[name])
            for name, mine in self.counts.items()
        }
        return Tally(self.deals + other.deals, merged)

    @property
    def games(self) -> int:
        return int(self["game.games"].sum())

    def extreme(self, name: str) -> tuple[int, int] | None:
        """The record's value and the game that set it, if any did."""
        packed = int(self[f"record.{name}"])
        return (packed >> GAME_BITS, LAST_GAME - (packed & LAST_GAME)) if packed else None

    def typical_game(self) -> int:
        """The first game of median length."""
        running = self["lengths.game_turns"].sum(axis=0).cumsum()
        median = np.searchsorted(running, running[-1] / 2)
        return LAST_GAME - (int(self["record.first_of_length"][median]) & LAST_GAME)

    def to_json(self) -> dict[str, Any]:
        return {"deals": self.deals} | {name: trimmed(array) for name, array in self.counts.items()}

    @classmethod
    def from_json(cls, saved: dict[str, Any], players: int) -> Self:
        """A counter that is newer than the saved tally is left out, not taken to be zero."""
        blank = cls.empty(players).counts
        counts = {name: padded(saved[name], blank[name]) for name in blank if name in saved}
        return cls(int(saved["deals"]), counts)


def trimmed(array: Counts) -> Any:
    """Nested lists without their trailing zeros, which are most of a histogram."""
    if array.ndim == 0:
        return int(array)
    if array.ndim > 1:
        return [trimmed(row) for row in array]
    used = np.flatnonzero(array)
    return array[: used[-1] + 1].tolist() if len(used) else []


def padded(saved: Any, blank: Counts) -> Counts:
    if blank.ndim == 0:
        return np.array(saved, np.int64)
    if blank.ndim > 1:
        return np.array([padded(*pair) for pair in zip(saved, blank, strict=True)])
    blank[: len(saved)] = saved
    return blank
