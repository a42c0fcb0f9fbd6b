"""Reading a word by its number, or slot, for compiled code that is told which words as data."""

from simulator.cards import RANKS
from simulator.compiler.jit import kernel, kernel_from
from strategies.features.vocabulary import FAMILIES, WORDS, Candidate, laid, matched, played

# A family has a slot for every rank, "no card" included, so that its weight is one look-up.
PLAYED, LAID, MATCHED = (RANKS * place for place in range(len(FAMILIES)))
FAMILY_SLOTS = dict(zip(FAMILIES, (PLAYED, LAID, MATCHED), strict=True))
FIRST_PLAIN_SLOT = RANKS * len(FAMILIES)
PLAIN_WORDS = {name: word.function for name, word in WORDS.items() if not word.rank}

# Slots move when a word is added, so nothing that is saved may depend on them.
SLOTS = {name: FIRST_PLAIN_SLOT + place for place, name in enumerate(PLAIN_WORDS)}
SLOTS |= {name: FAMILY_SLOTS[w.function] + w.rank for name, w in WORDS.items() if w.rank}
SLOT_COUNT = max(SLOTS.values()) + 1

plain_word_at = kernel_from(
    "plain_word_at",
    "at, slot",
    [*(f"if slot == {SLOTS[name]}: return 1.0 * {name}(at)" for name in PLAIN_WORDS), "return 0.0"],
    **PLAIN_WORDS,
)


@kernel
def word_at(at: Candidate, slot: int) -> float:
    """Work out the word that has this slot."""
    if slot >= FIRST_PLAIN_SLOT:
        return plain_word_at(at, slot)
    if slot >= MATCHED:
        return matched(at, slot - MATCHED)
    return laid(at, slot - LAID) if slot >= LAID else played(at, slot - PLAYED)
