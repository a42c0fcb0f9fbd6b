from dossim import strategy


@strategy
def greedy(view, move):
    """Sheds the most cards it can with each match, then the most points."""
    # The factors keep that order of priority even when wilds are worth 1,000 points.
    return (move.shed * 4096 + move.points) * 1024 + move.centre_points
