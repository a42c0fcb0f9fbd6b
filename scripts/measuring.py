"""What the parts of the benchmark share: running a version of dossim, and comparing two figures."""

import json
import os
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

PROJECT = Path(__file__).resolve().parent.parent
COMMAND = [sys.executable, "-P", "-m", "dossim"]
RUNS = 5

Measure = Callable[[], float]


def side_by_side(what: str, ours: Measure, theirs: Measure, runs: int = RUNS) -> None:
    """Alternate the two, so that a noisy machine is as unkind to one as to the other."""
    pairs = [(ours(), theirs()) for _ in range(runs)]
    ratios = [one / other for one, other in pairs]
    one, other = (statistics.median(side) for side in zip(*pairs, strict=True))
    print(
        f"{what:48} {statistics.median(ratios):7.2f}  ({min(ratios):.2f} to {max(ratios):.2f})"
        f"  {one:.3g} against {other:.3g}",
        flush=True,
    )


def seconds_for(action: Callable[[], object]) -> float:
    start = time.perf_counter()
    action()
    return time.perf_counter() - start


def printed_by(*command: object) -> bytes:
    return subprocess.run(list(map(str, command)), check=True, capture_output=True).stdout


@dataclass(frozen=True)
class Version:
    """Some source of dossim, with a compile cache: the user's own, unless one is named."""

    source: Path = PROJECT
    cache: Path | None = None

    @property
    def environment(self) -> dict[str, str]:
        cache = {"DOSSIM_CACHE": str(self.cache)} if self.cache else {}
        return os.environ | {"PYTHONPATH": str(self.source)} | cache

    def run(self, *arguments: object) -> tuple[bytes, float]:
        """Run a study's command. Return its JSON, and the most megabytes that it held at once."""
        with tempfile.TemporaryDirectory() as out:
            command = [*COMMAND, *map(str, arguments), "--json", "--out", out]
            with subprocess.Popen(
                command, env=self.environment, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL
            ) as process:
                assert process.stdout
                printed = process.stdout.read()
                _, status, usage = os.wait4(process.pid, 0)
        if status:
            sys.exit(f"This failed: {' '.join(command)}")
        return printed, usage.ru_maxrss / (1e6 if sys.platform == "darwin" else 1e6 / 1024)

    def seconds(self, *arguments: object) -> float:
        return seconds_for(lambda: self.run(*arguments))

    def rate(self, *arguments: object) -> float:
        """Return the turns a second of `dossim run`, statistics included."""
        result = json.loads(self.run("run", *arguments, "--no-report")[0])
        return float(result["turns"] / result["timing"]["play_seconds"])
