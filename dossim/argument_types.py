"""The types of the public functions' arguments. A number may also be given as it would be typed."""

import os
from collections.abc import Callable, Iterable, Mapping
from threading import Event
from typing import Protocol, TypedDict

from simulator.rules.files import RuleSource
from simulator.running.progress import ProgressCallback

Count = int | float | str  # 250_000, 2.5e5 or "250k"
Number = float | str
FilePath = str | os.PathLike[str]
Cards = str | Iterable[str]  # "R7 G# W2", or a list of such cards

PlayerSource = FilePath | Callable[..., object]  # a spec such as "greedy:slip=0.1", or a function
PlayerLike = PlayerSource | tuple[PlayerSource, Mapping[str, object]]
Players = PlayerLike | Iterable[PlayerLike]

Setting = str | Mapping[str, object]  # "hand_size=5", or {"hand_size": 5}
Settings = Setting | Iterable[Setting]


class DaskClient(Protocol):
    """A `distributed.Client`, which need not be installed."""

    def nthreads(self) -> object: ...


class SharedOptions(TypedDict, total=False):
    """The options that every study takes. docs/commands.md explains each."""

    rules: RuleSource
    set: Settings | None
    seed: Count | None
    out: FilePath | None
    report: bool
    overwrite: bool
    save_games: FilePath | None
    workers: Count | None
    scheduler: str | DaskClient | None
    uncompiled: bool
    progress: bool | ProgressCallback
    stop: Event | None
