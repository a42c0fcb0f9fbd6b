"""Says which changes meet a design's targets, or else which targets are out of reach."""

from collections.abc import Iterable, Sequence

from reports.page import Finding
from reports.studies.design.blocks import CANDIDATES, TARGETS
from reports.studies.design.candidates import Candidate, Design
from reports.studies.design.saved import Outcome
from reports.studies.design.side_effects import side_effect_findings
from reports.studies.judging import overrun_sentence
from reports.targets.phrases import (
    WHY_UNJUDGED,
    figure_phrase,
    metric_phrase,
    target_phrase,
    wanted_phrase,
)
from reports.targets.status import BROKEN, MISSED, PERHAPS, SURELY, UNMEASURED, Judgement
from reports.targets.wanted import Target, table_metrics
from reports.wording import capitalise, join_sentences, prose_list
from simulator.config.values import settings_text
from simulator.invocation import shell_text

UNFINISHED = "The search has not finished, so there is nothing to recommend yet."
NO_STRONG_PLAYER = (
    "nobody at the table is shown to be the strong player. Seat unequal players, or vary no "
    "player's settings"
)
VERDICTS = {
    MISSED: "misses with",
    PERHAPS: "is in doubt with",
    UNMEASURED: "cannot be judged on",
    SURELY: "is on target for",
}
WIDEN = "Widen a target or a range of values, or let more settings change."
RANKING = "The misses are ranked by how few targets they miss, and then by how narrowly."


def findings(design: Design) -> list[Finding]:
    """Give the answer, then the baseline, and then how far the search went."""
    if not design.outcome or not design.baseline:
        return [Finding(UNFINISHED)]
    answer = success(design, design.outcome) if design.best else failure(design, design.outcome)
    parts = coverage_sentence(design), breakdown_sentence(design), refusals_sentence(design)
    coverage = Finding(join_sentences(*parts))
    return [*answer, *baseline_findings(design, design.baseline), coverage]


def figures_phrase(judgements: Iterable[Judgement]) -> str:
    return "; ".join(map(figure_phrase, judgements))


def with_figures(text: str, design: Design) -> Finding:
    return Finding(text, [TARGETS], table_metrics(design.targets))


def success(design: Design, outcome: Outcome) -> list[Finding]:
    first, *others = design.best
    found = [
        recommendation(design, first),
        *seating_findings(first),
        *side_effect_findings(design, first),
        *length_findings(design, first),
    ]
    if others:
        ways = "; ".join(f"{each.name} has {each.phrase(design.rules)}" for each in others)
        opening = "Other ways to meet them" if design.targets[1:] else "Other ways to meet it"
        opening = opening if first.status == SURELY else "Others that may do"
        found.append(Finding(f"{opening}: {ways}.", [CANDIDATES]))
    if undecided := outcome["undecided"]:
        others_too = f" and {len(undecided) - 1:,} more like it" if undecided[1:] else ""
        text = (
            f"A smaller change ({settings_text(undecided[0]) or 'none at all'}){others_too} came "
            "too near the edge of a target to call. It would take more games (--games) to tell."
        )
        found.append(Finding(text))
    return found


def recommendation(design: Design, first: Candidate) -> Finding:
    """Say what to change, and what that gave."""
    wanted, changes = wanted_phrase(design.targets), first.phrase(design.rules)
    if first.status != SURELY:
        advice = (
            f"No candidate surely meets {wanted}. The likeliest has {changes}, and it would take "
            "more games (--games) to tell whether that will do."
        )
    elif first.changes:
        advice = f"To meet {wanted}, play with {changes}."
    else:
        advice = f"Nothing need change: the baseline already meets {wanted}."
    figures = f"On fresh deals that gave: {figures_phrase(first.judgements)}."
    return with_figures(f"{advice} {figures} Its rule file is {first.name}.", design)


def seating_findings(first: Candidate) -> list[Finding]:
    if not first.table_changes:
        return []
    text = "A rule file says nothing of the players. To play this one, give these with it"
    return [Finding(f"{text}: {shell_text(first.specs)}")]


def length_findings(design: Design, first: Candidate) -> list[Finding]:
    text = overrun_sentence(design.targets, first.table, first.name)
    remedy = "To limit the long games, give a target for long_game_minutes."
    is_limited = any(target["metric"] == "long_game_minutes" for target in design.targets)
    return [Finding(text if is_limited else f"{text} {remedy}", [TARGETS])] if text else []


def failure(design: Design, outcome: Outcome) -> list[Finding]:
    wanted, conflicts = wanted_phrase(design.targets), outcome["conflicts"]
    opening, advice = f"No candidate that was tried meets {wanted}.", WIDEN
    if not conflicts:
        opening = f"No finalist met {wanted} on fresh deals, but other candidates are in doubt."
    elif all(why_never_judged(design, each[0]) for each in conflicts):
        opening, advice = f"No candidate could be shown to meet {wanted}.", ""
    reasons = [conflict_sentence(design, each) for each in conflicts]
    misses = [miss_finding(design, each) for each in design.nearest]
    ranking = RANKING if misses and design.targets[1:] else ""
    return [Finding(join_sentences(opening, *reasons, advice, ranking), [TARGETS]), *misses]


def name_of(target: Target, design: Design) -> str:
    """Name a target by its metric, and by its range too if another has the same metric."""
    metrics = [each["metric"] for each in design.targets]
    return (target_phrase if metrics.count(target["metric"]) > 1 else metric_phrase)(target)


def conflict_sentence(design: Design, conflict: Sequence[int]) -> str:
    """Say that one target is out of reach, or that several cannot be met together."""
    names = [name_of(design.targets[index], design) for index in conflict]
    if len(conflict) > 1:
        fewer = "either is" if len(conflict) == 2 else f"any {len(conflict) - 1} of them are"
        every = "both" if len(conflict) == 2 else f"all {len(conflict)}"
        return (
            f"The targets for {prose_list(names)} {'' if design.is_whole else 'seem to '}conflict: "
            f"{fewer} within reach, but none of the candidates meets {every}."
        )
    if why := why_never_judged(design, conflict[0]):
        return f"{capitalise(names[0])} could not be judged for any of them: {why}."
    if len(design.targets) == 1:
        return ""
    return f"Not one meets the target for {names[0]}, even on its own."


def why_never_judged(design: Design, index: int) -> str:
    """Say why no candidate has a figure for a target, or return nothing if some have."""
    played = [trial for trial in design.trials if not trial["refusal"]]
    if any(trial["figures"][index]["value"] is not None for trial in played):
        return ""
    own = [each.judgements[index] for each in design.nearest]
    if any(each.value.known and not each.left_out for each in own):
        return ""
    marks = [*(trial["left_out"][index] for trial in played), *(each.left_out for each in own)]
    reasons = dict.fromkeys(WHY_UNJUDGED[mark] for mark in marks if mark)
    is_skill = design.targets[index]["metric"] == "skill"
    return prose_list(reasons, "or") or (NO_STRONG_PLAYER if is_skill else "it was not measured")


def miss_finding(design: Design, miss: Candidate) -> Finding:
    opening = "The nearest miss" if miss is design.nearest[0] else "Another"
    changes, verdict = miss.phrase(design.rules), verdict_phrase(design, miss)
    return with_figures(f"{opening} ({miss.name}) has {changes}. It {verdict}.", design)


def verdict_phrase(design: Design, candidate: Candidate) -> str:
    """Say how a candidate does against each target, with the figures of those that it fails."""
    parts = []
    for status, verb in VERDICTS.items():
        own = [each for each in candidate.judgements if each.status == status]
        names = [name_of(each.target, design) for each in own]
        if own:
            items = map(figure_phrase, own) if status in (MISSED, PERHAPS) else names
            parts.append(f"{verb} {prose_list(items)}")
    return ", and ".join(parts)


def baseline_findings(design: Design, baseline: Candidate) -> list[Finding]:
    """Say how the unchanged game does, unless it has been spoken of as a finalist."""
    if not all(each.changes for each in [*design.best[:1], *design.nearest]):
        return []
    if baseline.status == SURELY:
        text = "The baseline is on target too, but the values given do not include its own."
        return [with_figures(text, design)]
    return [with_figures(f"With no change, the game {verdict_phrase(design, baseline)}.", design)]


def coverage_sentence(design: Design) -> str:
    """Say how much of the space was searched."""
    if design.is_whole:
        every = f"All {design.tried:,} combinations of the settings were tried."
        return every if design.tried > 1 else "There was only one combination of settings to try."
    unseen = "a simpler answer" if design.best else "an answer"
    return (
        f"The search tried {design.tried:,} of the {design.combinations:,} combinations of the "
        f"settings, so it may have missed {unseen}. Fewer values or a larger --candidates make "
        "that less likely."
    )


def breakdown_sentence(design: Design) -> str:
    """Say how many of the candidates were dropped because the game breaks down, if any were."""
    if not (broken := [trial for trial in design.latest_trials if BROKEN in trial["left_out"]]):
        return ""
    first = settings_text(broken[0]["changes"]) or "the baseline"
    return f"The game breaks down with {len(broken):,} of those tried, such as {first}."


def refusals_sentence(design: Design) -> str:
    """Say how many of the candidates cannot be played, with the cause for the first, if any."""
    if not (refused := [trial for trial in design.latest_trials if trial["refusal"]]):
        return ""
    first, cause = settings_text(refused[0]["changes"]), refused[0]["refusal"].partition(". ")[0]
    return (
        f"Of those tried, {len(refused):,} could not be played. With {first}: {cause.rstrip('.')}."
    )


def stand_in_warnings(design: Design, approximated: Sequence[int]) -> list[str]:
    """Warn that a search which found nothing was screened with a stand-in, if it was."""
    if not design.outcome or design.best or not approximated:
        return []
    return [
        "Only the finalists were played by a learner. The others were judged from the play of "
        "tuned, so one that suits a learner may have been passed over."
    ]
