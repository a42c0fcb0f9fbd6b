"""The search for two players: the head start, or else the hand size, for the weak one."""

from dataclasses import dataclass, field, replace

from dossim.execution.stopping import StoppingRule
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
from simulator.results.tags import Tags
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
    tallies: dict[Handicap, Tally] = field(default_factory=dict)

    @property
    def as_given(self) -> Handicap:
        return Handicap.of(self.unaided.players[0], self.unaided.rules)

    def spec_with(self, handicap: Handicap) -> str:
        return spec_with(handicap, self.unaided.players[0], self.unaided.rules)

    def table_with(self, handicap: Handicap, seed: int) -> TableSetup:
        """Give the handicap to the weak player, and to any partners."""
        if handicap == self.as_given:
            return replace(self.unaided, seed=seed)
        players, rules = self.unaided.players, self.unaided.rules
        traits, spec = replace(players[0].traits, **handicap._asdict()), self.spec_with(handicap)
        helped = [replace(each, spec=spec, traits=traits) for each in players[: rules.team_size]]
        return TableSetup(rules, [*helped, *players[rules.team_size :]], seed)

    def share(self, handicap: Handicap) -> float:
        """Return the weak player's share of the wins with a handicap, playing it if need be."""
        if handicap not in self.tallies:
            tags = UnaidedTable() if handicap == self.as_given else TrialTable(*handicap)
            self.tallies[handicap] = self.play(tags, handicap, self.unaided.seed)
        return share_won(self.tallies[handicap])

    def play(self, tags: Tags, handicap: Handicap, seed: int, label: str = "Playing") -> Tally:
        (tally,) = self.stopping.play(self.runner, [(tags, self.table_with(handicap, seed))], label)
        return tally.by_team(self.unaided.rules.team_size)

    def run(self, fresh_seed: int) -> tuple[Tally, Tally]:
        """Search, and return the answer's games on the search's deals and on any fresh ones."""
        with self.runner.stage("Searching", None):
            self.share(self.as_given)
            if not is_behind(unaided := self.tallies[self.as_given]):
                return unaided, unaided
            found = self.closest()
        return self.tallies[found], self.confirm(found, fresh_seed)

    def closest(self) -> Handicap:
        """Find the handicap that comes nearest to an even game."""
        for cards in self.hand_sizes():
            already_ahead = self.share(Handicap(cards, self.as_given.head_start)) >= 0.5
            if not already_ahead and self.by != "cards" and not self.unaided.rules.single_round:
                self.bisect_head_start(cards)
            best = min(self.tallies, key=lambda handicap: abs(self.share(handicap) - 0.5))
            if already_ahead or abs(self.share(best) - 0.5) <= CLOSE_ENOUGH:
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

    def confirm(self, found: Handicap, seed: int) -> Tally:
        """Note the handicap that was found, and play it on deals that the search never saw."""
        notes_of(self.runner.study)["handicap"] = FoundHandicap(
            player=self.spec_with(found), cards=found.cards, head_start=found.head_start
        )
        return self.play(ConfirmingTable(*found), found, seed, "Confirming")
