"""Variants against a baseline: what each house rule changes, and for whom."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import astuple

from reports.analysis import Analysis
from reports.frames import frame
from reports.page import Block, Cell, Code, Grid, Page, ReplayBlock, Section
from reports.stats.verdicts import HIGHER, LOWER, SAME, UNDECIDED
from reports.studies.common import (
    INTERVALS,
    assumptions,
    conclude,
    games_in,
    pace_note,
    skill_note,
    subtitle,
)
from reports.studies.compare import charts
from reports.studies.compare.changes import Change, Variant, read_variants, usual_place
from reports.studies.compare.findings import findings
from reports.studies.compare.impacts import effects
from reports.wording import (
    PROSE_DIGITS,
    cell,
    heading,
    joined,
    metric_cell,
    number,
    places,
    player_cell,
)
from simulator.config.values import written
from simulator.results.saved_study import Replay, SavedStudy
from simulator.results.tags import Json

ALWAYS_SHOWN = ("minutes", "starter_wins_game", "skill")
POINTS = "A change in a percentage is in percentage points."
METHOD = (
    "Each metric has a smallest change that matters. The verdict is higher or lower when the "
    "change is shown to be larger than that, same when it is shown to be smaller, and otherwise "
    "undecided. Holm's correction keeps the chance of any wrong verdict on a variant below 5%."
)
LEVELS = (
    "A novice table is all child players, a typical one all casual and a skilled one all tuned."
)


def analyse(record: SavedStudy) -> Analysis:
    variants, entrants = read_variants(record), record.notes.get("entrants") or []
    played = [variant for variant in variants if variant.changes]
    changes = [change_row(variant, change) for variant in variants for change in variant.changes]
    ranking = [
        {
            "variant": variant.name,
            "name": name,
            "before": old,
            "after": new,
            "difference": new - old,
        }
        for variant in variants
        for name, old, new in zip(
            entrants, variant.before.ratings, variant.after.ratings, strict=True
        )
    ]
    summary = {
        "games": games_in(record.tables),
        "baseline": variants[0].before.name if variants else None,
        "variants": [variant_row(variant, entrants) for variant in variants],
        "changes": changes,
        "ranking": ranking,
    }
    estimates = ("before", "after", "difference")
    frames = {
        "changes": frame(changes, ["variant", "table", "players", "metric", "verdict"], *estimates),
        "ranking": frame(ranking, ["variant", "name"], *estimates),
    }
    caution = assumptions(record.tables)
    sections = [
        Section("What changes", [what_differs(variants), *summaries(played, caution)]),
        Section("How large the changes are", charts.forests(played)),
        Section("Length, skill and scoring", charts.in_real_units(record, played)),
        Section("The strategies", ranking_blocks(played, entrants)),
        Section("One deal under both sets of rules", games(record, variants)),
        Section("Strategies tuned afresh", retuned(record)),
        *(Section(f"Every verdict on {v.name}", full_tables(v)) for v in played),
    ]
    names = (
        ", or with ".join(v.name for v in variants) if 0 < len(variants) <= 3 else "each variant"
    )
    title = f"DOS: what changes with {names}?"
    about = subtitle(record, rules_as="compared with ")
    page = Page(title, about, findings(variants, entrants), sections, entrants)
    standard = any(place.level == "typical" for variant in played for place in variant.places)
    method = [METHOD, pace_note(record), *[LEVELS] * standard, *skill_note(record)]
    return conclude(record, page, summary, frames, method=method)


def change_row(variant: Variant, change: Change) -> Json:
    return {
        "variant": variant.name,
        "table": change.place.level,
        "players": change.place.players,
        "metric": change.metric.name,
        "before": change.before,
        "after": change.after,
        "difference": change.difference,
        "verdict": change.verdict,
    }


def variant_row(variant: Variant, entrants: Sequence[str]) -> Json:
    return {
        "name": variant.name,
        "differs": variant.differs,
        "changed_no_game": variant.changed_no_game,
        "identical": [[entrants[k] for k in group] for group in variant.after.identical],
    }


def what_differs(variants: Sequence[Variant]) -> Grid:
    rows = [
        [Cell(variant.name), Cell(key), *(Cell(written(value)) for value in values.values())]
        for variant in variants
        for key, values in variant.differs.items()
    ]
    columns = ["Variant", "Option", "From", "To"]
    return Grid("The rules that differ", columns, rows, in_terminal=bool(rows))


def summaries(variants: Sequence[Variant], caution: str) -> list[Block]:
    """For each variant, the metrics that changed anywhere, with their values at one table."""
    tables: list[Block] = []
    for variant in variants:
        place, names = usual_place(variant.places), shown(variant, len(variants) == 1)
        rows = [
            [*brief(change), Cell(tally_of_verdicts(variant.of(change.metric)))]
            for change in variant.changes
            if change.place == place and change.difference.known and change.metric.name in names
        ]
        several = len(variant.places) > 1
        columns = ["Metric", "Before", "After", "Change"]
        columns.append(f"At {len(variant.places)} tables" if several else "Verdict")
        caption = joined(INTERVALS, POINTS, caution) if variant is variants[-1] else ""
        tables.append(Grid(f"{variant.name}, at a {place}", columns, rows, caption, True))
    return tables


def shown(variant: Variant, alone: bool) -> set[str]:
    """Every metric that changed anywhere; of several variants, only one from each group."""
    changed = [change for change in variant.changes if change.matters]
    telling = changed if alone else effects(variant.changes)
    return {*ALWAYS_SHOWN, *(each.metric.name for each in telling)}


def brief(change: Change) -> list[Cell]:
    """Before, after and the change, all to the same few places. Bounds that round alike go."""
    percent, change_by = change.metric.is_rate, change.difference.estimate
    larger = max(change.before, change.after, key=lambda measured: abs(measured.value))
    decimals = min(
        places(m.estimate, percent, PROSE_DIGITS + 1) for m in (larger, change.difference)
    )
    if not change_by.value:
        decimals = places(larger.estimate, percent, PROSE_DIGITS + 1)
    before, after = (
        Cell(number(m.value, decimals, percent), m.value) for m in (change.before, change.after)
    )
    value, *ends = (
        number(part, decimals, percent, signed=True)
        for part in astuple(change_by)
        if part is not None
    )
    return [
        Cell(heading(change.metric), note=change.metric.definition),
        before,
        after,
        Cell(value, change_by.value, " to ".join(ends) * (len(set(ends)) > 1)),
    ]


def tally_of_verdicts(changes: Sequence[Change]) -> str:
    counts = Counter(change.verdict for change in changes)
    if len(counts) == 1:
        return "all " * (len(changes) > 1) + changes[0].verdict
    return ", ".join(f"{counts[v]} {v}" for v in (HIGHER, LOWER, SAME, UNDECIDED) if counts[v])


def full_tables(variant: Variant) -> list[Block]:
    columns = ["Metric", "Before", "After", "Change", "Matters beyond", "Verdict"]
    return [
        Grid(
            f"At a {place}",
            columns,
            [full_row(change) for change in variant.changes if change.place == place],
            joined(INTERVALS, POINTS),
        )
        for place in variant.places
    ]


def full_row(change: Change) -> list[Cell]:
    percent, band = change.metric.is_rate, change.metric.matters.around(change.before.value)
    return [
        metric_cell(change.metric),
        cell(change.before.estimate, percent),
        cell(change.after.estimate, percent),
        cell(change.difference.estimate, percent, signed=True),
        Cell(f"±{number(band, 0 if percent or band >= 10 else 1, percent)}", band),
        Cell(change.verdict, strong=change.matters),
    ]


def ranking_blocks(variants: Sequence[Variant], entrants: Sequence[str]) -> list[Block]:
    sides = [variants[0].before, *(variant.after for variant in variants)] if variants else []
    rows = [
        [player_cell(entrants[k]), *(cell(side.ratings[k].estimate, signed=True) for side in sides)]
        for k in (charts.ranked(variants) if variants else [])
    ]
    if not rows:
        return []
    columns = ["Strategy", *(side.name for side in sides)]
    table = Grid("Ratings in two-player games", columns, rows, INTERVALS)
    return [charts.ratings(variants, entrants), table]


def first_difference(before: Replay, after: Replay) -> int | None:
    pairs = enumerate(zip(before.events, after.events, strict=False))
    return next((index for index, (old, new) in pairs if old != new), None)


def games(record: SavedStudy, variants: Sequence[Variant]) -> list[Block]:
    blocks: list[Block] = []
    for variant in variants:
        own = {r.role: r for r in record.replays if r.tags.get("side") == variant.number}
        if own.keys() >= {"before", "after"}:
            at = first_difference(own["before"], own["after"])
            blocks += [
                ReplayBlock(f"Before: {variant.before.name}", own["before"], at),
                ReplayBlock(f"After: the same deal with {variant.name}", own["after"], at),
            ]
    return blocks


def retuned(record: SavedStudy) -> list[Block]:
    return [
        Code(f"For {record.notes['sides'][s['side']]['name']}, {s['players']} players", s["toml"])
        for s in record.notes.get("retuned", [])
    ]
