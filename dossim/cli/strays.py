"""Words that a command has no place for: an option that it lacks, or an argument too many."""

import re
from itertools import takewhile

import click

from simulator.errors import advice_for, quoted

LINKING_WORDS = ("vs", "vs.", "v", "versus", "against", "and", "with")
PART_OF_A_TARGET = re.compile(r"[=0-9.%]+")
WHOLE_TARGET = re.compile(r".+=.*\.\..*[0-9%]")
USE_QUOTES = 'Put quotes round a value that has spaces, such as "R3 R4".'


def refuse_strays(ctx: click.Context, typed: list[str]) -> None:
    """Parse a command's words ahead of click, to say where a stray one belongs."""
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
    stray = next((word for word in typed if word.lower() in LINKING_WORDS), extra)
    remedy = advice_for(stray) or USE_QUOTES
    return click.UsageError(f"{ctx.info_name} has no place for {quoted(stray)}. {remedy}", ctx)


def unknown_option(ctx: click.Context, option: str, typed: list[str]) -> click.UsageError:
    known = [name for each in ctx.command.get_params(ctx) for name in each.opts if name[0] == "-"]
    remedy = advice_for(f"{option.lstrip('-')}={value_of(option, typed)}", known)
    return click.UsageError(
        f"{ctx.info_name} has no option {quoted(option)}. {remedy}".strip(), ctx
    )


def value_of(option: str, typed: list[str]) -> str:
    """Return what was typed as an option's value, after an = or as the next word."""
    for word, following in zip(typed, [*typed[1:], ""], strict=True):
        if word.partition("=")[0] == option:
            return word.partition("=")[2] or ("" if following.startswith("-") else following)
    return ""
