"""The study `sweep`: how the game responds to a setting."""
