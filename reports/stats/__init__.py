"""Statistics: estimates with intervals, verdicts, ratings and head-to-head results.

This is the bottom layer of `reports`. It works on tallies, and knows no study, metric or page.
"""
