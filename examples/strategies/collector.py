from dossim import strategy


def held_in(colour, view):
    return len([card for card in view.hand if card.colour == colour])


@strategy
def collector(view, move, loyalty=1.0):
    """Sheds all it can, and keeps the cards of its longest colour for bonuses."""
    if move.is_pass:
        return -1000
    score = 10.0 * (move.shed + move.follow_up)
    for card in move.cards:
        if card.is_wild_dos or card.is_wild_number:
            score -= 5
        else:
            score += card.number - loyalty * held_in(card.colour, view)
    return score
