"""Says in plain words what a new card is, and what an effect or an answer does."""

from reports.wording import capitalise, counted, prose_list
from reports.words.conditions import condition_clause
from simulator.cards import COLOUR_WORDS, NewCard, NewCards, new_card_of, parse_cards
from simulator.rules.answers import BONUS, Answer, effects_answered
from simulator.rules.effects import CardFilter, Effect
from simulator.rules.options import Rules
from simulator.rules.terms import LIKENESSES, MATCH_KINDS, REPLIES, TARGETS

WILD_NAMES = {"#": "Wild #", "W2": "Wild DOS"}
SPOKEN_WITH_A_VOWEL = ("a", "e", "i", "o", "u", "8", "11", "18")
THE_PLAYER = TARGETS["me"].phrase


def with_article(noun: str) -> str:
    return f"{'an' if noun.lower().startswith(SPOKEN_WITH_A_VOWEL) else 'a'} {noun}"


def filter_phrase(item: int | str, new_cards: NewCards) -> str:
    """Name the cards that one item of an effect's `cards` stands for: "a 7", "a red card"."""
    if isinstance(item, int) or item in WILD_NAMES:
        return with_article(WILD_NAMES.get(str(item), str(item)))
    if item in COLOUR_WORDS or item in [kind.name for kind in new_cards]:
        return with_article(f"{item} card")
    colour = next(word for word, letter in COLOUR_WORDS.items() if letter == item[0].lower())
    kind = new_card_of(parse_cards(item, new_cards)[0], new_cards)
    return with_article(f"{colour} {kind.name if kind else WILD_NAMES.get(item[1:], item[1:])}")


def any_card_of(card_filter: CardFilter | None, new_cards: NewCards) -> str:
    """Name a card that a filter lets through: "a 7 or a red card"."""
    items = [filter_phrase(item, new_cards) for item in card_filter or ()]
    return prose_list(items, "or") or "a card"


def effect_clause(effect: Effect, new_cards: NewCards) -> str:
    """Say what sets an effect off and what it does, as a clause that starts with "when"."""
    trigger = effect.trigger.phrase.format(
        card=any_card_of(effect.cards, new_cards), match=MATCH_KINDS[effect.match].phrase
    )
    return f"when {trigger}, {action_clause(effect, new_cards)}"


def action_phrase(effect: Effect, new_cards: NewCards, who: str, player: str = THE_PLAYER) -> str:
    """Say what an effect does, given what to call its target and its player."""
    action, amount = effect.action, effect.amount or 0
    form = next((form for key, form in action.forms.items() if getattr(effect, key)), action.phrase)
    form += "".join(extra for key, extra in action.extras.items() if getattr(effect, key))
    direction = "taken from" if amount < 0 else "added to"
    return form.replace(THE_PLAYER, "{player}").format(
        who=who,
        player=player,
        cards=counted(amount, "card"),
        more=counted(amount, "more card"),
        points=f"{counted(abs(amount), 'point is', 'points are')} {direction}",
        until=any_card_of(effect.until, new_cards),
        up_to=counted(effect.up_to or 0, "card"),
        which=LIKENESSES.get(effect.which or ""),
    )


def action_clause(effect: Effect, new_cards: NewCards) -> str:
    """Say what an effect does once it is set off: "the next player misses a turn"."""
    clause = action_phrase(effect, new_cards, TARGETS[effect.who or "me"].phrase)
    if effect.optional and clause.startswith(THE_PLAYER):
        clause = f"{THE_PLAYER}, if they wish,{clause.removeprefix(THE_PLAYER)}"
    elif effect.optional:
        clause += ", unless the player who set it off declines"
    return f"if {condition_clause(effect.condition)}, {clause}" if effect.if_ else clause


def effect_sentence(effect: Effect, new_cards: NewCards) -> str:
    return f"{capitalise(effect_clause(effect, new_cards))}."


def effect_title(effect: Effect) -> str:
    """Name an effect that can be answered, as a noun."""
    return "the draw for a double colour match" if effect == BONUS else f"“{effect.name}”"


def answer_clause(answer: Answer, rules: Rules, card: str = "") -> str:
    """Say when an answer can be given and what it does, as a clause that starts with "when"."""
    answered = effects_answered(answer, rules.effects)
    return (
        f"when {prose_list(map(effect_title, answered), 'or')} is about to fall on a player, they "
        f"may discard {card or any_card_of(answer.with_, rules.cards)} so that it "
        f"{REPLIES[answer.do].phrase}{raise_phrase(answer.add or 0, answered)}"
    )


def raise_phrase(add: int, answered: list[Effect]) -> str:
    """Say what an answer adds, and to which of its effects if some have no amount."""
    raised = [effect for effect in answered if effect.amount]
    if not (add and raised):
        return ""
    amounts = prose_list(dict.fromkeys(added_phrase(add, each) for each in raised), "or")
    if raised == answered:
        return f", with {amounts}"
    link = "for" if any(map(takes_points_off, raised)) else "to"
    return f", with {amounts} {link} {prose_list(map(effect_title, raised), 'or')}"


def added_phrase(add: int, effect: Effect) -> str:
    """Say what an answer does to an effect's amount: "2 cards added"."""
    how = "more taken off" if takes_points_off(effect) else "added"
    return f"{counted(add, effect.action.unit)} {how}"


def takes_points_off(effect: Effect) -> bool:
    return (effect.amount or 0) < 0


def answer_sentence(answer: Answer, rules: Rules) -> str:
    return f"{capitalise(answer_clause(answer, rules))}."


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
    """Explain each new card, then each effect, and then each answer."""
    return [
        *(f"{kind.name} cards: {card_sentence(kind)}" for kind in rules.cards),
        *(f"“{effect.name}”: {effect_sentence(effect, rules.cards)}" for effect in rules.effects),
        *(f"Answer “{each.name}”: {answer_sentence(each, rules)}" for each in rules.answers),
    ]
