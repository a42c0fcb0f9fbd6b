"""Measure dossim's speed, mostly as a ratio to something run beside it. See docs/speed.md.

python scripts/benchmark.py                       all but the three below
python scripts/benchmark.py baseline threads      just these
python scripts/benchmark.py memory                three large studies, which take an hour
python scripts/benchmark.py cluster others        with the extras `cluster` and `benchmark`
"""

import json
import os
import socket
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, contextmanager
from functools import partial
from pathlib import Path

from against_release import memory, release, training, verdict
from lab_timings import lab
from measuring import Version, printed_by, seconds_for, side_by_side
from other_engines import open_spiel_rate, rlcard_rate

import dossim
from strategies.builtin.fixed import HEURISTICS

HERE = Path(__file__).resolve().parent
EXAMPLES = HERE.parent / "examples" / "strategies"
ONE_LINE_KERNEL = """
import numba, pandas
@numba.njit(cache=True)
def double(x): return 2 * x
double(1)
"""

command_rate = Version().rate


def strategy_rate(player: str, rules: Path | dossim.Rules | None = None) -> float:
    result = dossim.run([player] * 2, games=4_000, workers=1, rules=rules).to_dict()
    return float(result["turns"] / result["timing"]["play_seconds"])


def compiled_baseline(scratch: Path) -> Path:
    program, compiler = scratch / "baseline", os.environ.get("CC", "cc")
    printed_by(compiler, "-O3", "-march=native", HERE / "baseline.c", "-o", program)
    return program


def c_rate(program: Path, players: int = 2, games: int = 100_000) -> float:
    result = json.loads(printed_by(program, players, games))
    return float(result["turns"] / result["seconds"])


def baseline(scratch: Path) -> None:
    program = compiled_baseline(scratch)
    for players, games in ((2, 100_000), (4, 200_000)):
        ours = partial(command_rate, *["greedy"] * players, "--games", games, "--workers", 1)
        side_by_side(
            f"turns/s against C, {players} players", ours, partial(c_rate, program, players, games)
        )


def threads(scratch: Path) -> None:
    one, two = (
        partial(command_rate, "greedy", "greedy", "--games", 100_000 * count, "--workers", count)
        for count in (1, 2)
    )
    side_by_side("turns/s, two threads against one", two, one)
    program = compiled_baseline(scratch)

    def c_copies(count: int) -> float:
        with ThreadPoolExecutor(count) as pool:
            return count / seconds_for(lambda: list(pool.map(c_rate, [program] * count)))

    # Cores that are shared, or are two halves of one, give less than twice to any program.
    side_by_side(
        "  the machine's own: two copies of C against one", lambda: c_copies(2), lambda: c_copies(1)
    )


def strategies(scratch: Path) -> None:
    others = [name for name in HEURISTICS if name != "greedy"]
    for player in [
        *others,
        "tuned",
        "learner",
        str(EXAMPLES / "greedy.py"),
        str(EXAMPLES / "greedy.toml"),
    ]:
        ours, greedy = partial(strategy_rate, player), partial(strategy_rate, "greedy")
        side_by_side(f"turns/s, {Path(player).name} against greedy", ours, greedy, runs=21)


def mechanics(scratch: Path) -> None:
    party, triples = EXAMPLES.parent / "rules" / "party.toml", dossim.Rules(triple_match=True)
    official = partial(strategy_rate, "greedy")
    for name, rules in (("party", party), ("triples", triples)):
        side_by_side(f"turns/s, {name} against official", partial(official, rules), official, 21)


def start(scratch: Path) -> None:
    fresh = Version(cache=scratch / "cache")
    ours = partial(fresh.run, "run", "greedy", "random", "--games", 1000, "--no-report")
    (scratch / "reference.py").write_text(ONE_LINE_KERNEL)
    theirs = partial(printed_by, sys.executable, scratch / "reference.py")
    theirs()
    print(f"{'seconds, cold start':48} {seconds_for(ours):7.1f}")
    timed = (partial(seconds_for, action) for action in (ours, theirs))
    side_by_side("seconds, warm start against a one-line kernel", next(timed), next(timed), runs=11)


@contextmanager
def local_cluster(scratch: Path) -> Iterator[str]:
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    address, local = f"tcp://127.0.0.1:{port}", ["--host", "127.0.0.1", "--no-dashboard"]
    scheduler = ["scheduler", "--port", str(port), "--dashboard-address", "127.0.0.1:0"]
    worker = ["worker", address, "--nthreads", "1", "--no-nanny"]
    with ExitStack() as stack:
        for role in (scheduler, worker, worker):
            command = [sys.executable, "-m", "dask", *role, *local]
            process = subprocess.Popen(command, cwd=scratch, stderr=subprocess.DEVNULL)
            stack.enter_context(process)
            stack.callback(process.kill)
        time.sleep(5)
        yield address


def cluster(scratch: Path) -> None:
    run = partial(command_rate, "greedy", "greedy", "--games", 1_000_000)
    with local_cluster(scratch) as address:
        command_rate("greedy", "greedy", "--games", 100_000, "--scheduler", address)
        on_cluster, on_threads = partial(run, "--scheduler", address), partial(run, "--workers", 2)
        side_by_side(
            "turns/s, two Dask workers against two threads", on_cluster, on_threads, runs=3
        )


def decision_rate(players: int) -> float:
    """Each match, draw and lay, and the end of each turn's matching unless it empties the hand."""
    result = dossim.run(["random"] * players, games=50_000, workers=1)
    (table,) = result._study.tables
    moves = sum(int(table.tally[f"player.{name}"].sum()) for name in ("matches", "draws", "lays"))
    summary = result.to_dict()
    return float((moves + summary["turns"] - summary["rounds"]) / summary["timing"]["play_seconds"])


def others(scratch: Path) -> None:
    for name, rate in (("OpenSpiel", open_spiel_rate), ("RLCard", rlcard_rate)):
        for players in (2, 4):
            ours, theirs = partial(decision_rate, players), partial(rate, players)
            side_by_side(f"decisions/s against {name}, {players} players", ours, theirs)


USUAL = [baseline, release, threads, strategies, mechanics, training, start, verdict, lab]
PARTS = {part.__name__: part for part in [*USUAL, memory, cluster, others]}

if __name__ == "__main__":
    if not set(sys.argv[1:]) <= set(PARTS):
        sys.exit(f"Choose from: {', '.join(PARTS)}.")
    print(f"{'':48} {'median':>7}  (range)")
    for part in [PARTS[name] for name in sys.argv[1:]] or USUAL:
        with tempfile.TemporaryDirectory() as folder:
            part(Path(folder))
