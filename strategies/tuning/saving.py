"""Writing a tuned player as a TOML strategy file."""

from collections.abc import Mapping
from dataclasses import replace

from simulator.config.values import written
from simulator.rules.files import as_toml
from simulator.running.tables import Player
from strategies.weighted.strategy import WeightedStrategy


def saved_text(tuned: Player, based_on: str = "") -> str:
    """Write a tuned player's file. A strategy written in Python is named in it, not copied."""
    if isinstance(tuned.strategy, WeightedStrategy):
        strategy = tuned.strategy.with_values(tuned.parameters)
        text = replace(strategy, name=tuned.name).as_file()
    else:
        header = {"name": tuned.name, "about": tuned.strategy.about, "based_on": based_on}
        text = "".join(f"{key} = {as_toml(value)}\n" for key, value in header.items())
        text += under_heading("parameters", tuned.parameters)
    return text + under_heading("traits", tuned.traits.non_defaults())


def under_heading(heading: str, values: Mapping[str, float]) -> str:
    lines = "".join(f"{key} = {written(value)}\n" for key, value in values.items())
    return f"\n[{heading}]\n{lines}" if lines else ""
