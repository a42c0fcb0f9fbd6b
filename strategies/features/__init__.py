"""What a strategy can know about a move: the vocabulary, and the look-ahead behind it."""
