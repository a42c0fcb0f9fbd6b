"""Starting the command, and turning whatever stops it into a message and an exit status."""

import io
import logging
import os
import re
import sys
from contextlib import suppress
from typing import NoReturn

import click

from dossim.cli import library, saved, studies
from simulator.errors import DossimError, InputError
from simulator.version import VERSION

BAD_INPUT, FAILED, INTERRUPTED = 2, 1, 130


class Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(self.commands)

    def invoke(self, ctx: click.Context) -> object:
        try:
            return super().invoke(ctx)
        except KeyboardInterrupt as stop:
            stop_now(stop)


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
    with suppress(OSError):
        print(re.sub(r"[\x00-\x08\x0b-\x1f\x7f-\x9f]", "?", text), file=sys.stderr, flush=True)


def with_notes(text: str, error: BaseException) -> str:
    return "\n".join([text, *getattr(error, "__notes__", [])])


def stop_now(stop: KeyboardInterrupt) -> NoReturn:
    """Everything is saved, so there is no need to wait for a thread that is in a slow game."""
    with suppress(OSError):
        sys.stdout.flush()
    say(with_notes("Interrupted.", stop))
    os._exit(INTERRUPTED)


class Messages(logging.Handler):
    def emit(self, record: logging.LogRecord) -> None:
        say(record.getMessage())


def main() -> None:
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="replace")
    logger = logging.getLogger("dossim")
    logger.handlers, logger.propagate = [Messages()], False
    logger.setLevel(logging.INFO)
    try:
        dossim(prog_name="dossim", windows_expand_args=False)
    except (DossimError, OSError) as error:
        say(with_notes(f"Error: {error}", error))
        sys.exit(BAD_INPUT if isinstance(error, InputError) else FAILED)
