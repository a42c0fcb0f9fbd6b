"""The report of `design`: which rules meet some targets with the fewest changes."""
