"""The form of the Goal screen, and the options of `design` that it stands for."""

from collections.abc import Iterator
from dataclasses import dataclass

from dossim.lab.edition import Wish
from dossim.lab.form import option_groups
from reports.measurement.metrics import METRICS
from simulator.config.values import Choice, IntRange, read_value, written
from simulator.errors import InputError, quoted
from simulator.rules.additions import entry_key
from simulator.rules.new_cards import COPIES, MOST_COPIES, POINTS
from simulator.rules.options import OPTIONS, Rules

USUAL_WISH = Wish(vary={}, want=[["minutes", "", ""]])
USUALLY_VARIED = ("target_score", "hand_size")
NEVER_VARIED = ("number_copies", "turn_limit", "round_limit")
MOST_STEPS = 40  # In one range.
SWITCH = ("true", "false")


@dataclass(frozen=True)
class Setting:
    """A setting that a search may change: a number within a range, or else one of some words."""

    key: str
    label: str
    own: object
    allowed: IntRange | tuple[str, ...]

    @property
    def usual_ends(self) -> list[int]:
        if not (isinstance(self.allowed, IntRange) and isinstance(self.own, int)):
            return []
        reach = max(2, abs(self.own) * (3 if abs(self.own) > 20 else 2) // 4)
        return [max(self.allowed.low, self.own - reach), min(self.allowed.high, self.own + reach)]

    def values(self, ends: list[str]) -> list[object]:
        """List what is to be tried: round numbers, with the setting's own if it is in the range."""
        if not isinstance(self.allowed, IntRange):
            return [*self.allowed]
        low, high = sorted(read_value(self.label, self.allowed, end) for end in [*ends, "", ""][:2])
        step = next(
            each for each in (1, 2, 5, 10, 20, 50, 100, 500) if high - low <= each * MOST_STEPS
        )
        values = {low, high, *range(low + -low % step, high, step), self.own}
        return [*sorted(v for v in values if isinstance(v, int) and low <= v <= high)]


def settings_of(rules: Rules) -> dict[str, list[Setting]]:
    """List all that a search may change, in the groups of the Rules screen."""
    groups = {
        title: [
            Setting(key, each.label, each.value, each.allowed or words_of(key))
            for each in controls
            if (key := each.path[0]) not in NEVER_VARIED
        ]
        for title, controls in option_groups(rules).items()
    }
    return groups | {"Your cards and effects": [*added_settings(rules)]}


def words_of(key: str) -> tuple[str, ...]:
    value_type = OPTIONS[key].value_type
    return value_type.words if isinstance(value_type, Choice) else SWITCH


def added_settings(rules: Rules) -> Iterator[Setting]:
    for card in rules.cards:
        copies = COPIES if card.wild else IntRange(0, MOST_COPIES)
        yield Setting(f"cards.{card.name}.copies", f"Copies of {card.name}", card.copies, copies)
        yield Setting(f"cards.{card.name}.points", f"Points of {card.name}", card.points, POINTS)
    for place, effect in enumerate(rules.effects):
        if key := entry_key("effects", rules.effects, place):
            yield Setting(key, f"Whether to keep “{effect.name}”", True, ("on", "off"))
            if effect.amount and effect.action.amounts:
                label = f"The amount of “{effect.name}”"
                yield Setting(f"{key}.amount", label, effect.amount, effect.action.amounts)


def design_options(wish: Wish, rules: Rules) -> dict[str, object]:
    """Write a wish as the settings and targets of `design`, less settings that have since gone."""
    offered = {each.key: each for group in settings_of(rules).values() for each in group}
    settings = [
        f"{key}={','.join(map(written, offered[key].values(ends)))}"
        for key, ends in wish["vary"].items()
        if key in offered
    ]
    if not settings:
        raise InputError("Tick at least one rule that may change.")
    if not (want := [target_of(*each) for each in wish["want"] if any(each[1:])]):
        raise InputError("Give a target: at least or at most some figure, or both.")
    return {"settings": settings, "want": want}


def target_of(metric: str, low: str, high: str) -> str:
    if metric not in METRICS:
        raise InputError(f"There is no measure {quoted(metric)}.")
    if low == high:
        raise InputError(
            f"No average will be exactly {low}. Give a range, with a little room on either side."
        )
    unit = "%" * METRICS[metric].is_rate
    return f"{metric}={'..'.join(end and end.removesuffix('%') + unit for end in (low, high))}"
