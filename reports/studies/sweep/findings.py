"""Says which of a sweep's cells meet any targets, and what changes most between the cells."""

import math
from collections.abc import Sequence

from reports.measurement.changes import Change, largest_findings
from reports.measurement.figures import Case
from reports.measurement.metrics import MINUTES, SKILL, UNFINISHED
from reports.measurement.targets import MISSED, PERHAPS, SURELY, WORST_FIRST, overhang
from reports.page import MAX_FINDINGS, Prose
from reports.stats.estimates import ratio
from reports.stats.statistic import ALPHA, Estimate, Statistic
from reports.stats.verdicts import SAME, Band, change_claim
from reports.studies.axes import Axis
from reports.studies.naming import evidence_phrase
from reports.studies.sweep.cells import Sweep, setting_values
from reports.studies.sweep.saved import Refusal
from reports.wording import prose_list
from reports.words.figures import WHY_UNJUDGED, cite, direction_phrase
from reports.words.targets import figure_phrase, overrun_sentences, wanted_phrase
from simulator.config.values import settings_text
from simulator.rules.options import is_rule

MAX_CELLS_NAMED = 6
# Cells play the same deals. If these counts agree in every bucket, they played the same games.
OUTCOMES = ("game.turns", "game.rounds", "game.points", "player.wins", "player.turns")
SAME_LAYS = Band(0, 0.03)
ELSEWHERE = "it may still matter to other players"


def findings(sweep: Sweep) -> list[str]:
    return [*target_sentences(sweep), *unused_sentences(sweep), *responses(sweep)][:MAX_FINDINGS]


def in_prose(cell: Case) -> str:
    """Write a cell's settings for a sentence, where a pair of them needs brackets."""
    return f"({cell.variant})" if len(cell.settings) > 1 else cell.variant


def cells_phrase(cells: Sequence[Case], conjunction: str = "and") -> str:
    """List cells by their settings, or count them if there are too many to list."""
    if len(cells) > MAX_CELLS_NAMED:
        return f"{len(cells)} of the settings"
    return prose_list(map(in_prose, cells), conjunction)


def target_sentences(sweep: Sweep) -> list[str]:
    """Recommend the cells that meet the targets, or else name the nearest."""
    if not sweep.targets:
        return []
    wanted = wanted_phrase(sweep.targets)
    missed, unjudged, perhaps, surely = map(sweep.with_status, WORST_FIRST)
    caveats = (each.caveat for cell in unjudged for each in sweep.judgements[cell] if each.caveat)
    why = (
        prose_list(dict.fromkeys(WHY_UNJUDGED[each] for each in caveats), "or")
        or "it was not measured"
    )
    if len(unjudged) == len(sweep.cells):
        return [f"No setting can be judged against {wanted}, because {why}."]
    sentences = [f"No setting that was tried {'surely ' if perhaps else ''}meets {wanted}."]
    if surely:
        choice = cells_phrase(surely, "or")
        sentences = [
            f"To meet {wanted}, choose {'from ' * (len(surely) > MAX_CELLS_NAMED)}{choice}."
        ]
        if len(sweep.cells) == 1:
            sentences = [f"With {choice}, the game meets {wanted}."]
    elif not perhaps:
        sentences.append(nearest_sentence(sweep, missed))
    if perhaps:
        sentences.append(
            f"It would take more games to tell whether {cells_phrase(perhaps)} will do."
        )
    if unjudged:
        sentences.append(f"That leaves out {cells_phrase(unjudged)}, where {why}.")
    overruns = (overrun_sentences(cell, sweep.targets, in_prose(cell)) for cell in surely)
    return [*sentences, *next(overruns, [])]


def nearest_sentence(sweep: Sweep, missed: Sequence[Case]) -> Prose:
    """Name the cell that came nearest to the targets, with the figures by which it missed."""

    def distance(cell: Case) -> float:
        values = (Estimate(each.statistic.estimate.value) for each in sweep.judgements[cell])
        return math.hypot(*map(overhang, values, sweep.targets))

    nearest = min(missed, key=distance)
    misses = (each for each in sweep.judgements[nearest] if each.status == MISSED)
    figures = prose_list(map(figure_phrase, misses))
    return Prose(f"The nearest was {in_prose(nearest)}, with ", figures, ".")


def responses(sweep: Sweep) -> list[str]:
    """Tell the largest changes, with stalls, a player's wins and length first, or why none is."""
    found = largest_findings([each] for each in sweep.responses)
    first = (UNFINISHED, *sweep.followed_wins, MINUTES, SKILL)
    found.sort(key=lambda each: first.index(each.metric) if each.metric in first else len(first))
    if found:
        return [response_sentence(finding.changes[0]) for finding in found]
    if len(sweep.cells) == 1:
        return [lone_cell_sentence(sweep.cells[0])]
    if len(set(map(outcomes, sweep.cells))) == 1 and unused_sentences(sweep):
        return []
    if any(cell.breakdown for cell in sweep.cells):
        return ["The settings cannot be compared in full, because the game breaks down."]
    if all(each.verdict == SAME for each in sweep.responses):
        return ["With these players, nothing that was measured changes by enough to notice."]
    return [
        "Nothing is shown to change by enough to notice, though more games might show something."
    ]


def response_sentence(change: Change) -> Prose:
    way = f"Going from {in_prose(change.before.case)} to {in_prose(change.case)}"
    evidence = evidence_phrase(change, change.quoted.before.anchor)
    return Prose(f"{way}, {direction_phrase(change)}: ", evidence, ".")


def lone_cell_sentence(cell: Case) -> str:
    only = f"Only {in_prose(cell)} was played"
    if cell.breakdown:
        return f"{only}, and the game breaks down there."
    return Prose(f"{only}: its games took ", cite(cell.figure(MINUTES), "minutes"), " on average.")


def outcomes(cell: Case) -> bytes:
    return b"".join(cell.table.tally[name].tobytes() for name in OUTCOMES)


def unused_sentences(sweep: Sweep) -> list[str]:
    """Say of each setting which of its values gave the very same games, if any did."""
    sentences = []
    for axis in sweep.axes:
        key = axis["key"]
        if key.endswith(".pace"):  # It changes no game, only the time that one takes.
            continue
        if len(values := values_alike(sweep, axis)) > 1:
            what = f"Whether {key} is {prose_list(values, 'or')}"
            sentences.append(f"{what} changed no game between these players; {ELSEWHERE}.")
        elif key == "bonus_lay" and lays_alike(sweep):
            sentences.append(
                f"These players seldom if ever decline a lay, so they do not use "
                f"bonus_lay=optional; {ELSEWHERE}."
            )
    return sentences


def values_alike(sweep: Sweep, axis: Axis) -> list[str]:
    """List the most values of one setting that give the same games, whatever the other is."""
    others = [each for each in sweep.axes if each is not axis]
    games: dict[str, set[tuple[tuple[str, ...], bytes]]] = {}
    for cell in sweep.cells:
        (value,) = setting_values(cell, [axis])
        games.setdefault(value, set()).add((setting_values(cell, others), outcomes(cell)))
    alike: dict[frozenset[tuple[tuple[str, ...], bytes]], list[str]] = {}
    for value, own in games.items():
        alike.setdefault(frozenset(own), []).append(value)
    return max(alike.values(), key=len)


def lays_alike(sweep: Sweep) -> bool:
    """Say whether making lays optional is shown to leave as many lays for each match made.

    Merely having the choice uses up a player's random numbers, so those who make mistakes play
    different games even if they never decline.
    """
    others = [axis for axis in sweep.axes if axis["key"] != "bonus_lay"]
    pairs: dict[tuple[str, ...], list[Statistic]] = {}
    for cell in sweep.cells:
        tally = cell.table.tally
        lays, matches = (tally[f"player.{name}"].sum(axis=1) for name in ("lays", "matches"))
        pairs.setdefault(setting_values(cell, others), []).append(ratio(lays, matches, tally.deals))
    if any(len(pair) != 2 for pair in pairs.values()):
        return False
    claims = (change_claim(one, other, SAME_LAYS) for one, other in pairs.values())
    return all(claim.verdict == SAME and claim.p_value < ALPHA for claim in claims)


def next_step(sweep: Sweep) -> str:
    """Say what a designer might do with the answer."""
    meeting = sweep.with_status(SURELY)
    # A comparison's variants are rules, and cannot be the players or their number.
    rules = {key: v for cell in meeting[:1] for key, v in cell.settings.items() if is_rule(key)}
    check = (
        " To see all that a rule changes, and for whom, give it to the compare command, as in "
        f"{settings_text(rules, ',')}."
    ) * bool(rules)
    if not sweep.targets:
        return f"Pick the setting that suits you.{check}"
    if meeting:
        which = "one of those settings" if meeting[1:] else in_prose(meeting[0])
        return f"Try {which} with people.{check}"
    if sweep.with_status(PERHAPS):
        return "For a surer answer, run this again with more games, such as --games 100k."
    return "Try a wider range, or let the design command search more settings."


def refusal_warnings(refused: Sequence[Refusal]) -> list[str]:
    """Say which cells were left out because they cannot be played, with the first one's reason."""
    if not refused:
        return []
    names = [settings_text(each["settings"]) for each in refused]
    opening = "One combination cannot be played, and is left out."
    if names[1:]:
        named = "; ".join(names[:MAX_CELLS_NAMED]) + ("; …" if names[MAX_CELLS_NAMED:] else "")
        opening = f"{len(names)} combinations cannot be played, and are left out ({named})."
    return [f"{opening} With {names[0]}: {refused[0]['reason']}"]
