"""Effects: what one is, which cards set it off, and reading the [[effects]] of a house rule."""

from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import cache, lru_cache, partial

from simulator.cards import (
    COLOUR_WORDS,
    WILD_NUMBER_RANK,
    Card,
    NewCards,
    all_cards,
    card_name,
    new_card_of,
    parse_cards,
    printed_colour,
    printed_number,
    rank_of,
)
from simulator.config.expressions import Step, parse_expression
from simulator.config.settings import split_commas, unquote
from simulator.config.toml_files import TomlTable
from simulator.config.values import (
    Choice,
    Flag,
    IntRange,
    Name,
    as_list,
    composed,
    plain_key,
)
from simulator.errors import InputError, located, quoted
from simulator.names import did_you_mean, writing_in
from simulator.rules.entries import (
    check_keys,
    field_of,
    is_called,
    merged,
    required,
    types_and_meanings,
)
from simulator.rules.new_cards import NUMBER
from simulator.rules.terms import (
    ACTIONS,
    CONDITION_WORDS,
    LIKENESSES,
    MATCH_KINDS,
    POINTS,
    TARGETS,
    TRIGGERS,
    Action,
    Target,
    Trigger,
)

MAX_EFFECTS = 32
MAX_CONDITION_STEPS = 64
CardFilter = tuple[int | str, ...]  # Numbers, colours, cards and kinds of card: any of them counts.
WILD_NUMBER_WORDS = ("#", "wild_#", "wild#", "wild_number")


@dataclass(frozen=True)
class Effect:
    """Something that happens `when` a player does a certain thing. Unused fields are None."""

    name: str
    when: str
    do: str
    cards: CardFilter | None = None
    match: str | None = None
    who: str | None = None
    amount: int | None = None
    which: str | None = None
    until: CardFilter | None = None
    up_to: int | None = None
    misses_turn: bool | None = None
    if_: str | None = None
    optional: bool | None = None

    @property
    def trigger(self) -> Trigger:
        return TRIGGERS[self.when]

    @property
    def action(self) -> Action:
        return ACTIONS[self.do]

    @property
    def terms(self) -> list[Trigger | Action | Target]:
        return [self.trigger, self.action, *([TARGETS[self.who]] if self.who else [])]

    @property
    def condition(self) -> list[Step]:
        """The steps of its `if`, or none."""
        return parse_expression(self.if_, CONDITION_WORDS) if self.if_ else []


@dataclass(frozen=True)
class Typed:
    """A field that a sweep keeps as text, since it can be checked only with the other rules."""

    allowed: str

    def convert(self, value: object) -> str | None:
        return str(value).strip() or None


CARD_LIST = Typed('a list of numbers, colours such as "red", cards such as "R7", or new cards')
WHEN, DO, WHO, WHICH = (Choice(tuple(each)) for each in (TRIGGERS, ACTIONS, TARGETS, LIKENESSES))
MATCH = Choice(tuple(word for word in MATCH_KINDS if word))
UP_TO = IntRange(1, 30)
CONDITION = Typed("words and numbers, with comparisons, arithmetic, and, or and not")
EFFECT_TYPES, EFFECT_MEANINGS = types_and_meanings(
    name=(Name(), "what reports call the effect"),
    when=(WHEN, "what sets it off"),
    cards=(CARD_LIST, "only these cards set it off"),
    match=(MATCH, "only this kind of match sets it off"),
    if_=(CONDITION, "it is dropped unless this holds, as in players == 2"),
    do=(DO, "the action that it takes"),
    who=(WHO, "the target, whom it happens to"),
    amount=(POINTS, "how many cards or points"),
    which=(WHICH, "discard every card that shares this with the card that set it off"),
    until=(CARD_LIST, "draw until one of these cards comes"),
    up_to=(UP_TO, "draw until this many are held"),
    misses_turn=(Flag(), "whoever draws also misses a turn"),
    optional=(Flag(), "its player may decline it"),
)
# The keys that say how much. An effect has one of them at most.
MEASURES = ("amount", *(key for action in ACTIONS.values() for key in action.forms))


def read_effects(
    entries: Iterable[TomlTable], new_cards: NewCards | None, earlier: Sequence[Effect] = ()
) -> tuple[Effect, ...]:
    """Read some effects, and add them to those of the rules being extended.

    If `new_cards` is None, the cards that they name are kept as they were typed.
    """
    return merged(earlier, entries, partial(read_effect, new_cards), MAX_EFFECTS, "effect")


def read_effect(new_cards: NewCards | None, entry: TomlTable, default_name: str) -> Effect:
    check_keys(entry, "an effect", EFFECT_MEANINGS)
    when, do = required(entry, "when", WHEN, "effect"), required(entry, "do", DO, "effect")
    for key, reason in keys_unused_by(when, do).items():
        if entry.get(key) is not None:
            raise InputError(f"Remove `{key}` from this effect: {reason}.", entry.where(key))
    if do == "lay" and not TRIGGERS[when].may_earn_lays:
        earning = Choice(tuple(word for word, each in TRIGGERS.items() if each.may_earn_lays))
        raise InputError(
            f"`{when}` cannot earn a lay, since a lay is earned by a turn's matching. "
            f"Make `when` {earning.allowed}.",
            entry.where("do"),
        )
    return Effect(
        name=composed(field_of(entry, "name", Name()) or default_name),
        when=when,
        do=do,
        cards=filter_in(entry, "cards", new_cards),
        match=field_of(entry, "match", MATCH),
        who=target_in(entry, do),
        amount=amount_in(entry, ACTIONS[do]),
        which=field_of(entry, "which", WHICH),
        until=filter_in(entry, "until", new_cards),
        up_to=field_of(entry, "up_to", UP_TO),
        misses_turn=field_of(entry, "misses_turn", Flag()) or None,
        if_=condition_in(entry),
        optional=field_of(entry, "optional", Flag()) or None,
    )


def keys_of(action: Action) -> list[str]:
    """List the keys that only some actions take, and that this one does."""
    takes = {"who": action.who, "amount": action.amounts}
    return [*(key for key in takes if takes[key]), *action.forms, *action.extras]


@cache
def keys_unused_by(when: str, do: str) -> Mapping[str, str]:
    """Return the keys that mean nothing to an effect, each with the reason."""
    unused = {}
    for key in EFFECT_MEANINGS:
        takers = [word for word, action in ACTIONS.items() if key in keys_of(action)]
        if takers and do not in takers:
            repeat = "; for more, repeat the effect" * (key == "amount")
            unused[key] = f"{do} does not take it (these do: {', '.join(takers)}{repeat})"
    if not TRIGGERS[when].use:
        for key in ("cards", "which"):
            unused.setdefault(key, f"{when} is about a whole turn, and not about a card")
    if not TRIGGERS[when].is_match:
        unused["match"] = "it narrows only played and matched"
    return unused


def target_in(entry: TomlTable, do: str) -> str | None:
    """Read an effect's `who`, or give its action's usual one."""
    action = ACTIONS[do]
    who = field_of(entry, "who", WHO) or action.who
    fitting = [
        word
        for word, target in TARGETS.items()
        if not (action.is_between_hands and word == "me")
        and not (action.takes_one_target and target.is_several)
    ]
    if who and who not in fitting:
        needed = "one other player" if action.takes_one_target else "another player"
        raise InputError(
            f"{do} needs {needed}, not {who}. Choose {Choice(tuple(fitting)).allowed}"
            + ("; or move every hand with pass-hands." if action.takes_one_target else "."),
            entry.where("who"),
        )
    return who


def amount_in(entry: TomlTable, action: Action) -> int | None:
    """Read an effect's `amount`, unless another key says how much."""
    given = [key for key in MEASURES if entry.get(key) is not None]
    if len(given) > 1:
        raise InputError(
            f"`{given[0]}` and `{given[1]}` each say how many cards. Keep one.",
            entry.where(given[1]),
        )
    if not action.amounts or given not in ([], ["amount"]):
        return None
    amount = field_of(entry, "amount", action.amounts)
    if amount == 0:
        raise InputError(
            'An amount of 0 does nothing. Give another, or write do = "count".',
            entry.where("amount"),
        )
    return amount or 1


def condition_in(entry: TomlTable) -> str | None:
    if entry.get("if") is None:
        return None
    text = " ".join(str(entry["if"]).split())
    with located(entry.where("if")), writing_in("condition"):
        if len(parse_expression(text, CONDITION_WORDS)) > MAX_CONDITION_STEPS:
            raise InputError(
                f"`if` may have about {MAX_CONDITION_STEPS} words, numbers and signs. Shorten it."
            )
    return text


def filter_in(entry: TomlTable, key: str, new_cards: NewCards | None) -> CardFilter | None:
    if entry.get(key) is None:
        return None
    with located(entry.where(key)):
        if not listed(entry[key]):
            otherwise = " so that every card counts" * (key == "cards")
            raise InputError(f"{key} is empty. List some cards, or remove it{otherwise}.")
        return read_filter(entry[key], new_cards)


def listed(given: object) -> list[object]:
    """List the items of a field that takes several, which may be typed as one piece of text."""
    if isinstance(given, str):
        return [unquote(part) for part in split_commas(given.strip().strip("[]"))]
    return as_list(given)


def read_filter(given: object, new_cards: NewCards | None) -> CardFilter:
    """Read a list of cards, or one. If `new_cards` are known, check and spell each item."""
    if new_cards is None:
        return tuple(map(str, listed(given)))
    return tuple(dict.fromkeys(read_item(item, new_cards) for item in listed(given)))


def read_item(item: object, new_cards: NewCards) -> int | str:
    if (number := NUMBER.convert(item)) is not None:
        return number
    names = [kind.name for kind in new_cards]
    if kind := next((each for each in new_cards if is_called(each, str(item))), None):
        return kind.name
    words = {word: word for word in COLOUR_WORDS}
    words |= {letter: word for word, letter in COLOUR_WORDS.items()}
    words |= dict.fromkeys(WILD_NUMBER_WORDS, "#")
    if plain_key(str(item)) in words:
        return words[plain_key(str(item))]
    with suppress(ValueError):  # It is no card, or several.
        (card,) = parse_cards(str(item), new_cards)
        kind = new_card_of(card, new_cards)
        return kind.name if kind and kind.wild else card_name(card, new_cards)
    question = did_you_mean(str(item), names)
    raise InputError(
        f"{quoted(item)} is not a card of these rules. With commas between them, list numbers "
        '(7), colours ("red"), cards ("R7"), "#", "W2", or names that are declared under '
        f"[[cards]] ({', '.join(names) or 'there are none'}). {question}".rstrip()
    )


@lru_cache(maxsize=1024)
def cards_passing(card_filter: CardFilter | None, new_cards: NewCards) -> tuple[Card, ...]:
    """List the cards that a filter lets through. With no filter, that is all of them."""
    return tuple(
        card
        for card in all_cards(new_cards)
        if card_filter is None or items_naming(card, new_cards) & set(card_filter)
    )


def items_naming(card: Card, new_cards: NewCards) -> set[int | str | None]:
    """Return every item of a filter that would include a card."""
    kind, colour = new_card_of(card, new_cards), printed_colour(card, new_cards)
    return {
        card_name(card, new_cards),
        printed_number(card, new_cards),
        None if colour is None else list(COLOUR_WORDS)[colour],
        kind.name if kind else None,
        "#" if rank_of(card) == WILD_NUMBER_RANK else None,
    }
