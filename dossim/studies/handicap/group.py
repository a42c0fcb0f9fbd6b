"""The search for three or more players: the handicaps that give each of them a fair share.

It fits everyone's head start at once. If that leaves the table uneven, it tries whichever hand
sizes and head starts are predicted to be most even. It only ever adds to the help that a player was
given, and always leaves someone their own head start and someone their own hand. Players who are
alike, such as two children, get the same help.
"""

from dataclasses import dataclass, field
from itertools import product

import numpy as np
from numpy.typing import NDArray

from dossim.execution.planning import StudyContext
from dossim.execution.stopping import StoppingRule
from dossim.studies.handicap.handicaps import (
    CLOSE_ENOUGH,
    Handicap,
    largest_head_start,
    spec_with,
)
from dossim.studies.handicap.prediction import matched_options, strengths
from reports.stats.statistic import Floats
from reports.studies.handicap.group.evenness import is_shown_unequal, largest_gap
from reports.studies.handicap.saved import (
    FoundHandicap,
    GroupConfirmingTable,
    GroupTrialTable,
    UnaidedTable,
    notes_of,
)
from simulator.results.tags import Tags
from simulator.results.tallies import Tally
from simulator.running.runner import Runner
from simulator.running.tables import Player, TableSetup

Handicaps = tuple[Handicap, ...]  # One for each player, or for each team.

AIM = CLOSE_ENOUGH / 2  # Head starts are fitted this closely, since one more try is cheap.
MOST_STEPS = 10  # In one fit of the head starts.
MOST_GROWTH = 4  # Of the points given for a certain shortfall, from one step to the next.
MOST_TRIALS_EACH = 20  # For each player. The search ends after that.
FAR_OFF = 0.08  # Handicaps that are predicted to be this far from even are not worth a try.


def is_near(tally: Tally) -> bool:
    """Say whether the shares are close to fair, or so close that the rest may be luck."""
    gap = largest_gap(tally)
    return gap <= CLOSE_ENOUGH or (gap < np.inf and not is_shown_unequal(tally))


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

    def run(self, fresh_seed: int) -> tuple[Tally, Tally]:
        """Search, and return the answer's games on the search's deals and on any fresh ones."""
        with self.runner.stage("Searching", None):
            unaided = self.tally(self.as_given)
            if not is_shown_unequal(unaided) or is_near(unaided):
                return unaided, unaided
            found = self.closest()
        return self.tally(found), self.confirm(found, fresh_seed)

    def closest(self) -> Handicaps:
        """Find the handicaps that come nearest to an even game."""
        gain = self.fit_head_starts()
        while True:
            best = min(self.tallies, key=self.gap)
            is_spent = len(self.tallies) > MOST_TRIALS_EACH * len(self.players)
            if is_spent or is_near(self.tally(best)) or not (likely := self.most_promising(gain)):
                return best
            self.tally(likely)

    @property
    def most_points(self) -> Floats:
        """The largest head start that each player may have."""
        if self.by == "cards" or self.unaided.rules.single_round:
            return head_starts(self.as_given)
        return np.full(len(self.players), float(largest_head_start(self.unaided.rules)))

    def fit_head_starts(self) -> float:
        """Close in on the head starts that suit the players' own hands, and return the last gain.

        Each step gives everyone `gain` points for each unit of their shortfall. The gain is then
        corrected by what the step did, as in the secant method.
        """
        last, gain = self.as_given, self.first_gain()
        while len(self.tallies) <= MOST_STEPS and self.gap(last) > AIM:
            step = self.within_limits(last, gain * self.shortfalls(last))
            if step in self.tallies:
                break
            last, gain = step, self.corrected(gain, last, step)
        return gain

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
        return with_head_starts(
            handicaps, np.minimum(given + added - added.min(), self.most_points)
        )

    def most_promising(self, gain: float) -> Handicaps | None:
        """Choose the untried handicaps that are predicted to be most even, if any might be."""
        # Of those who are alike, the first stands for all.
        firsts, kinds = np.unique(self.alike.argmax(axis=1), return_inverse=True)
        given, unit = np.array(self.as_given), np.array([-1, gain])
        tried = np.array(list(self.tallies))
        choices = [self.choices(at, tried[:, :, 1].max() + 2 * gain) for at in firsts]
        options = [(each - given[at]) / unit for each, at in zip(choices, firsts, strict=True)]
        behind = np.array([self.shortfalls(each)[firsts] for each in self.tallies])
        behind -= behind.mean(axis=1, keepdims=True)
        strength = strengths(options, ((tried - given) / unit)[:, firsts], behind)
        gaps = {}
        for chosen in matched_options(options, strength):
            handicaps = tuple(Handicap(*choices[k][chosen[k]].tolist()) for k in kinds)
            logs = np.array([strength[k][chosen[k]] for k in kinds])
            odds = np.exp(logs - logs.max())
            if handicaps not in self.tallies:
                gaps[handicaps] = abs(odds / odds.sum() - 1 / len(odds)).max()
        # Of those that are as good as even, take the one that changes the hands least.
        least = min(gaps.values(), default=np.inf)
        near = [each for each in gaps if gaps[each] <= min(max(least, AIM), FAR_OFF)]
        return max(near, key=lambda handicaps: sum(each.cards for each in handicaps), default=None)

    def choices(self, player: int, most_points: float) -> NDArray[np.int64]:
        """List the handicaps that a player might be given, as rows of an array."""
        cards, points = self.as_given[player]
        sizes = [cards] if self.by == "head-start" else range(cards, 0, -1)
        starts = range(points, int(min(most_points + 1, self.most_points[player])) + 1)
        return np.array(list(product(sizes, starts)))

    def confirm(self, found: Handicaps, seed: int) -> Tally:
        """Note the handicaps that were found, and play them on deals that the search never saw."""
        notes_of(self.runner.study)["handicaps"] = [
            FoundHandicap(player=spec, cards=each.cards, head_start=each.head_start)
            for spec, each in zip(self.specs_with(found), found, strict=True)
        ]
        tags = GroupConfirmingTable(*map(list, zip(*found, strict=True)))
        return self.play(tags, found, seed, "Confirming")
