"""Batches: reading a file of studies, and playing them in turn."""
