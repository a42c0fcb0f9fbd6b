"""Says in plain words what a new card is, and what an effect does."""

from reports.wording import capitalise, counted, prose_list
from simulator.cards import COLOUR_WORDS, NewCard, NewCards
from simulator.rules.effects import Effect
from simulator.rules.options import Rules

TARGETS = {
    "me": "the player",
    "next": "the next player",
    "previous": "the previous player",
    "others": "each opponent",
    "fewest-cards": "the opponent with the fewest cards",
    "most-cards": "the opponent with the most cards",
    "leader": "the opponent with the best score",
}
TRIGGERS = {
    "played": "plays {card}{match}",
    "matched": "matches {card} in the row{match}",
    "laid": "lays {card}",
    "row-cleared": "matches every card in the row",
    "no-match": "makes no match in their turn",
}
MATCHES = {
    None: "",
    "single": " in a single match",
    "double": " in a double match",
    "triple": " in a triple match",
    "bonus": " in a match that earns a colour bonus",
    "double-bonus": " in a match of two or more cards that earns a colour bonus",
}
ACTIONS = {
    "draw": "{who} draws {cards}",
    "skip": "{who} misses a turn",
    "reverse": "play turns to go the other way",
    "play-again": "the player takes another turn",
    "swap-hands": "the player swaps hands with {who}",
    "pass-hands": "everyone passes their hand to the next player",
    "clear-row": "the row is discarded and dealt again",
    "lay": "the player lays {more}",
    "score": "{points} added to the score of {who}",
    "count": "it is only counted, and nothing happens",
}
WILD_NAMES = {"#": "Wild #", "W2": "Wild DOS"}
SPOKEN_WITH_A_VOWEL = ("a", "e", "i", "o", "u", "8", "11", "18")


def with_article(noun: str) -> str:
    return f"{'an' if noun.lower().startswith(SPOKEN_WITH_A_VOWEL) else 'a'} {noun}"


def filter_phrase(item: int | str, new_cards: NewCards) -> str:
    """Name the cards that one item of an effect's `cards` stands for: "a 7", "a red card"."""
    if isinstance(item, int) or item in WILD_NAMES:
        return with_article(WILD_NAMES.get(str(item), str(item)))
    if item in COLOUR_WORDS or item in [kind.name for kind in new_cards]:
        return with_article(f"{item} card")
    colour = next(word for word, letter in COLOUR_WORDS.items() if letter == item[0].lower())
    rank = item[1:].removeprefix("-")
    return with_article(f"{colour} {WILD_NAMES.get(rank, rank)}")


def effect_clause(effect: Effect, new_cards: NewCards) -> str:
    """Say what sets an effect off and what it does, as a clause that starts with "when"."""
    card = prose_list([filter_phrase(item, new_cards) for item in effect.cards or ()], "or")
    trigger = TRIGGERS[effect.when].format(card=card or "a card", match=MATCHES[effect.match])
    return f"when a player {trigger}, {action_clause(effect)}"


def action_clause(effect: Effect) -> str:
    """Say what an effect does: "the next player misses a turn"."""
    amount = effect.amount or 0
    return ACTIONS[effect.do].format(
        who=TARGETS[effect.who or "me"],
        cards=counted(amount, "card"),
        more=counted(amount, "more card"),
        points=counted(amount, "point is", "points are"),
    )


def effect_sentence(effect: Effect, new_cards: NewCards) -> str:
    return f"{capitalise(effect_clause(effect, new_cards))}."


def card_facts(card: NewCard) -> str:
    """List what there is to know of a new card: "2 in each colour, no number, worth 20 points"."""
    copies = f"{card.copies} {'in all, wild in colour' if card.wild else 'in each colour'}"
    number = "no number" if card.number is None else f"number {card.number}"
    return f"{copies}, {number}, worth {counted(card.points, 'point')}"


def card_matching(card: NewCard) -> str:
    """Say how a new card matches."""
    if card.number is not None:
        return f"It matches as any {card.number} does."
    if card.wild:
        return "It matches any one card, and earns no colour bonus."
    return "It matches one card of its colour or of its name, and earns no colour bonus."


def card_sentence(card: NewCard) -> str:
    """Describe a new card, and how it matches."""
    return f"{capitalise(card_facts(card))}. {card_matching(card)}"


def legend(rules: Rules) -> list[str]:
    """Explain each new card, and then each effect."""
    return [
        *(f"{kind.name} cards: {card_sentence(kind)}" for kind in rules.cards),
        *(f"“{effect.name}”: {effect_sentence(effect, rules.cards)}" for effect in rules.effects),
    ]
