"""Starting the command, and turning whatever stops it into a message and an exit status."""

import atexit
import gc
import io
import logging
import os
import re
import sys
from contextlib import suppress
from typing import NoReturn

import click

from dossim.cli import library, saved, studies
from dossim.running import interruptions
from simulator.errors import DossimError, InputError
from simulator.version import VERSION

BAD_INPUT, FAILED, INTERRUPTED = 2, 1, 130


class Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(self.commands)

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        return super().parse_args(ctx, [*args[1:2], "--help"] if args[:1] == ["help"] else args)

    def invoke(self, ctx: click.Context) -> object:
        """click would turn both of these into a bare failure."""
        try:
            result = super().invoke(ctx)
            sys.stdout.flush()
        except BaseException as error:
            # An import or the compiler may turn KeyboardInterrupt into an error of its own.
            if isinstance(error, KeyboardInterrupt) or interruptions.interrupted.is_set():
                stop_interrupted(notes_of(error))
            if isinstance(error, BrokenPipeError):  # The reader has all that it wants.
                stop(0)
            if isinstance(error, click.UsageError) and "extra argument" in error.message:
                hint = 'Put quotes round a value that has spaces, such as "R3 R4".'
                raise click.UsageError(f"{error.message}. {hint}", error.ctx) from None
            raise
        return result


@click.group(
    cls=Commands,
    commands=[*studies.COMMANDS, *saved.COMMANDS, *library.COMMANDS],
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100},
    epilog="To begin, try: dossim compare no-colour-bonus",
)
@click.version_option(VERSION, prog_name="dossim")
def dossim() -> None:
    """Play millions of games of DOS, to test strategies and house rules."""


def say(text: str) -> None:
    """A message may quote a user's text, which must not steer the terminal."""
    print(re.sub(r"[\x00-\x08\x0b-\x1f\x7f-\x9f]", "?", text), file=sys.stderr, flush=True)


def notes_of(error: BaseException) -> list[str]:
    return list(getattr(error, "__notes__", []))


def stop(status: int, *lines: str) -> NoReturn:
    """Everything is saved, so there is no need to wait for a thread that is in a slow game."""
    with suppress(OSError):
        sys.stdout.flush()
    for line in lines:
        say(line)
    os._exit(status)


def stop_interrupted(advice: list[str]) -> NoReturn:
    stop(INTERRUPTED, "Interrupted.", *advice)


class Messages(logging.Handler):
    def emit(self, record: logging.LogRecord) -> None:
        say(record.getMessage())


class Remarks(io.TextIOWrapper):
    """Stands for stderr. A study goes on when nobody is left to read about it."""

    def write(self, text: str) -> int:
        with suppress(OSError):
            super().write(text)
        return len(text)

    def flush(self) -> None:
        with suppress(OSError):
            super().flush()


def prepare_streams() -> None:
    """Either may be closed, or unable to spell a name."""
    sys.stdout = sys.stdout or io.StringIO()
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="replace")
    if stream := sys.__stderr__:
        sys.stderr = Remarks(stream.buffer, stream.encoding, "replace", line_buffering=True)
    else:
        sys.stderr = io.StringIO()


def collect_less() -> None:
    """Importing numba and pandas makes a million lasting objects. Searching them for garbage, on
    the way in and again on the way out, would take a quarter of a short command's time."""
    gc.set_threshold(200_000)
    atexit.register(gc.freeze)


def main() -> None:
    collect_less()
    prepare_streams()
    logger = logging.getLogger("dossim")
    logger.handlers, logger.propagate = [Messages()], False
    logger.setLevel(logging.INFO)
    try:
        interruptions.stop_promptly(stop_interrupted)
        dossim(prog_name="dossim", windows_expand_args=False)
    except (DossimError, OSError) as error:
        status = BAD_INPUT if isinstance(error, InputError) else FAILED
        stop(status, f"Error: {error}", *notes_of(error))
