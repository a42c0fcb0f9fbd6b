"""Looking ahead by guessing the hidden cards and playing on: for `expert`, and for advice."""
