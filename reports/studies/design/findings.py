"""Says which changes meet a design's targets, or else which targets are out of reach."""

from collections.abc import Sequence

from reports.measurement.figures import Case, Caveat
from reports.measurement.metrics import MINUTES
from reports.measurement.targets import MISSED, SURELY, Target
from reports.page import MAX_FINDINGS, Prose
from reports.studies.design.candidates import Candidate, Design
from reports.studies.design.saved import Outcome
from reports.studies.naming import evidence_phrase
from reports.wording import capitalise, prose_list
from reports.words.figures import WHY_UNJUDGED, direction_phrase
from reports.words.targets import (
    figure_phrase,
    metric_phrase,
    overrun_sentences,
    sizes_phrase,
    target_phrase,
    wanted_phrase,
)
from simulator.config.values import settings_text
from simulator.invocation import shell_text

UNFINISHED = "The search has not finished, so there is nothing to recommend yet."
NO_STRONG_PLAYER = (
    "nobody at the table is shown to be the strong player. Seat unequal players, or vary no "
    "player's settings"
)


def findings(design: Design) -> list[str]:
    """Give the answer, or else say what stands in its way."""
    if not design.outcome or not design.baseline:
        return [UNFINISHED]
    tell = success if design.best else failure
    return tell(design, design.outcome)[:MAX_FINDINGS]


def success(design: Design, outcome: Outcome) -> list[str]:
    first = design.best[0]
    sentences = [recommendation(design, first), *lead_sentences(design)]
    if design.baseline and design.baseline.status == SURELY and first.changes:
        sentences.append(
            "The game is on target with no change too, but the values given do not include its own."
        )
    if undecided := outcome["undecided"]:
        smaller = settings_text(undecided[0]) or "none at all"
        sentences.append(
            f"A smaller change ({smaller}) might also do; to find out, play each candidate "
            "more often, as with --games 100k."
        )
    effects = [
        Prose(
            f"As a side effect{at_size(design, each.case)}, ",
            direction_phrase(each),
            ": ",
            evidence_phrase(each, each.quoted.before.anchor),
            ".",
        )
        for each in design.largest_side_effects
    ]
    # The size at which games run longest speaks for all.
    slowest = max(first.cases, key=lambda case: case.figure(MINUTES).statistic.value)
    overruns = overrun_sentences(slowest, design.targets, first.name + at_size(design, slowest))
    return [*sentences, *effects[:1], *overruns, *effects[1:]]


def at_size(design: Design, case: Case) -> str:
    return f" at a table of {case.lineup.size}" if design.sizes else ""


def recommendation(design: Design, first: Candidate) -> str:
    """Say what to change."""
    wanted = "the targets" if design.wanted[1:] else "the target"
    wanted += f" for {sizes_phrase(design.targets)}" if design.sizes else ""
    changes = f"{first.phrase(design.rules)} (the rule file {first.name})"
    if first.status != SURELY:
        return f"No candidate surely meets {wanted}; the likeliest has {changes}."
    if first.changes:
        return f"To meet {wanted}, play with {changes}."
    return f"Nothing need change: the game already meets {wanted}."


def lead_sentences(design: Design) -> list[str]:
    """Say why the first of the best comes before the others, if there are any."""
    first, *others = design.best
    if not others or first.status != SURELY or not first.changes:
        return []
    names = prose_list(each.name for each in others)
    why = "it changes the fewest settings"
    if len(first.changes) == len(others[0].changes):
        why = "no other stays closer to the starting rules"
    verb = "work" if others[1:] else "works"
    return [f"{names} {verb} too; {first.name} is put first because {why}."]


def failure(design: Design, outcome: Outcome) -> list[str]:
    wanted, conflicts = wanted_phrase(design.targets), outcome["conflicts"]
    opening = f"No candidate that was tried meets {wanted}."
    if not conflicts:
        opening = f"No finalist met {wanted} on fresh deals, but other candidates are in doubt."
    elif is_never_judged(design, outcome):
        opening = f"No candidate could be shown to meet {wanted}."
    alone = [each for each in conflicts if not each[1:] and not why_never_judged(design, each[0])]
    reasons = []
    if design.sizes and alone[1:]:  # A sentence for each size would crowd out the nearest miss.
        names = prose_list((name_of(design.targets[index], design) for (index,) in alone), "or")
        reasons.append(f"Not one meets the target for {names}, even on its own.")
        conflicts = [each for each in conflicts if each not in alone]
    reasons += filter(None, (conflict_sentence(design, each) for each in conflicts))
    return [opening, *reasons, *(miss_sentence(design, each) for each in design.nearest[:1])]


def is_never_judged(design: Design, outcome: Outcome) -> bool:
    return all(why_never_judged(design, each[0]) for each in outcome["conflicts"])


def name_of(target: Target, design: Design) -> str:
    """Name a target by its metric, and by its range too if another has the same metric."""
    metrics = [each["metric"] for each in design.wanted]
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
    if any(each.sound.known for each in own):
        return ""
    caveats = [*(trial["left_out"][index] for trial in played), *(each.caveat for each in own)]
    reasons = dict.fromkeys(WHY_UNJUDGED[Caveat(each)] for each in caveats if each)
    is_skill = design.targets[index]["metric"] == "skill"
    return prose_list(reasons, "or") or (NO_STRONG_PLAYER if is_skill else "it was not measured")


def miss_sentence(design: Design, miss: Candidate) -> Prose:
    """Name the candidate that misses the fewest targets, and those most narrowly."""
    opening = f"The game comes nearest with {miss.phrase(design.rules)}"
    missed = prose_list(figure_phrase(each) for each in miss.judgements if each.status == MISSED)
    return Prose(opening, missed and Prose(", but misses: ", missed), ".")


def next_step(design: Design) -> str:
    """Say what a designer might do with the answer."""
    if not (outcome := design.outcome):
        return ""
    if not design.best:
        if outcome["conflicts"] and is_never_judged(design, outcome):
            return ""
        return "Widen a target or a range of values, or let more settings change."
    first = design.best[0]
    if first.status != SURELY:
        return "For a surer answer, search again with more games for each candidate: --games 100k."
    step = "Try these rules with people."
    if first.table_changes:
        step += f" Their file leaves out the players, which are {shell_text(first.specs)}."
    return step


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


def stand_in_warnings(design: Design, approximated: Sequence[int]) -> list[str]:
    """Warn that a search which found nothing was screened with a stand-in, if it was."""
    if not design.outcome or design.best or not approximated:
        return []
    return [
        "Only the finalists were played by a learner. The others were judged from the play of "
        "tuned, so one that suits a learner may have been passed over."
    ]
