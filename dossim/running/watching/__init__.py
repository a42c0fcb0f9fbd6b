"""Watching a study as it plays: progress, Ctrl-C, slow strategies and stalls."""
