"""Strategies written in TOML: weights and `when` clauses, played as data."""
