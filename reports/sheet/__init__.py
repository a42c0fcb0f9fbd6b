"""The rule sheet: a page from which people can play a rule set at a real table."""
