"""Effects: what one is, which cards set it off, and reading the [[effects]] of a house rule."""

from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from itertools import count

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
from simulator.config.settings import split_commas, unquote
from simulator.config.toml_files import TomlTable
from simulator.config.values import Choice, IntRange, Name, ValueType, as_list, composed, plain_key
from simulator.errors import InputError, located, quoted
from simulator.names import did_you_mean
from simulator.rules.entries import check_keys, field_of, merged, required
from simulator.rules.new_cards import NUMBER

MAX_EFFECTS = 16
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


@dataclass(frozen=True)
class Action:
    """One thing that an effect can `do`."""

    meaning: str
    who: str | None = None  # The default, if it takes a `who`.
    most: int | None = None  # The largest `amount`, if it takes one.


ACTIONS = {
    "draw": Action("who draws amount cards", "next", 10),
    "skip": Action("who misses a turn", "next"),
    "reverse": Action("play goes the other way round the table"),
    "play-again": Action("the player takes the next turn too"),
    "swap-hands": Action("the player swaps hands with who", "next"),
    "pass-hands": Action("every hand moves to the next player"),
    "clear-row": Action("the row is discarded and refilled"),
    "lay": Action("the player lays amount more cards", most=10),
    "score": Action("amount is added to the score of who", "me", 1_000),
    "count": Action("nothing, but reports say how often it happened"),
}
CARD_TRIGGERS = ("played", "matched", "laid")
WHEN = Choice((*CARD_TRIGGERS, "row-cleared", "no-match"))
# For each word of an effect's `match`: the numbers of cards played, and whether a bonus is needed.
MATCH_FILTERS: dict[str | None, tuple[tuple[int, ...], bool]] = {
    None: ((1, 2, 3), False),
    "single": ((1,), False),
    "double": ((2,), False),
    "triple": ((3,), False),
    "bonus": ((1, 2, 3), True),
    "double-bonus": ((2, 3), True),
}
MATCH = Choice(tuple(word for word in MATCH_FILTERS if word))
DO = Choice(tuple(ACTIONS))
WHO = Choice(("me", "next", "previous", "others", "fewest-cards", "most-cards", "leader"))
EFFECT_TYPES: dict[str, ValueType[object]] = {
    "name": Name(),
    "when": WHEN,
    "match": MATCH,
    "do": DO,
    "who": WHO,
    "amount": IntRange(1, 1_000),
}
EFFECT_MEANINGS = {
    "name": "what reports call the effect",
    "when": "what sets it off",
    "cards": "only these cards set it off",
    "match": "only this kind of match sets it off",
    "do": "the action that it takes",
    "who": "the target, whom it happens to",
    "amount": "how many cards or points",
}


def read_effects(
    entries: Iterable[TomlTable], new_cards: NewCards | None, earlier: Sequence[Effect] = ()
) -> tuple[Effect, ...]:
    """Read some effects, and add them to those of the rules being extended.

    If `new_cards` is None, the cards that they name are kept as they were typed.
    """

    def read(entry: TomlTable, before: list[Effect]) -> Effect:
        return read_effect(entry, new_cards, usual_name(before))

    return merged(earlier, entries, read, MAX_EFFECTS, "effects")


def usual_name(before: Sequence[Effect]) -> str:
    """Name an effect by its place in the list."""
    taken = {plain_key(effect.name) for effect in before}
    names = (f"effect {number}" for number in count(len(before) + 1))
    return next(name for name in names if plain_key(name) not in taken)


def read_effect(entry: TomlTable, new_cards: NewCards | None, default_name: str) -> Effect:
    check_keys(entry, "an effect", EFFECT_MEANINGS)
    when, do = required(entry, "when", WHEN, "effect"), required(entry, "do", DO, "effect")
    refuse_unused_keys(entry, when, do)
    action, cards = ACTIONS[do], None
    if entry.get("cards") is not None:
        with located(entry.where("cards")):
            cards = read_filter(entry["cards"], new_cards)
    who = field_of(entry, "who", WHO) or action.who
    amount = (field_of(entry, "amount", IntRange(1, action.most)) or 1) if action.most else None
    if do == "swap-hands" and who in ("me", "others"):
        raise InputError(
            f"swap-hands needs one other player, not {who}. Choose next, "
            "previous, fewest-cards, most-cards or leader; or move every hand with pass-hands.",
            entry.where("who"),
        )
    if (when, do) == ("laid", "lay"):
        raise InputError(
            "A card that is laid cannot earn a lay, since that could feed "
            "on itself. Make `when` played, matched, row-cleared or no-match.",
            entry.where("do"),
        )
    name = composed(field_of(entry, "name", Name()) or default_name)
    return Effect(name, when, do, cards, field_of(entry, "match", MATCH), who, amount)


def keys_unused_by(when: str, do: str) -> dict[str, str]:
    """Return the keys that mean nothing to an effect, each with the reason."""
    unused = {}
    if when not in CARD_TRIGGERS:
        unused["cards"] = f"{when} is about a whole turn, and not about a card"
    if when not in ("played", "matched"):
        unused["match"] = "it narrows only played and matched"
    if not ACTIONS[do].who:
        takers = ", ".join(word for word, action in ACTIONS.items() if action.who)
        unused["who"] = f"{do} has no target (these do: {takers})"
    if not ACTIONS[do].most:
        takers = ", ".join(word for word, action in ACTIONS.items() if action.most)
        unused["amount"] = f"{do} has no amount (these do: {takers}; for more, repeat the effect)"
    return unused


def refuse_unused_keys(entry: TomlTable, when: str, do: str) -> None:
    for key, reason in keys_unused_by(when, do).items():
        if entry.get(key) is not None:
            raise InputError(f"Remove `{key}` from this effect: {reason}.", entry.where(key))


def read_filter(given: object, new_cards: NewCards | None) -> CardFilter:
    """Read a list of cards, or one. If `new_cards` are known, check and spell each item."""
    if isinstance(given, str):
        given = [unquote(part) for part in split_commas(given.strip().strip("[]"))]
    if not as_list(given):
        raise InputError("cards is empty. List some, or remove it so that every card counts.")
    if new_cards is None:
        return tuple(map(str, as_list(given)))
    return tuple(dict.fromkeys(read_item(item, new_cards) for item in as_list(given)))


def read_item(item: object, new_cards: NewCards) -> int | str:
    if (number := NUMBER.convert(item)) is not None:
        return number
    names = [kind.name for kind in new_cards]
    words = {plain_key(word): word for word in [*COLOUR_WORDS, *names]}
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


def cards_passing(card_filter: CardFilter | None, new_cards: NewCards) -> list[Card]:
    """List the cards that a filter lets through. With no filter, that is all of them."""
    return [
        card
        for card in all_cards(new_cards)
        if card_filter is None or items_naming(card, new_cards) & set(card_filter)
    ]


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
