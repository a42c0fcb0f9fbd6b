"""The design metrics. Each is declared once, here, and grids, verdicts and sweeps follow."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace

import numpy as np

from reports.measurement.playing_time import mean_minutes, minutes_quantile, overrun
from reports.measurement.starting import pooled_starter_wins
from reports.stats.estimates import (
    Numbers,
    length_quantile,
    rate,
    ratio,
    read_counter,
    stratified_difference,
)
from reports.stats.statistic import Statistic
from reports.stats.verdicts import Band
from simulator.results.pace import Pace
from simulator.results.saved_study import PlayedTable
from simulator.results.tallies import VALUE_EDGES, Tally


@dataclass(frozen=True)
class MetricInputs:
    """Everything that one table's metrics are measured from."""

    table: PlayedTable
    strong_win_rate: Statistic  # The strong player's, at this table or at its skill table.
    pace: Pace
    pools_later_rounds: bool = False

    @property
    def tally(self) -> Tally:
        """The table's counts, by team."""
        return self.table.by_team.tally

    def counter(self, name: str) -> Numbers:
        """Return one of the tally's game counters, by bucket."""
        return read_counter(self.tally, f"game.{name}")

    @property
    def deals(self) -> int:
        return self.tally.deals


Measure = Callable[[MetricInputs], Statistic]


def always(table: PlayedTable) -> bool:
    return True


def has_several_rounds(table: PlayedTable) -> bool:
    """Say whether any game went to a second round, other than to break a tie after the only one."""
    return table.rules.rounds != 1 and bool(table.tally["game.rounds"].sum() > table.tally.games)


def hands_are_scored(table: PlayedTable) -> bool:
    """Say whether the points left in hands decide anything."""
    return has_several_rounds(table) and table.rules.scoring != "rounds-won"


def starts_are_comparable(table: PlayedTable) -> bool:
    """Say whether a game has several rounds, all with the same players.

    As players leave, those who remain both start and win more of the rounds.
    """
    return has_several_rounds(table) and not (table.rules.elimination and table.teams > 2)


def half_is_reached_in_play(table: PlayedTable) -> bool:
    """Say whether play decides who is behind at halfway. A large head start settles that."""
    traits = [player.settings["traits"] for player in table.players]
    head_start = max((each.get("head_start", 0) for each in traits), default=0)
    is_settled = not table.rules.rounds and 2 * head_start >= table.rules.target_score
    return has_several_rounds(table) and not is_settled


def everyone_can_win_a_round(table: PlayedTable) -> bool:
    """Say whether any game had a round for each side. In a shorter one, someone must win none."""
    long_enough = VALUE_EDGES[:-1] >= table.teams
    return bool(read_counter(table.tally, "histogram.game_rounds")[long_enough].any())


def starters_are_alike(table: PlayedTable) -> bool:
    """Say whether the starters' share of the rounds owes nothing to who the starters are.

    Who starts a round depends on who won the last. So where players differ, the starter tends to be
    a weak one, or under some rules a strong one, and that share shows their strength.
    """
    kinds = {side.identity for side in table.by_team.players}
    return starts_are_comparable(table) and len(kinds) == 1


def wilds_can_score(table: PlayedTable) -> bool:
    """Say whether points count, and can come both from wilds and from other cards."""
    rules = table.rules
    dos, numbers = rules.wild_dos_copies, rules.wild_number_copies
    has_value = dos * rules.wild_dos_points + numbers * rules.wild_number_points > 0
    has_others = any(rules.number_copies) or any(card.copies for card in rules.cards)
    return has_value and has_others and hands_are_scored(table)


@dataclass(frozen=True, eq=False)
class Metric:
    """One thing that is measured about a table: how to measure it, judge it and word it."""

    name: str
    group: str  # A report makes at most one finding from each group.
    label: str
    definition: str
    unit: str  # Follows the number. A rate's starts with %.
    measure: Measure
    band: Band  # The smallest change that matters.
    rise_phrase: str = ""  # How a finding says that the metric went up.
    fall_phrase: str = ""
    leads_group: bool = False  # If it has changed, its group's finding is about this metric.
    restates: str = ""  # Another metric that says the same, and gets the verdict in a comparison.
    # Where this is false, the value is true by definition or does not mean what it seems to.
    # Findings and summaries then leave it out, and the JSON keeps it.
    applies: Callable[[PlayedTable], bool] = always

    @property
    def is_rate(self) -> bool:
        """Whether it is shown as a percentage, and held in JSON as a fraction."""
        return self.unit.startswith("%")

    @property
    def unit_words(self) -> str:
        """The unit without a rate's percent sign, which the figure carries: "of games"."""
        return self.unit.removeprefix("% ")


def mean(counter: str, per: str) -> Measure:
    """Make a measure that divides one game counter by another, such as turns per round."""
    return lambda inputs: ratio(inputs.counter(counter), inputs.counter(per), inputs.deals)


def share(counter: str, out_of: str) -> Measure:
    """Make a measure of the share that one game counter is of another, from 0 to 1."""
    return lambda inputs: rate(inputs.counter(counter), inputs.counter(out_of), inputs.deals)


def edge(wins: Measure) -> Measure:
    """Make a measure of how far a share of wins is above a fair share."""
    return lambda inputs: wins(inputs).scaled(1, -inputs.table.fair_share)


def starter_wins(inputs: MetricInputs) -> Statistic:
    if inputs.pools_later_rounds:
        return pooled_starter_wins(inputs.table)
    return share("starter_game_wins", "games")(inputs)


def quantile(share_below: float) -> Measure:
    """Make a measure of the number of turns within which a share of the games end."""
    return lambda inputs: length_quantile(inputs.tally, share_below)


def time_quantile(share_below: float) -> Measure:
    """Make a measure of the minutes within which a share of the games end."""
    return lambda inputs: minutes_quantile(inputs.tally, share_below)


def minutes(inputs: MetricInputs) -> Statistic:
    """Measure the average length of a game in minutes, at the given pace."""
    return mean_minutes(inputs.table, inputs.pace)


def sums_per_turn(inputs: MetricInputs) -> Statistic:
    """Measure the matches of two or three cards in a turn, each of which takes some arithmetic."""
    sums = read_counter(inputs.tally, "player.doubles")
    if inputs.table.rules.triple_match:
        sums = sums + read_counter(inputs.tally, "player.triples")
    return ratio(sums.sum(axis=1), inputs.counter("turns"), inputs.deals)


def skill(inputs: MetricInputs) -> Statistic:
    """Rescale the strong player's win rate, so that a fair share is 0 and always winning is 1."""
    above_fair = inputs.strong_win_rate.scaled(1, -inputs.table.fair_share)
    return above_fair.scaled(1 / (1 - inputs.table.fair_share))


def starting_advantage(inputs: MetricInputs) -> Statistic:
    """Measure how much starting a round adds to the same player's chance of winning it."""
    starts, start_wins, round_wins = (
        read_counter(inputs.tally, f"player.{name}")
        for name in ("starts", "start_wins", "round_wins")
    )
    rounds = np.broadcast_to(inputs.counter("rounds")[:, None], starts.shape)
    return stratified_difference(start_wins, starts, round_wins, rounds, inputs.deals)


def winning_margin(inputs: MetricInputs) -> Statistic:
    """Measure the winner's average lead, in finished games only since no others have a winner."""
    finished = inputs.counter("games") - inputs.counter("unfinished")
    return ratio(inputs.counter("winning_margin"), finished, inputs.deals)


# fmt: off
METRICS = {metric.name: metric for metric in (
    Metric("minutes", "Length", "Playing time",
           "The average length of a game.",
           "minutes", minutes, Band(0.5, 0.1),
           "games take longer", "games are shorter", leads_group=True),
    Metric("median_minutes", "Length", "Time of a median game",
           "Half of all games end within this time.",
           "minutes", time_quantile(0.5), Band(0.5, 0.1),
           "the median game takes longer", "the median game takes less time"),
    Metric("long_game_minutes", "Length", "Time of a long game",
           "Nine games in ten end within this time.",
           "minutes", time_quantile(0.9), Band(0.5, 0.1),
           "the longest games take longer", "the longest games take less time"),
    Metric("turns_per_round", "Length", "Turns per round",
           "Turns in a round, all players together.",
           "turns a round", mean("turns", "rounds"), Band(0.5, 0.1),
           "rounds last longer", "rounds are shorter"),
    Metric("rounds_per_game", "Length", "Rounds per game",
           "Rounds dealt in a game.",
           "rounds a game", mean("rounds", "games"), Band(0.25, 0.1),
           "games take more rounds", "games take fewer rounds",
           applies=has_several_rounds),
    Metric("median_turns", "Length", "Turns in a median game",
           "Half of all games end within this many turns.",
           "turns", quantile(0.5), Band(1, 0.1),
           "the median game is longer", "the median game is shorter"),
    Metric("long_game_turns", "Length", "Turns in a long game",
           "Nine games in ten end within this many turns.",
           "turns", quantile(0.9), Band(1, 0.1),
           "the longest games drag on more", "the longest games end sooner"),

    Metric("starter_wins_round", "Fairness", "Rounds won by their first player",
           "Rounds won by the player who started them.",
           "% of rounds", share("starter_round_wins", "rounds"), Band(0.02),
           "whoever starts a round wins it more often", "whoever starts a round wins it less often",
           applies=starters_are_alike),
    Metric("starter_wins_game", "Fairness", "Games won by the first player",
           "Games won by the player who started the first round.",
           "% of games", starter_wins, Band(0.02),
           "the first player wins more often", "the first player wins less often",
           leads_group=True),
    Metric("starter_edge_round", "Fairness", "First player's edge in a round",
           "The first player's share of rounds, minus a fair share.",
           "% of rounds", edge(share("starter_round_wins", "rounds")), Band(0.02),
           restates="starter_wins_round",
           applies=starters_are_alike),
    Metric("starter_edge_game", "Fairness", "First player's edge in a game",
           "The first player's share of games, minus a fair share.",
           "% of games", edge(starter_wins), Band(0.02),
           restates="starter_wins_game"),
    Metric("starting_advantage", "Fairness", "Advantage of starting a round",
           "A player's chance of winning a round that they start, minus their chance in the rest.",
           "% extra chance", starting_advantage, Band(0.02),
           "starting a round is worth more", "starting a round is worth less",
           applies=starts_are_comparable),

    Metric("skill", "Skill", "Reward for skill",
           "0% if the strongest player wins only a fair share of the games, and 100% if all.",
           "% of the way to always winning", skill, Band(0.05),
           "skill counts for more", "skill counts for less"),

    Metric("lead_changes", "Tension", "Lead changes",
           "How often a game has a new sole leader after a round, not counting its first.",
           "lead changes a game", mean("lead_changes", "games"), Band(0.2, 0.1),
           "the lead changes hands more often", "the lead changes hands less often",
           applies=has_several_rounds),
    Metric("comebacks", "Tension", "Comebacks",
           "Games whose winner was behind at halfway: half the target, or half the set rounds.",
           "% of games", share("comebacks", "games"), Band(0.03),
           "comebacks are more common", "comebacks are rarer",
           applies=half_is_reached_in_play),
    Metric("winning_margin", "Tension", "Winning margin",
           "The winner's lead over the runner-up, in finished games.",
           "points", winning_margin, Band(5, 0.1),
           "the winning margin is wider", "the winning margin is narrower",
           applies=hands_are_scored),
    Metric("shutouts", "Tension", "Games where someone wins no round",
           "Games in which some player wins no round.",
           "% of games", share("shutouts", "games"), Band(0.05),
           "more games leave someone without winning a round",
           "fewer games leave someone without winning a round",
           applies=everyone_can_win_a_round),

    Metric("turns_with_choice", "Choices", "Turns with a choice",
           "Turns that begin with a choice of matches.",
           "% of turns", share("turns_with_choice", "turns"), Band(0.03),
           "players have a choice of matches more often",
           "players have a choice of matches less often"),
    Metric("turns_without_match", "Choices", "Turns with no match",
           "Turns that begin with no match on offer.",
           "% of turns", share("turns_without_match", "turns"), Band(0.03),
           "players are stuck with no match more often",
           "players are stuck with no match less often"),
    Metric("dead_row_turns", "Choices", "Turns when nobody can match",
           "Turns that begin with a row which nobody at the table can match.",
           "% of turns", share("dead_row_turns", "turns"), Band(0.03),
           "more turns begin with a row that nobody can match",
           "fewer turns begin with a row that nobody can match"),
    Metric("short_rounds", "Choices", "Rounds over too soon",
           "Rounds won before some player has had two turns.",
           "% of rounds", share("short_rounds", "rounds"), Band(0.03),
           "more rounds end before everyone has had two turns",
           "fewer rounds end before everyone has had two turns"),

    Metric("turns_with_hit", "Interaction", "Turns that set an opponent back",
           "Turns that make an opponent draw, miss a turn, or lose their hand or points.",
           "% of turns", share("turns_with_hit", "turns"), Band(0.02),
           "players set each other back more often", "players set each other back less often"),

    Metric("sums_per_turn", "Arithmetic", "Sums per turn",
           "How often a player adds cards together to make a match.",
           "sums a turn", sums_per_turn, Band(0.05, 0.1),
           "players work out more sums", "players work out fewer sums"),

    Metric("points_per_round", "Scoring", "Points per round",
           "The points left in the losers' hands.",
           "points a round", mean("points", "rounds"), Band(2, 0.15),
           "rounds score more", "rounds score less",
           applies=hands_are_scored),
    Metric("wild_points", "Scoring", "Points from wilds",
           "The share of a round's points that comes from Wild # and Wild DOS.",
           "% of points", share("wild_points", "points"), Band(0.05),
           "wilds make up more of the score", "wilds make up less of the score",
           applies=wilds_can_score),

    Metric("largest_hand", "Signs of trouble", "Largest hand",
           "The most cards that anyone holds in a game, averaged over games.",
           "cards", mean("largest_hand", "games"), Band(1, 0.1),
           "the largest hand of a game grows", "the largest hand of a game shrinks"),
    Metric("largest_row", "Signs of trouble", "Longest row",
           "The most cards in the centre row in a game, averaged over games.",
           "cards", mean("largest_row", "games"), Band(1, 0.1),
           "the longest centre row of a game grows", "the longest centre row of a game shrinks"),
    Metric("reshuffles", "Signs of trouble", "Reshuffles",
           "How often the pile runs out and the discards are shuffled.",
           "reshuffles a game", mean("reshuffles", "games"), Band(0.5, 0.1),
           "the pile runs out more often", "the pile runs out less often"),
    Metric("unfinished", "Signs of trouble", "Unfinished games",
           "Games that got stuck, and were given up with no winner.",
           "% of games", share("unfinished", "games"), Band(0.01),
           "more games get stuck with no winner", "fewer games get stuck with no winner",
           leads_group=True),
)}
# fmt: on

MINUTES, SKILL, UNFINISHED = METRICS["minutes"], METRICS["skill"], METRICS["unfinished"]
STARTER_WINS = METRICS["starter_wins_game"]
HEADLINES = (MINUTES, SKILL, STARTER_WINS)  # A comparison always reports these.
JUDGED_METRICS = [metric for metric in METRICS.values() if not metric.restates]
# Where a fair share differs, the first player's edges stand in for the first player's wins.
RESTATED = {metric.restates for metric in METRICS.values()}
METRICS_AT_ANY_SIZE = [metric for metric in METRICS.values() if metric.name not in RESTATED]
STRONG_WINS = replace(
    SKILL,
    name="strong_wins",
    label="Games won by the strongest player",
    definition="The more that they win, the more skill counts.",
    unit="% of games",
    measure=lambda inputs: inputs.strong_win_rate,
)


def distinct(metrics: Iterable[Metric]) -> list[Metric]:
    """Keep the first metric of each name."""
    first: dict[str, Metric] = {}
    for metric in metrics:
        first.setdefault(metric.name, metric)
    return list(first.values())


def overrun_metric(limit: float) -> Metric:
    """Declare the share of games that take longer than a time, which an average hides."""
    return Metric(
        name="overrun",
        group=MINUTES.group,
        label=f"Games over {limit:g} {'minute' if limit == 1 else 'minutes'}",
        definition="The share of games that take longer than that.",
        unit="% of games",
        measure=lambda inputs: overrun(inputs.table, limit),
        band=Band(0.05),
    )
