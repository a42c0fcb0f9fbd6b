"""The options that never change a study's results: where it is played, shown and saved."""

import logging
import os
from dataclasses import dataclass, fields
from pathlib import Path
from typing import Any

from dossim import limits
from dossim.running.planning import Study
from reports.views.csv_files import as_text
from simulator.config.values import read_value
from simulator.errors import InputError
from simulator.results.game_rows import GamesFile
from simulator.results.saved_study import SavedStudy
from simulator.results.writing import check_writable
from simulator.running.pools import CallingThread, Pool, Threads, usable_cores
from simulator.running.runner import Progress

ROW_KINDS = ("run", "tournament", "compare", "sweep")  # The others' games are mostly a search's.


@dataclass(frozen=True)
class RunOptions:
    out: str | os.PathLike[str] | None = None
    report: bool = True
    overwrite: bool = False
    save_games: str | os.PathLike[str] | None = None
    workers: int | None = None
    scheduler: Any = None
    uncompiled: bool = False
    progress: bool = False

    def pool(self) -> Pool:
        workers = usable_cores() if self.workers is None else self.workers
        workers = read_value("workers", limits.WORKERS, workers)
        if self.scheduler is None:
            return CallingThread(1) if self.uncompiled else Threads(workers)
        from simulator.running.cluster import Cluster

        if self.workers is not None:
            logging.getLogger("dossim").warning("--workers has no effect on a cluster.")
        return Cluster(self.scheduler)

    def shown_progress(self) -> Progress:
        if not self.progress:
            return Progress()
        from dossim.running.progress import ShownProgress

        return ShownProgress(live=not self.uncompiled)

    def games_file(self, record: SavedStudy) -> GamesFile | None:
        if self.save_games is None:
            return None
        if record.kind not in ROW_KINDS:
            raise InputError(f"save_games is for {', '.join(ROW_KINDS)}. Leave it out here.")
        return GamesFile(Path(os.path.expanduser(self.save_games)).absolute(), record, as_text)

    def check_outputs(self, study: Study, earlier: SavedStudy | None) -> None:
        """A file outside the folder is ours to replace only if this very study was writing it."""
        games, ours = self.games_file(study.record), earlier.output if earlier else {}
        if path := study.plan.saves:
            check_writable(path, self.overwrite or ours.get("saved") == str(path))
        if games:
            may_replace = self.overwrite or ours.get("save_games") == str(games.path)
            check_writable(games.path, may_replace)
            if (rivals := games.rivals()) and not may_replace:
                raise InputError(
                    f"An unfinished study is saving its games as {games.path.name}, and they are "
                    f"in {rivals[0]}. Choose another name, or add --overwrite."
                )


HOW = tuple(each.name for each in fields(RunOptions))
