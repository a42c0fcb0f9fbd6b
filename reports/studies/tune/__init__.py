"""The report of `tune`: the best simple strategy under some rules."""
