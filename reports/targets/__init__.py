"""The targets given with --want: what they may name, whether they are met, and their words."""
