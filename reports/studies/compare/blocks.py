"""A comparison's scorecards, grids and charts, each of which is a view of its measurement."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import groupby
from typing import NamedTuple

from reports.distributions import distribution_chart
from reports.measurement.changes import Change, largest_findings
from reports.measurement.figures import NOVICE, RETUNED, SKILLED, TYPICAL, Figure, Measurement
from reports.measurement.metrics import (
    HEADLINES,
    METRICS,
    MINUTES,
    SKILL,
    STARTER_WINS,
    STRONG_WINS,
    UNFINISHED,
    Metric,
    distinct,
)
from reports.measurement.players import wins_of
from reports.measurement.skill import all_alike, is_skill_table
from reports.measurement.targets import Judgement, metric_of, overrun_metrics
from reports.page import (
    Block,
    Cell,
    ColumnGroup,
    Distribution,
    Grid,
    Intervals,
    Prose,
    Scorecard,
    Series,
    Topic,
)
from reports.stats.estimates import Numbers, read_counter
from reports.stats.statistic import Estimate
from reports.studies.captions import INTERVALS_NOTE
from reports.studies.compare.comparison import Comparison, Variant
from reports.studies.compare.findings import LEVEL_NAMES, lineup_phrase, shift_clause
from reports.studies.naming import full_name, strong_name, without_copies
from reports.wording import (
    capitalise,
    counted,
    estimate_cell,
    join_sentences,
    metric_axis,
    metric_cell,
    prose_list,
)
from reports.words.changes import rule_changes
from reports.words.figures import figure_cell, gaps_note, score_cell, topic_cell, verdict_cell
from reports.words.targets import TARGETS_NOTE, status_cell, target_phrase
from simulator.results.stalls import stalled_share
from simulator.results.tallies import LENGTH_EDGES, VALUE_EDGES
from simulator.rules.options import OPTIONS

CHANGES_NOTE = join_sentences(
    INTERVALS_NOTE,
    "A change in a percentage is in percentage points.",
    "Each figure is rounded on its own, so a change may not be the gap that you see.",
)
LEVEL_NOTES = {
    NOVICE: "make many mistakes",
    TYPICAL: "make a few mistakes",
    RETUNED: "tuned for each rule set",
}
TOPICS = {
    MINUTES: Cell("Length", note="Minutes in an average game."),
    STARTER_WINS: Cell("Fairness", note="Games won by the player who goes first."),
}
EXPERTS_RIVALS = "In the experts' column, one expert meets careful players who never plan ahead."
# The other changes that the first screen has room for, beside one variant and beside more.
OTHERS_ALONE, OTHERS_TOGETHER = 3, 1


class Histogram(NamedTuple):
    """One of the tally's histograms that a comparison draws, and the words for its chart."""

    counter: str
    edges: Numbers
    metric: str  # It is drawn where this applies.
    axis: str
    population: str


# fmt: off
HISTOGRAMS = (
    Histogram("lengths.game_turns", LENGTH_EDGES, "median_turns", "turns in a game", "games"),
    Histogram("histogram.round_turns", VALUE_EDGES, "turns_per_round",
              "turns in a round", "rounds"),
    Histogram("histogram.round_points", VALUE_EDGES, "points_per_round",
              "points left in the losers' hands", "rounds"),
)
# fmt: on


def main_metrics(comparison: Comparison) -> list[Metric]:
    """Choose the first screen's rows: stalls, targets, wins, the headlines and a few more."""
    variants, first = comparison.played, comparison.cases[0].table
    stalls = any(stalled_share(case.table.tally) for case in comparison.cases)
    wanted = [*map(metric_of, comparison.targets), *overrun_metrics(comparison.targets)]
    kinds = [] if all_alike(first.by_team) else without_copies(first.players)
    wins = [wins_of(first.players.index(player), full_name(player)) for player in kinds]
    chosen = [*([UNFINISHED] if stalls else []), *wanted, *wins, *HEADLINES]
    found = sorted((each for v in variants for each in v.findings), key=lambda e: -e.importance)
    others = distinct([*chosen, *(finding.metric for finding in found)])[len(distinct(chosen)) :]
    return [*distinct(chosen), *others[: OTHERS_TOGETHER if variants[1:] else OTHERS_ALONE]]


def scorecard(comparison: Comparison, metrics: Sequence[Metric], is_lead: bool = True) -> Scorecard:
    """Set every side's figures out for every line-up, each marked with its verdict.

    The one that leads the page marks a figure that has a target against that target instead.
    """
    groups = [
        ColumnGroup(level_cell(comparison, level), [Cell(str(each.size)) for each in lineups])
        for level, lineups in groupby(comparison.lineups, lambda each: each.level)
    ]
    topics = (topic(comparison, metric, is_lead) for metric in metrics)
    return Scorecard(groups, [each for each in topics if each], "changes", "players", is_lead)


def level_cell(comparison: Comparison, level: str) -> Cell:
    """Name a level of play, and say how it plays."""
    players = next(case.table.players for case in comparison.cases if case.level == level)
    note = LEVEL_NOTES.get(level) or prose_list(map(full_name, without_copies(players)))
    if level == SKILLED:
        note = "have practised each rule set" if players[0].evaluation else f"play as {note}"
    return Cell(capitalise(LEVEL_NAMES[level]), note=note)


def figures_of(comparison: Comparison, metric: Metric) -> Measurement[Figure]:
    """Gather one metric in every case, as a change wherever it was judged as one."""
    judged = (
        own.where(metric=metric.name) for v in comparison.played for own in (v.changes, v.wins)
    )
    changes = {each.case: each for own in judged for each in own}
    return Measurement.of(changes.get(case) or case.figure(metric) for case in comparison.cases)


def in_wins(figures: Measurement[Figure]) -> Measurement[Figure]:
    """Turn the reward for skill into the strong player's wins, with the same verdicts."""
    return Measurement.of(
        each.in_wins if isinstance(each, Change) else each.case.figure(STRONG_WINS)
        for each in figures
    )


def topic(comparison: Comparison, metric: Metric, has_targets: bool) -> Topic | None:
    """Make one metric's rows, unless it has nothing to show."""
    figures = figures_of(comparison, metric)
    judgements = list(comparison.judgements.where(metric=metric.name)) if has_targets else []
    if not any(each.is_shown for each in figures):
        return None
    heading = topic_cell(metric, judgements) if judgements else TOPICS.get(metric)
    fair_shares = fair_rows(comparison)
    if metric is SKILL and len(fair_shares) == 1 and not judgements:
        figures, heading = in_wins(figures), skill_heading(comparison)
    heading = heading or topic_cell(metric)
    if metric is SKILL and any(lineup.level == SKILLED for lineup in comparison.lineups):
        heading = replace(heading, note=join_sentences(heading.note, EXPERTS_RIVALS))

    def cell(figure: Figure | None) -> Cell:
        if not figure:
            return Cell("")
        return score_cell(figure, judgements, is_cited=isinstance(figure, Change))

    names = [side.name for side in comparison.sides]
    labels = ["before", "after"] if len(names) == 2 else names
    by_side = figures.pivot("variant", names, "lineup", comparison.lineups)
    rows = [[Cell(label), *map(cell, own)] for label, own in zip(labels, by_side, strict=True)]
    references = fair_shares if metric is STARTER_WINS else []
    return Topic(heading, [*rows, *references])


def skill_heading(comparison: Comparison) -> Cell:
    strong = next(case.strong for case in comparison.cases if case.strong)
    name = strong_name(strong.table, strong.place)
    if is_skill_table(strong.table):
        return Cell("Skill", note=f"Games won by {name} against them.")
    return Cell("Skill", note=f"Games won by the strongest player, {name}.")


def fair_rows(comparison: Comparison) -> list[list[Cell]]:
    """Give a fair share of the games for each line-up, with a row for each size of team."""
    team_sizes = sorted({side.rules.team_size for side in comparison.sides})
    return [
        [
            Cell("fair share" if size == 1 else f"fair in teams of {size}"),
            *(Cell(f"{size / lineup.size:.0%}") for lineup in comparison.lineups),
        ]
        for size in team_sizes
    ]


def changed_options_grid(variants: Sequence[Variant]) -> Grid:
    rows = [
        [*map(Cell, [variant.name, change.key, change.before, change.after, change.phrase])]
        for variant in variants
        for change in rule_changes(variant.baseline.rules, variant.side.rules)
    ]
    columns = ["Variant", "Option", "From", "To", "Which means"]
    if any(row[1].text not in OPTIONS for row in rows):  # Cards and effects are in words already.
        columns, rows = columns[:-1], [row[:-1] for row in rows]
    return Grid("The rules that differ", columns, rows)


def changes_grid(
    title: str,
    changes: Iterable[Change],
    csv: str,
    headings: tuple[str, str] = ("Before", "After"),
    note: str = "",
) -> Grid:
    """List some changes in full, with their ranges, bands and verdicts."""
    columns = ["Measure", *headings, "Change", "In per cent", "Matters beyond", "Verdict"]
    rows, caption = [*map(change_cells, changes)], join_sentences(note, CHANGES_NOTE)
    return Grid(title, columns, rows, caption, ends_in_verdict=True, csv=csv)


def change_cells(change: Change) -> list[Cell]:
    metric, is_rate = change.metric, change.metric.is_rate
    band = metric.band.half_width(change.before.statistic.value)
    band_text = f"±{band * 100:.3g}%" if is_rate else f"±{float(f'{band:.3g}'):,g}"
    return [
        metric_cell(metric),
        estimate_cell(change.before.statistic.estimate, is_rate),
        estimate_cell(change.statistic.estimate, is_rate, anchor=change.anchor),
        estimate_cell(change.difference.estimate, is_rate, signed=True),
        estimate_cell(change.relative_difference.estimate, percent=True, signed=True),
        Cell("") if metric is STRONG_WINS else Cell(band_text, band),  # Its verdict is skill's.
        verdict_cell(change),
    ]


def verdict_grids(variant: Variant) -> list[Block]:
    """List every change, in a grid for each line-up, and the players' wins in another."""
    grids: list[Block] = []
    for changes in variant.changes.by("case"):
        case, rows = changes[0].case, []
        for each in changes:
            rows += [each, each.in_wins] if each.metric is SKILL and case.strong else [each]
        tally, who = case.table.tally, lineup_phrase(case.lineup)
        shared = f", between {len(tally.learners)} players trained apart" if tally.learners else ""
        games = f"From {counted(tally.games, 'game')} with the variant{shared}."
        grids.append(changes_grid(capitalise(who), rows, "changes", note=games))
        if wins := variant.wins.where(case=case):
            is_luck = all_alike(case.table.by_team)
            note = "The players all play alike, so any gap between them is luck." if is_luck else ""
            grids.append(changes_grid(f"Who wins {who}", wins, "win_rates", note=note))
    return grids


def habit_blocks(variant: Variant) -> list[Block]:
    """Say and show how the experts' habits change."""
    blocks: list[Block] = [
        Prose(f"With “{variant.name}”, experts ", shift_clause(finding), ".")
        for finding in largest_findings(variant.habits.by("metric"))
    ]
    note = "A habit that the rule dictates is left out."
    for own in variant.habits.by("case"):
        title = f"Habits under “{variant.name}”, {lineup_phrase(own[0].case.lineup)}"
        blocks.append(changes_grid(title, own, "habits", note=note))
    return blocks


def target_grids(comparison: Comparison) -> list[Block]:
    """List each side's figures against the targets, in a grid for each line-up."""
    columns = ["Rules", "Target", "Measured", "Meets it"]
    caption = join_sentences(INTERVALS_NOTE, TARGETS_NOTE)
    grids: list[Block] = []
    for by_lineup in comparison.judgements.by("lineup"):
        title = capitalise(lineup_phrase(by_lineup[0].case.lineup))
        rows = [row for own in Measurement.of(by_lineup).by("case") for row in target_rows(own)]
        grids.append(Grid(title, columns, rows, caption, ends_in_verdict=True, csv="targets"))
    return grids


def target_rows(judgements: Sequence[Judgement]) -> Iterator[list[Cell]]:
    """Give one case's figure for each target, and then the share of its games that overrun."""
    case, name = judgements[0].case, Cell(judgements[0].case.variant)
    for each in judgements:
        figure = replace(figure_cell(each), anchor="")  # The grids of verdicts have its anchor.
        yield [name, Cell(capitalise(target_phrase(each.target))), figure, status_cell([each])]
    for metric in overrun_metrics(each.target for each in judgements):
        yield [name, Cell(metric.label), figure_cell(case.figure(metric)), Cell("")]


def charts(comparison: Comparison) -> list[Block]:
    """Draw playing time, skill and the histograms, each with every side."""
    skill = in_wins(figures_of(comparison, SKILL))
    return [
        *lineups_chart(comparison, figures_of(comparison, MINUTES), MINUTES.name),
        *lineups_chart(comparison, skill, SKILL.name),
        *(chart for each in HISTOGRAMS for chart in histogram_chart(comparison, each)),
    ]


def lineups_chart(
    comparison: Comparison, figures: Measurement[Figure], slug: str
) -> list[Intervals]:
    """Draw one metric for each line-up, with a series for each side, if it has any figure."""
    sound = Measurement.of(each.after if isinstance(each, Change) else each for each in figures)
    if not any(each.sound.known for each in sound):
        return []
    metric, names = next(iter(sound)).metric, [side.name for side in comparison.sides]
    by_side = sound.pivot("variant", names, "lineup", comparison.lineups)
    chart = Intervals(
        slug=slug,
        title=metric.label,
        alt=f"{metric.label} for each kind and number of players, under each set of rules.",
        caption=join_sentences(metric.definition, gaps_note(sound)),
        percent=metric.is_rate,
        labels=[
            f"{each.size} {LEVEL_NAMES[each.level]}".replace("your ", "")
            for each in comparison.lineups
        ],
        series=[
            Series(name, [each.sound.estimate if each else Estimate() for each in own])
            for name, own in zip(names, by_side, strict=True)
        ],
        axis=metric_axis(metric),
    )
    return [chart]


def histogram_chart(comparison: Comparison, histogram: Histogram) -> list[Distribution]:
    """Draw each side's histogram for the example line-up."""
    metric = METRICS[histogram.metric]
    cases = [case for case in comparison.cases if case.lineup == comparison.example]
    drawn = [case for case in cases if metric.applies(case.table)]
    if len(drawn) < 2:
        return []
    counts = {
        case.variant: read_counter(case.table.tally, histogram.counter)
        .reshape(-1, len(histogram.edges) - 1)  # It may be kept by bucket or by player.
        .sum(axis=0)
        for case in drawn
    }
    absent = prose_list(f"“{case.variant}”" for case in cases if case not in drawn)
    return distribution_chart(
        counts,
        histogram.edges,
        slug=metric.name.replace("_", "-"),
        title=f"{capitalise(histogram.axis)}, {lineup_phrase(drawn[0].lineup)}",
        axis=histogram.axis,
        population=histogram.population,
        caption=absent and f"It does not apply under {absent}.",
    )
