"""The report of `cards`: what each card is worth, and how much the deal decides."""
