"""The parts of the benchmark that run the last release, from git, beside this version."""

import shutil
from dataclasses import replace
from functools import partial
from pathlib import Path
from tempfile import mkdtemp

from measuring import PROJECT, Version, printed_by, side_by_side

RELEASE = "645db12"
TABLES = [["greedy"] * 2, ["greedy"] * 4, ["casual", "child"], ["tuned"] * 2, ["learner"] * 2]
COMPARISON = ["compare", "no-colour-bonus", "--seed", 1]
# Practice cannot notice this rule, so it leaves only the baseline's learners in the cache.
WARMING_UP = ["compare", "call_penalty=3", "--games", 200]
LARGE_STUDIES = {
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
        options = [*players, "--games", 200_000, "--seed", 1, "--workers", 1]
        ours, theirs = (partial(version.rate, *options) for version in versions)
        side_by_side(f"turns/s against the release, {' '.join(players)}", ours, theirs)


def seconds_to_compare(version: Version, scratch: Path) -> float:
    """Time a default comparison on a copy of a version's cache, which so stays as it was."""
    cache = Path(mkdtemp(dir=scratch))
    if version.cache and version.cache.exists():
        shutil.copytree(version.cache, cache, dirs_exist_ok=True)
    return replace(version, cache=cache).seconds(*COMPARISON)


def verdict(scratch: Path) -> None:
    versions = Version(cache=scratch / "cache"), released(scratch)
    ours, theirs = (partial(seconds_to_compare, version, scratch) for version in versions)
    side_by_side("seconds to compare against the release, empty cache", ours, theirs, runs=1)
    for version in versions:
        version.run(*WARMING_UP)
    side_by_side("seconds to compare against the release, warm cache", ours, theirs, runs=3)


def megabytes(version: Version, study: list[str]) -> float:
    return version.run(*study, "--seed", 1, "--workers", 2)[1]


def memory(scratch: Path) -> None:
    versions = Version(), released(scratch)
    for name, study in LARGE_STUDIES.items():
        ours, theirs = (partial(megabytes, version, study) for version in versions)
        side_by_side(f"megabytes against the release, {name}", ours, theirs, runs=1)
