"""The study `design`: which rules meet some targets with the fewest changes."""
