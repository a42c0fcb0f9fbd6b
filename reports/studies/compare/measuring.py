"""Measures what each variant changes, and judges every metric at every kind of table."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import chain

from reports.metrics import GROW_WITH_ROUNDS, METRICS, Metric, MetricValues, measure_all
from reports.starting import pooled_starter_wins
from reports.stats.estimates import win_rate, with_learners
from reports.stats.looks import Look, look_reached
from reports.stats.matchups import EntrantTable, identical_groups
from reports.stats.ratings import ratings
from reports.stats.statistic import ENOUGH_DEALS, UNKNOWN, Statistic
from reports.stats.verdicts import HIGHER, LOWER, UNDECIDED, Band, Verdict, verdicts
from reports.studies.cautions import too_many_stalls
from reports.studies.compare.changes import (
    BASELINE,
    JUDGED_METRICS,
    SKILL,
    UNFINISHED,
    WIN_RATE_GROUP,
    Caveat,
    Change,
    Side,
    TableKind,
    TablePair,
    Variant,
)
from reports.studies.compare.saved import (
    CUSTOM,
    LevelSkillTable,
    LevelTable,
    RankingTable,
    SideTags,
    looks_of,
    notes_of,
)
from reports.studies.learning import failures_at
from reports.studies.naming import full_name
from reports.studies.skill import (
    best_player_win_rate,
    skill_table_win_rate,
    strong_player,
    strong_player_phrase,
)
from reports.studies.tables import table_with_games, tables_with_games
from reports.wording import prose_list
from simulator.results.saved_study import PlayedTable, SavedStudy
from simulator.rules.options import Rules

PAIRED_ROLES: tuple[type[SideTags], ...] = (LevelTable, LevelSkillTable, RankingTable)
MADE_OF_WINS = ("Fairness", "Skill", WIN_RATE_GROUP)  # Groups of metrics that any stall moves.
SHARES_OF_WINS = ("starter_wins_round", "starter_wins_game", "win_rate")  # Fewer sides raise them.
WIN_RATE_BAND = Band(0.02)


def read_variants(study: SavedStudy) -> list[Variant]:
    """Measure every side, and set each variant against the baseline."""
    side_count = len(notes_of(study).get("sides", []))
    sides = [read_side(study, number) for number in range(side_count)]
    return [
        Pairing(study, number, sides[BASELINE], side).variant()
        for number, side in enumerate(sides)
        if number != BASELINE
    ]


def open_tables(study: SavedStudy) -> set[SideTags]:
    """Find the baseline's tables at which more games might settle a main verdict on any variant."""
    # Ratings bear on no verdict, and would take half of the time.
    unranked = [table for table in study.tables if table.tags["role"] != RankingTable.role]
    return {
        replace(change.tables.tags, side=BASELINE)
        for variant in read_variants(replace(study, tables=unranked).pooled())
        for change in chain(variant.changes, *variant.win_rates)
        if change.is_open
    }


def read_side(study: SavedStudy, side: int) -> Side:
    """Measure the metrics and the ratings under one set of rules."""
    notes = notes_of(study)
    metrics, strong = {}, {}
    for tags, table in tables_with_games(study, LevelTable):
        if tags.side == side:
            kind = TableKind(tags.table, tags.players)
            strong[kind] = strong_win_rate(study, side, kind, table)
            metrics[kind] = measure_all(table, strong[kind], study.pace)
            if looks_of(study):
                metrics[kind] |= pooled_fairness(table)
    round_robin = [
        EntrantTable(tags.entrants, table.by_team.tally)
        for tags, table in study.tables_of(RankingTable)
        if tags.side == side
    ]
    return Side(
        name=notes["sides"][side]["name"],
        rules=Rules(**notes["sides"][side]["rules"]),
        metrics=metrics,
        strong_win_rates=strong,
        ratings=comparable_ratings(round_robin, len(notes.get("entrants", []))),
        identical=identical_groups(round_robin),
    )


def pooled_fairness(table: PlayedTable) -> MetricValues:
    """Measure the starter's wins more closely, so that a table need not play on for their sake."""
    wins = with_learners(pooled_starter_wins(table), table.tally)
    return {"starter_wins_game": wins, "starter_edge_game": wins.scaled(1, -1 / table.teams)}


def strong_win_rate(study: SavedStudy, side: int, kind: TableKind, table: PlayedTable) -> Statistic:
    """Measure the strong player's win rate for one side's table.

    Without a skill table, the strong player is chosen under the baseline, so that the same player
    is followed on every side.
    """
    if skill_table := table_with_games(study, kind.skill_tags(side)):
        return skill_table_win_rate(skill_table)
    baseline = table_with_games(study, kind.tags(BASELINE))
    return best_player_win_rate(table, chosen_at=baseline) if baseline else UNKNOWN


def comparable_ratings(round_robin: Sequence[EntrantTable], entrant_count: int) -> list[Statistic]:
    """Rate all of the entrants, or none of them.

    Ratings average zero, so two sides can be compared only if each has rated the whole field.
    """
    rated = ratings(round_robin, entrant_count)
    return rated if all(rating.known for rating in rated) else [UNKNOWN] * entrant_count


@dataclass(frozen=True)
class Pairing:
    """The baseline and one other side, from which a Variant is worked out."""

    study: SavedStudy
    side: int
    before: Side
    after: Side

    @cached_property
    def pairs(self) -> dict[str, TablePair]:
        """Each of the variant's tables with the baseline's, where both have games, by its tags."""
        return {
            repr(tags): TablePair(tags, baseline, table, self.look_of(baseline, table))
            for role in PAIRED_ROLES
            for tags, table in tables_with_games(self.study, role)
            if tags.side == self.side
            and (baseline := table_with_games(self.study, replace(tags, side=BASELINE)))
        }

    def look_of(self, before: PlayedTable, after: PlayedTable) -> Look:
        looks = looks_of(self.study, has_learners=bool(after.tally.learners))
        return look_reached(looks, min(before.tally.games, after.tally.games))

    def pair_with(self, tags: SideTags) -> TablePair | None:
        return self.pairs.get(repr(tags))

    def variant(self) -> Variant:
        """Measure and judge every change. The metrics and the win rates are corrected apart."""
        paired = {
            kind: pair
            for kind in self.before.metrics
            if (pair := self.pair_with(kind.tags(self.side)))
        }
        changes = self.judged(
            [
                self.change(kind, each, pair)
                for kind, pair in paired.items()
                for each in JUDGED_METRICS
            ]
        )
        custom = {kind: pair for kind, pair in paired.items() if kind.level == CUSTOM}
        wins = self.judged([each for item in custom.items() for each in self.win_rates(*item)])
        by_table = [[each for each in wins if each.table_kind == kind] for kind in custom]
        return Variant(
            self.side, self.before, self.after, changes, by_table, [*self.pairs.values()]
        )

    def change(self, kind: TableKind, metric: Metric, pair: TablePair) -> Change:
        """Set a metric's two values side by side, with no verdict yet."""
        old, new = (side.metrics[kind][metric.name] for side in (self.before, self.after))
        change = Change(kind, metric, old, new, UNDECIDED, pair, kind.grid_slug(self.side))
        return self.with_strong_player(change) if metric is SKILL else change

    def with_strong_player(self, skill: Change) -> Change:
        """Attach to a change in skill the win rate that it rescales, and the table that gave it."""
        kind = skill.table_kind
        beside = self.pair_with(kind.skill_tags(self.side))
        pair = beside or skill.tables
        strong = 0 if beside else strong_player(pair.before)
        if strong is None:
            return skill
        old, new = (side.strong_win_rates[kind] for side in (self.before, self.after))
        metric, grid = win_rate_metric(pair.before, strong), f"strong-player-{self.side}"
        subject = f"{strong_player_phrase(pair.before, strong)},"
        wins = Change(kind, metric, old, new, UNDECIDED, pair, grid, subject=subject)
        return replace(skill, tables=pair, stands_for=wins)

    def win_rates(self, kind: TableKind, pair: TablePair) -> list[Change]:
        """Set each player's two win rates side by side, with no verdict yet."""
        return [
            Change(
                table_kind=kind,
                metric=win_rate_metric(pair.before, index),
                before=win_rate(pair.before.tally, index),
                after=win_rate(pair.after.tally, index),
                verdict=UNDECIDED,
                tables=pair,
                grid=f"win-rates-{self.side}",
                subject=full_name(player),
            )
            for index, player in enumerate(pair.before.players)
        ]

    def judged(self, changes: Sequence[Change]) -> list[Change]:
        """Give each change its verdict, with one correction over them all, and any caveat.

        A metric that was not measured makes no claim. Counting it would let each new metric
        unsettle the verdicts of a result that was saved without it.
        """
        measured = iter(verdicts([each.claim for each in changes if each.difference.known]))
        judged = [next(measured) if each.difference.known else UNDECIDED for each in changes]
        return [
            replace(change, verdict=verdict, caveat=self.caveat(change, verdict))
            for change, verdict in zip(changes, judged, strict=True)
        ]

    def caveat(self, change: Change, verdict: Verdict) -> Caveat | None:
        """Say why a verdict tells nothing of the rule, if that is so."""
        pair, metric = change.tables, change.metric
        if not (metric.applies(pair.before) and metric.applies(pair.after)):
            return Caveat.INAPPLICABLE
        if failures_at(pair.before) or failures_at(pair.after):
            return Caveat.UNLEARNT
        if metric.name in SHARES_OF_WINS and pair.before.teams != pair.after.teams:
            return Caveat.TEAMS
        if self.is_unused_at(pair) and verdict not in (HIGHER, LOWER):
            return Caveat.UNUSED
        if confounded_by_stalls(metric, pair):
            return Caveat.STALLS
        return Caveat.LENGTH if verdict in (HIGHER, LOWER) and self.follows_length(change) else None

    def follows_length(self, change: Change) -> bool:
        """Say whether a change may only be that a game has more or fewer of the same rounds."""
        if change.metric.name not in GROW_WITH_ROUNDS:
            return False
        old, new = (side.metrics[change.table_kind] for side in (self.before, self.after))
        rounds, turns = (
            (new[name].value - old[name].value) / METRICS[name].band.half_width(old[name].value)
            for name in ("rounds_per_game", "turns_per_round")
        )
        return abs(turns) < 1 < abs(rounds) and rounds * change.difference.value > 0

    def is_unused_at(self, pair: TablePair) -> bool:
        """Say whether the players at a table never met or used the rule that was changed."""
        if pair.tags.to_json() in notes_of(self.study).get("no_lay_declined", []):
            return True
        return pair.after.tally.deals >= ENOUGH_DEALS and pair.played_alike


def confounded_by_stalls(metric: Metric, pair: TablePair) -> bool:
    """Say whether a change may be no more than a side effect of stalls.

    Any change in stalls moves every win rate. Where many games stall, every metric shows the limits
    and not the game.
    """
    before, after = pair.stalled_shares
    moves_wins = abs(after - before) > UNFINISHED.band.amount and metric.group in MADE_OF_WINS
    return metric is not UNFINISHED and (too_many_stalls(max(before, after)) or moves_wins)


def win_rate_metric(table: PlayedTable, index: int) -> Metric:
    """Declare one player's win rate as a metric, so that it is judged and worded like the others.

    What helps a side helps all that are like it, so its phrases name those too.
    """
    player = table.players[index]
    sides = table.by_team.players
    own = sides[index // table.rules.team_size]
    names = prose_list(each.name for each in sides if each.identity == own.identity)
    return Metric(
        name="win_rate",
        group=WIN_RATE_GROUP,
        label=player.name,
        definition="The player's share of all games.",
        unit="% of games",
        measure=lambda inputs: win_rate(inputs.tally, index),
        band=WIN_RATE_BAND,
        rise_phrase=f"the change helps {names}",
        fall_phrase=f"the change hurts {names}",
    )
