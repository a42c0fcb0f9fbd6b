"""The report of `sweep`: how the game responds to a setting."""
