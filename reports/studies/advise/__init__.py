"""The report of `advise`: what to play in one position."""
