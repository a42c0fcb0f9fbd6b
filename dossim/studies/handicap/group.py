"""The search for three or more players: the handicaps that give each of them a fair share.

It fits everyone's head start at once. If that leaves the table uneven, whoever is furthest behind
is dealt a card fewer, and the head starts are fitted again. It only ever adds to the help that a
player was given, and always leaves someone their own head start and someone their own hand.
Players who are alike, such as two children, get the same help.
"""

from collections.abc import Iterator
from dataclasses import dataclass, field

import numpy as np
from numpy.typing import NDArray

from dossim.running.plans.planning import StudyContext
from dossim.running.plans.stopping import StoppingRule
from dossim.studies.handicap.handicaps import (
    CLOSE_ENOUGH,
    Handicap,
    largest_head_start,
    spec_with,
)
from reports.stats.statistic import Floats
from reports.studies.handicap.group.evenness import is_shown_unequal, largest_gap
from reports.studies.handicap.saved import (
    FoundHandicap,
    GroupConfirmingTable,
    GroupTrialTable,
    UnaidedTable,
    notes_of,
)
from simulator.digests import derived_seed
from simulator.results.tags import Tags
from simulator.results.tallies import Tally
from simulator.running.runner import Runner
from simulator.running.tables import Player, TableSetup

Handicaps = tuple[Handicap, ...]  # One for each player, or for each team.

AIM = CLOSE_ENOUGH / 2  # Head starts are fitted this closely, since one more try is cheap.
MOST_STEPS = 10  # In one fit of the head starts.
MOST_GROWTH = 4  # Of the points given for a certain shortfall, from one step to the next.
MOST_TRIALS_EACH = 20  # For each player. No further hand sizes are tried after that.


def is_near(tally: Tally, within: float) -> bool:
    """Say whether the shares are this close to fair, or so close that the rest may be luck."""
    gap = largest_gap(tally)
    return gap <= within or (gap < np.inf and not is_shown_unequal(tally))


def with_head_starts(handicaps: Handicaps, points: Floats) -> Handicaps:
    pairs = zip(handicaps, points, strict=True)
    return tuple(Handicap(each.cards, round(own)) for each, own in pairs)


def head_starts(handicaps: Handicaps) -> Floats:
    return np.array([each.head_start for each in handicaps], float)


@dataclass
class GroupSearch:
    """The search. Every trial plays the same deals, so that more help reliably gives more wins."""

    context: StudyContext
    unaided: TableSetup
    stopping: StoppingRule
    runner: Runner
    by: str
    tallies: dict[Handicaps, Tally] = field(default_factory=dict)  # Each counts a team as one.

    @property
    def players(self) -> list[Player]:
        """The players as they were given. With teams, each has copies for partners."""
        return self.unaided.players[:: self.unaided.rules.team_size]

    @property
    def as_given(self) -> Handicaps:
        return tuple(Handicap.of(player, self.unaided.rules) for player in self.players)

    @property
    def alike(self) -> NDArray[np.bool_]:
        """For each two players, whether they differ in name only."""
        identities = np.array([player.identity for player in self.players])
        return np.asarray(identities[:, None] == identities)

    def specs_with(self, handicaps: Handicaps) -> list[str]:
        pairs = zip(handicaps, self.players, strict=True)
        return [spec_with(each, player, self.unaided.rules) for each, player in pairs]

    def play(self, tags: Tags, handicaps: Handicaps, seed: int, label: str = "Playing") -> Tally:
        rules = self.unaided.rules
        specs = [spec for spec in self.specs_with(handicaps) for _ in range(rules.team_size)]
        table = TableSetup(rules, self.context.roster.players(specs), seed)
        (tally,) = self.stopping.play(self.runner, [(tags, table)], label)
        return tally.by_team(rules.team_size)

    def tally(self, handicaps: Handicaps) -> Tally:
        """Return how the games go with some handicaps, playing them if need be."""
        if handicaps not in self.tallies:
            trial = GroupTrialTable(*map(list, zip(*handicaps, strict=True)))
            tags = UnaidedTable() if handicaps == self.as_given else trial
            self.tallies[handicaps] = self.play(tags, handicaps, self.unaided.seed)
        return self.tallies[handicaps]

    def gap(self, handicaps: Handicaps) -> float:
        return largest_gap(self.tally(handicaps))

    def shortfalls(self, handicaps: Handicaps) -> Floats:
        """Measure how far each player's wins are below the others', on a scale of logarithms.

        On that scale a point of head start is worth much the same at any share of the wins.
        """
        wins = self.alike @ self.tally(handicaps)["player.wins"].sum(axis=0)
        logs = np.log(wins / self.alike.sum(axis=1) + 0.5)
        return np.asarray(logs.mean() - logs)

    def run(self) -> None:
        with self.runner.stage("Searching", None):
            found = self.closest()
        if found:
            self.confirm(found)

    def closest(self) -> Handicaps | None:
        """Find the handicaps that come nearest to an even game, or None if nobody is behind."""
        unaided = self.tally(self.as_given)
        if not is_shown_unequal(unaided) or is_near(unaided, CLOSE_ENOUGH):
            return None
        start: Handicaps | None = self.as_given
        while start and len(self.tallies) <= MOST_TRIALS_EACH * len(self.players):
            fitted = min(self.fit_head_starts(start), key=self.gap)
            if is_near(self.tally(fitted), CLOSE_ENOUGH):
                return fitted
            start = self.with_a_card_fewer(fitted)
        return min(self.tallies, key=self.gap)

    def fit_head_starts(self, start: Handicaps) -> list[Handicaps]:
        """Close in on the head starts that suit some hand sizes, and list those that were tried.

        Each step gives everyone `gain` points for each unit of their shortfall. The gain is then
        corrected by what the step did, as in the secant method.
        """
        if self.by == "cards" or self.unaided.rules.single_round:
            return [start]
        tried, gain = [start], self.first_gain()
        while len(tried) <= MOST_STEPS and not is_near(self.tally(tried[-1]), AIM):
            last = tried[-1]
            step = self.within_limits(last, gain * self.shortfalls(last))
            if step in tried:
                break
            tried.append(step)
            gain = self.corrected(gain, last, step)
        # Where one point is worth a great deal, rounding may have gone the wrong way.
        best = min(tried, key=self.gap)
        return tried if is_near(self.tally(best), CLOSE_ENOUGH) else [*tried, *self.nudged(best)]

    def first_gain(self) -> float:
        """Guess the gain from the size of the scores, since a game of rounds has no target."""
        unaided = self.tally(self.as_given)
        best_score = unaided["player.final_score"].sum(axis=0).max() / unaided.games
        return max(1.0, float(best_score) / 3)

    def corrected(self, gain: float, before: Handicaps, after: Handicaps) -> float:
        moved = head_starts(after) - head_starts(before)
        moved -= moved.mean()
        made_up = moved @ (self.shortfalls(before) - self.shortfalls(after))
        most = gain * MOST_GROWTH
        return min(float(moved @ moved / made_up), most) if made_up > 0 else most

    def within_limits(self, handicaps: Handicaps, points: Floats) -> Handicaps:
        """Add points to the head starts, and take off whatever help everyone would then have."""
        given = head_starts(self.as_given)
        added = head_starts(handicaps) + points - given
        most = largest_head_start(self.unaided.rules)
        return with_head_starts(handicaps, np.minimum(given + added - added.min(), most))

    def nudged(self, handicaps: Handicaps) -> Iterator[Handicaps]:
        """Give a point to whoever is furthest behind, or take one from whoever is most ahead."""
        behind = self.shortfalls(handicaps)
        one_point = self.alike.astype(float)
        yield self.within_limits(handicaps, one_point[behind.argmax()])
        yield self.within_limits(handicaps, -one_point[behind.argmin()])

    def with_a_card_fewer(self, handicaps: Handicaps) -> Handicaps | None:
        """Take a card from whoever is furthest behind and can spare one, if anyone is and can."""
        behind = self.shortfalls(handicaps)
        cards = np.array([each.cards for each in handicaps])
        is_whole = cards == [own.cards for own in self.as_given]
        able = np.flatnonzero((behind > 0) & (cards > 1) & (is_whole & ~self.alike).any(axis=1))
        if self.by == "head-start" or not able.size:
            return None
        fewer = cards - self.alike[able[behind[able].argmax()]]
        return tuple(map(Handicap, fewer.tolist(), (each.head_start for each in handicaps)))

    def confirm(self, found: Handicaps) -> None:
        """Note the handicaps that were found, and play them on deals that the search never saw."""
        notes_of(self.runner.study)["handicaps"] = [
            FoundHandicap(player=spec, cards=each.cards, head_start=each.head_start)
            for spec, each in zip(self.specs_with(found), found, strict=True)
        ]
        tags = GroupConfirmingTable(*map(list, zip(*found, strict=True)))
        self.play(tags, found, derived_seed(self.unaided.seed, "confirm"), "Confirming")
