"""Which effects and answers belong to a kind of card, and the same rules without them."""

from dataclasses import replace

from simulator.cards import COLOUR_WORDS, Rank, card_name, rank_of
from simulator.rules.answers import Answer, narrowed
from simulator.rules.deck import copies_of
from simulator.rules.effects import CardFilter, Effect, cards_passing
from simulator.rules.options import Rules

# A card that is dealt to a hand is neither drawn nor turned up, so it fires no such effect.
NOT_FROM_A_HAND = ("drawn", "turned-up")


def singles_out(item: int | str, rank: Rank, rules: Rules) -> bool:
    """Say whether an item of a filter picks out a kind of card. A colour picks out none."""
    cards = [] if item in COLOUR_WORDS else cards_passing((item,), rules.cards)
    return any(rank_of(card) == rank and copies_of(card, rules) for card in cards)


def effects_of_kind(rank: Rank, rules: Rules) -> list[Effect]:
    return [
        effect
        for effect in rules.effects
        if any(singles_out(item, rank, rules) for item in effect.cards or ())
    ]


def answers_of_kind(rank: Rank, rules: Rules) -> list[Answer]:
    return [
        answer
        for answer in rules.answers
        if any(singles_out(item, rank, rules) for item in answer.with_)
    ]


def acts_unheld(rank: Rank, rules: Rules) -> bool:
    return any(effect.when in NOT_FROM_A_HAND for effect in effects_of_kind(rank, rules))


def moves_scores(rank: Rank, rules: Rules) -> bool:
    return any(effect.do == "score" for effect in effects_of_kind(rank, rules))


def filter_without(card_filter: CardFilter, rank: Rank, rules: Rules) -> CardFilter:
    """Take a kind out of a filter. A number may stand for other kinds too, which stay."""
    items: list[int | str] = []
    for item in card_filter:
        if singles_out(item, rank, rules):
            others = (card for card in cards_passing((item,), rules.cards) if rank_of(card) != rank)
            items += [card_name(card, rules.cards) for card in others]
        else:
            items.append(item)
    return tuple(items)


def without_effect(rank: Rank, rules: Rules) -> Rules | None:
    """Return the rules in which a kind of card does nothing for its holder, if here it does."""
    own = [each for each in effects_of_kind(rank, rules) if each.when not in NOT_FROM_A_HAND]
    if not own and not answers_of_kind(rank, rules):
        return None
    effects = [
        replace(each, cards=filter_without(each.cards or (), rank, rules)) if each in own else each
        for each in rules.effects
    ]
    effects = [each for each in effects if each.cards != ()]
    answers = [
        replace(
            narrowed(each, rules.effects, effects), with_=filter_without(each.with_, rank, rules)
        )
        for each in rules.answers
    ]
    return rules.replace(effects=effects, answers=[a for a in answers if a.to and a.with_])
