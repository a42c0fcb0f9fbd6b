"""The study `handicap`: what makes a game even."""
