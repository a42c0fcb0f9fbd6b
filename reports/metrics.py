"""The design metrics. Each is declared once, here; tables, verdicts and sweeps follow."""

import math
from collections.abc import Callable
from dataclasses import dataclass, replace

from reports.stats.estimates import (
    UNKNOWN,
    Numbers,
    Statistic,
    count,
    length_quantile,
    rate,
    ratio,
    seats,
    win_rate,
)
from simulator.results.saved_study import PlayedTable, SavedStudy
from simulator.results.tallies import Tally

PACE, ROUND_PACE = 10.0, 45.0


@dataclass(frozen=True)
class Evidence:
    """What one table's metrics are measured from."""

    tally: Tally
    strong_wins: Statistic = UNKNOWN  # the strong player's win rate, here or at a table beside it
    pace: float = PACE  # seconds a turn
    round_pace: float = ROUND_PACE  # seconds to shuffle, deal and score a round

    def __getitem__(self, counter: str) -> Numbers:
        return count(self.tally, f"game.{counter}")

    @property
    def fair_share(self) -> float:
        return 1 / seats(self.tally)


Measure = Callable[[Evidence], Statistic]


@dataclass(frozen=True)
class Band:
    """The smallest change that matters: an amount, or a share of the baseline if that is more."""

    amount: float
    share: float = 0.0

    def around(self, baseline: float) -> float:
        return max(self.amount, self.share * abs(baseline))

    def steps(self, one: float, other: float) -> float:
        """A change's size in bands, for putting findings in order. Halving equals doubling."""
        return abs(other - one) / self.around(math.sqrt(abs(one * other)))


@dataclass(frozen=True)
class Metric:
    name: str
    group: str  # a comparison makes at most one finding from each group
    label: str
    definition: str
    unit: str  # follows the number; a rate's starts with %
    measure: Measure
    matters: Band
    higher: str = ""  # how a finding puts a rise
    lower: str = ""
    leads: bool = False  # speaks for its group whenever it has changed
    restates: str = ""  # another metric, which alone gets a verdict in a comparison

    @property
    def is_rate(self) -> bool:
        """Shown as a percentage, and held in JSON as a fraction."""
        return self.unit.startswith("%")


def mean(counter: str, per: str) -> Measure:
    return lambda seen: ratio(seen[counter], seen[per], seen.tally.deals)


def share(counter: str, of: str) -> Measure:
    return lambda seen: rate(seen[counter], seen[of], seen.tally.deals)


def edge(wins: str, of: str) -> Measure:
    return lambda seen: share(wins, of)(seen).scaled(1, -seen.fair_share)


def quantile(below: float) -> Measure:
    return lambda seen: length_quantile(seen.tally, below)


def minutes(seen: Evidence) -> Statistic:
    seconds = seen.pace * seen["turns"] + seen.round_pace * seen["rounds"]
    return ratio(seconds / 60, seen["games"], seen.tally.deals)


def skill(seen: Evidence) -> Statistic:
    return seen.strong_wins.scaled(1, -seen.fair_share).scaled(1 / (1 - seen.fair_share))


def winning_margin(seen: Evidence) -> Statistic:
    return ratio(seen["winning_margin"], seen["games"] - seen["unfinished"], seen.tally.deals)


# fmt: off
METRICS = {metric.name: metric for metric in (
    Metric("minutes", "Length", "Playing time",
           "The average length of a game at the stated pace.",
           "minutes", minutes, Band(0.5, 0.1),
           "games take longer", "games are shorter", leads=True),
    Metric("turns_per_round", "Length", "Turns per round",
           "Turns in a round, all players together.",
           "turns a round", mean("turns", "rounds"), Band(0.5, 0.1),
           "rounds last longer", "rounds are shorter"),
    Metric("rounds_per_game", "Length", "Rounds per game",
           "Rounds dealt in a game.",
           "rounds a game", mean("rounds", "games"), Band(0.25, 0.1),
           "games take more rounds", "games take fewer rounds"),
    Metric("median_turns", "Length", "Turns in a median game",
           "Half of all games end within this many turns.",
           "turns", quantile(0.5), Band(1, 0.1),
           "the median game is longer", "the median game is shorter"),
    Metric("long_game_turns", "Length", "Turns in a long game",
           "Nine games in ten end within this many turns.",
           "turns", quantile(0.9), Band(1, 0.1),
           "the longest games drag on more", "the longest games end sooner"),

    Metric("starter_wins_round", "Fairness", "Starter wins the round",
           "Rounds won by the player who started them.",
           "% of rounds", share("starter_round_wins", "rounds"), Band(0.02),
           "whoever starts a round wins it more often",
           "whoever starts a round wins it less often"),
    Metric("starter_wins_game", "Fairness", "Starter wins the game",
           "Games won by the player who started the first round.",
           "% of games", share("starter_game_wins", "games"), Band(0.02),
           "whoever starts the game wins it more often",
           "whoever starts the game wins it less often"),
    Metric("starter_edge_round", "Fairness", "Starter's edge in a round",
           "The starter's share of rounds, minus a fair share.",
           "% of rounds", edge("starter_round_wins", "rounds"), Band(0.02),
           restates="starter_wins_round"),
    Metric("starter_edge_game", "Fairness", "Starter's edge in a game",
           "The starter's share of games, minus a fair share.",
           "% of games", edge("starter_game_wins", "games"), Band(0.02),
           restates="starter_wins_game"),

    Metric("skill", "Skill", "Reward for skill",
           "How often the strong player wins, from 0% (a fair share) to 100% (always).",
           "% of the way to always winning", skill, Band(0.05),
           "skill counts for more", "skill counts for less"),

    Metric("lead_changes", "Tension", "Lead changes",
           "How often a game has a new sole leader after a round, not counting its first.",
           "lead changes a game", mean("lead_changes", "games"), Band(0.2, 0.1),
           "the lead changes hands more often", "the lead changes hands less often"),
    Metric("comebacks", "Tension", "Comebacks",
           "Games whose winner was behind when someone first reached half the target.",
           "% of games", share("comebacks", "games"), Band(0.03),
           "comebacks are more common", "comebacks are rarer"),
    Metric("winning_margin", "Tension", "Winning margin",
           "The winner's lead over the runner-up, in finished games only.",
           "points", winning_margin, Band(5, 0.1),
           "the winning margin is wider", "the winning margin is narrower"),
    Metric("shutouts", "Tension", "Shut-outs",
           "Games in which some player wins no round.",
           "% of games", share("shutouts", "games"), Band(0.05),
           "more games leave someone without winning a round",
           "fewer games leave someone without winning a round"),

    Metric("turns_with_choice", "Agency", "Turns with a choice",
           "Turns that begin with more than one distinct match on offer.",
           "% of turns", share("turns_with_choice", "turns"), Band(0.03),
           "players have a choice of matches more often",
           "players have a choice of matches less often"),
    Metric("turns_without_match", "Agency", "Turns with no match",
           "Turns that begin with no match on offer.",
           "% of turns", share("turns_without_match", "turns"), Band(0.03),
           "players are stuck with no match more often",
           "players are stuck with no match less often"),
    Metric("short_rounds", "Agency", "Rounds over too soon",
           "Rounds won before some player has had two turns.",
           "% of rounds", share("short_rounds", "rounds"), Band(0.03),
           "more rounds end before everyone has had two turns",
           "fewer rounds end before everyone has had two turns"),

    Metric("points_per_round", "Scoring", "Points per round",
           "What the winner of a round scores.",
           "points a round", mean("points", "rounds"), Band(2, 0.15),
           "rounds score more", "rounds score less"),
    Metric("wild_points", "Scoring", "Points from wilds",
           "The share of all points that comes from wilds left in a hand.",
           "% of points", share("wild_points", "points"), Band(0.05),
           "wilds make up more of the score", "wilds make up less of the score"),

    Metric("largest_hand", "Table health", "Largest hand",
           "The most cards that anyone holds in a game, averaged over games.",
           "cards", mean("largest_hand", "games"), Band(1, 0.1),
           "the largest hand of a game grows", "the largest hand of a game shrinks"),
    Metric("largest_row", "Table health", "Longest row",
           "The most cards in the centre row in a game, averaged over games.",
           "cards", mean("largest_row", "games"), Band(1, 0.1),
           "the longest centre row of a game grows", "the longest centre row of a game shrinks"),
    Metric("reshuffles", "Table health", "Reshuffles",
           "How often the pile runs out and the discards are shuffled.",
           "reshuffles a game", mean("reshuffles", "games"), Band(0.5, 0.1),
           "the pile runs out more often", "the pile runs out less often"),
    Metric("unfinished", "Table health", "Unfinished games",
           "Games given up at the turn limit or the round limit.",
           "% of games", share("unfinished", "games"), Band(0.01),
           "more games stall with no winner", "fewer games stall with no winner", leads=True),
)}
# fmt: on


def paces(record: SavedStudy) -> tuple[float, float]:
    """Seconds a turn, and seconds between rounds."""
    return record.arguments.get("pace", PACE), record.arguments.get("round_pace", ROUND_PACE)


def measure_all(
    record: SavedStudy, table: PlayedTable, strong_wins: Statistic
) -> dict[str, Statistic]:
    evidence = Evidence(table.tally, strong_wins, *paces(record))
    return {name: metric.measure(evidence) for name, metric in METRICS.items()}


def all_alike(table: PlayedTable) -> bool:
    return len({player.identity for player in table.players}) == 1


def best_player(table: PlayedTable) -> int:
    return int(table.tally["player.wins"].sum(axis=0).argmax())


def picked_win_rate(table: PlayedTable, player: int) -> Statistic:
    """The win rate of a player who was singled out for winning most. Luck may have helped."""
    if all_alike(table):
        return UNKNOWN
    return replace(win_rate(table.tally, player), picks=len(table.players))
