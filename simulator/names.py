"""Every name that a user may type, with where it belongs, so that one look-up explains a stray one.

The module that owns some names declares them as it is imported. A name may have several homes:
colour_bonus is a rule, and also a word that strategies read.
"""

from collections import defaultdict
from collections.abc import Iterable

homes: defaultdict[str, list[str]] = defaultdict(list)


def declare_names(names: Iterable[str], home: str) -> None:
    """Say where some names belong, in a sentence that has {name} in place of each."""
    for name in names:
        homes[name.replace("-", "_")].append(home.format(name=name))


def homes_of(name: object) -> list[str]:
    """Return a sentence for each place where a name belongs."""
    return homes.get(str(name).lower().replace("-", "_"), [])
