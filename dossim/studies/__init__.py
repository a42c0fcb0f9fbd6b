"""A module for each study: it checks the options, and says which tables to play."""
