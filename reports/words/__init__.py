"""Rules in plain words, for every report that speaks of them."""
