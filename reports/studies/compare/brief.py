"""A comparison's brief: its first screen, with all that someone needs who has no other page."""

from collections.abc import Sequence

from reports.measurement.metrics import HEADLINES
from reports.measurement.targets import MISSED, PERHAPS, SURELY, UNMEASURED
from reports.page import Cell, Grid, Page, Section
from reports.studies.captions import rules_phrase
from reports.studies.compare.blocks import main_metrics
from reports.studies.compare.comparison import BASELINE, Comparison, Variant
from reports.studies.compare.findings import (
    breakdown_clauses,
    headline,
    lineup_phrase,
    sentence,
    shift_clause,
    target_sentences,
    variant_phrase,
    where_met,
)
from reports.studies.tables import total_games
from reports.wording import audience_phrase, counted, join_sentences, prose_list
from reports.words.additions import answer_sentence, card_sentence, effect_sentence
from reports.words.changes import rule_changes
from reports.words.targets import metric_phrase
from simulator.rules.options import PRESETS

INCOMPLETE = "This study is incomplete, and what follows rests on the part that was played."
TERMS = (
    "DOS is played in rounds. A player wins a round by getting rid of their cards, which they do "
    "by matching cards in the centre row. A fair share is what each would win if all were equal."
)
CLOSING = "The full report has every figure with its range. A playtest with people should follow."
TARGET_VERDICTS: dict[str, str] = {
    MISSED: "misses {}",
    PERHAPS: "is too near the edge of {} to tell",
    UNMEASURED: "cannot be judged against {}",
}
MOST_TOLD = 2


def brief_of(comparison: Comparison, page: Page, warnings: Sequence[str]) -> Page | None:
    """Make the brief from the report's page. `warnings` name no folder, as it is to be sent."""
    study, variants = comparison.study, comparison.variants
    if not comparison.played:
        return None
    title = f"DOS: {counted(len(variants), 'candidate')} for a change of rules"
    if len(variants) == 1:
        is_typed = "=" in variants[0].name or variants[0].name in PRESETS
        title = f"DOS with {variant_phrase(variants[0])}" if is_typed else variants[0].name
    games = counted(total_games(study.tables), "simulated game")
    grids = [editions_grid(comparison), candidates_grid(comparison), additions_grid(comparison)]
    return Page(
        title=title,
        subtitle=f"{games} · compared with {rules_phrase(study)}",
        findings=target_sentences(comparison) if variants[1:] else page.findings,
        sections=[Section("Terms and assumptions", [join_sentences(TERMS, *page.notes, CLOSING)])],
        warnings=[*([] if study.complete else [INCOMPLETE]), *warnings],
        lead=[*(grid for grid in grids if grid.rows), *page.lead],
        is_folded=False,
    )


def editions_grid(comparison: Comparison) -> Grid:
    """Say who each edition is for. A variant that only repeats another's words is left out."""
    names: dict[str, str] = {}
    for side in comparison.sides:
        audience = audience_phrase(side.rules.players, side.rules.ages)
        if words := f"{audience and sentence(audience)} {side.rules.about or ''}".strip():
            title = comparison.study.output.get("rules_title") if side.number == BASELINE else ""
            names.setdefault(words, title or side.name)
    rows = [[Cell(name), Cell(words)] for words, name in names.items()]
    return Grid("", ["Edition", "Who it is for"], rows)


def candidates_grid(comparison: Comparison) -> Grid:
    """Say what each variant changes and, if there are several, what comes of that."""
    rows, is_alone = [], len(comparison.variants) == 1
    for variant in comparison.variants:
        changes = rule_changes(variant.baseline.rules, variant.side.rules)
        # A lone variant's cards and effects need no naming here, as they are explained next.
        phrases = "; ".join(each.phrase for each in changes if not (is_alone and each.detail))
        rules = Cell(sentence(phrases or "the very same rules"))
        if not is_alone:
            rows.append([Cell(variant.name), rules, Cell(verdict_on(comparison, variant))])
        elif phrases or not changes:
            rows.append([Cell("What differs"), rules])
    return Grid("", ["Rules", "What differs", "Verdict"][: 2 if is_alone else 3], rows)


def verdict_on(comparison: Comparison, variant: Variant) -> str:
    """Say where a candidate breaks down, whether it meets any targets, and what it changes most."""
    if not variant.pairs:
        return "Not played yet."
    broken = breakdown_clauses(variant)
    clauses = list(broken)
    if comparison.targets and (lineup := comparison.example):
        if (status := comparison.status_of(variant.side)) != SURELY:
            own = comparison.judgements.where(variant=variant.name, lineup=lineup, meets=status)
            names = prose_list(dict.fromkeys(metric_phrase(each.target) for each in own))
            verdict = TARGET_VERDICTS[status].format(f"the target for {names}")
            clauses.append(f"{lineup_phrase(lineup)}, it {verdict}")
        if where := where_met(comparison, variant.side):
            which = "every" if comparison.targets[1:] else "the"
            clauses.append(f"it meets {which} target {where}")
    found = sorted(variant.findings, key=lambda each: each.metric not in HEADLINES)
    rows = main_metrics(comparison)  # A change that has no row needs its figures here.
    clauses += [
        headline(each, each.shifts[0]) if each.metric in rows else shift_clause(each)
        for each in found[:MOST_TOLD]
    ]
    if not (found or broken):
        clauses.append(
            "It changes no game" if variant.changed_no_game else "No change is shown to matter"
        )
    return join_sentences(*map(sentence, clauses))


def additions_grid(comparison: Comparison) -> Grid:
    """Explain each new card, effect and answer, and say under which rules if not all."""
    under: dict[tuple[str, str], list[str]] = {}
    for side in comparison.sides:
        rules = side.rules
        cards = [(f"{card.name} cards", card_sentence(card)) for card in rules.cards]
        effects = [(f"“{each.name}”", effect_sentence(each, rules.cards)) for each in rules.effects]
        answers = [(f"Answer “{a.name}”", answer_sentence(a, rules)) for a in rules.answers]
        for entry in (*cards, *effects, *answers):
            under.setdefault(entry, []).append(side.name)
    names = [name for name, _ in under]
    rows = [
        [
            Cell(name),
            Cell(f"{text} (Under {prose_list(sides)}.)" if names.count(name) > 1 else text),
        ]
        for (name, text), sides in under.items()
    ]
    return Grid("", ["Card, effect or answer", "What it does"], rows)
