"""How the command stops on Ctrl-C or termination.

The command sets this up before anything slow is imported, so only the standard library is used.
"""

import os
import re
import signal
import socket
import sys
import threading
import time
from typing import NoReturn

INTERRUPTED = 130  # The exit status.
SIGNALS = (signal.SIGINT, signal.SIGTERM)
GRACE_SECONDS = 0.8  # For a study to notice that it must stop.

# A signal comes to the whole process, so these belong to the whole process too.
signalled = threading.Event()  # The `stop` of every study that the command plays.
saving = threading.Lock()  # Held while a stopped study is saved, which is worth waiting for.
advice: list[str] = []  # On resuming the work that is under way, outermost first.


def started_as_command() -> bool:
    """Say whether this is the dossim command. Under `python -m`, argv[0] is still "-m" here."""
    program = os.path.splitext(os.path.basename(sys.argv[0]))[0] if sys.argv else ""
    if program == "-m":
        program = sys.orig_argv[-len(sys.argv)].removeprefix("-m")
    return program == "dossim"


def stop_on_signals() -> None:
    """Have a signal set `signalled`, and end the process if that has not ended it in good time.

    A thread does this, since Python runs no handler while the main thread is in compiled code. A
    signal that is ignored, or is handled already, is left so.
    """
    defaults = (signal.SIG_DFL, signal.default_int_handler)
    numbers = [number for number in SIGNALS if signal.getsignal(number) in defaults]
    if not numbers:
        return
    reader, writer = socket.socketpair()
    writer.setblocking(False)

    def watch() -> None:
        with reader, writer:
            while reader.recv(1)[0] not in numbers:
                pass
            first_advice = advice[:1]  # The study may be closing by the time that this is shown.
            signalled.set()
            time.sleep(GRACE_SECONDS)
            exit_now(INTERRUPTED, "Interrupted.", *(first_advice or advice[:1]))

    signal.set_wakeup_fd(writer.fileno(), warn_on_full_buffer=False)
    for number in numbers:
        signal.signal(number, lambda *_: None)
    threading.Thread(target=watch, name="dossim-signals", daemon=True).start()


def exit_now(status: int, *lines: str) -> NoReturn:
    """Print some lines and exit, without waiting for a slow game on another thread to end."""
    with saving:
        try:
            for line in lines:
                print_message(line)
        finally:
            os._exit(status)


def print_message(text: str) -> None:
    """Print on stderr without control characters, since a message may quote a user's text."""
    print(re.sub(r"[\x00-\x08\x0b-\x1f\x7f-\x9f]", "?", text), file=sys.stderr, flush=True)
