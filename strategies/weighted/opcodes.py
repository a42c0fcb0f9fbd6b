"""How a TOML strategy's `when` clauses are laid out as numbers in a player's memory.

`numbers` holds a weight in each word's slot, and then the numbers in the clauses. `program` holds
the clauses in postfix order, as pairs of an operation and its argument.
"""

# A strategy's fingerprint holds these numbers, so a new operation goes at the end.
(
    END,
    NUMBER,  # Push numbers[argument].
    WORD,  # Push the word with that slot.
    WHEN,  # Pop. If it is zero, go on at program[argument].
    ADD,  # Pop, add to the score, and note that the clause with that number applied.
    NOT,
    NEGATE,
    PLUS,
    MINUS,
    TIMES,
    DIVIDE,
    LESS,
    AT_MOST,
    EQUAL,
    AND,
    OR,
) = range(16)
