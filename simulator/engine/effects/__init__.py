"""A house rule's effects: which ones a move fires, whom they target, and carrying them out."""
