"""What the command must do before anything slow is imported."""

import os
import signal
import sys

INTERRUPTED = 130  # The exit status.


def started_as_command() -> bool:
    """Say whether this is the dossim command. Under `python -m`, argv[0] is still "-m" here."""
    program = os.path.splitext(os.path.basename(sys.argv[0]))[0] if sys.argv else ""
    if program == "-m":
        program = sys.orig_argv[-len(sys.argv)].removeprefix("-m")
    return program == "dossim"


def catch_early_interrupts() -> None:
    """Make Ctrl-C end the command quietly. A program that imports dossim keeps its own handling."""
    if started_as_command() and signal.getsignal(signal.SIGINT) is signal.default_int_handler:
        signal.signal(signal.SIGINT, exit_at_once)


def exit_at_once(*_: object) -> None:
    """End the process, in which nothing has yet been played that could be lost."""
    try:
        os.write(2, b"Interrupted.\n")
    finally:
        os._exit(INTERRUPTED)
