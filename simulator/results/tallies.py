"""A tally: the counts from some deals at one table. Tallies hold whole numbers, and merge exactly.

simulator/engine/recording/counters.py says what is counted.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np
from numpy.typing import NDArray

from simulator.engine.recording.counters import (
    BINS_PER_DOUBLING,
    EXACT_LENGTHS,
    EXACT_VALUES,
    GAME_BITS,
    LAST_GAME,
    LENGTH_BINS,
    VALUE_BINS,
    ClauseCounts,
    Counters,
)
from simulator.results.tags import Json

Counts = NDArray[np.int64]
SavedCounts = int | Sequence["SavedCounts"]

# Saved results know the extremes as "record.NAME", and the clauses' counts as "when.NAME".
EXTREMES = "record"
# Each partner is credited with the whole of these.
SHARED_BY_PARTNERS = ("player.wins", "player.round_wins", "player.points", "player.final_score")


def bin_edges(exact: int, bins: int) -> Counts:
    """Return a histogram's edges: bin i holds the values from edges[i] to below edges[i + 1]."""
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
    effects.fired        buckets × MAX_EFFECTS
    histogram.NAME       VALUE_BINS, or players × VALUE_BINS
    when.decisions       players
    when.fired           players × MAX_CLAUSES
    record.NAME          one packed extreme, or one for each length bin
    """

    deals: int
    counts: dict[str, Counts]

    @classmethod
    def from_counters(cls, deals: int, counters: Counters, clauses: Sequence[ClauseCounts]) -> Self:
        """Copy the engine's counters. `clauses` has an item for each player at the table."""
        players, buckets = len(clauses), counters.raw["buckets"]
        histograms = fields_of("histogram", counters.histograms.raw)
        counts = {
            **{name: each for name, each in fields_of("game", buckets).items() if each.ndim == 1},
            **fields_of("player", buckets["players"][:, :players]),
            **fields_of("seat", buckets["seats"][:, :players]),
            "lengths.game_turns": buckets["game_turns"],
            "effects.fired": buckets["effects"],
            **{name: h[:players] if h.ndim > 1 else h for name, h in histograms.items()},
            **fields_of("when", np.array([each.raw for each in clauses])),
            **fields_of(EXTREMES, counters.extremes.raw),
        }
        return cls(deals, {name: np.array(array) for name, array in counts.items()})

    @classmethod
    def empty(cls, players: int) -> Self:
        return cls.from_counters(0, Counters.zeroed(), [ClauseCounts.zeroed()] * players)

    def __getitem__(self, name: str) -> Counts:
        return self.counts[name]

    def __add__(self, later: "Tally") -> "Tally":
        """Merge in the next deals. A counter that this tally lacks stays unknown."""
        merged = {
            name: (np.maximum if name.startswith(f"{EXTREMES}.") else np.add)(mine, later[name])
            for name, mine in self.counts.items()
        }
        return Tally(self.deals + later.deals, merged)

    @property
    def games(self) -> int:
        return int(self["game.games"].sum())

    def by_team(self, team_size: int) -> "Tally":
        """Keep the counts of the games, and count each team as one player."""
        counts = {name: each for name, each in self.counts.items() if not is_by_player(name)}
        for name, each in self.counts.items():
            if name.startswith("player."):
                partners = each.reshape(len(each), -1, team_size)
                is_shared = name in SHARED_BY_PARTNERS
                counts[name] = partners[:, :, 0] if is_shared else partners.sum(axis=2)
        return Tally(self.deals, counts)

    def extreme(self, name: str) -> tuple[int, int] | None:
        """Return an extreme's value and the number of the game that set it, if any game did."""
        packed = int(self[f"{EXTREMES}.{name}"])
        return (packed >> GAME_BITS, game_number_in(packed)) if packed else None

    def typical_game(self) -> int:
        """Return the number of the first game of median length."""
        running = self["lengths.game_turns"].sum(axis=0).cumsum()
        median = np.searchsorted(running, running[-1] / 2)
        return game_number_in(int(self[f"{EXTREMES}.first_of_length"][median]))

    def to_json(self) -> Json:
        return {"deals": self.deals} | {name: trimmed(array) for name, array in self.counts.items()}

    @classmethod
    def from_json(cls, saved: Json, players: int) -> Self:
        """Read a saved tally. A counter newer than the tally is left out, not taken to be zero."""
        blank = cls.empty(players).counts
        counts = {name: padded(saved[name], blank[name]) for name in blank if name in saved}
        return cls(int(saved["deals"]), counts)


def is_by_player(name: str) -> bool:
    return name.startswith(("player.", "seat.", "when.", "histogram."))


def fields_of(prefix: str, records: np.void | NDArray[np.void]) -> dict[str, Counts]:
    """Return each field of a record, or of an array of records, as PREFIX.FIELD."""
    return {f"{prefix}.{name}": np.asarray(records[name]) for name in records.dtype.names or ()}


def game_number_in(extreme: int) -> int:
    return LAST_GAME - (extreme & LAST_GAME)


def trimmed(array: Counts) -> SavedCounts:
    """Turn an array into nested lists without trailing zeros, which are most of a histogram."""
    if array.ndim == 0:
        return int(array)
    if array.ndim > 1:
        return [trimmed(row) for row in array]
    used = np.flatnonzero(array)
    return list(array[: used[-1] + 1].tolist()) if len(used) else []


def padded(saved: SavedCounts, blank: Counts) -> Counts:
    """Undo `trimmed`, given an array of zeros in the full shape, which this may fill."""
    if not isinstance(saved, Sequence):
        return np.array(saved, np.int64).reshape(blank.shape)
    if blank.ndim > 1:
        return np.array([padded(*pair) for pair in zip(saved, blank, strict=True)])
    blank[: len(saved)] = np.array(saved, np.int64)
    return blank
