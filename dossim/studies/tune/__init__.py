"""The study `tune`: the best simple strategy under some rules."""
