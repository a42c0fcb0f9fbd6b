"""The three version numbers, each of which moves for its own reason."""

VERSION = "0.2.0"

# Moves only when a seed's results do. tests/simulator/engine/test_fingerprint.py notices.
ENGINE = 2

# The layout of result.json. Every earlier one has a sample in tests/samples and must still open.
FORMAT = 3
