"""A range in a player's setting, as in greedy:slip=0..1, which only a sweep can try."""

import json
from collections.abc import Iterator, Mapping

from simulator.config.settings import range_in
from simulator.config.values import as_list, settings_text
from simulator.errors import InputError
from simulator.invocation import command_line
from simulator.names import PLAYER_RANGE, homes_of
from strategies.players import Roster
from strategies.specs import split_spec, with_settings
from strategies.traits import CHANCE, TRAITS

ONE_PLAYER, SEVERAL_PLAYERS = ("weak", "strong", "player"), ("players", "play", "against")
MOST_AXES = 2


def refuse_player_ranges(roster: Roster, options: Mapping[str, object]) -> None:
    """Refuse any range among the players in a study's options, and write the sweep for it."""
    specs, axes = [], dict[str, str]()
    for number, spec in enumerate(players_in(roster, options), 1):
        source, settings = split_spec(spec)
        for key, values in ranges_in(settings).items():
            settings[key] = values.partition("..")[0]
            roster.player(with_settings(source, {key: settings[key]}))  # It may be no setting.
            if len(axes) < MOST_AXES:
                axes[f"{number}.{key}"] = values
                del settings[key]
        specs.append(with_settings(source, settings))
    if axes:
        key = next(iter(axes)).partition(".")[2]
        raise InputError(f"{key} takes one value here, not several. {remedy(axes, specs, options)}")


def players_in(roster: Roster, options: Mapping[str, object]) -> list[str]:
    given = [options[name] for name in ONE_PLAYER if options.get(name) is not None]
    for several in map(options.get, SEVERAL_PLAYERS):
        if not isinstance(several, Iterator):  # Reading one would leave the study no players.
            given += as_list(several)
    return roster.specs_of(given)


def ranges_in(settings: Mapping[str, str]) -> dict[str, str]:
    """Return the settings that are ranges, each as a sweep takes it."""
    found = {
        key: range_in(value, is_chance=key in TRAITS and TRAITS[key].value_type == CHANCE)
        for key, value in settings.items()
    }
    return {key: values for key, values in found.items() if values and key != "label"}


def remedy(axes: Mapping[str, str], specs: list[str], options: Mapping[str, object]) -> str:
    settings = [f"{key}={values}" for key, values in axes.items()]
    typed = {"play": specs, "rules": options.get("rules"), "set": options.get("set")}
    flags = [
        word for name in typed for each in as_list(typed[name]) for word in (f"--{name}", each)
    ]
    blanks = {
        "command": command_line(["sweep", *settings, *map(str, flags)]),
        "typed": settings_text(axes, " "),
        "settings": json.dumps(settings),
        "play": json.dumps(specs, ensure_ascii=False),
    }
    return " ".join(homes_of(PLAYER_RANGE, blanks=blanks))
