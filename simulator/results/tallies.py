"""A tally: the counts from some deals at one table. Tallies hold whole numbers, and merge exactly.

simulator/engine/recording/counters.py says what is counted. Most of a tally is empty histogram
bins, and most of the rest is small numbers, so it is packed to be saved or kept in memory.
"""

import zlib
from array import array
from base64 import b64decode, b64encode
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cache, cached_property
from itertools import accumulate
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
    CardCounters,
    ClauseCounts,
    Counters,
)
from simulator.results.tags import Json

Counts = NDArray[np.int64]
Shape = tuple[int, ...]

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


def pack(counts: Counts) -> bytes:
    """Compress an array, without its shape. docs/file-formats.md gives the layout.

    Like goes beside like, so that it compresses: one bin of every bucket, and one byte of every
    number.
    """
    flat = counts.ravel(order="F").view(np.uint64)
    if not len(used := np.flatnonzero(flat)):
        return b""
    flat = flat[: used[-1] + 1]
    width = -(-int(flat.max()).bit_length() // 8)
    planes = flat.astype("<u8").view(np.uint8).reshape(-1, 8).T[:width]
    return zlib.compress(bytes([width]) + planes.tobytes())


def unpack(packed: bytes, shape: Shape) -> Counts:
    """Undo `pack`. Raise ValueError if the bytes are not of an array that fits the shape."""
    counts = np.zeros(shape, "<i8", order="F")
    if packed:
        try:
            data = zlib.decompressobj().decompress(packed, counts.nbytes + 2)
        except zlib.error as error:
            raise ValueError(error) from None
        planes = np.frombuffer(data, np.uint8, offset=1).reshape(data[0], -1)
        numbers = counts.reshape(-1, order="F").view(np.uint8).reshape(-1, 8)
        numbers[: planes.shape[1], : len(planes)] = planes.T
    # In the order of any other array, or sums of fractions would differ in their last digits.
    return counts.copy(order="C")


class PackedCounts(Mapping[str, Counts]):
    """Arrays by name, each of which is unpacked afresh whenever it is read."""

    def __init__(self, packed: Mapping[str, bytes], shapes: Mapping[str, Shape]) -> None:
        # One block, since a dictionary of short pieces would take as much memory again.
        self.places, self.shapes = places_of(tuple(packed)), shapes
        self.block = b"".join(packed.values())
        self.edges = array("L", accumulate(map(len, packed.values()), initial=0))

    def packed(self, name: str) -> bytes:
        place = self.places[name]
        return self.block[self.edges[place] : self.edges[place + 1]]

    def __getitem__(self, name: str) -> Counts:
        return unpack(self.packed(name), self.shapes[name])

    def __contains__(self, name: object) -> bool:
        return name in self.places

    def __iter__(self) -> Iterator[str]:
        return iter(self.places)

    def __len__(self) -> int:
        return len(self.places)


@cache
def places_of(names: tuple[str, ...]) -> dict[str, int]:
    return {name: place for place, name in enumerate(names)}


@dataclass(frozen=True)
class Tally:
    """The counts from deals 0 to `deals` − 1 at one table, or from one chunk of them.

    name                 shape
    game.COUNTER         buckets
    player.COUNTER       buckets × players, in the order given
    seat.COUNTER         buckets × seats
    first_round.NAME     buckets × FIRST_ROUND_STEPS × seats
    lengths.game_turns   buckets × LENGTH_BINS
    lengths.game_times   buckets × LENGTH_BINS, at the study's pace
    effects.fired        buckets × MAX_EFFECTS
    answers.given        buckets × MAX_ANSWERS
    cards.NAME           buckets × what CardBucket has, only if the table counts cards
    histogram.NAME       VALUE_BINS, or players × VALUE_BINS
    when.decisions       players
    when.fired           players × MAX_CLAUSES
    record.NAME          one packed extreme, or one for each length bin or bucket
    """

    deals: int
    counts: Mapping[str, Counts]
    learners: tuple[str, ...] = ()  # If it pools the games of several: the one in each bucket.

    @classmethod
    def from_counters(cls, deals: int, counters: Counters, clauses: Sequence[ClauseCounts]) -> Self:
        """Copy the engine's counters. `clauses` has an item for each player at the table."""
        players, buckets = len(clauses), counters.raw["buckets"]
        histograms = fields_of("histogram", counters.histograms.raw)
        counts = {
            **{name: each for name, each in fields_of("game", buckets).items() if each.ndim == 1},
            **fields_of("player", buckets["players"][:, :players]),
            **fields_of("seat", buckets["seats"][:, :players]),
            "first_round.wins": buckets["first_round_wins"][:, :, :players],
            "first_round.game_wins_after": buckets["game_wins_after"][:, :, :players],
            "lengths.game_turns": buckets["game_turns"],
            "lengths.game_times": buckets["game_times"],
            "effects.fired": buckets["effects"],
            "answers.given": buckets["answers"],
            **{name: h[:players] if h.ndim > 1 else h for name, h in histograms.items()},
            **fields_of("when", np.array([each.raw for each in clauses])),
            **fields_of(EXTREMES, counters.extremes.raw),
        }
        return cls(deals, {name: np.array(array) for name, array in counts.items()})

    def with_cards(self, counters: CardCounters) -> Self:
        """Add what was counted of each card in the same games."""
        cards = fields_of("cards", counters.raw["buckets"])
        return replace(self, counts={**self.counts, **{n: np.array(c) for n, c in cards.items()}})

    @classmethod
    def empty(cls, players: int) -> Self:
        return cls.from_counters(0, Counters.zeroed(), [ClauseCounts.zeroed()] * players)

    @classmethod
    def pooled(cls, tallies: Sequence["Tally"], learners: Sequence[str]) -> Self:
        """Pool the tallies of some learners, with each one's games in a bucket of its own.

        The spread of the buckets then shows the luck of training as well as that of the deals. The
        extremes are the first learner's, since they number its games.
        """
        counts = {}
        for name, first in tallies[0].counts.items():
            if name.startswith(f"{EXTREMES}."):
                counts[name] = first
            elif name.startswith(("histogram.", "when.")):
                counts[name] = np.sum([each[name] for each in tallies], axis=0)
            else:
                counts[name] = np.zeros_like(first)
                for bucket, each in enumerate(tallies):
                    counts[name][bucket] = each[name].sum(axis=0) if each.deals else 0
        return cls(sum(each.deals for each in tallies), counts, tuple(learners))

    def __getitem__(self, name: str) -> Counts:
        return self.counts[name]

    def __add__(self, later: "Tally") -> "Tally":
        """Merge in the next deals."""
        merged = {
            name: (np.maximum if name.startswith(f"{EXTREMES}.") else np.add)(mine, later[name])
            for name, mine in self.counts.items()
        }
        return Tally(self.deals + later.deals, merged)

    def equals(self, other: "Tally") -> bool:
        """Say whether every count that both have is the same."""
        shared = (name for name in self.counts if name in other.counts)
        return all(np.array_equal(self[name], other[name]) for name in shared)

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
        teams = replace(self, counts=counts)
        return teams.packed() if self.is_packed else teams

    def extreme(self, name: str) -> tuple[int, int] | None:
        """Return an extreme's value and the number of the game that set it, if any game did."""
        packed = int(self[f"{EXTREMES}.{name}"])
        return (packed >> GAME_BITS, game_number_in(packed)) if packed else None

    def stalled_games(self) -> list[int]:
        """List the numbers of some games that stalled, in order: the first in each bucket."""
        packed = self.counts.get(f"{EXTREMES}.first_stalled", ())
        return sorted(game_number_in(int(each)) for each in packed if each)

    def typical_game(self) -> int:
        """Return the number of the first game of median length."""
        running = self["lengths.game_turns"].sum(axis=0).cumsum()
        median = np.searchsorted(running, running[-1] / 2)
        return game_number_in(int(self[f"{EXTREMES}.first_of_length"][median]))

    @property
    def is_packed(self) -> bool:
        return isinstance(self.counts, PackedCounts)

    def packed(self) -> "Tally":
        """Return the same tally in a small part of the memory. It is slower to read."""
        return replace(self, counts=self.packed_counts)

    @cached_property
    def packed_counts(self) -> PackedCounts:
        """The counts as they are saved. Few of a study's tallies change between checkpoints."""
        if isinstance(self.counts, PackedCounts):
            return self.counts
        packed = {name: pack(counts) for name, counts in self.counts.items()}
        return PackedCounts(packed, shapes_for(self["player.wins"].shape[1]))

    def to_json(self) -> Json:
        counts = self.packed_counts
        return {"deals": self.deals} | {n: b64encode(counts.packed(n)).decode() for n in counts}

    @classmethod
    def from_json(cls, saved: Json, players: int) -> Self:
        """Read a saved tally. A counter newer than the tally is left out, not taken to be zero."""
        shapes = shapes_for(players)
        packed = {name: b64decode(saved[name]) for name in shapes if name in saved}
        return cls(int(saved["deals"]), PackedCounts(packed, shapes))


def is_by_player(name: str) -> bool:
    return name.startswith(("player.", "seat.", "when.", "histogram."))


def fields_of(prefix: str, records: np.void | NDArray[np.void]) -> dict[str, Counts]:
    """Return each field of a record, or of an array of records, as PREFIX.FIELD."""
    return {f"{prefix}.{name}": np.asarray(records[name]) for name in records.dtype.names or ()}


def game_number_in(extreme: int) -> int:
    return LAST_GAME - (extreme & LAST_GAME)


@cache
def shapes_for(players: int) -> dict[str, Shape]:
    fullest = Tally.empty(players).with_cards(CardCounters.zeroed())
    return {name: counts.shape for name, counts in fullest.counts.items()}
