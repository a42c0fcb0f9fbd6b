"""The report of `handicap` for three or more players, of whom any may be helped."""
