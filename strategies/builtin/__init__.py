"""The strategies that need no file: the heuristics, the models of people, and search."""
