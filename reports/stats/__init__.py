"""Statistics: estimates with intervals, verdicts, ratings and head-to-head results."""
