"""How a TOML strategy is laid out as numbers in a player's record.

`parameters` holds a weight for each word, then the numbers in the rules. `program` holds the rules
in postfix order, as pairs of an operation and its argument.
"""

from simulator.engine.state import MAX_PARAMETERS, RANKS
from strategies.features.vocabulary import FAMILIES, WORDS

(
    END,
    NUMBER,  # Push parameters[argument].
    WORD,  # Push the word with that slot.
    WHEN,  # Pop. If it is zero, go on at program[argument].
    ADD,  # Pop, add to the score, and note that the rule with that number applied.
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

# A family has a slot for every rank, with a weight of zero for "no card", so that it is a look-up.
PLAYED, LAID, MATCHED = (RANKS * place for place in range(len(FAMILIES)))
FAMILY_SLOTS = dict(zip(FAMILIES, (PLAYED, LAID, MATCHED), strict=True))
SLOTS = {
    name: FAMILY_SLOTS[word.function] + word.rank if word.rank else MATCHED + RANKS + place
    for place, (name, word) in enumerate(WORDS.items())
}
FIRST_NUMBER = max(SLOTS.values()) + 1
ROLLOUTS = MAX_PARAMETERS - 1  # Search keeps its budget beside the weights of its policy.
