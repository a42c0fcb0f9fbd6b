"""The report of `compare`: what a house rule changes."""
