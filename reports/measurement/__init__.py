"""The one measurement that planners and reports both read: from tallies to figures and verdicts.

Nothing here words a sentence or knows a kind of study.
"""
