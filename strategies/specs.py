"""A PLAYER as text, its spec: a source, with optional settings after a colon."""

import re
from collections.abc import Iterable, Mapping
from dataclasses import replace

from simulator.config.settings import read_settings
from simulator.config.values import composed, plain_key, written
from simulator.rules.options import Rules
from simulator.running.tables import Player

# The first colon that is followed by key=, so that C:\bots\mine.py has no settings. \w lacks
# the combining marks that the name of a card may have.
SETTINGS_BEGIN = re.compile(r":(?=\s*[^\W\d](?:[\w -]|[^\0-~])*=)")


def split_spec(spec: str) -> tuple[str, dict[str, str]]:
    """Split "greedy:slip=0.1" into its source, a name or a file, and its settings."""
    source, *settings = SETTINGS_BEGIN.split(spec, maxsplit=1)
    return source.strip(), read_settings(settings[0]) if settings else {}


def with_settings(spec: str, settings: Mapping[str, object]) -> str:
    """Return a spec with some settings added or replaced."""
    source, old = split_spec(spec)
    merged = old | {plain_key(str(key)): value for key, value in settings.items()}
    pairs = ",".join(f"{key}={in_quotes(written(value))}" for key, value in merged.items())
    return f"{source}:{pairs}" if pairs else source


def in_quotes(text: str) -> str:
    """Quote a setting's value, if it would otherwise be split or misread."""
    if not re.search(r"""[,\[\]()'"]""", text):
        return text
    return f"'{text}'" if '"' in text else f'"{text}"'


def with_unique_names(players: Iterable[Player]) -> list[Player]:
    """Number the players who share a name: greedy, greedy (2)."""
    given = [replace(player, name=composed(player.name)) for player in players]
    taken: list[str] = []
    for player in given:
        name, number = player.name, 1
        while name in taken or (number > 1 and any(name == each.name for each in given)):
            number += 1
            name = f"{player.name} ({number})"
        taken.append(name)
    return [replace(player, name=name) for player, name in zip(given, taken, strict=True)]


def one_among(subject: Player, others: Player, size: int, rules: Rules) -> list[Player]:
    """Fill a table with one player, or one team of them, and copies of another."""
    return with_unique_names([*[subject] * rules.team_size, *[others] * (size - rules.team_size)])
