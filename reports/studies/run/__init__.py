"""The report of `run`: who wins at one table."""
