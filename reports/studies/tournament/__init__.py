"""The report of `tournament`: which strategy is best."""
