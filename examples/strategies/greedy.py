from dossim import strategy


@strategy
def greedy(view, move):
    """Sheds the most cards it can with each match, allowing for effects, then the most points."""
    cards = 100 * move.shed + move.effects_worth
    # The factors keep that order of priority even when wilds are worth 1,000 points.
    return (cards * 4096 + move.points) * 1024 + move.centre_points
