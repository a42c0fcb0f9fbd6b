"""Ctrl-C, and telling the user how to go on after it."""

import signal
import socket
import sys
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import NoReturn

from dossim.starting import exit_at_once
from simulator.errors import DossimError, InputError

GRACE_SECONDS = 0.8

interrupted = threading.Event()
saving = threading.Lock()  # Held while an interrupted study is saved, which is worth waiting for.
advice: list[str] = []  # For the work under way, outermost first.


@contextmanager
def resumable_by(command: str) -> Iterator[None]:
    """Tell the user this command if the work inside is stopped.

    Bad input gets no such advice, since going on would only meet it again.
    """
    advice.append(f"What was played is kept. To go on: {command}")
    try:
        yield
    except BaseException as error:
        stopped = isinstance(error, KeyboardInterrupt | DossimError) or interrupted.is_set()
        if stopped and not isinstance(error, InputError):
            error.__notes__ = advice[:1]
        raise
    finally:
        advice.pop()


def stop_promptly(stop: Callable[[list[str]], NoReturn]) -> None:
    """Call `stop`, from another thread, if Ctrl-C has not ended the process in good time.

    Python raises KeyboardInterrupt only once compiled code has returned, and loses one that is
    raised in a finaliser or a callback, which imports and the compiler are full of.
    """
    if signal.getsignal(signal.SIGINT) not in (signal.default_int_handler, exit_at_once):
        return
    reader, writer = socket.socketpair()
    writer.setblocking(False)

    def watch() -> None:
        with reader, writer:
            while reader.recv(1)[0] != signal.SIGINT:
                pass
            time.sleep(GRACE_SECONDS)
            with saving:
                stop(advice[:1])

    signal.set_wakeup_fd(writer.fileno(), warn_on_full_buffer=False)
    signal.signal(signal.SIGINT, interrupt)
    threading.Thread(target=watch, daemon=True).start()


def interrupt(*_: object) -> None:
    """Raise KeyboardInterrupt, but only once, so that a second press cannot spoil the saving."""
    if not interrupted.is_set():
        interrupted.set()
        sys.unraisablehook = lambda _: None
        raise KeyboardInterrupt
