"""Searching for a strategy's best numbers, and reading the result as tips."""
