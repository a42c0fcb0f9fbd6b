"""The changes that the form can make to a rule set, with whatever else each of them entails."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from itertools import count

from dossim.lab.rewriting import in_full
from simulator.cards import COLOURS, NewCard
from simulator.config.values import read_value
from simulator.errors import InputError, quoted
from simulator.rules.additions import FIELD_TYPES, with_fields
from simulator.rules.answers import BONUS, Answer, narrowed
from simulator.rules.effects import MEASURES, CardFilter, Effect, keys_unused_by
from simulator.rules.entries import Named, fields_of, is_called
from simulator.rules.options import DESCRIPTION_TYPES, OPTIONS, Rules

MEASURE = "measure"  # The form's field that says which of MEASURES an effect has.
FIRST_MEASURES = {"amount": 1, "until": ["red"], "up_to": 3, "which": "same-colour"}


def replaced(rules: Rules, changes: Mapping[str, object]) -> Rules:
    """Change some settings. The rules keep their name, and all their numbers of players."""
    return Rules(**in_full(rules) | dict(changes))  # type: ignore[arg-type]


def with_option(rules: Rules, key: str, value: object) -> Rules:
    if key not in ("name", *DESCRIPTION_TYPES, *OPTIONS):
        raise InputError(f"There is no setting {quoted(key)}.")
    return replaced(rules, {key: None if value == "" and key in DESCRIPTION_TYPES else value})


def entry_called(rules: Rules, heading: str, name: str) -> Named:
    entries = rules.entries(heading) if heading in FIELD_TYPES else ()
    for entry in entries:
        if entry.name == name:
            return entry
    raise InputError(f"{quoted(name)} has been renamed or removed meanwhile. Reload the page.")


def with_field(rules: Rules, heading: str, name: str, key: str, value: object) -> Rules:
    """Set one field of a card, an effect or an answer. An empty value takes the field away."""
    entry = entry_called(rules, heading, name)
    if key == MEASURE and value in MEASURES:
        key, value = str(value), FIRST_MEASURES[str(value)]
    if key not in FIELD_TYPES[heading]:
        raise InputError(f"There is no field {quoted(key)}.")
    fields = with_fields(entry, {key: value})
    if isinstance(entry, Effect) and key == "do":  # The last action's target may not suit this.
        fields = {k: v for k, v in fields.items() if k not in ("who", *MEASURES)}
    spelt = FIELD_TYPES[heading][key].convert(value)
    if isinstance(entry, Effect) and key == "when" and spelt:
        unused = keys_unused_by(str(spelt), entry.do)
        fields = {k: v for k, v in fields.items() if k not in unused}
    if value in ("", []) and key != "name":
        del fields[key]
    changes: dict[str, object] = {}
    if key == "name":
        fields[key] = name = str(read_value(key, FIELD_TYPES[heading][key], value))
        changes = renaming(rules, entry, name)
    entries = [fields if each is entry else each for each in rules.entries(heading)]
    return replaced(rules, changes | {heading: entries})


def renaming(rules: Rules, entry: Named, name: str | None) -> dict[str, object]:
    """Return the effects and answers with an entry called by a new name, or without it."""

    def among(items: CardFilter | None) -> CardFilter | None:
        if items is None or not isinstance(entry, NewCard):
            return items
        names, word = {entry.name: name}, name and replace(entry, name=name).word
        names |= {f"{colour}-{entry.word}": word and f"{colour}-{word}" for colour in COLOURS}
        spelt = (names.get(item, item) if isinstance(item, str) else item for item in items)
        return tuple(item for item in spelt if item is not None)

    effects = [replace(e, cards=among(e.cards), until=among(e.until)) for e in rules.effects]
    effects = [each for each in effects if () not in (each.cards, each.until)]
    titles = {entry.name: name} if isinstance(entry, Effect) and name else {}
    left = [each for each in effects if name or each != entry]
    answers = [
        replace(each, to=tuple(titles.get(to, to) for to in each.to), with_=among(each.with_) or ())
        for each in (narrowed(answer, rules.effects, left) for answer in rules.answers)
    ]
    return {"effects": effects, "answers": [each for each in answers if each.to and each.with_]}


def without_entry(rules: Rules, heading: str, name: str) -> Rules:
    """Remove an entry, and any others that then have nothing left to do."""
    entry = entry_called(rules, heading, name)
    kept = [each for each in rules.entries(heading) if each is not entry]
    return replaced(rules, renaming(rules, entry, None) | {heading: kept})


def free_name(wanted: str, taken: Iterable[Named]) -> str:
    names = (wanted if number == 1 else f"{wanted} {number}" for number in count(1))
    return next(name for name in names if not any(is_called(each, name) for each in taken))


def with_new_entry(rules: Rules, heading: str, card: str = "") -> Rules:
    """Add a plain card, effect or answer to be edited. An effect may be that of a given card."""
    newest = [rules.cards[-1].name if rules.cards else "7"]
    fields: dict[str, object]
    match heading:
        case "cards":
            fields = {"name": "New card"}
        case "effects":
            cards = [card] if card else newest
            fields = {"name": card or "New effect", "when": "played", "cards": cards, "do": "draw"}
        case "answers":
            to = attacks_in(rules)[-1:]
            fields = {"name": "New answer", "to": to, "with": newest, "do": "cancel"}
        case _:
            raise InputError(f"There is no such entry as {quoted(heading)}.")
    fields["name"] = free_name(str(fields["name"]), rules.entries(heading))
    return replaced(rules, {heading: [*rules.entries(heading), fields]})


def attacks_in(rules: Rules) -> list[str]:
    """Name the bonus draw, and the effects that may set another player back."""
    aimed = (each for each in (BONUS, *rules.effects) if each.who not in (None, "me"))
    return [each.name for each in aimed if each.action.harm >= 0]


@dataclass(frozen=True)
class ReadyCard:
    """A card that one click adds, with its effect and its answer. Each has the card's name."""

    card: NewCard
    about: str
    effect: Mapping[str, object] | None = None
    answer: str = ""  # Its `do`. With no effect of its own, the card answers every attack.

    def added_to(self, rules: Rules) -> Rules:
        name = self.card.name
        if any(is_called(each, name) for each in rules.cards):
            return rules
        changes: dict[str, list[object]] = {"cards": [*rules.cards, self.card]}
        answered = attacks_in(rules)
        if self.effect:
            answered = [free_name(name, rules.effects)]
            effect = {"name": answered[0], "when": "played", "cards": [name], **self.effect}
            changes["effects"] = [*rules.effects, effect]
        if self.answer:
            add = (self.effect or {}).get("amount")
            title = free_name("Stack" if add else name, rules.answers)
            answer = Answer(title, tuple(answered), (name,), self.answer)
            changes["answers"] = [*rules.answers, {**fields_of(answer), "add": add}]
        return with_new_attacks_answered(rules, replaced(rules, changes))


def with_new_attacks_answered(old: Rules, new: Rules) -> Rules:
    """Let a ready card that cancelled every attack cancel those that have been added too."""
    answers = [
        replace(each, to=(*each.to, *attacks_in(new)))
        if each in old.answers and each.name in GALLERY and {*each.to} >= {*attacks_in(old)}
        else each
        for each in new.answers
    ]
    return replaced(new, {"answers": answers})


GALLERY = {
    each.card.name: each
    for each in (
        ReadyCard(NewCard("Skip", 2, 20), "The next player misses a turn.", {"do": "skip"}),
        ReadyCard(
            NewCard("Draw Two", 2, 20),
            "It stacks: draw 2 and miss a turn, or pass it on.",
            {"do": "draw", "amount": 2, "misses_turn": True},
            "pass-on",
        ),
        ReadyCard(NewCard("Reverse", 2, 20), "Play goes the other way.", {"do": "reverse"}),
        ReadyCard(NewCard("Nope", 1, 20), "Cancels an attack on you.", answer="cancel"),
        ReadyCard(
            NewCard("Swap", 4, 40, wild=True),
            "Swap hands with anyone.",
            {"do": "swap-hands", "who": "chosen", "optional": True},
        ),
        ReadyCard(
            NewCard("Draw Four", 4, 50, wild=True),
            "Anyone you choose draws 4.",
            {"do": "draw", "amount": 4, "who": "chosen"},
        ),
        ReadyCard(
            NewCard("Discard All", 1, 30),
            "Discard all your cards of its colour.",
            {"do": "discard", "which": "same-colour"},
        ),
        ReadyCard(
            NewCard("Bomb", 1, 20, wild=True),
            "Whoever draws it is out of the round.",
            {"when": "drawn", "do": "knock-out"},
        ),
    )
}
