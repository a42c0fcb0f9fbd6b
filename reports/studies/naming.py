"""Names a player together with whatever was done to them, so that no condition is hidden."""

import re
from collections.abc import Collection, Iterable

from reports.page import Cell, Finding
from reports.wording import counted, join_sentences, prose_list
from simulator.config.values import settings_text
from simulator.results.saved_study import Entrant

HANDICAPS = ("head_start", "cards")
COPY_NUMBER = re.compile(r" \(\d+\)$")  # "casual (2)"


def handicaps_of(player: Entrant) -> dict[str, float]:
    """Return a player's head start and hand size, if they have their own."""
    traits = player.settings["traits"]
    return {key: traits[key] for key in HANDICAPS if traits.get(key)}


def conditions_of(player: Entrant, without: Collection[str] = ()) -> str:
    """Describe a player's handicaps and changed settings, or return nothing if there are none.

    The settings in `without` are left out, for a study whose job is to change them. So is a
    player's pace, which bears on no result but the playing time and is stated with that.
    """
    if player.own_pace is not None:
        without = [*without, "pace"]
    handicaps = {key: int(n) for key, n in handicaps_of(player).items() if key not in without}
    changes = player.settings["changes"]
    parts = []
    if "head_start" in handicaps:
        parts.append(f"a head start of {counted(handicaps['head_start'], 'point')}")
    if "cards" in handicaps:
        parts.append(f"a hand of {counted(handicaps['cards'], 'card')}")
    if others := {key: v for key, v in changes.items() if key not in {*handicaps, *without}}:
        parts.append(settings_text(others))
    return prose_list(parts)


def full_name(player: Entrant, without: Collection[str] = ()) -> str:
    """Name a player in a sentence: "child (with a head start of 136 points)"."""
    conditions = conditions_of(player, without)
    return f"{player.name} (with {conditions})" if conditions else player.name


def namesake_key(player: Entrant) -> tuple[str, str]:
    """Return what is the same for copies of one player, "child" and "child (2)", and no others."""
    return COPY_NUMBER.sub("", player.name), player.identity


def without_copies(players: Iterable[Entrant]) -> list[Entrant]:
    """Keep the first copy of each player. Those who play alike under two names are both kept."""
    first: dict[tuple[str, str], Entrant] = {}
    for player in players:
        first.setdefault(namesake_key(player), player)
    return list(first.values())


def distinct_names(players: Iterable[Entrant]) -> list[str]:
    return list(dict.fromkeys(player.name for player in without_copies(players)))


def entrant_cell(player: Entrant) -> Cell:
    """Make the cell that heads a player's row, with their conditions as its note."""
    conditions = conditions_of(player)
    return Cell(player.name, note=conditions and f"with {conditions}", player=player.name)


def condition_findings(players: Iterable[Entrant], headline: str) -> list[Finding]:
    """State the conditions of the players whom a headline does not name in full, if any."""
    sentences = [
        f"{player.name} plays with {conditions_of(player)}."
        for player in players
        if conditions_of(player) and full_name(player) not in headline
    ]
    return [Finding(join_sentences(*sentences))] if sentences else []
