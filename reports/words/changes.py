"""Says in plain words how one rule set differs from another.

Each phrase can follow "with": "with no colour bonus", "with Skip cards".
"""

from collections.abc import Iterator
from typing import NamedTuple

from reports.wording import prose_list
from reports.words.additions import answer_clause, card_facts, effect_clause
from reports.words.options import rule_phrase
from simulator.config.values import written
from simulator.rules.options import OPTIONS, Rules

ABSENT = "none"
MOST_EXPLAINED = 2  # Of the cards, effects and answers in one phrase.


class RuleChange(NamedTuple):
    """One option, new card, effect or answer that is not the same in two rule sets."""

    key: str  # "hand_size", "card Skip", "effect Seven swap" or "answer Stack"
    before: str
    after: str
    phrase: str
    detail: str = ""  # What the phrase leaves out.


def rule_changes(before: Rules, after: Rules) -> list[RuleChange]:
    """List what differs: the options, and then the new cards, the effects and the answers."""
    old, new = before.to_dict(), after.to_dict()
    options = [
        RuleChange(key, written(old[key]), written(new[key]), rule_phrase(key, new[key]))
        for key in OPTIONS
        if old[key] != new[key]
    ]
    cards = [{card.name: card_facts(card) for card in each.cards} for each in (before, after)]
    effects = [
        {effect.name: effect_clause(effect, each.cards) for effect in each.effects}
        for each in (before, after)
    ]
    answers = [
        {answer.name: answer_clause(answer, each) for answer in each.answers}
        for each in (before, after)
    ]
    return [
        *options,
        *addition_changes("card", "{} cards", *cards),
        *addition_changes("effect", "the effect “{}”", *effects),
        *addition_changes("answer", "the answer “{}”", *answers),
    ]


def addition_changes(
    kind: str, wording: str, before: dict[str, str], after: dict[str, str]
) -> Iterator[RuleChange]:
    """Compare the cards, the effects or the answers, which are given as descriptions by name."""
    for name in before | after:
        old, new, named = before.get(name, ABSENT), after.get(name, ABSENT), wording.format(name)
        if name not in after:
            yield RuleChange(f"{kind} {name}", old, new, f"{named} taken out")
        elif old != new:
            phrase = f"{named} changed" if name in before else named
            yield RuleChange(f"{kind} {name}", old, new, phrase, new)
    shared = [name for name in before if name in after], [name for name in after if name in before]
    if shared[0] != shared[1]:
        old, new = (", ".join(names) for names in shared)
        yield RuleChange(f"order of {kind}s", old, new, f"the {kind}s in another order")


def changes_phrase(before: Rules, after: Rules, brief: bool = False) -> str:
    """Describe all that differs: "hands of 5 cards and no colour bonus".

    Cards, effects and answers are only named if they are many, or if the phrase must be `brief`.
    """
    changes = rule_changes(before, after)
    explained = not brief and sum(bool(change.detail) for change in changes) <= MOST_EXPLAINED
    return prose_list(
        f"{change.phrase} ({change.detail})" if explained and change.detail else change.phrase
        for change in changes
    )


def changes_in_brief(before: Rules, after: Rules) -> str:
    return ", ".join(map(change_in_brief, rule_changes(before, after)))


def change_in_brief(change: RuleChange) -> str:
    """Write a changed option as a user would type it, and name a card, an effect or an answer."""
    return f"{change.key}={change.after}" if change.key in OPTIONS else change.phrase
