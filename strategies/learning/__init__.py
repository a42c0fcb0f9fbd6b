"""`learner`: a player that learns the rules in front of it, by playing against itself."""
