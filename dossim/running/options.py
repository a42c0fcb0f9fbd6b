"""The options that never change a study's results: where it is played, shown and saved."""

import logging
import os
from dataclasses import dataclass, fields
from pathlib import Path

from dossim import limits
from dossim.hints import Count, DaskClient, FilePath
from dossim.running.kinds import STUDIES
from dossim.running.planning import PlannedStudy
from reports.views.csv_files import as_text
from simulator.config.values import read_value
from simulator.errors import InputError
from simulator.results.game_rows import GamesFile
from simulator.results.saved_study import Output, SavedStudy
from simulator.results.writing import check_writable
from simulator.running.pools import CallingThread, Pool, Threads, usable_cores
from simulator.running.runner import Progress


@dataclass(frozen=True, kw_only=True)
class RunOptions:
    """How to run a study. These are the SharedOptions, but for the rules and the seed."""

    out: FilePath | None = None
    report: bool = True
    overwrite: bool = False
    save_games: FilePath | None = None
    workers: Count | None = None
    scheduler: str | DaskClient | None = None
    uncompiled: bool = False
    progress: bool = False

    def pool(self) -> Pool:
        """Start the threads, or connect to the cluster."""
        wanted = usable_cores() if self.workers is None else self.workers
        workers = read_value("workers", limits.WORKERS, wanted)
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

    def games_file(self, study: SavedStudy) -> GamesFile | None:
        if self.save_games is None:
            return None
        if not STUDIES[study.kind].saves_games:
            kinds = ", ".join(name for name, kind in STUDIES.items() if kind.saves_games)
            raise InputError(f"save_games is for {kinds}. Leave it out here.")
        return GamesFile(Path(os.path.expanduser(self.save_games)).absolute(), study, as_text)

    def check_outputs(self, planned: PlannedStudy, earlier: SavedStudy | None) -> None:
        """Refuse to write over a file outside the folder, unless this study was writing it."""
        games, ours = self.games_file(planned.study), earlier.output if earlier else Output()
        if path := planned.plan.saves:
            check_writable(path, self.overwrite or ours.get("saved") == str(path))
        if games:
            may_replace = self.overwrite or ours.get("save_games") == str(games.path)
            check_writable(games.path, may_replace)
            if (others := games.other_partials()) and not may_replace:
                raise InputError(
                    f"An unfinished study is saving its games as {games.path.name}, and they are "
                    f"in {others[0]}. Choose another name, or add --overwrite."
                )


RUN_OPTIONS = tuple(each.name for each in fields(RunOptions))
