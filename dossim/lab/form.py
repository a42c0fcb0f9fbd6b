"""The form of the Rules screen, made from the declarations of options, fields and terms."""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Literal

from dossim.lab.edits import MEASURE
from reports.sheet.faces import Face, face_of
from reports.wording import capitalise, prose_list
from reports.words.additions import answer_sentence, effect_sentence, effect_title, filter_phrase
from reports.words.options import VALUE_PHRASES
from simulator.cards import COLOUR_WORDS, FIRST_NEW_RANK, NewCard, card_name, first_card_of, rank_of
from simulator.config.values import Choice, Flag, IntList, IntRange, ValueType, as_list
from simulator.rules.additions import FIELD_TYPES
from simulator.rules.answers import BONUS, Answer
from simulator.rules.card_effects import answers_of_kind, effects_of_kind
from simulator.rules.effects import EFFECT_MEANINGS, UP_TO, Effect, keys_unused_by
from simulator.rules.entries import fields_of
from simulator.rules.new_cards import CARD_MEANINGS
from simulator.rules.options import DESCRIPTION_TYPES, OPTIONS, Rules
from simulator.rules.terms import (
    ACTIONS,
    CONDITION_WORDS,
    LIKENESSES,
    MATCH_KINDS,
    REPLIES,
    TARGETS,
    TRIGGERS,
)

# An option that is in none of these is shown under OTHERS. The first group is always open.
GROUPS = {
    "The basics": "hand_size target_score row_size colour_bonus",
    "Matching": "single_match double_match triple_match played_card max_matches must_match "
    "bonus_lay bonus_draw jump_in",
    "Drawing": "turn_draw draw_until_match after_draw lay_after_draw unmatched_draw call_at "
    "call_penalty",
    "Scoring and teams": "scoring single_round rounds elimination team_size next_starter "
    "wild_dos_points wild_number_points",
    "The deck": "decks colours number_copies wild_number_copies wild_dos_copies",
}
OTHERS = "The row, and limits"
DESCRIPTIONS = {
    "name": "What the edition is called",
    "players": "The numbers of players that it is for; such as 3-5",
    "ages": "The ages that it is for; such as 8+",
    "about": "A line about it, for the rule sheet",
}
LONGEST_SLIDE = 30  # A range of more values than this gets a slider over only part of it.
SLOTS = re.compile(r"\{(\w+)\}")
MEASURE_NAMES = {
    "amount": "a number of cards",
    "until": "until a certain card comes",
    "up_to": "up to a size of hand",
    "which": "all that are alike",
}
CONDITION_HELP = "Such as cards_held > 5. " + " ".join(
    f"{word} is {quantity.phrase}." for word, quantity in CONDITION_WORDS.items()
)


@dataclass(frozen=True)
class Control:
    """One thing that can be set."""

    path: tuple[str, ...]  # A setting's key, or a heading, an entry's name and its field.
    kind: Literal["number", "numbers", "switch", "menu", "ticks", "text"]
    label: str
    value: object
    choices: Mapping[str, str] = field(default_factory=dict)  # What to call each value.
    allowed: IntRange | None = None
    hint: str = ""
    official: object = None  # Only an option has one.

    @property
    def is_changed(self) -> bool:
        return self.official is not None and self.value != self.official

    @property
    def slider(self) -> tuple[int, int, int]:
        """The ends and the step of a slider, which covers the values that are likely wanted."""
        assert self.allowed and isinstance(self.official, int) and isinstance(self.value, int)
        low, high = self.allowed.low, self.allowed.high
        if high - low <= LONGEST_SLIDE:
            return low, high, 1
        step = max(1, self.official // 20)
        return step * bool(low), min(high, max(3 * self.official, 12, self.value)), step


def control(
    path: tuple[str, ...], value_type: ValueType[object], meaning: str, value: object
) -> Control:
    """Make the control that suits a type of value. What follows a semicolon is a hint."""
    label, _, hint = (str(capitalise(part)) for part in meaning.partition("; "))
    match value_type:
        case IntRange():
            return Control(path, "number", label, value, allowed=value_type, hint=hint)
        case IntList():
            return Control(path, "numbers", label, value, allowed=value_type.each, hint=hint)
        case Flag():
            return Control(path, "switch", label, bool(value), hint=hint)
        case Choice():
            phrases = VALUE_PHRASES.get(path[-1], {})
            choices = {word: phrases.get(word, word) for word in value_type.words}
            return Control(path, "menu", label, value, choices)
    return Control(path, "text", label, ", ".join(map(str, as_list(value))), hint=hint)


def option_groups(rules: Rules) -> dict[str, list[Control]]:
    groups = {title: keys.split() for title, keys in GROUPS.items()}
    groups[OTHERS] = [key for key in OPTIONS if not any(key in own for own in groups.values())]
    return {title: [option_control(key, rules) for key in keys] for title, keys in groups.items()}


def option_control(key: str, rules: Rules) -> Control:
    option = OPTIONS[key]
    plain = control((key,), option.value_type, option.meaning, getattr(rules, key))
    return replace(plain, official=option.default)


def description_controls(rules: Rules) -> list[Control]:
    types = {"name": FIELD_TYPES["effects"]["name"], **DESCRIPTION_TYPES}
    return [control((k,), types[k], DESCRIPTIONS[k], getattr(rules, k)) for k in DESCRIPTIONS]


@dataclass(frozen=True)
class Entry:
    """A card, an effect or an answer, as it is shown and edited."""

    heading: str
    name: Control
    parts: Sequence[str | Control]  # Its fields, with any words that make a sentence of them.
    extras: Sequence[Control] = ()  # Seldom wanted.
    sentence: str = ""
    kinds: Sequence[Control] = ()  # Those that decide which sentence it has.
    picture: tuple[str, Face] | None = None


@dataclass(frozen=True)
class EntryForm:
    """Makes the controls of one entry."""

    heading: str
    entry: NewCard | Effect | Answer
    rules: Rules

    def path(self, key: str) -> tuple[str, ...]:
        return self.heading, self.entry.name, key

    def value(self, key: str) -> object:
        return fields_of(self.entry).get(key)

    def plain(self, key: str, meaning: str, allowed: IntRange | None = None) -> Control:
        value_type = allowed or FIELD_TYPES[self.heading][key]
        return control(self.path(key), value_type, meaning, self.value(key))

    def menu(self, key: str, label: str, choices: Mapping[str, str]) -> Control:
        return Control(self.path(key), "menu", label, self.value(key) or "", choices)

    def ticks(self, key: str, label: str, choices: Mapping[str, str], none: str = "") -> Control:
        ticked = [str(each) for each in as_list(self.value(key))]
        return Control(self.path(key), "ticks", label, ticked, choices, hint=none)

    def cards(self, key: str, label: str) -> Control:
        """Offer each kind of card and each colour, and any single card that is named already."""
        new_cards = self.rules.cards
        numbers = sorted({*range(1, 11), *(c.number for c in new_cards if c.number is not None)})
        named = [each for each in as_list(self.value(key)) if isinstance(each, int | str)]
        items: Iterable[int | str] = (
            *(c.name for c in new_cards),
            *numbers,
            "#",
            "W2",
            *COLOUR_WORDS,
            *named,
        )
        choices = {str(item): filter_phrase(item, new_cards) for item in items}
        return self.ticks(key, label, choices, "any card")


def card_entry(card: NewCard, rules: Rules) -> Entry:
    form = EntryForm("cards", card, rules)
    first = first_card_of(FIRST_NEW_RANK + rules.cards.index(card))
    controls = {key: form.plain(key, meaning) for key, meaning in CARD_MEANINGS.items()}
    name, picture = controls.pop("name"), (card_name(first, rules.cards), face_of(first, rules))
    rank = rank_of(first)
    own: list[Effect | Answer] = [*effects_of_kind(rank, rules), *answers_of_kind(rank, rules)]
    names = prose_list(dict.fromkeys(f"“{each.name}”" for each in own))
    sentence = f"What it does is set below, under {names}." if own else ""
    return Entry("cards", name, [*controls.values()], sentence=sentence, picture=picture)


def effect_entry(effect: Effect, rules: Rules) -> Entry:
    form, unused = EntryForm("effects", effect, rules), keys_unused_by(effect.when, effect.do)
    triggers = {
        word: SLOTS.sub("…", each.phrase.removesuffix("{match}")) for word, each in TRIGGERS.items()
    }
    matches = {
        word or "": each.phrase.strip() or "in any match" for word, each in MATCH_KINDS.items()
    }
    actions = {word: word.replace("-", " ") for word in ACTIONS}
    parts: list[str | Control] = [
        "When",
        form.menu("when", "What sets it off", triggers),
        *([] if "cards" in unused else [form.cards("cards", "The cards that set it off")]),
        *([] if "match" in unused else [form.menu("match", "The kind of match", matches)]),
        *action_parts(form, effect),
    ]
    kinds = [form.menu("do", "What it does", actions)]
    if effect.action.forms:
        choices = {key: MEASURE_NAMES[key] for key in ("amount", *effect.action.forms)}
        kinds.append(Control(form.path(MEASURE), "menu", "How many", measure_of(effect), choices))
    extras = [
        form.plain("optional", EFFECT_MEANINGS["optional"]),
        form.plain("if", f"only if; {CONDITION_HELP}"),
    ]
    name = form.plain("name", EFFECT_MEANINGS["name"])
    return Entry("effects", name, parts, extras, effect_sentence(effect, rules.cards), kinds)


def measure_of(effect: Effect) -> str:
    return next((key for key in effect.action.forms if getattr(effect, key)), "amount")


def action_parts(form: EntryForm, effect: Effect) -> Iterator[str | Control]:
    """Write an action's phrase, with a control in each of its slots."""
    action, measure = effect.action, measure_of(effect)
    amount = form.plain("amount", "how many", action.amounts)
    targets = {word: each.phrase for word, each in TARGETS.items()}
    slots: dict[str, list[str | Control]] = {
        "who": [form.menu("who", "Whom it is for", targets)],
        "cards": [amount, "card" if effect.amount == 1 else "cards"],
        "more": [amount, "more"],
        "points": [amount, "points are added to"],
        "until": [form.cards("until", "The cards that end the draw")],
        "up_to": [form.plain("up_to", "the size of hand", UP_TO), "cards"],
        "which": [form.menu("which", "What they share", LIKENESSES)],
    }
    yield "then"
    for place, piece in enumerate(SLOTS.split(action.forms.get(measure, action.phrase))):
        yield from slots[piece] if place % 2 else filter(None, [piece.strip()])
    for key, words in action.extras.items():
        yield Control(form.path(key), "switch", words.lstrip(", "), bool(form.value(key)))


def answer_entry(answer: Answer, rules: Rules) -> Entry:
    form = EntryForm("answers", answer, rules)
    effects = {each.name: effect_title(each) for each in (*rules.effects, BONUS) if each.who}
    replies = {word: each.phrase for word, each in REPLIES.items()}
    parts: list[str | Control] = [
        "When",
        form.ticks("to", "The effects that it answers", effects),
        "is about to fall on a player, they may discard",
        form.cards("with", "The cards that give it"),
        "so that it",
        form.menu("do", "What becomes of the effect", replies),
    ]
    if REPLIES[answer.do].redirects:
        parts += ["larger by", form.plain("add", "how much it adds")]
    name = form.plain("name", "what reports call the answer")
    return Entry("answers", name, parts, sentence=answer_sentence(answer, rules))


def entries_of(rules: Rules) -> dict[str, list[Entry]]:
    return {
        "cards": [card_entry(each, rules) for each in rules.cards],
        "effects": [effect_entry(each, rules) for each in rules.effects],
        "answers": [answer_entry(each, rules) for each in rules.answers],
    }
