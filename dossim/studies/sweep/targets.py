"""Reading --want: a range that a metric should lie in."""

from dossim.studies.sweep.axes import RANGE
from reports.metrics import METRICS
from reports.studies.sweep.saved import Target
from simulator.config.values import exact_number, plain_key
from simulator.errors import InputError, quoted, unknown


def read_target(text: str) -> Target:
    """Read METRIC=LOW..HIGH, in which either end may be left open."""
    spelling, _, bounds = text.partition("=")
    name, span = plain_key(spelling), RANGE.fullmatch(bounds.strip())
    if not span or span[3] or not (span[1].strip() or span[2].strip()):
        raise InputError(
            f"Cannot read the target {quoted(text)}. Write minutes=15..20, or leave an end open: "
            "minutes=..20."
        )
    if name not in METRICS:
        raise unknown("metric", spelling, METRICS)
    low, high = (read_bound(name, end.strip(), "%" in bounds) for end in (span[1], span[2]))
    if low is not None and high is not None and low > high:
        raise InputError(f"The target {quoted(text)} is empty. Put the lower end first.")
    return Target(metric=name, low=low, high=high)


def read_bound(name: str, text: str, in_percent: bool) -> float | None:
    """Read one end of a target, or None if it is open. A rate becomes a fraction."""
    if not text:
        return None
    number, is_rate = exact_number(text.removesuffix("%")), METRICS[name].is_rate
    if number is None or abs(number) > 10**12 or (in_percent and not is_rate):
        raise InputError(f"A target for {name} must be a number, not {quoted(text)}.")
    if is_rate and not in_percent and abs(number) > 1:
        raise InputError(f"{name} is a rate. Write {text}% or {number / 100}.")
    return float(number / 100 if in_percent else number)
