"""Names a player together with whatever was done to them, so that no condition is hidden."""

from reports.wording import counted, prose_list
from simulator.config.settings import read_settings
from simulator.config.values import exact_number, settings_text
from simulator.results.saved_study import Entrant, Settings

HANDICAPS = ("head_start", "cards")


def settings_of(player: Entrant) -> Settings:
    """Return a player's settings. For a result of dossim 0.1 they are read from the spec."""
    if player.settings:
        return player.settings
    typed = read_settings(player.spec.rpartition(":")[2]) if "=" in player.spec else {}
    numbers = {key: exact_number(value) for key, value in typed.items() if key != "label"}
    changes = {key: float(value) for key, value in numbers.items() if value is not None}
    return Settings(traits=changes, changes=changes)


def handicaps_of(player: Entrant) -> dict[str, float]:
    traits = settings_of(player)["traits"]
    return {key: traits[key] for key in HANDICAPS if traits.get(key)}


def conditions_of(player: Entrant) -> str:
    """Describe a player's handicaps and changed settings, or return nothing if there are none."""
    handicaps, changes = handicaps_of(player), settings_of(player)["changes"]
    parts = []
    if "head_start" in handicaps:
        parts.append(f"a head start of {counted(int(handicaps['head_start']), 'point')}")
    if "cards" in handicaps:
        parts.append(f"a hand of {counted(int(handicaps['cards']), 'card')}")
    if others := {key: value for key, value in changes.items() if key not in handicaps}:
        parts.append(settings_text(others))
    return prose_list(parts)


def full_name(player: Entrant) -> str:
    """Name a player in a sentence: "child (with a head start of 136 points)"."""
    conditions = conditions_of(player)
    return f"{player.name} (with {conditions})" if conditions else player.name
