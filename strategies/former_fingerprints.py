"""The fingerprints that dossim 0.1 saved, so that the studies it saved are still recognised.

They hashed every word, parameter and trait that existed then, by position. The lists here describe
that version, and must never change.
"""

from dataclasses import dataclass, fields

from simulator.digests import digest
from strategies.python.strategy import PythonStrategy
from strategies.sources import Source
from strategies.weighted.expressions import Step
from strategies.weighted.strategy import WeightedStrategy

PLAIN_MOVE_WORDS = (
    *("is_match", "is_double", "is_lay", "is_pass", "colour_bonus", "double_bonus", "shed"),
    *("points", "wild_dos", "wild_numbers", "centre_points", "goes_out", "follow_up", "sets_up"),
    *("narrows_hand", "urgent_points", "planned", "eases_row"),
)
VIEW_WORDS = (
    *("cards_held", "points_held", "cards_in_row", "fewest_cards", "next_cards", "score"),
    *("best_other_score", "turn", "players", "has_drawn", "has_matched", "random"),
)
FAMILY_SLOTS = {
    f"{family}_{name}": 13 * place + rank
    for place, family in enumerate(("played", "laid", "matched"))
    for rank, name in enumerate((*range(1, 11), "wild_number", "wild_dos"), 1)
}
SLOTS = FAMILY_SLOTS | {name: 39 + n for n, name in enumerate((*PLAIN_MOVE_WORDS, *VIEW_WORDS))}
BUILT_IN_PARAMETERS: dict[str, tuple[str, ...]] = {
    **dict.fromkeys(
        ("random", "greedy", "colour-first", "planner", "points-dumper", "blocker"), ()
    ),
    "early-double": ("large_hand",),
    "wild-hoarder": ("release_at",),
    "expert": ("rollouts",),
}
CHANGED_DEFAULTS = {("expert", "rollouts"): 800}  # As they were then.


@dataclass(frozen=True)
class Traits:
    """The traits of that version. Its repr was hashed, so even its name matters."""

    slip: float = 0
    overlook: float = 0
    forget: float = 0
    cards: int | None = None
    head_start: int = 0


def former_fingerprints(source: Source) -> list[str]:
    """List what earlier versions saved for this source: nothing, if it uses anything newer."""
    strategy, own = source.strategy, source.strategy.fingerprint
    if isinstance(strategy, WeightedStrategy):
        steps = [tuple(map(with_slots, clause.steps)) for clause in strategy.clauses]
        own = digest(sorted(strategy.weights.items()), steps)
        defaults = [strategy.weights.get(word, 0.0) for word in (*PLAIN_MOVE_WORDS, *FAMILY_SLOTS)]
        defaults += [clause.add for clause in strategy.clauses if not isinstance(clause.add, str)]
    else:
        if isinstance(strategy, PythonStrategy) and own not in BUILT_IN_PARAMETERS:
            own = strategy.bytecode_digest
        names = BUILT_IN_PARAMETERS.get(own, tuple(strategy.parameters))
        if not source.overrides.keys() <= set(names):
            return []
        defaults = [
            CHANGED_DEFAULTS.get((own, name), strategy.parameters[name].default) for name in names
        ]
    traits = {each.name: getattr(source.traits, each.name) for each in fields(Traits)}
    if not source.traits.non_defaults().keys() <= traits.keys():
        return []
    return [digest(own, strategy.name, defaults, Traits(**traits))]


def with_slots(steps: list[Step]) -> list[Step]:
    """Replace each word by the slot that it had."""
    return [(op, SLOTS.get(arg, arg) if isinstance(arg, str) else arg) for op, arg in steps]
