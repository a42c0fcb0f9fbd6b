"""Judges the baseline and each variant against the targets given with --want.

Every table is judged, but a playing time cannot suit them all. So one of them, the example table,
speaks for a set of rules.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property

from reports.page import Block, Cell, Finding, Grid
from reports.playing_time import overrun
from reports.stats.statistic import Statistic
from reports.studies.captions import INTERVALS_NOTE
from reports.studies.compare.changes import (
    Side,
    TableKind,
    Variant,
    example_table_kind,
)
from reports.studies.judging import judge
from reports.studies.tables import table_with_games
from reports.studies.trouble import breaks_down
from reports.targets.phrases import (
    TARGETS_NOTE,
    mark_note,
    overrun_label,
    status_cell,
    target_phrase,
    wanted_phrase,
)
from reports.targets.status import (
    MISSED,
    PERHAPS,
    SURELY,
    UNMEASURED,
    Judgement,
    TargetRow,
    TargetStatus,
    judged_together,
    overall_status,
)
from reports.targets.wanted import Target, table_metrics, time_limit
from reports.wording import (
    capitalise,
    estimate_cell,
    format_frequency,
    join_sentences,
    prose_list,
)
from simulator.results.saved_study import PlayedTable, SavedStudy

TARGETS_SLUG, BY_TABLE_SLUG = "targets", "targets-by-table"
MAX_OVERRUNS_TOLD = 3


class SideTargetRow(TargetRow):
    """One target at one kind of table, under the baseline or a variant."""

    variant: str
    table: str
    players: int


@dataclass(frozen=True)
class Standing:
    """How one side does against the targets."""

    study: SavedStudy
    number: int
    side: Side
    targets: Sequence[Target]
    kind: TableKind  # The table that speaks for it.
    by_table: dict[TableKind, list[Judgement]]

    @property
    def table(self) -> PlayedTable:
        return self.table_of(self.kind)

    def table_of(self, kind: TableKind) -> PlayedTable:
        table = self.study.table_with(kind.tags(self.number))
        assert table, "A side has metrics only for the tables that it has played."
        return table

    def judge(self, targets: Sequence[Target], kind: TableKind) -> list[Judgement]:
        return judge_side(self.study, self.number, self.side, targets, kind)

    @property
    def judgements(self) -> list[Judgement]:
        return self.by_table[self.kind]

    @property
    def status(self) -> TargetStatus:
        return overall_status(self.judgements)

    @cached_property
    def overrun(self) -> Statistic | None:
        """The share of games that take longer than is wanted of a usual one, if that is limited."""
        if (limit := time_limit(self.targets)) is None or breaks_down(self.table):
            return None
        share = overrun(self.table, limit)
        return share if share.known else None


def standings(
    study: SavedStudy, variants: Sequence[Variant], targets: Sequence[Target]
) -> list[Standing]:
    """Judge the baseline and then each variant, once they have all been played at some table."""
    played = variants[0].table_kinds if variants else []
    everywhere = [kind for kind in played if all(kind in each.table_kinds for each in variants)]
    if not everywhere:
        return []
    kind = example_table_kind(everywhere)
    sides = {0: variants[0].before} | {each.side_number: each.after for each in variants}
    judged = {
        (number, each): judge_side(study, number, side, targets, each)
        for number, side in sides.items()
        for each in side.metrics
    }
    judged = dict(zip(judged, judged_together([*judged.values()]), strict=True))
    return [
        Standing(study, n, side, targets, kind, {each: judged[n, each] for each in side.metrics})
        for n, side in sides.items()
    ]


def judge_side(
    study: SavedStudy, number: int, side: Side, targets: Sequence[Target], kind: TableKind
) -> list[Judgement]:
    table, beside = (table_with_games(study, t(number)) for t in (kind.tags, kind.skill_tags))
    assert table, "A side has metrics only for the tables that it has played."
    return judge(targets, table, side.metrics[kind], beside)


def target_rows(sides: Sequence[Standing]) -> list[SideTargetRow]:
    """List every judgement for the JSON."""
    return [
        SideTargetRow(variant=each.side.name, table=kind.level, players=kind.size, **judgement.row)
        for each in sides
        for kind, judgements in each.by_table.items()
        for judgement in judgements
    ]


def who_meets(sides: Sequence[Standing], name: Callable[[Standing], str], wanted: str) -> str:
    """Say which variants meet the targets, and whether the baseline does.

    It starts in lower case, or with a name. `wanted` stands for the targets.
    """
    baseline, *variants = sides
    surely, perhaps, unjudged, missed = (
        [name(each) for each in variants if each.status == status]
        for status in (SURELY, PERHAPS, UNMEASURED, MISSED)
    )
    lead = f"no candidate {'is shown to meet' if perhaps or unjudged else 'meets'}"
    if surely:
        lead = f"{prose_list(surely)} {'meet' if len(surely) > 1 else 'meets'}"
    about_baseline = {
        SURELY: "So does the baseline." if surely else "The baseline does, as it is.",
        PERHAPS: "The baseline is too close to tell.",
        UNMEASURED: "The baseline cannot be judged.",
        MISSED: "The baseline does not.",
    }
    verb = "miss" if len(missed) > 1 else "misses"
    misses = f"{prose_list(missed)} {verb} {'at least one' if baseline.targets[1:] else 'it'}."
    return join_sentences(
        f"{lead} {wanted}.",
        about_baseline[baseline.status],
        misses if 0 < len(missed) < len(variants) else "",
        f"It is too close to tell for {prose_list(perhaps)}." if perhaps else "",
        f"No judgement can be made of {prose_list(unjudged)}." if unjudged else "",
    )


def target_findings(sides: Sequence[Standing]) -> list[Finding]:
    """Say who meets the targets, and how many of their games overrun the time that is wanted."""
    if not sides or not (targets := sides[0].targets):
        return []
    wanted = wanted_phrase(targets)
    text = who_meets(sides, lambda each: f'"{each.side.name}"', wanted)
    if len(sides[0].by_table) > 1:
        text = f"at a {sides[0].kind}, {text}"
    passing = [each for each in sides[1:] if each.status == SURELY][:MAX_OVERRUNS_TOLD]
    overruns = [
        f'{format_frequency(each.overrun.estimate, "game")} with "{each.side.name}"'
        for each in passing
        if each.overrun
    ]
    if overruns:
        limit = f"{time_limit(targets):g} minutes"
        text += f" Still, play runs over {limit} in {prose_list(overruns)}."
    return [Finding(capitalise(text), [TARGETS_SLUG], table_metrics(targets))]


def target_grids(sides: Sequence[Standing]) -> list[Block]:
    """Give the figures at the example table, and whether the targets are met at every table."""
    if not sides or not sides[0].targets:
        return []
    rows = [row for each in sides for row in side_rows(each)]
    marks = dict.fromkeys(j.left_out for each in sides for j in each.judgements if j.left_out)
    grid = Grid(
        f"Against the targets, at a {sides[0].kind}",
        ["Rules", "Target", "Measured", "Meets it"],
        rows,
        join_sentences(INTERVALS_NOTE, TARGETS_NOTE, *map(mark_note, marks)),
        in_terminal=True,
        slug=TARGETS_SLUG,
        ends_in_verdict=True,
    )
    return [grid, by_table_grid(sides)] if len(sides[0].by_table) > 1 else [grid]


def side_rows(standing: Standing) -> list[list[Cell]]:
    name = Cell(standing.side.name)
    rows = [
        [
            name,
            Cell(capitalise(target_phrase(each.target))),
            estimate_cell(each.value.estimate, each.metric.is_rate),
            status_cell([each]),
        ]
        for each in standing.judgements
    ]
    if standing.overrun:
        share = estimate_cell(standing.overrun.estimate, percent=True)
        rows.append([name, Cell(overrun_label(standing.targets)), share, Cell("")])
    return rows


def by_table_grid(sides: Sequence[Standing]) -> Grid:
    rows = [
        [
            Cell(capitalise(str(kind))),
            *(status_cell(s.by_table[kind]) if kind in s.by_table else Cell("") for s in sides),
        ]
        for kind in sides[0].by_table
    ]
    columns = ["Table", *(each.side.name for each in sides)]
    return Grid("Whether every target is met, at each table", columns, rows, slug=BY_TABLE_SLUG)
