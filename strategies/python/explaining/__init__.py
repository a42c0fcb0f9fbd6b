"""Explaining why a strategy fails or does not compile, with the user's own file and line."""
