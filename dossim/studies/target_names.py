"""Reading what a target is about: a metric, or a figure of one player or of each."""

from collections.abc import Sequence

from dossim.studies.axes import PLAYER_KEY
from reports.metrics import METRICS, Metric
from reports.targets.wanted import PLAYER_FIGURES, metric_named
from reports.wording import prose_list
from simulator.config.values import plain_key
from simulator.errors import InputError, quoted, unknown
from strategies.specs import split_spec

EACH = "each."  # In place of a player's number: each.wins is a target for every player.
OTHER_NAMES = {"win_rate": "wins"}  # The JSON's name for it.
TIMES = {"minutes": "an average game", "long_game_minutes": "nine games in ten"}
FAIRNESS = {"each.wins": "every player's share", "starter_wins_game": "the share of who starts"}
EVERYDAY_WORDS = {
    **dict.fromkeys(["time", "playing_time", "game_time", "length", "duration"], TIMES),
    **dict.fromkeys(["fairness", "fair", "balance"], FAIRNESS),
}


def read_name(spelling: str, specs: Sequence[str]) -> str:
    """Return the name as it is properly spelt. `specs` are the players, one for each seat."""
    name = plain_key(spelling)
    if name in METRICS:
        return name
    who, dot, figure = name.rpartition(".")
    figure, found = OTHER_NAMES.get(figure, figure), PLAYER_KEY.fullmatch(name)
    if dot and figure in METRICS:
        raise InputError(f"{figure} is measured for the whole table. Write it with no player.")
    if (found and found[1] == who) or who + dot == EACH:
        if figure not in PLAYER_FIGURES:
            raise unknown("figure of a player", figure, PLAYER_FIGURES)
        return f"{int(who) if found else who}.{figure}"
    if figure in PLAYER_FIGURES:
        raise whose_figure(who, figure, specs)
    raise unknown_metric(spelling)


def metric_for(name: str) -> Metric:
    """Look up a name that has been read. What is wanted of each player is like the first's."""
    return metric_named(name.replace(EACH, "1."))


def whose_figure(who: str, figure: str, specs: Sequence[str]) -> InputError:
    """Make the error for a player's figure that has a name before it, or nothing."""
    own = [f"{n}.{figure}" for n, spec in enumerate(specs, 1) if who in names_of(spec)]
    if own:
        return InputError(
            f"A target gives a player by number, in the order of --play. For {quoted(who)}, write "
            f"{prose_list(own, 'or')}."
        )
    return InputError(
        f"Say whose {figure} you mean: 1.{figure} for the first player, or {EACH}{figure}."
    )


def names_of(spec: str) -> set[str]:
    source, settings = split_spec(spec)
    return {plain_key(source), plain_key(str(settings.get("label", source)))}


def unknown_metric(spelling: str) -> InputError:
    """Make the error for any other name, which may be an everyday word or a group of metrics."""
    name = plain_key(spelling)
    meant = EVERYDAY_WORDS.get(name) or {
        each.name: each.label.lower() for each in METRICS.values() if plain_key(each.group) == name
    }
    if meant:
        shown = prose_list((f"'{key}' ({meaning})" for key, meaning in meant.items()), "or")
        return InputError(f"Unknown metric {quoted(spelling)}. Did you mean {shown}?")
    figures = (f"1.{each}" for each in PLAYER_FIGURES)
    return unknown("metric", spelling, [*METRICS, f"{EACH}wins", *figures])
