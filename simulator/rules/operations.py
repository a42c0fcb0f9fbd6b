"""The ways in which two cards can make a number, and the option that chooses among them."""

from collections.abc import Callable
from dataclasses import dataclass
from itertools import combinations

from simulator.config.values import Choice, as_list, plain_word


def quotient(one: int, other: int) -> int | None:
    """Divide the larger number by the smaller, if that can be done exactly."""
    smaller, larger = sorted((one, other))
    return larger // smaller if smaller and larger % smaller == 0 else None


OPERATIONS: dict[str, Callable[[int, int], int | None]] = {
    "sum": lambda one, other: one + other,
    "difference": lambda one, other: abs(one - other),
    "product": lambda one, other: one * other,
    "quotient": quotient,
}
SHORT_WORDS = {"sum+difference": "either", "": "off"}
# Each word for a value of double_match, with the operations that it allows.
ALLOWED = {
    SHORT_WORDS.get("+".join(names), "+".join(names)): names
    for size in (1, 2, 3, 4, 0)
    for names in combinations(OPERATIONS, size)
}


@dataclass(frozen=True)
class Operations(Choice):
    """Some operations joined by +, in any order. Each set of them is given its one word."""

    words: tuple[str, ...] = tuple(ALLOWED)

    @property
    def allowed(self) -> str:
        return "sum, difference, product, quotient, several of those joined by +, either or off"

    def convert(self, value: object) -> str | None:
        typed = "+".join(map(str, as_list(value))).strip("[]").replace(",", "+")
        words = [Choice.convert(self, plain_word(part)) for part in typed.split("+")]
        if None in words or ("off" in words and len(words) > 1):
            return None
        names = {name for word in words for name in ALLOWED[str(word)]}
        return next(word for word, each in ALLOWED.items() if set(each) == names)
