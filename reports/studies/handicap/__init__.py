"""The report of `handicap`: what makes a game even."""
