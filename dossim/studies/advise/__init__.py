"""The study `advise`: what to play in one position."""
