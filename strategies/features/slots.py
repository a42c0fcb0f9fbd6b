"""Reading a word by its number, or slot, for compiled code that is told which words as data."""

from simulator.cards import RANKS
from simulator.compiler.jit import kernel, kernel_from
from simulator.engine.state import Lookups
from strategies.features.candidate import CandidateMove
from strategies.features.families import FAMILIES, laid, matched, new_card_word, played, rank_named
from strategies.features.vocabulary import WORDS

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
def word_at(at: CandidateMove, slot: int) -> float:
    """Work out the word that has this slot."""
    return plain_word_at(at, slot) if slot >= FIRST_PLAIN_SLOT else family_word_at(at, slot)


def slot_of(name: str, lookups: Lookups) -> int | None:
    """Return a word's slot under some rules, or None if it is about a new card that they lack."""
    if name not in SLOTS and (word := new_card_word(name)):
        rank = rank_named(word.card, lookups)
        return FAMILY_SLOTS[word.family] + rank if rank else None
    return SLOTS[name]
