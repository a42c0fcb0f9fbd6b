"""Internal: cards, rules, the compiled engine, running games and saved results."""
