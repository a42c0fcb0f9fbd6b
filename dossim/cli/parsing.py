"""What click's parser does not do: explain a word that has no place, and notice a repeated option.

Left to itself, click silently keeps only the last value of an option.
"""

import copy
import logging
import re
from itertools import takewhile

import click

from dossim.options import ListOption
from simulator.errors import quoted, remedy_for

LINKING_WORDS = ("vs", "v", "versus", "against", "and", "with")
PART_OF_A_TARGET = re.compile(r"[=0-9.%]+")
WHOLE_TARGET = re.compile(r".+=.*\.\..*[0-9%]")
USE_QUOTES = 'Put quotes round a value that has spaces, such as "R3 R4".'


def check_words(ctx: click.Context, typed: list[str]) -> None:
    """Parse a command's words ahead of click, to give a hint for any that has no place."""
    try:
        _, extra, given = ctx.command.make_parser(ctx).parse_args(list(typed))
    except click.NoSuchOption as error:
        raise unknown_option(ctx, error.option_name, typed) from None
    if extra and not any(each.is_eager for each in given):  # --help comes first.
        raise extra_argument(ctx, extra[0], typed)
    refuse_spaced_targets(ctx, typed)


def refuse_spaced_targets(ctx: click.Context, typed: list[str]) -> None:
    """Refuse a target that spaces have split into several words: --want minutes = 10..12."""
    for place in (place for place, word in enumerate(typed[:-1]) if word == "--want"):
        rest = list(takewhile(PART_OF_A_TARGET.fullmatch, typed[place + 2 :]))
        if rest and not WHOLE_TARGET.fullmatch(target := typed[place + 1]):
            joined = quoted("".join([target, *rest]))
            raise click.UsageError(f"Write a target with no spaces in it: {joined}.", ctx)


def extra_argument(ctx: click.Context, extra: str, typed: list[str]) -> click.UsageError:
    """Explain the word too many, which may be a linking word and not the one left over."""
    word = next((word for word in typed if word.lower().rstrip(".") in LINKING_WORDS), extra)
    remedy = remedy_for(word) or USE_QUOTES
    return click.UsageError(f"{ctx.info_name} has no place for {quoted(word)}. {remedy}", ctx)


def unknown_option(ctx: click.Context, option: str, typed: list[str]) -> click.UsageError:
    known = [name for each in ctx.command.get_params(ctx) for name in each.opts if name[0] == "-"]
    remedy = remedy_for(f"{option.lstrip('-')}={value_of(option, typed)}", known)
    return click.UsageError(
        f"{ctx.info_name} has no option {quoted(option)}. {remedy}".strip(), ctx
    )


def value_of(option: str, typed: list[str]) -> str:
    """Return what was typed as an option's value, after an = or as the next word."""
    for word, following in zip(typed, [*typed[1:], ""], strict=True):
        if word.partition("=")[0] == option:
            return word.partition("=")[2] or ("" if following.startswith("-") else following)
    return ""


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
