"""Reading --want: a range that a metric, or a player's wins or habit, should lie in."""

import math
import re
from collections.abc import Collection, Sequence
from itertools import combinations

from dossim.studies.axes import PLAYER_KEY, RANGE, Variations, assignments
from dossim.studies.seating import repeated_to
from reports.measurement.metrics import METRICS
from reports.measurement.players import PLAYER_FIGURES, metric_named, player_of
from reports.measurement.targets import Target, ends_of, possible_range
from reports.wording import prose_list
from simulator.config.values import exact_number, plain_key
from simulator.errors import InputError, Location, located, quoted, unknown
from simulator.names import writing_in
from strategies.specs import split_spec

MAX_TARGETS = 30
EACH = "each."  # In place of a player's number: each.wins is a target for every player.
OTHER_NAMES = {"win_rate": "wins"}  # The JSON's name for it.
Typed = list[tuple[str, Target]]  # Targets, each after the text that gave it.


@located(Location(field="want"))
def read_targets(
    want: object,
    table_sizes: Collection[int],
    specs: Sequence[str] = (),
    teams: bool = False,
) -> list[Target]:
    """Read every --want of a study whose tables have these numbers of players.

    `specs` are the players, who repeat to fill a table. `teams` says that some may be partners.
    """
    typed = [
        (text, target)
        for text in assignments(want)
        for target in written_out(text, read_target(text), table_sizes)
    ]
    if len(typed) > MAX_TARGETS:
        raise InputError(f"A study may have {MAX_TARGETS} targets at most, not {len(typed)}.")
    for text, target in typed:
        name = target["metric"]
        if (player := player_of(name)) is not None and not 0 <= player < min(table_sizes):
            raise InputError(
                f"The target {name} names player {player + 1}, but the players count from 1 to "
                f"{min(table_sizes)}."
            )
        check_tells_games_apart(text, target)
    check_overlaps(typed)
    if not teams:  # Each partner is credited with all that the team wins.
        check_wins_add_up(typed, max(table_sizes))
    labels = [split_spec(spec)[1].get("label") for spec in repeated_to([*specs], max(table_sizes))]
    return [labelled(target, labels) for _, target in typed]


def targets_for(varied: Variations, want: object, table_sizes: list[int]) -> list[Target]:
    """Read the --want of a sweep or a design. A label that is varied cannot name a player."""
    specs = [] if any(key.endswith(".label") for key in varied.axes) else varied.specs
    teams = varied.context.rules.team_size > 1 or "team_size" in varied.axes
    return read_targets(want, table_sizes, specs, teams)


def written_out(text: str, target: Target, table_sizes: Collection[int]) -> list[Target]:
    """Repeat a target for each player, if it is about each of them."""
    if not target["metric"].startswith(EACH):
        return [target]
    if len(set(table_sizes)) > 1:
        raise InputError(
            f"{quoted(text)} needs tables of one size. Give one with --players, or number the "
            "player, as in 1.wins."
        )
    figure = target["metric"].removeprefix(EACH)
    return [target | {"metric": f"{place + 1}.{figure}"} for place in range(min(table_sizes))]


def labelled(target: Target, labels: Sequence[object]) -> Target:
    """Give a target its player's label, if they have one that nobody else has."""
    player = player_of(target["metric"])
    if player is None or not labels or not labels[player] or labels.count(labels[player]) > 1:
        return target
    return target | {"label": str(labels[player])}


def read_target(text: str) -> Target:
    """Read METRIC=LOW..HIGH, in which either end may be left open."""
    spelling, bounds = re.split(r"[<>]=?|=|$", text, maxsplit=1)
    name, bounds = read_name(spelling), bounds.strip()
    span = RANGE.fullmatch(bounds) if text.startswith(f"{spelling}=") else None
    if not span or "..." in bounds or span[3] or not (span[1].strip() or span[2].strip()):
        raise InputError(
            f"Cannot read the target {quoted(text)}. Give a range, with two dots: "
            f"{name}=LOW..HIGH, or with an end open, {name}=..HIGH or {name}=LOW.."
        )
    low, high = (read_bound(name, end.strip(), "%" in bounds) for end in (span[1], span[2]))
    if low is not None and high is not None and low > high:
        raise InputError(f"The target {quoted(text)} is empty. Put the lower end first.")
    return Target(metric=name, low=low, high=high)


def read_name(spelling: str) -> str:
    """Return the name as it is properly spelt."""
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
        raise InputError(
            f"Say whose {figure} you mean: 1.{figure} for the first player of --play, 2.{figure} "
            f"for the second, or {EACH}{figure}."
        )
    with writing_in("target"):
        figures = (f"1.{each}" for each in PLAYER_FIGURES)
        raise unknown("metric", spelling, [*METRICS, f"{EACH}wins", *figures])


def read_bound(name: str, text: str, in_percent: bool) -> float | None:
    """Read one end of a target, or None if it is open. A rate becomes a fraction."""
    if not text:
        return None
    number = exact_number(text.removesuffix("%"))
    is_rate = metric_named(name.replace(EACH, "1.")).is_rate
    if number is None or abs(number) > 10**12 or (in_percent and not is_rate):
        raise InputError(f"A target for {name} must be a number, not {quoted(text)}.")
    if is_rate and not in_percent and abs(number) > 1:
        raise InputError(f"{name} is a rate. Write {text}% or {number / 100}.")
    return float(number / 100 if in_percent else number)


def check_tells_games_apart(text: str, target: Target) -> None:
    """Refuse a target that any rules would meet, or that none could."""
    name, metric = target["metric"], metric_named(target["metric"])
    (low, high), (least, most) = ends_of(target), possible_range(metric)
    span = f"from {least:.0%} to {most:.0%}" if metric.is_rate else f"{least:g} or more"
    opening = f"the target {quoted(text)}, since {name} is always {span}."
    if low > most or high < least:
        raise InputError(f"No game can meet {opening} Give a range within that.")
    if low <= least and most <= high:
        means_percent = metric.is_rate and high == 1 and "%" not in text
        remedy = "Here 1 means 100%: for one in a hundred, write 1%."
        raise InputError(
            f"Every game meets {opening} {remedy if means_percent else 'Give a narrower range.'}"
        )


def check_overlaps(typed: Typed) -> None:
    """Refuse two targets that leave one figure no value."""
    for (text, one), (other_text, other) in combinations(typed, 2):
        lows, highs = zip(ends_of(one), ends_of(other), strict=True)
        if one["metric"] == other["metric"] and max(lows) > min(highs):
            raise InputError(
                f"The targets {quoted(text)} and {quoted(other_text)} exclude each other, and "
                "every target has to be met. Keep one of them, or make them overlap."
            )


def check_wins_add_up(typed: Typed, size: int) -> None:
    """Refuse targets that would have the players win more than all the games, or fewer."""
    lows, highs, texts = [0.0] * size, [1.0] * size, []
    for text, target in typed:
        if (player := player_of(target["metric"])) is not None and ".wins" in target["metric"]:
            low, high = ends_of(target)
            lows[player], highs[player] = max(lows[player], low), min(highs[player], high)
            texts.append(quoted(text))
    least, most = (round(math.fsum(ends), 9) for ends in (lows, highs))
    if least > 1 or most < 1:
        total = f"at least {least * 100:g}%" if least > 1 else f"at most {most * 100:g}%"
        given = prose_list(dict.fromkeys(texts))
        raise InputError(
            f"The players' wins add up to 100%, but with {given} they would come to "
            f"{total}. Give ranges that allow 100%: an even share among {size} players is "
            f"{1 / size:.0%}."
        )
