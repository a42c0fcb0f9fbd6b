"""The rules of play, as kernels. Runs, replays, search and advice all play through them.

Start at turn.py, and then games.py. state.py declares all that they work on.
"""
