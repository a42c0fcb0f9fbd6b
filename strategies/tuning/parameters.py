"""The numbers that tuning adjusts: which, from where and by what steps, and saving the result."""

import statistics
from dataclasses import dataclass, replace
from typing import cast

from simulator.cards import first_card_of
from simulator.config.toml_files import toml_lines
from simulator.config.values import Flag, IntRange
from simulator.rules.deck import points_of, ranks_in_deck
from simulator.rules.options import Rules
from simulator.running.tables import Player
from strategies.features.families import rank_names
from strategies.features.vocabulary import WORDS
from strategies.python.strategy import PythonStrategy
from strategies.settings import Configurable, Parameter
from strategies.weighted.strategy import WeightedStrategy

FIRST_WEIGHTS = {"shed": 10.0, "follow_up": 8.0, "goes_out": 10.0, "is_pass": -5.0}
EFFECT_WEIGHTS = {
    "cards_gained": -10.0,
    "cards_given": 2.0,
    "effects_fired": 0.0,
    "turns_gained": 5.0,
}
FREE_WORDS = ("double_bonus", "sets_up", "narrows_hand", "urgent_points")
# How far a word usually ranges between moves, where that is not about 1.
SPREADS = {
    "points": 10,
    "centre_points": 10,
    "urgent_points": 25,
    "narrows_hand": 0.3,
    "eases_row": 0.3,
}


def blank_slate(rules: Rules) -> WeightedStrategy:
    """Make a `greedy` that looks one match ahead, with a weight for each word found useful."""
    weights = FIRST_WEIGHTS | dict.fromkeys(FREE_WORDS, 0.0)
    if rules.effects:
        weights |= EFFECT_WEIGHTS
    if rules.triple_match:
        weights["is_triple"] = 0.0
    for rank in ranks_in_deck(rules):
        worth = min(points_of(first_card_of(rank), rules), 40) / 10
        name = rank_names(rules)[rank]
        weights |= {f"played_{name}": worth, f"laid_{name}": worth, f"matched_{name}": 0.0}
    return WeightedStrategy("greedy", "", weights)


def starting_player(player: Player, rules: Rules) -> Player:
    """Return the player that tuning starts from: the same, or else one with the blank slate."""
    if not (isinstance(player.strategy, PythonStrategy) and player.strategy.tunes_as_weights):
        return player
    slate = blank_slate(rules)
    weights = {name: parameter.default for name, parameter in slate.parameters.items()}
    return replace(player, strategy=slate, parameters=weights)


@dataclass(frozen=True)
class TunableParameter:
    """One number to tune. The search sees it as `start` + position × `scale`."""

    name: str
    parameter: Parameter
    start: float
    scale: float

    def value_at(self, position: float) -> float:
        value, value_type = self.start + position * self.scale, self.parameter.value_type
        if isinstance(value_type, Flag):
            return bool(value > 0.5)
        if isinstance(value_type, IntRange):
            return min(max(round(value), value_type.low), value_type.high)
        return float(f"{min(max(value, -1e12), 1e12):.3g}")  # As the saved file will hold it.


def tunable_parameters(player: Player) -> list[TunableParameter]:
    """List the numbers of a player that a search should adjust."""
    parameters, tunable = cast(Configurable, player.strategy).parameters, []
    for name, least_scale in least_scales(player).items():
        parameter, value = parameters[name], player.parameters[name]
        if isinstance(parameter.value_type, Flag | IntRange):
            least_scale = 3.0  # A first step must be able to reach the next whole number.
        if parameter.is_tunable:
            tunable.append(TunableParameter(name, parameter, value, max(abs(value), least_scale)))
    return tunable


def least_scales(player: Player) -> dict[str, float]:
    """Give each parameter in use a scale, for when its own value is too near zero to be one."""
    strategy = player.strategy
    if not isinstance(strategy, WeightedStrategy):
        return dict.fromkeys(player.parameters, 1.0)
    used = {
        name: value
        for name, value in player.parameters.items()
        if value or name in strategy.weights or name not in WORDS
    }
    sizes = [abs(value) for value in used.values() if value] or [1.0]
    unit = abs(used.get("shed", 0)) or statistics.median(sizes)
    return {name: unit / SPREADS.get(name, 1) for name in used}


def saved_text(tuned: Player, based_on: str = "") -> str:
    """Write a tuned player's file. A strategy written in Python is named in it, not copied."""
    header = {"name": tuned.name, "about": tuned.strategy.about}
    lines = toml_lines({key: text for key, text in header.items() if text})
    if isinstance(tuned.strategy, WeightedStrategy):
        lines += tuned.strategy.with_values(tuned.parameters).as_lines()
    else:
        lines += toml_lines({"based_on": based_on}) + toml_lines(tuned.parameters, "[parameters]")
    return "\n".join(lines + toml_lines(tuned.traits.non_defaults(), "[traits]")) + "\n"
