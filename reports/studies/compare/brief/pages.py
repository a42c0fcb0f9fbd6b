"""Lays out the brief: a page for every few candidates, each beside the baseline."""

from collections.abc import Sequence

from reports.brief import MAX_CANDIDATES, BriefPage
from reports.studies.captions import pace_phrase, rules_phrase
from reports.studies.cautions import people_caution
from reports.studies.compare.brief import figures
from reports.studies.compare.brief.entries import Entry, first_few, letter_of, shortened
from reports.studies.compare.brief.verdicts import candidate
from reports.studies.compare.changes import SKILL, Change, Variant
from reports.studies.compare.targets import Standing, who_meets
from reports.studies.naming import full_name, without_copies
from reports.wording import capitalise, counted, prose_list
from simulator.results.saved_study import SavedStudy

# In characters, since the assumptions hold names of the user's choosing.
NOTE_LENGTH, PLAYERS_LENGTH, ABOUT_LENGTH = 600, 200, 260
INCOMPLETE = "This study is incomplete, and what follows rests on the part that was played."
SIMULATED = "These games were played by programs. A playtest with people should follow."


def brief_pages(
    study: SavedStudy, variants: Sequence[Variant], sides: Sequence[Standing]
) -> list[BriefPage]:
    """Make the brief, given the variants and the standings of the baseline and of each of them."""
    if not sides:
        return []
    baseline = Entry(sides[0], None)
    entries = [Entry(*pair) for pair in zip(sides[1:], variants, strict=True)]
    return [
        brief_page(study, sides, [baseline, *entries[first:][:MAX_CANDIDATES]])
        for first in range(0, len(entries), MAX_CANDIDATES)
    ]


def brief_page(study: SavedStudy, sides: Sequence[Standing], shown: Sequence[Entry]) -> BriefPage:
    wanted = "the targets" if len(sides[0].targets) > 1 else "the target"
    baseline = rules_phrase(study).removeprefix("rules: ")
    return BriefPage(
        title=f"DOS: {counted(len(sides) - 1, 'candidate')} for a change of rules",
        subtitle=f"At a {sides[0].kind} · baseline: {shortened(baseline, 90)}",
        answer=capitalise(who_meets(sides, letter_of, wanted)) if sides[0].targets else "",
        candidates=[
            candidate(entry, entry.variant, len(shown) - 1) for entry in shown if entry.variant
        ],
        grids=figures.grids(shown),
        chart=figures.chart(shown),
        assumptions=[shortened(each, NOTE_LENGTH) for each in assumptions(study, shown) if each],
        warning="" if study.complete else INCOMPLETE,
    )


def assumptions(study: SavedStudy, entries: Sequence[Entry]) -> list[str]:
    """Say who played, at what pace and how often, and where the rest is."""
    played = [entry.standing.table.tally.games for entry in entries]
    fewest = f"{min(played):,} to " if min(played) < max(played) else ""  # Stalls cut one short.
    games = fewest + counted(max(played), "game")
    return [
        f"{SIMULATED} {players_sentence(entries[0].standing)}",
        people_caution([entries[0].standing.table]),
        f"Playing time assumes {pace_phrase(study)}.",
        skill_sentence(entries[1].change_in(SKILL.name)),
        f"Each set of rules played {games} at this table, on the same deals (seed "
        f"{study.seed}). The intervals and every other table are in report.html.",
    ]


def players_sentence(standing: Standing) -> str:
    names = [full_name(player) for player in standing.table.players]
    if len(without_copies(standing.table.players)) == 1:
        about = standing.table.players[0].about.removesuffix(".")
        described = f": “{shortened(about, ABOUT_LENGTH)}”" if about else ""
        return f"Everyone plays as {names[0]}{described}."
    return f"The players are, in order, {prose_list(first_few(names, PLAYERS_LENGTH, 'player'))}."


def skill_sentence(skill: Change | None) -> str:
    """Say whose wins the reward for skill is worked out from, if anyone's."""
    if not skill or not skill.stands_for:
        return ""
    text = f"Reward for skill follows the wins of {skill.stands_for.subject.removesuffix(',')}."
    has_learnt = any(player.evaluation for player in skill.tables.before.players)
    return f"{text} A learner teaches itself each set of rules." if has_learnt else text
