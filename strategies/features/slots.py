"""Reading a word by its number, or slot, for compiled code that is told which words as data."""

from simulator.cards import RANKS
from simulator.compiler.jit import kernel, kernel_from
from strategies.features.vocabulary import FAMILIES, WORDS, Candidate, laid, matched, played

# A family has a slot for every rank, "no card" included, so that its weight is one look-up.
FAMILY_SLOTS = {family: RANKS * place for place, family in enumerate(FAMILIES)}
PLAYED, LAID, MATCHED = (FAMILY_SLOTS[family] for family in (played, laid, matched))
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


family_word_at = kernel_from(
    "family_word_at",
    "at, slot",
    [
        *(
            f"if slot < {first + RANKS}: return {family.__name__}(at, slot - {first})"
            for family, first in FAMILY_SLOTS.items()
        ),
        "return 0",
    ],
    **{family.__name__: family for family in FAMILIES},
)


@kernel
def word_at(at: Candidate, slot: int) -> float:
    """Work out the word that has this slot."""
    return plain_word_at(at, slot) if slot >= FIRST_PLAIN_SLOT else family_word_at(at, slot)
