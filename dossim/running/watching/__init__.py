"""Watching a study as it plays: progress, slow strategies and stalls."""
