from dataclasses import dataclass, field, replace
from typing import Any, NamedTuple

from dossim.running.execution import study
from dossim.running.planning import Plan, StoppingRule, StudyContext
from reports.stats.estimates import rate
from simulator.config.values import Choice, read_value
from simulator.digests import derived_seed
from simulator.errors import InputError
from simulator.results.tallies import Tally
from simulator.running.runner import Runner
from simulator.running.tables import TableSetup
from strategies.players import with_settings

LEVERS = Choice(("either", "head-start", "cards"))
CLOSE_ENOUGH = 0.01  # Half of what counts as even, which leaves room for the luck of the deals.


class Help(NamedTuple):
    cards: int
    head_start: int


@study
def handicap(
    setting: StudyContext,
    weak: Any,
    strong: Any,
    *,
    by: str = "either",
    games: int | str | None = None,
    precision: float | None = None,
) -> Plan:
    """What head start, or failing that what hand size, makes this an even game?"""
    specs = [setting.roster.spec_of(player) for player in (weak, strong)]
    table, amount = setting.table(specs), StoppingRule.read(games, precision, 40_000)
    by = read_value("by", LEVERS, by)
    if by == "head-start" and setting.rules.single_round:
        raise InputError(
            "Points do not count in a single round, so a head start cannot help. Use --by cards."
        )

    def play(runner: Runner) -> None:
        search = Search(setting, table, amount, runner, by)
        with runner.stage("Searching", None):
            found = search.closest()
        if found:
            runner.record.notes["handicap"] = {"player": search.spec_with(found), **found._asdict()}
            fresh = search.table_with(found, derived_seed(setting.seed, "confirm"))
            amount.play(runner, [({"role": "confirm", **found._asdict()}, fresh)], "Confirming")

    return Plan(
        {"weak": specs[0], "strong": specs[1], "by": by} | amount.arguments(), play, [table]
    )


def share_won(tally: Tally) -> float:
    """The weak player's share of the finished games."""
    wins = tally["player.wins"].sum(axis=0)
    return float(wins[0] / wins.sum()) if wins.sum() else 0.5


def is_behind(tally: Tally) -> bool:
    """Whether that is shown, so that the search does not chase luck between equals."""
    wins = tally["player.wins"]
    high = rate(wins[:, 0], wins.sum(axis=1), tally.deals).estimate.high
    return high is not None and high < 0.5


@dataclass
class Search:
    """Every trial plays the same deals, so that more help reliably gives more wins."""

    setting: StudyContext
    unaided: TableSetup
    amount: StoppingRule
    runner: Runner
    by: str
    shares: dict[Help, float] = field(default_factory=dict)

    @property
    def no_help(self) -> Help:
        weak = self.unaided.players[0]
        return Help(weak.hand_size(self.unaided.rules), weak.traits.head_start)

    def spec_with(self, given: Help) -> str:
        new = {k: v for k, v in given._asdict().items() if v != getattr(self.no_help, k)}
        return with_settings(self.unaided.players[0].spec, new)

    def table_with(self, given: Help, seed: int) -> TableSetup:
        weak, strong = self.unaided.players
        helped = replace(
            weak, spec=self.spec_with(given), traits=replace(weak.traits, **given._asdict())
        )
        return TableSetup(self.unaided.rules, [helped, strong], seed)

    def share(self, given: Help) -> float:
        if given not in self.shares:
            tags, table = (
                {"role": "trial", **given._asdict()},
                self.table_with(given, self.setting.seed),
            )
            self.shares[given] = share_won(*self.amount.play(self.runner, [(tags, table)]))
        return self.shares[given]

    def closest(self) -> Help | None:
        """The help that comes nearest to an even game, or None if none is needed."""
        (unaided,) = self.amount.play(self.runner, [({"role": "unaided"}, self.unaided)])
        if not is_behind(unaided):
            return None
        self.shares[self.no_help] = share_won(unaided)
        for cards in self.hand_sizes():
            already_ahead = self.share(Help(cards, self.no_help.head_start)) >= 0.5
            if not already_ahead and self.by != "cards" and not self.unaided.rules.single_round:
                self.bisect_head_start(cards)
            best = min(self.shares, key=lambda given: abs(self.shares[given] - 0.5))
            if already_ahead or abs(self.shares[best] - 0.5) <= CLOSE_ENOUGH:
                break
        return best

    def hand_sizes(self) -> range:
        cards = self.no_help.cards
        return range(cards, cards - 1 if self.by == "head-start" else 0, -1)

    def bisect_head_start(self, cards: int) -> None:
        too_little, enough = self.no_help.head_start, self.unaided.rules.target_score - 1
        if self.share(Help(cards, enough)) < 0.5:
            return
        while enough - too_little > 1:
            middle = (too_little + enough) // 2
            if self.share(Help(cards, middle)) < 0.5:
                too_little = middle
            else:
                enough = middle
