"""Making a call in another process, for work that threads cannot share: drawing and compiling.

multiprocessing would either fork a process that has threads, or run the user's script again. So
each process runs this module, with a pickled call on stdin and its pickled answer on stdout.
"""

import os
import pickle
import subprocess
import sys
import tempfile
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from typing import TypeVar, cast

Answer = TypeVar("Answer")

HOME = Path(__file__).parents[1]


@contextmanager
def in_another_process(call: Callable[[], Answer]) -> Iterator[Callable[[], Answer]]:
    """Start a call, and yield a function that waits for its answer. Leaving ends the process.

    The process only saves time. If it fails, the call is made here, where any fault will recur.
    """
    process = None

    def answer() -> Answer:
        if process:
            with suppress(EOFError, pickle.UnpicklingError):
                return cast(Answer, pickle.loads(process.communicate()[0]))
        return call()

    with ExitStack() as stack:
        with suppress(OSError):
            process = stack.enter_context(start_process(call))
            stack.callback(process.kill)
        yield answer


def start_process(call: Callable[[], object]) -> subprocess.Popen[bytes]:
    """Run this module, from this very source, in silence."""
    path = os.pathsep.join(filter(None, [str(HOME), os.environ.get("PYTHONPATH")]))
    with tempfile.TemporaryFile() as request:  # Writing to a pipe would wait for Python to start.
        pickle.dump(call, request)
        request.seek(0)
        return subprocess.Popen(
            [sys.executable, "-P", "-m", __name__],  # -P keeps the user's files off the path.
            env=os.environ | {"PYTHONPATH": path},
            stdin=request,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
        )


if __name__ == "__main__":
    pickle.dump(pickle.load(sys.stdin.buffer)(), sys.stdout.buffer)
