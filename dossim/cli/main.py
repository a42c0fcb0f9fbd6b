"""Starting the command, and turning whatever stops it into a message and an exit status."""

import atexit
import gc
import io
import logging
import os
import re
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import partial
from itertools import takewhile
from typing import NoReturn

import click

from dossim.cli import listings
from dossim.cli.commands import batch, lab, play, replay, report, resume, run_study
from dossim.cli.hints import LINKING_WORDS
from dossim.interruptions import INTERRUPTED, exit_now, print_message, signalled, stop_on_signals
from dossim.kinds import STUDIES, StudyKind
from simulator.errors import DossimError, InputError, quoted, remedy_for, unknown
from simulator.invocation import program
from simulator.names import writing_in
from simulator.version import VERSION

BAD_INPUT, FAILED = 2, 1

PART_OF_A_TARGET = re.compile(r"[=0-9.%]+")
WHOLE_TARGET = re.compile(r".+=.*\.\..*[0-9%]")
USE_QUOTES = 'Put quotes round a value that has spaces, such as "R3 R4".'


class Commands(click.Group):
    """The commands, listed in the order given, with `help COMMAND` for `COMMAND --help`."""

    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(self.commands)

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        with own_endings():
            return super().parse_args(ctx, [*args[1:], "--help"] if args[:1] == ["help"] else args)

    def resolve_command(
        self, ctx: click.Context, args: list[str]
    ) -> tuple[str | None, click.Command | None, list[str]]:
        name, *rest = args
        if name not in self.commands:
            ctx.fail(str(unknown("command", name, self.commands)))
        ctx.with_resource(writing_in(name))
        check_words(click.Context(self.commands[name], ctx, name), rest)
        return name, self.commands[name], rest

    def invoke(self, ctx: click.Context) -> object:
        ctx.with_resource(writing_in("command"))
        with own_endings():
            result = super().invoke(ctx)
            sys.stdout.flush()
        return result


def check_words(ctx: click.Context, typed: list[str]) -> None:
    """Parse a command's words ahead of click, to give a hint for any that has no place."""
    try:
        _, extra, given = ctx.command.make_parser(ctx).parse_args(list(typed))
    except click.NoSuchOption as error:
        option, params = error.option_name, ctx.command.get_params(ctx)
        known = [name for each in params for name in each.opts if name[0] == "-"]
        remedy = remedy_for(f"{option.lstrip('-')}={value_of(option, typed)}", known)
        ctx.fail(f"{ctx.info_name} has no option {quoted(option)}. {remedy}".strip())
    if extra and not any(each.is_eager for each in given):  # --help comes first.
        # The word too many may be a linking word, and not the one left over.
        word = next((word for word in typed if word.lower().rstrip(".") in LINKING_WORDS), extra[0])
        remedy = remedy_for(word) or USE_QUOTES
        ctx.fail(f"{ctx.info_name} has no place for {quoted(word)}. {remedy}")
    # The parts of `--want minutes = 10..12` would be taken for variants or settings.
    for place in (place for place, word in enumerate(typed[:-1]) if word == "--want"):
        rest = list(takewhile(PART_OF_A_TARGET.fullmatch, typed[place + 2 :]))
        if rest and not WHOLE_TARGET.fullmatch(target := typed[place + 1]):
            ctx.fail(f"Write a target with no spaces in it: {quoted(''.join([target, *rest]))}.")


def value_of(option: str, typed: list[str]) -> str:
    """Return what was typed as an option's value, after an = or as the next word."""
    for word, following in zip(typed, [*typed[1:], ""], strict=True):
        if word.partition("=")[0] == option:
            return word.partition("=")[2] or ("" if following.startswith("-") else following)
    return ""


@contextmanager
def own_endings() -> Iterator[None]:
    """Give Ctrl-C and a closed pipe their own exit status, before click can give them another."""
    try:
        yield
    except BaseException as error:
        # Quitting a debugger raises KeyboardInterrupt.
        if signalled.is_set() or isinstance(error, KeyboardInterrupt):
            flush_and_exit(INTERRUPTED, "Interrupted.", *notes_of(error))
        if isinstance(error, BrokenPipeError):  # The reader has all that it wants.
            flush_and_exit(0)
        raise
    if signalled.is_set():  # A script that runs several commands must not go on to the next.
        flush_and_exit(INTERRUPTED, "Interrupted.")


def study_command(kind: StudyKind) -> click.Command:
    """Make a study's command play it."""
    kind.command.callback = partial(run_study, kind)
    return kind.command


@click.group(
    cls=Commands,
    commands=[
        *(lab, play),
        *map(study_command, STUDIES.values()),
        *(replay, batch, resume, report, listings.rules, listings.strategies),
    ],
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100},
    epilog=f"To begin, try: {program()} compare no-colour-bonus",
)
@click.version_option(VERSION, prog_name="dossim")
def dossim() -> None:
    """Play millions of games of DOS, to test strategies and house rules."""


def notes_of(error: BaseException) -> list[str]:
    return list(getattr(error, "__notes__", []))


def flush_and_exit(status: int, *lines: str) -> NoReturn:
    with suppress(OSError):
        sys.stdout.flush()
    exit_now(status, *lines)


class MessageHandler(logging.Handler):
    def emit(self, record: logging.LogRecord) -> None:
        print_message(record.getMessage())


class UnfailingStream(io.TextIOWrapper):
    """A stderr that ignores failures, so that a study goes on when nobody is left to read it."""

    def write(self, text: str) -> int:
        with suppress(OSError):
            super().write(text)
        return len(text)

    def flush(self) -> None:
        with suppress(OSError):
            super().flush()


def prepare_streams() -> None:
    """Make stdout and stderr safe to write to, even if closed or unable to spell a name."""
    sys.stdout = sys.stdout or io.StringIO()
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="replace")
    if stream := sys.__stderr__:
        sys.stderr = UnfailingStream(stream.buffer, stream.encoding, "replace", line_buffering=True)
    else:
        sys.stderr = io.StringIO()


def collect_less() -> None:
    """Make garbage collection rare, and skip it at exit.

    Importing numba and pandas makes a million lasting objects. Searching them for garbage, on the
    way in and again on the way out, would take a quarter of a short command's time.
    """
    gc.set_threshold(200_000)
    atexit.register(gc.freeze)


def main() -> None:
    stop_on_signals()
    collect_less()
    prepare_streams()
    logger = logging.getLogger("dossim")
    logger.handlers, logger.propagate = [MessageHandler()], False
    logger.setLevel(logging.INFO)
    # A notebook hands down a backend that may not be installed here. Our charts need none.
    os.environ.pop("MPLBACKEND", None)
    try:
        dossim(prog_name=program(), windows_expand_args=False)
    except (DossimError, OSError) as error:
        status = BAD_INPUT if isinstance(error, InputError) else FAILED
        flush_and_exit(status, f"Error: {error}", *notes_of(error))
