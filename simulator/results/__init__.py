"""What is kept: tallies, the saved study, its folder, and a row for each game."""
