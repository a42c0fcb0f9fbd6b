"""The report of `handicap` for two players, of whom the weak one is helped."""
