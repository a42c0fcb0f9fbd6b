"""The manual's figures. Each is a function that plays its games and returns Markdown."""
