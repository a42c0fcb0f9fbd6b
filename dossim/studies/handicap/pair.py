"""The search for two players: the head start, or else the hand size, for the weak one."""

from dataclasses import dataclass, field, replace

from dossim.running.plans.stopping import StoppingRule
from dossim.studies.handicap.handicaps import (
    CLOSE_ENOUGH,
    Handicap,
    largest_head_start,
    spec_with,
)
from reports.stats.estimates import rate
from reports.studies.handicap.saved import (
    ConfirmingTable,
    FoundHandicap,
    TrialTable,
    UnaidedTable,
    notes_of,
)
from simulator.digests import derived_seed
from simulator.results.tallies import Tally
from simulator.running.runner import Runner
from simulator.running.tables import TableSetup


def share_won(tally: Tally) -> float:
    """Return the weak player's share of the finished games."""
    weak, *_, strong = tally["player.wins"].sum(axis=0)
    return float(weak / (weak + strong)) if weak + strong else 0.5


def is_behind(tally: Tally) -> bool:
    """Say whether the weak player is shown to be behind, so that the search does not chase luck."""
    wins = tally["player.wins"]
    high = rate(wins[:, 0], wins[:, 0] + wins[:, -1], tally.deals).estimate.high
    return high is not None and high < 0.5


@dataclass
class PairSearch:
    """The search. Every trial plays the same deals, so that more help reliably gives more wins."""

    unaided: TableSetup
    stopping: StoppingRule
    runner: Runner
    by: str
    shares: dict[Handicap, float] = field(default_factory=dict)

    @property
    def as_given(self) -> Handicap:
        return Handicap.of(self.unaided.players[0], self.unaided.rules)

    def spec_with(self, handicap: Handicap) -> str:
        return spec_with(handicap, self.unaided.players[0], self.unaided.rules)

    def table_with(self, handicap: Handicap, seed: int) -> TableSetup:
        """Give the handicap to the weak player, and to any partners."""
        players, rules = self.unaided.players, self.unaided.rules
        traits, spec = replace(players[0].traits, **handicap._asdict()), self.spec_with(handicap)
        helped = [replace(each, spec=spec, traits=traits) for each in players[: rules.team_size]]
        return TableSetup(rules, [*helped, *players[rules.team_size :]], seed)

    def share(self, handicap: Handicap) -> float:
        """Return the weak player's share of the wins with a handicap, playing it if need be."""
        if handicap not in self.shares:
            trial = TrialTable(*handicap), self.table_with(handicap, self.unaided.seed)
            self.shares[handicap] = share_won(*self.stopping.play(self.runner, [trial]))
        return self.shares[handicap]

    def run(self) -> None:
        with self.runner.stage("Searching", None):
            found = self.closest()
        if found:
            self.confirm(found)

    def closest(self) -> Handicap | None:
        """Find the handicap that comes nearest to an even game, or None if none is needed."""
        (unaided,) = self.stopping.play(self.runner, [(UnaidedTable(), self.unaided)])
        if not is_behind(unaided):
            return None
        self.shares[self.as_given] = share_won(unaided)
        for cards in self.hand_sizes():
            already_ahead = self.share(Handicap(cards, self.as_given.head_start)) >= 0.5
            if not already_ahead and self.by != "cards" and not self.unaided.rules.single_round:
                self.bisect_head_start(cards)
            best = min(self.shares, key=lambda handicap: abs(self.shares[handicap] - 0.5))
            if already_ahead or abs(self.shares[best] - 0.5) <= CLOSE_ENOUGH:
                break
        return best

    def hand_sizes(self) -> range:
        """List the hand sizes to try: the player's own, and then smaller ones if `by` allows."""
        cards = self.as_given.cards
        return range(cards, cards - 1 if self.by == "head-start" else 0, -1)

    def bisect_head_start(self, cards: int) -> None:
        """Try head starts with this many cards, closing in on the one that evens the game."""
        too_little, enough = self.as_given.head_start, largest_head_start(self.unaided.rules)
        if self.share(Handicap(cards, enough)) < 0.5:
            return
        while enough - too_little > 1:
            middle = (too_little + enough) // 2
            if self.share(Handicap(cards, middle)) < 0.5:
                too_little = middle
            else:
                enough = middle

    def confirm(self, found: Handicap) -> None:
        """Note the handicap that was found, and play it on deals that the search never saw."""
        notes_of(self.runner.study)["handicap"] = FoundHandicap(
            player=self.spec_with(found), cards=found.cards, head_start=found.head_start
        )
        fresh = self.table_with(found, derived_seed(self.unaided.seed, "confirm"))
        self.stopping.play(self.runner, [(ConfirmingTable(*found), fresh)], "Confirming")
