"""What a reader of a replay needs to know of the rules' new cards and effects."""

from reports.words.additions import card_sentence, effect_sentence
from simulator.rules.options import Rules


def legend(rules: Rules) -> list[str]:
    """Explain each new card, and then each effect."""
    return [
        *(f"{kind.name} cards: {card_sentence(kind)}" for kind in rules.cards),
        *(f"“{effect.name}”: {effect_sentence(effect, rules.cards)}" for effect in rules.effects),
    ]
