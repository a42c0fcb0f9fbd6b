"""Planning `handicap`: a search over head starts and hand sizes, confirmed on fresh deals.

Two sides take a bisection, which helps the weak one. More take a fit, which may help any of them.
Either only ever adds to the help that a player was given.
"""

from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from functools import partial
from itertools import product

import numpy as np
from numpy.typing import NDArray

from dossim.execution.planning import Arguments, StudyContext, StudyPlan
from dossim.execution.stopping import StoppingRule
from dossim.limits import HANDICAP_GAMES
from reports.stats.statistic import Floats
from reports.studies.handicap.evenness import EVEN_WITHIN, Attempt
from reports.studies.handicap.saved import (
    ConfirmingTable,
    Handicap,
    Handicaps,
    HandicapTags,
    TrialTable,
    UnaidedTable,
    notes_of,
)
from simulator.digests import derived_seed
from simulator.errors import InputError
from simulator.rules.options import MAX_PLAYERS
from simulator.running.runner import Runner
from simulator.running.tables import Player, TableSetup
from strategies.settings import MAX_HEAD_START
from strategies.specs import with_settings

MOST_RETRIES, GROWTH = 2, 4  # Four times the games halve the luck of the deals.


def plan(context: StudyContext, given: Arguments) -> StudyPlan:
    """Check the options of `handicap`, and say what to play."""
    specs = [*map(context.roster.spec_of, (given.weak, given.strong))]
    specs += context.roster.specs_of(given.players)
    check_teams_fit(len(specs), context.rules.team_size)
    table = context.table(spec for spec in specs for _ in range(context.rules.team_size))
    stopping = StoppingRule.read(given, HANDICAP_GAMES)
    arguments = given.replace(
        weak=specs[0], strong=specs[1], players=specs[2:], **stopping.arguments
    )
    if arguments.by == "head-start" and context.rules.single_round:
        raise InputError(
            "Points do not count in a single round, so a head start cannot help. Use --by cards."
        )

    return StudyPlan(arguments, partial(search_until_clear, table, stopping, arguments.by), [table])


def search_until_clear(table: TableSetup, stopping: StoppingRule, by: str, runner: Runner) -> None:
    """Search, and if luck may be all that leaves the game uneven, search again with more games.

    Only the last search is kept. The earlier ones are noted, so a resumed study skips them.
    """
    notes = notes_of(runner.study)
    while True:
        retries = notes.get("retries", [])
        rule = StoppingRule(retries[-1], None) if retries else stopping
        fresh_seed = derived_seed(table.seed, "confirm", *retries)
        searched, fresh = Search(table, rule, runner, by).run(fresh_seed)
        games = rule.games or searched.sides.tally.games
        is_clear = fresh.is_even or searched.is_shown_uneven or not fresh.gaps[0].known
        if is_clear or games >= HANDICAP_GAMES or len(retries) == MOST_RETRIES:
            return
        del runner.study.tables[1:]  # All but the unaided one.
        notes["retries"] = [*retries, min(GROWTH * games, HANDICAP_GAMES)]


def check_teams_fit(teams: int, team_size: int) -> None:
    if team_size > 1 and teams * team_size > MAX_PLAYERS:
        raise InputError(
            f"In handicap each player stands for a whole team, and {teams} teams of {team_size} "
            f"need more than the {MAX_PLAYERS} seats of a table. Name one player for each team, "
            f"and at most {MAX_PLAYERS // team_size}."
        )


CLOSE_ENOUGH = EVEN_WITHIN / 2  # This leaves room for the luck of the deals.


@dataclass
class Search:
    """The search. Every trial plays the same deals, so that more help reliably gives more wins."""

    unaided: TableSetup
    stopping: StoppingRule
    runner: Runner
    by: str
    trials: dict[Handicaps, Attempt] = field(default_factory=dict)

    @property
    def sides(self) -> list[Player]:
        """The players as they were given. With teams, each has copies for partners."""
        return self.unaided.players[:: self.unaided.rules.team_size]

    @property
    def as_given(self) -> Handicaps:
        rules = self.unaided.rules
        return tuple(Handicap(each.hand_size(rules), each.traits.head_start) for each in self.sides)

    def hand_sizes(self, side: int) -> range:
        """List the hand sizes that a side may have: its own, and smaller ones if `by` allows."""
        cards = self.as_given[side].cards
        return range(cards, cards - 1 if self.by == "head-start" else 0, -1)

    def most_points(self, side: int) -> int:
        """Return the largest head start that a side may have. It must fall short of any target."""
        rules = self.unaided.rules
        if self.by == "cards" or rules.single_round:
            return self.as_given[side].head_start
        return MAX_HEAD_START if rules.rounds else rules.target_score - 1

    def run(self, fresh_seed: int) -> tuple[Attempt, Attempt]:
        """Search, and return the answer's games on the search's deals and on any fresh ones."""
        with self.runner.stage("Searching", None):
            unaided = self.trial(self.as_given)
            found = (Fit if self.sides[2:] else Bisection)(self).closest()
        if not found:
            return unaided, unaided
        return self.trial(found), self.play(ConfirmingTable, found, fresh_seed, "Confirming")

    def trial(self, handicaps: Handicaps) -> Attempt:
        """Return how the games go with some handicaps, playing them if need be."""
        if handicaps not in self.trials:
            role = UnaidedTable if handicaps == self.as_given else TrialTable
            self.trials[handicaps] = self.play(role, handicaps, self.unaided.seed)
        return self.trials[handicaps]

    def play(
        self, role: type[HandicapTags], handicaps: Handicaps, seed: int, label: str = "Playing"
    ) -> Attempt:
        tags = role([each.cards for each in handicaps], [each.head_start for each in handicaps])
        rules, study = self.unaided.rules, self.runner.study
        players = [
            self.helped(player, handicaps[at // rules.team_size])
            for at, player in enumerate(self.unaided.players)
        ]
        self.stopping.play(self.runner, [(tags, TableSetup(rules, players, seed))], label)
        table = next(table for own, table in study.tables_of(role) if own == tags)
        return Attempt.of(study, tags, table)

    def helped(self, player: Player, handicap: Handicap) -> Player:
        """Give a player whatever part of a handicap they do not have already."""
        own = {
            "cards": player.hand_size(self.unaided.rules),
            "head_start": player.traits.head_start,
        }
        added = {key: value for key, value in handicap._asdict().items() if value != own[key]}
        if not added:
            return player
        # With both traits spelt out, one of two players is never taken for a copy of the other,
        # which would stop the seats from rotating and so change the deals.
        traits = replace(player.traits, **(added if self.sides[2:] else handicap._asdict()))
        return replace(player, spec=with_settings(player.spec, added), traits=traits)


@dataclass
class Bisection:
    """Closes in on the weak side's head start, with each hand size in turn until one will do."""

    search: Search

    def closest(self) -> Handicaps | None:
        """Find the handicaps that come nearest to an even game, if any are shown to be needed."""
        search = self.search
        high = search.trial(search.as_given).shares[0].statistic.estimate.high
        if high is None or high >= 0.5:
            return None
        for cards in search.hand_sizes(0):
            is_ahead = self.lead(Handicap(cards, search.as_given[0].head_start)) >= 0
            if not is_ahead:
                self.bisect(cards)
            best = min(search.trials, key=lambda handicaps: abs(self.lead(handicaps[0])))
            if is_ahead or abs(self.lead(best[0])) <= CLOSE_ENOUGH:
                break
        return best

    def lead(self, handicap: Handicap) -> float:
        """Return how far a handicap puts the weak side's share above a half: 0 if nobody wins."""
        gap = self.search.trial((handicap, self.search.as_given[1])).gaps[0]
        return gap.value if gap.known else 0.0

    def bisect(self, cards: int) -> None:
        too_little, enough = self.search.as_given[0].head_start, self.search.most_points(0)
        if self.lead(Handicap(cards, enough)) < 0:
            return
        while enough - too_little > 1:
            middle = (too_little + enough) // 2
            if self.lead(Handicap(cards, middle)) < 0:
                too_little = middle
            else:
                enough = middle


AIM = CLOSE_ENOUGH / 2  # Head starts are fitted this closely, since one more try is cheap.
MOST_STEPS = 10  # In one fit of the head starts.
MOST_GROWTH = 4  # Of the points given for a certain shortfall, from one step to the next.
MOST_TRIALS_EACH = 20  # For each side. The search ends after that.
FAR_OFF = 0.08  # Handicaps that are predicted to be this far from even are not worth a try.


@dataclass
class Fit:
    """Fits every head start at once, and if need be tries what is predicted to be more even.

    Someone always keeps their own head start, and someone their own hand. Players who are alike,
    such as two children, get the same help.
    """

    search: Search

    def closest(self) -> Handicaps | None:
        """Find the handicaps that come nearest to an even game, if any are shown to be needed."""
        search = self.search
        if not search.trial(search.as_given).is_shown_unequal or self.is_near(search.as_given):
            return None
        gain = self.fit_head_starts()
        while True:
            best = min(search.trials, key=self.gap)
            is_spent = len(search.trials) > MOST_TRIALS_EACH * len(search.sides)
            if is_spent or self.is_near(best) or not (likely := self.most_promising(gain)):
                return best
            search.trial(likely)

    def gap(self, handicaps: Handicaps) -> float:
        return self.search.trial(handicaps).largest_gap

    def is_near(self, handicaps: Handicaps) -> bool:
        """Say whether the shares are close to fair, or so close that the rest may be luck."""
        gap, trial = self.gap(handicaps), self.search.trial(handicaps)
        return gap <= CLOSE_ENOUGH or (gap < np.inf and not trial.is_shown_unequal)

    @property
    def alike(self) -> NDArray[np.bool_]:
        """For each two sides, whether they differ in name only."""
        identities = np.array([player.identity for player in self.search.sides])
        return np.asarray(identities[:, None] == identities)

    def shortfalls(self, handicaps: Handicaps) -> Floats:
        """Measure how far each side's wins are below the others', on a scale of logarithms.

        On that scale a point of head start is worth much the same at any share of the wins.
        """
        wins = self.alike @ self.search.trial(handicaps).sides.tally["player.wins"].sum(axis=0)
        logs = np.log(wins / self.alike.sum(axis=1) + 0.5)
        return np.asarray(logs.mean() - logs)

    def fit_head_starts(self) -> float:
        """Close in on the head starts that suit the players' own hands, and return the last gain.

        Each step gives everyone `gain` points for each unit of their shortfall. The gain is then
        corrected by what the step did, as in the secant method. It is first guessed from the size
        of the scores, since a game of rounds has no target.
        """
        trials, last = self.search.trials, self.search.as_given
        unaided = trials[last].sides.tally
        totals = unaided["player.final_score"].sum(axis=0)  # Effects may take them below 0.
        gain = max(1.0, float(abs(totals).max() / unaided.games) / 3)
        while len(trials) <= MOST_STEPS and self.gap(last) > AIM:
            step = self.within_limits(last, gain * self.shortfalls(last))
            if step in trials:
                break
            last, gain = step, self.corrected(gain, last, step)
        return gain

    def corrected(self, gain: float, before: Handicaps, after: Handicaps) -> float:
        moved = head_starts(after) - head_starts(before)
        moved -= moved.mean()
        made_up = moved @ (self.shortfalls(before) - self.shortfalls(after))
        most = gain * MOST_GROWTH
        return min(float(moved @ moved / made_up), most) if made_up > 0 else most

    def within_limits(self, handicaps: Handicaps, points: Floats) -> Handicaps:
        """Add points to the head starts, and take off whatever help everyone would then have."""
        given = head_starts(self.search.as_given)
        added = head_starts(handicaps) + points - given
        return tuple(
            Handicap(handicaps[side].cards, round(min(own, self.search.most_points(side))))
            for side, own in enumerate(given + added - added.min())
        )

    def most_promising(self, gain: float) -> Handicaps | None:
        """Choose the untried handicaps that are predicted to be most even, if any might be."""
        # Of those who are alike, the first stands for all.
        firsts, kinds = np.unique(self.alike.argmax(axis=1), return_inverse=True)
        given, unit = np.array(self.search.as_given), np.array([-1, gain])
        tried = np.array(list(trials := self.search.trials))
        choices = [self.choices(at, tried[:, :, 1].max() + 2 * gain) for at in firsts]
        options = [(each - given[at]) / unit for each, at in zip(choices, firsts, strict=True)]
        behind = np.array([self.shortfalls(each)[firsts] for each in trials])
        behind -= behind.mean(axis=1, keepdims=True)
        strength = strengths(options, ((tried - given) / unit)[:, firsts], behind)
        gaps = {}
        for chosen in matched_options(options, strength):
            handicaps = tuple(Handicap(*choices[k][chosen[k]].tolist()) for k in kinds)
            logs = np.array([strength[k][chosen[k]] for k in kinds])
            odds = np.exp(logs - logs.max())
            if handicaps not in trials:
                gaps[handicaps] = abs(odds / odds.sum() - 1 / len(odds)).max()
        # Of those that are as good as even, take the one that changes the hands least.
        least = min(gaps.values(), default=np.inf)
        near = [each for each in gaps if gaps[each] <= min(max(least, AIM), FAR_OFF)]
        return max(near, key=lambda handicaps: sum(each.cards for each in handicaps), default=None)

    def choices(self, side: int, most_points: float) -> NDArray[np.int64]:
        """List the handicaps that a side might be given, as rows of an array."""
        most = int(min(most_points + 1, self.search.most_points(side)))
        starts = range(self.search.as_given[side].head_start, most + 1)
        return np.array(list(product(self.search.hand_sizes(side), starts)))


def head_starts(handicaps: Handicaps) -> Floats:
    return np.array([each.head_start for each in handicaps], float)


# The fit's predictions. Each player has a strength, and wins in proportion to its exponential. The
# strength is a quadratic in their help, fitted by ridge regression with most weight on the trials
# that were most even.

# For each term of `terms`, its likely coefficient and how far off that may be. A head start is in
# units that make up about one unit of strength.
SHARED_PRIORS = np.array([(0.25, 0.3), (1, 0.5), (0, 0.03), (0, 0.2), (0, 0.05)])
OWN_SPREADS = np.array([10, 0.02, 0.05])  # Of a player's own constant and two slopes.
LEAST_ERROR, ERROR_GROWTH = 0.02, 0.15  # Of the model at an even trial; and with its unevenness.
OFFSETS = (-0.05, 0, 0.05)  # Players may be a little above or below one another, and still even.
# In strength. Of two ways to reach a strength, the one with more cards is better.
CARD_COST = 0.003


def terms(helps: Floats, player: int, players: int) -> Floats:
    """Make a row of the regression from each of a player's helps: cards fewer, and head start."""
    cards, start = helps.T
    own = np.zeros((len(helps), players, 3))
    own[:, player] = np.column_stack([np.ones(len(helps)), cards, start])
    return np.column_stack(
        [cards, start, cards**2, start**2, cards * start, own.reshape(len(helps), -1)]
    )


def strengths(options: list[Floats], tried: Floats, shortfalls: Floats) -> list[Floats]:
    """Predict each player's strength with each of their options, from a row for each trial."""
    players = len(options)
    rows = np.stack([terms(tried[:, at], at, players) for at in range(players)], axis=1)
    rows -= rows.mean(axis=1, keepdims=True)
    errors = LEAST_ERROR + ERROR_GROWTH * abs(shortfalls).max(axis=1, keepdims=True)
    known = (rows / errors[..., None]).reshape(-1, rows.shape[-1])
    likely = np.append(SHARED_PRIORS[:, 0], np.zeros(3 * players))
    spreads = np.append(SHARED_PRIORS[:, 1], np.tile(OWN_SPREADS, players))
    targets = np.append(-shortfalls / errors, likely / spreads)
    fitted = np.linalg.lstsq(np.vstack([known, np.diag(1 / spreads)]), targets, rcond=None)[0]
    return [terms(helps, at, players) @ fitted for at, helps in enumerate(options)]


def matched_options(options: list[Floats], strength: list[Floats]) -> Iterator[list[int]]:
    """Choose an option for each player, in the ways that leave them of nearly one strength.

    In each, someone keeps their own hand and someone their own head start.
    """
    players = range(len(options))
    for own_hand, own_start in product(players, repeat=2):
        costs = [CARD_COST * helps[:, 0] for helps in options]
        costs[own_hand][options[own_hand][:, 0] > 0] = np.inf
        costs[own_start][options[own_start][:, 1] > 0] = np.inf
        for level, offset in product(strength[own_start][costs[own_start] < np.inf], OFFSETS):
            yield [int((abs(strength[at] - level - offset) + costs[at]).argmin()) for at in players]
