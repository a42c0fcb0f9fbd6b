"""Rule sets: the options, the presets, the deck that they give, and rule files."""
