"""The kinds of study. registry.py lists them, and each has a folder.

command.py there is how users call it, from Python and from the shell. planner.py checks its options
and says which tables to play. Its report is in reports/studies, in a folder of the same name.
"""
