"""The study `tournament`: which strategy is best."""
