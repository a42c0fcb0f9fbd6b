"""The brief's verdict on each candidate, in a few words and then in a few sentences."""

from reports.brief import Candidate
from reports.stats.verdicts import SAME
from reports.studies.compare.brief.entries import Entry, first_few
from reports.studies.compare.brief.figures import figure_of
from reports.studies.compare.changes import HEADLINES, STARTER_WINS, Caveat, Change, Variant
from reports.studies.compare.impacts import Impact, direction_phrase, impacts
from reports.studies.compare.targets import Standing
from reports.studies.compare.topics import SUBJECTS
from reports.studies.trouble import breaks_down
from reports.targets.phrases import WHY_UNJUDGED, metric_phrase, with_unit
from reports.targets.status import (
    MISSED,
    PERHAPS,
    SURELY,
    Judgement,
    overall_status,
    reason_unjudged,
)
from reports.wording import capitalise, counted, join_sentences, prose_list
from reports.words.changes import rule_changes

# In characters, before the rest are only counted. A page's candidates share the room for rules.
RULES_LENGTH, TARGETS_LENGTH = 650, 80
# Alone, "fairness" would be taken for equal wins among the players.
TOPIC_WORDS = {"Length": "length", "Skill": "skill", "Fairness": SUBJECTS[STARTER_WINS.name]}


def candidate(entry: Entry, variant: Variant, on_page: int) -> Candidate:
    """Put a variant forward, as one of the `on_page` candidates on its page."""
    standing = entry.standing
    if breaks_down(standing.table):
        verdict, reasons = (
            "Breaks down.",
            ["Games stall or get out of hand: the full report says how."],
        )
    elif standing.targets:
        verdict, reason = target_verdict(standing)
        reasons = [reason, changes_sentence(entry, variant)]
    else:
        verdict, reasons = change_verdict(entry, variant), [changes_sentence(entry, variant)]
    reasons.append(elsewhere_sentence(standing))
    rules = rules_text(variant, RULES_LENGTH // on_page)
    return Candidate(entry.letter, variant.name, rules, verdict, join_sentences(*reasons))


def rules_text(variant: Variant, length: int) -> str:
    phrases = [change.phrase for change in rule_changes(variant.before.rules, variant.after.rules)]
    if not phrases:
        return "the baseline's own rules"
    return f"with {prose_list(first_few(phrases, length, 'change'))}"


def target_verdict(standing: Standing) -> tuple[str, str]:
    """Say whether the targets are met, and go on to name those that stand in the way."""
    total, status = len(standing.targets), standing.status
    if status == SURELY:
        which = {1: "the target", 2: "both targets"}.get(total, f"all {total} targets")
        return f"Meets {which}.", ""
    own = [each for each in standing.judgements if each.status == status]
    named = prose_list(first_few([*map(target_text, own)], TARGETS_LENGTH, "target"))
    if status == MISSED:
        if doubts := sum(each.status not in (SURELY, MISSED) for each in standing.judgements):
            return f"In doubt on {doubts} of {total} targets, and misses {len(own)}:", f"{named}."
        which = f"{len(own)} of {total} targets" if total > 1 else "the target"
        return f"Misses {which}:", f"{named}."
    if status == PERHAPS:
        return "Too close to tell:", f"{named}."
    why = WHY_UNJUDGED.get(reason_unjudged(own), "there is no measurement")
    return "Cannot be judged", f"on {named}: {why}."


def target_text(judgement: Judgement) -> str:
    """Name a target, with its figure if it has one: "playing time (22.4 minutes)"."""
    name, metric = metric_phrase(judgement.target), judgement.metric
    if judgement.left_out or not judgement.value.known:
        return name
    return f"{name} ({with_unit(figure_of(judgement), metric)})"


def change_verdict(entry: Entry, variant: Variant) -> str:
    """Say how much a candidate changes, where there are no targets to judge it by."""
    if variant.changed_no_game:
        return "Changes nothing."
    if any(change.matters for change in entry.changes):
        return "Changes the game."
    outcomes = {change.outcome for change in entry.changes if change.is_main}
    return "Changes little." if outcomes <= {SAME, Caveat.UNUSED} else "No change is shown."


def changes_sentence(entry: Entry, variant: Variant) -> str:
    """Say what happens to length, skill and fairness, and what else changes most."""
    ranked = {impact.metric.group: impact.changes[0] for impact in impacts(entry.changes)}
    moved, same, unsure = [], [], []
    for topic, metric in HEADLINES.items():
        own = entry.change_in(metric.name)
        if change := own if own and own.matters else ranked.get(topic):
            moved.append(change)
        elif own and own.outcome in (SAME, Caveat.UNUSED):
            same.append(TOPIC_WORDS[topic])
        elif own and own.telling:
            unsure.append(TOPIC_WORDS[topic])
    moved += [change for group, change in ranked.items() if group not in HEADLINES][:1]
    parts = [change_phrase(change, variant) for change in moved]
    if same:
        parts.append(f"{prose_list(same)} hardly {'change' if len(same) > 1 else 'changes'}")
    if unsure:
        parts.append(f"the effect on {prose_list(unsure)} is not settled")
    return f"{capitalise('; '.join(parts))}." if parts else ""


def change_phrase(change: Change, variant: Variant) -> str:
    reverses = Impact(change.metric, variant.main_changes_in(change.metric)).reverses
    return direction_phrase(change) + (" (the reverse at some tables)" if reverses else "")


def elsewhere_sentence(standing: Standing) -> str:
    """Say at how many of the other tables the game breaks down, or else the targets are met."""
    others = [kind for kind in standing.by_table if kind != standing.kind]
    if not others:
        return ""
    tables = counted(len(others), "other table")
    if broken := sum(breaks_down(standing.table_of(kind)) for kind in others):
        return f"The game breaks down at {broken} of {tables}."
    met = sum(overall_status(standing.by_table[kind]) == SURELY for kind in others)
    if not standing.targets or not (met or standing.status == SURELY):
        return ""
    return f"It passes at {met or 'none'} of {tables}."
