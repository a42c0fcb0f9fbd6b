"""The study `run`: who wins at one table."""
