"""Reports on variants against a baseline: what each house rule changes, and for whom."""

from collections.abc import Sequence
from dataclasses import replace

from reports.analysis import Analysis
from reports.page import Block, Code, Page, ReplayBlock, Section
from reports.stats.verdicts import best_first
from reports.studies.captions import pace_note, subtitle
from reports.studies.cautions import people_caution
from reports.studies.closing import BASELINE_RULES, finish_analysis
from reports.studies.compare import charts, grids
from reports.studies.compare.brief.pages import brief_pages
from reports.studies.compare.changes import Variant
from reports.studies.compare.findings import findings
from reports.studies.compare.good_play import good_play_grids
from reports.studies.compare.measuring import read_variants
from reports.studies.compare.ranking import read_entrants
from reports.studies.compare.saved import (
    BASELINE_REPLAY,
    TYPICAL,
    VARIANT_REPLAY,
    LevelSkillTable,
    SideTags,
    looks_of,
    notes_of,
)
from reports.studies.compare.summary import build_frames, summarise
from reports.studies.compare.targets import (
    Standing,
    standings,
    target_findings,
    target_grids,
)
from reports.studies.learning import lone_learner_warnings
from reports.studies.skill import skill_lineup, skill_notes
from reports.wording import join_sentences
from simulator.results.saved_study import Entrant, Replay, SavedStudy

MAX_VARIANTS_IN_TITLE = 3
METHOD = (
    "Each metric has a smallest change that matters. The verdict is higher or lower when the "
    "change is shown to be larger than that, same when it is shown to be smaller, and otherwise "
    "undecided. Holm's correction keeps the chance of any wrong verdict on a variant below 5%."
)
STOPPING_NOTE = (
    "Each table stopped once its verdicts on length, skill, fairness and stalls were settled, or "
    "were too near a limit to settle. The verdicts allow for that, and the intervals do not. For "
    "narrower intervals, and fewer verdicts left undecided, give a number such as --games 100k."
)
LEVELS_NOTE = (
    "A novice table is all child players, a typical one all casual and a skilled one all {}."
)


def analyse(study: SavedStudy) -> Analysis:
    """Report on `compare`."""
    variants, entrants = read_variants(study), notes_of(study).get("entrants", [])
    played = [variant for variant in variants if variant.changes]
    sides = standings(study, played, notes_of(study).get("want", []))
    summary = summarise(study, variants, entrants, sides)
    analysis = finish_analysis(
        study,
        build_page(study, variants, read_entrants(study, entrants), sides),
        summary,
        build_frames(summary),
        method=method_notes(study, variants),
        rules_title=BASELINE_RULES,
    )
    return replace(analysis, brief=brief_pages(study, played, sides))


def build_page(
    study: SavedStudy, variants: list[Variant], entrants: list[Entrant], sides: list[Standing]
) -> Page:
    """Lay out the findings and the sections, from the summaries down to every verdict."""
    played = [variant for variant in variants if variant.changes]
    note = join_sentences(pace_note(study), people_caution(study.tables))
    overview = [*grids.glance_grids(played), grids.changed_options_grid(variants)]
    wins = [grid for each in played for grid in grids.win_rate_grids(each)]
    wins += [grid for each in played for grid in grids.strong_player_grids(each)]
    sections = [
        Section("The targets", target_grids(sides)),
        Section("What changes", [*overview, *grids.summary_grids(played, note)]),
        Section("Who wins", wins),
        Section("How good play changes", good_play_grids(played)),
        Section("How large the changes are", charts.forest_plots(played)),
        Section("Length, skill and scoring", charts.metric_charts(study, played)),
        Section("The strategies", ranking_blocks(played, entrants)),
        Section("One deal under both sets of rules", replay_blocks(study.replays, variants)),
        Section("Strategies tuned afresh", retuned_strategy_blocks(study)),
        *(Section(f"Every verdict on {each.name}", grids.verdict_grids(each)) for each in played),
    ]
    about = subtitle(study, rules_prefix="compared with ")
    names = [entrant.name for entrant in entrants]
    found = [*target_findings(sides), *findings(variants, entrants)]
    warnings = lone_learner_warnings(study.tables)
    return Page(page_title(variants), about, found, sections, names, warnings=warnings)


def page_title(variants: Sequence[Variant]) -> str:
    """Ask what changes, naming the variants if there are only a few."""
    if not 0 < len(variants) <= MAX_VARIANTS_IN_TITLE:
        return "DOS: what changes with each variant?"
    return (
        f"DOS: what changes with {', or with '.join(each.phrase(brief=True) for each in variants)}?"
    )


def method_notes(study: SavedStudy, variants: Sequence[Variant]) -> list[str]:
    """Explain the verdicts and the pace, and whichever levels and skill tables were played."""
    notes = [METHOD, *([STOPPING_NOTE] if looks_of(study) else []), pace_note(study)]
    if any(kind.level == TYPICAL for variant in variants for kind in variant.table_kinds):
        notes.append(LEVELS_NOTE.format(study.arguments["skilled"]))
    return notes + skill_notes(
        f"{skill_lineup(table)} for {tags.table} tables"
        for tags, table in study.tables_of(LevelSkillTable)
    )


def ranking_blocks(variants: Sequence[Variant], entrants: Sequence[Entrant]) -> list[Block]:
    """Show the ratings as a chart and as a grid, once the baseline has any."""
    if not variants or not best_first(variants[0].before.ratings):
        return []
    return [charts.ratings_chart(variants, entrants), grids.ratings_grid(variants, entrants)]


def replay_blocks(replays: Sequence[Replay], variants: Sequence[Variant]) -> list[Block]:
    """Show one deal under the baseline and under each variant, marking where they first differ."""
    kept = {(SideTags.from_json(replay.tags).side, replay.role): replay for replay in replays}
    blocks: list[Block] = []
    for variant in variants:
        before = kept.get((variant.side_number, BASELINE_REPLAY))
        after = kept.get((variant.side_number, VARIANT_REPLAY))
        if before and after:
            mark = first_difference(before, after)
            blocks.append(ReplayBlock(f"Before: {variant.before.name}", before, mark))
            deal = "the same deal" if mark != 0 else "other cards, since the deal itself changes,"
            blocks.append(ReplayBlock(f"After: {deal} with {variant.name}", after, mark))
    return blocks


def first_difference(before: Replay, after: Replay) -> int | None:
    """Find the index of the first event at which two games differ."""
    pairs = enumerate(zip(before.play, after.play, strict=False))
    return next((index for index, (old, new) in pairs if old != new), None)


def retuned_strategy_blocks(study: SavedStudy) -> list[Block]:
    """Show the file of one strategy that --retune found for each side and table size."""
    notes = notes_of(study)
    return [
        Code(f"For {notes['sides'][each['side']]['name']}, {each['players']} players", each["toml"])
        for each in notes.get("retuned", [])
    ]
