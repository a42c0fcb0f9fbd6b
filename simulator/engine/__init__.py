"""The compiled engine. Importing any module here imports numba, so callers import it late."""
