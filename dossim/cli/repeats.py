"""Options that are given more than once. Left to itself, click silently keeps only the last."""

import copy
import logging

import click

from dossim.studies.flags import ListOption
from simulator.errors import quoted


def noticing_repeats(command: click.Command) -> click.Command:
    """Return a copy of a command in which each option sees every value that it is given."""
    noticing = copy.copy(command)
    noticing.params = [collecting(p) if takes_one_value(p) else p for p in command.params]
    return noticing


def takes_one_value(parameter: click.Parameter) -> bool:
    return isinstance(parameter, click.Option) and not (parameter.is_flag or parameter.multiple)


def collecting(option: click.Parameter) -> click.Parameter:
    several = copy.copy(option)
    several.multiple, several.callback = True, one_value
    if isinstance(option.default, str):
        several.default = [option.default]
    return several


def one_value(_: click.Context, option: click.Parameter, values: tuple[str, ...]) -> str | None:
    """Join the parts of a list. Of any other values keep the last, and name those set aside."""
    if not values:
        return None
    if isinstance(option, ListOption):
        return ",".join(values)
    if aside := [quoted(each) for each in dict.fromkeys(values) if each != values[-1]]:
        logging.getLogger("dossim").warning(
            f"Warning: {option.opts[0]} takes one value, so {quoted(values[-1])} is used and "
            f"{' and '.join(aside)} {'is' if len(aside) == 1 else 'are'} set aside."
        )
    return values[-1]
