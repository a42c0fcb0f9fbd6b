"""A game's events put into words, for the terminal and for the viewer on a page."""
