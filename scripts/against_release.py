"""The parts of the benchmark that run the last release, from git, beside this version."""

import secrets
import shutil
import statistics
from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from itertools import count
from pathlib import Path
from subprocess import PIPE, Popen
from tempfile import TemporaryDirectory, mkdtemp
from time import perf_counter

from measuring import COMMAND, PROJECT, RUNS, Version, printed_by, side_by_side

RELEASE = "645db12"
TABLES = [
    ["greedy"] * 2,
    ["greedy"] * 4,
    ["casual", "child"],
    ["tuned"] * 2,
    ["learner"] * 2,
    ["learner"] * 4,
]
COMPARISON = ["compare", "hand_size=5"]
# Practice cannot notice this rule, so it leaves only the baseline's learners in the cache.
WARMING_UP = ["compare", "call_penalty=3", "--games", 200]
LARGE_STUDIES = {
    "a million games": ["run", "greedy", "random", "--games", "1000000"],
    "a sweep of 900 cells": ["sweep", "hand_size=3..17", "target_score=5..300:5"],
    "a tournament of 40": ["tournament", *(f"greedy:slip={each / 100}" for each in range(40))],
}


def released(scratch: Path) -> Version:
    archive, source = scratch / "release.zip", scratch / "release"
    printed_by("git", "-C", PROJECT, "archive", "--output", archive, RELEASE)
    shutil.unpack_archive(archive, source)
    return Version(source, scratch / "release-cache")


def release(scratch: Path) -> None:
    versions = Version(), released(scratch)
    for players in TABLES:
        options = [*players, "--games", 50_000, "--seed", 1, "--workers", 1]
        ours, theirs = (partial(version.rate, *options) for version in versions)
        side_by_side(f"turns/s against the release, {' '.join(players)}", ours, theirs)


def seconds_to_train(version: Version, players: int) -> float:
    """Time a run with a new learner, less the same run once the learner is in the cache."""
    fresh = [f"learner:training_seed={secrets.randbelow(10**9)}"] * players
    run = partial(version.seconds, "run", *fresh, "--games", 2, "--workers", 1, "--no-report")
    return run() - run()


def training(scratch: Path) -> None:
    versions = Version(), released(scratch)
    for version in versions:
        seconds_to_train(version, 2)  # To compile.
    for players in (2, 4):
        ours, theirs = (partial(seconds_to_train, version, players) for version in versions)
        side_by_side(f"seconds to train against the release, {players} players", ours, theirs)


def seconds_to_compare(version: Version, scratch: Path, seeds: Iterator[int]) -> float:
    """Time a default comparison on a copy of a version's cache, which so stays as it was.

    The seed decides how many verdicts are close, and so how long the comparison plays on.
    """
    cache = Path(mkdtemp(dir=scratch))
    if version.cache and version.cache.exists():
        shutil.copytree(version.cache, cache, dirs_exist_ok=True)
    return replace(version, cache=cache).seconds(*COMPARISON, "--seed", next(seeds))


def verdict(scratch: Path) -> None:
    versions = Version(cache=scratch / "cache"), released(scratch)
    ours, theirs = (partial(seconds_to_compare, each, scratch, count(1)) for each in versions)
    side_by_side("seconds to compare against the release, empty cache", ours, theirs, runs=3)
    for version in versions:
        version.run(*WARMING_UP)
    side_by_side("seconds to compare against the release, warm cache", ours, theirs)
    first = statistics.median(seconds_to_first_figures(versions[0]) for _ in range(RUNS))
    print(f"{'seconds to the first figures of a comparison':48} {first:7.1f}")


def seconds_to_first_figures(version: Version) -> float:
    with TemporaryDirectory() as out:
        command, start = [*COMMAND, *COMPARISON, "--out", out], perf_counter()
        with Popen(command, env=version.environment, stderr=PIPE, text=True) as process:
            assert process.stderr
            next(line for line in process.stderr if line.startswith("So far"))
            process.kill()
            return perf_counter() - start


def megabytes(version: Version, study: list[str]) -> float:
    return version.run(*study, "--seed", 1, "--workers", 2)[1]


def memory(scratch: Path) -> None:
    versions = Version(), released(scratch)
    for version in versions:  # Compiling takes memory of its own.
        version.run("compare", "call_penalty=3", "--games", 200)
    for name, study in LARGE_STUDIES.items():
        ours, theirs = (partial(megabytes, version, study) for version in versions)
        side_by_side(f"megabytes against the release, {name}", ours, theirs, runs=1)
