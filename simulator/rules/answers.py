"""Answers: the cards with which a player can meet an effect, and reading the [[answers]]."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace

from simulator.cards import NewCards
from simulator.config.toml_files import TomlTable
from simulator.config.values import Choice, IntRange, Name, composed, plain_key
from simulator.errors import InputError, located, quoted
from simulator.names import did_you_mean
from simulator.rules.effects import CARD_LIST, CardFilter, Effect, Typed, listed, read_filter
from simulator.rules.entries import check_keys, field_of, merged, required, types_and_meanings
from simulator.rules.terms import REPLIES

MAX_ANSWERS = 8
BONUS = Effect("bonus", "played", "draw", who="others", amount=1)  # The draw of step 6.
REPLY, ADD = Choice(tuple(REPLIES)), IntRange(0, 1_000)
NAMES = Typed("a list of names")
ANSWER_TYPES, ANSWER_MEANINGS = types_and_meanings(
    name=(Name(), "what reports call the answer"),
    to=(
        NAMES,
        'the effects that it answers, by name; "bonus" is the draw for a double colour match',
    ),
    with_=(CARD_LIST, "the cards that can be discarded to give it"),
    do=(REPLY, "what becomes of the effect"),
    add=(ADD, "how much it raises the effect's amount"),
)


@dataclass(frozen=True)
class Answer:
    """What a player may do by discarding a card, when an effect is about to fall on them."""

    name: str
    to: tuple[str, ...]
    with_: CardFilter
    do: str
    add: int | None = None  # None if the effect is cancelled.


def effects_answered(answer: Answer, effects: Sequence[Effect]) -> list[Effect]:
    by_name = {each.name: each for each in (BONUS, *effects)}
    return [by_name[name] for name in answer.to]


def read_answers(
    entries: Iterable[TomlTable],
    new_cards: NewCards | None,
    effects: Sequence[Effect] | None,
    earlier: Sequence[Answer] = (),
) -> tuple[Answer, ...]:
    """Read some answers, and add them to those of the rules being extended.

    If the cards and the effects are None, the names in the answers are kept as they were typed.
    """

    def read(entry: TomlTable, default_name: str) -> Answer:
        answer = read_answer(entry, new_cards, default_name)
        return answer if effects is None else suited(answer, entry, effects)

    return merged(earlier, entries, read, MAX_ANSWERS, "answer")


def read_answer(entry: TomlTable, new_cards: NewCards | None, default_name: str) -> Answer:
    check_keys(entry, "an answer", ANSWER_MEANINGS)
    for key in ("to", "with"):
        if not listed(entry.get(key)):
            raise InputError(
                f"Give this answer its `{key}`: {ANSWER_MEANINGS[key]}.", entry.where(key)
            )
    do, add = required(entry, "do", REPLY, "answer"), field_of(entry, "add", ADD)
    if add and not REPLIES[do].redirects:
        raise InputError(
            "Remove `add` from this answer: an effect that is cancelled has no amount to raise.",
            entry.where("add"),
        )
    with located(entry.where("with")):
        cards = read_filter(entry["with"], new_cards)
    name = composed(field_of(entry, "name", Name()) or default_name)
    to = tuple(map(str, listed(entry["to"])))
    return Answer(name, to, cards, do, add or 0 if REPLIES[do].redirects else None)


def suited(answer: Answer, entry: TomlTable, effects: Sequence[Effect]) -> Answer:
    """Spell the effects that an answer names, and refuse any that it cannot answer."""
    with located(entry.where("to")):
        answered = list(dict.fromkeys(effect_named(name, effects) for name in answer.to))
    for effect in answered:
        if not effect.who:
            raise InputError(
                f"{quoted(effect.name)} cannot be answered, since {effect.do} falls on no one "
                "player. Take it out of `to`.",
                entry.where("to"),
            )
        if REPLIES[answer.do].redirects and (effect.action.is_between_hands or effect.who == "me"):
            why = "falls on its own player" if effect.who == "me" else "is between two hands"
            raise InputError(
                f"{quoted(effect.name)} {why}, so it can only be cancelled. "
                'Write do = "cancel", or take it out of `to`.',
                entry.where("do"),
            )
    most = max(
        (e.action.amounts.high for e in answered if e.amount and e.action.amounts), default=0
    )
    if answer.add and not most:
        raise InputError(
            "Remove `add` from this answer: none of its effects has an amount to raise.",
            entry.where("add"),
        )
    field_of(entry, "add", IntRange(0, most))
    return replace(answer, to=tuple(effect.name for effect in answered))


def effect_named(name: str, effects: Sequence[Effect]) -> Effect:
    found = [each for each in (BONUS, *effects) if plain_key(each.name) == plain_key(name)]
    if len(found) > 1:
        raise InputError(
            f"{quoted(name)} is the name of an effect, and also stands for the draw that a double "
            "colour match earns. Rename the effect."
        )
    if not found:
        names = [each.name for each in effects]
        raise InputError(
            f"These rules have no effect named {quoted(name)}. List the `name` of any of the "
            f'[[effects]] ({", ".join(names) or "there are none"}), or "bonus" for the draw that '
            f"a double colour match earns. An answer cannot itself be answered. "
            f"{did_you_mean(name, names)}".rstrip()
        )
    return found[0]


def narrowed(answer: Answer, before: Sequence[Effect], after: Sequence[Effect]) -> Answer:
    """Take out of an answer what concerns the effects that a change of rules has removed."""
    left = {plain_key(each.name): each for each in (BONUS, *after)}
    gone = {plain_key(each.name) for each in before} - left.keys()
    to = tuple(name for name in answer.to if plain_key(name) not in gone)
    has_amount = any(left[key].amount for key in map(plain_key, to) if key in left)
    add = answer.add if to == answer.to or has_amount else answer.add and 0
    return replace(answer, to=to, add=add)
