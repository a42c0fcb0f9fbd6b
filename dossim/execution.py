"""Playing a planned study: where, into which folder, and what happens when it is interrupted."""

import json
import logging
import os
import platform
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack, closing, contextmanager, suppress
from dataclasses import dataclass, fields, replace
from datetime import datetime
from functools import wraps
from inspect import Parameter, signature
from pathlib import Path
from typing import Any

from dossim import limits
from dossim.command_lines import command_for, command_line
from dossim.planning import Plan, Setting
from dossim.results import Result, draw, load
from reports.views.csv_files import as_text
from simulator.errors import DossimError, InputError, unknown
from simulator.files import check_writable
from simulator.folders import CHECKPOINT, Folder, reading_saved
from simulator.game_rows import GamesFile
from simulator.pools import CallingThread, Pool, Threads, usable_cores
from simulator.record import Record
from simulator.runner import Progress, Runner
from simulator.values import listed, read_value
from simulator.version import ENGINE, VERSION
from strategies.players import Roster

SHARED = ("rules", "set", "seed")
ROW_KINDS = ("run", "tournament", "compare", "sweep")  # The others' games are mostly a search's.


@dataclass(frozen=True)
class How:
    """The options that never change a study's results."""

    out: str | os.PathLike[str] | None = None
    report: bool = True
    overwrite: bool = False
    save_games: str | os.PathLike[str] | None = None
    workers: int | None = None
    scheduler: Any = None
    uncompiled: bool = False
    progress: bool = False


HOW = tuple(each.name for each in fields(How))


@dataclass(frozen=True)
class Study:
    record: Record
    plan: Plan


def planner_of(kind: str) -> Callable[..., Plan]:
    import dossim

    return getattr(dossim, kind).__wrapped__  # type: ignore[no-any-return]


def options_of(kind: str) -> list[str]:
    return [*list(signature(planner_of(kind)).parameters)[1:], *SHARED]


def prepare(kind: str, roster: Roster, /, *given: Any, **options: Any) -> Study:
    """Check a study's options, and plan it. Nothing is played or written."""
    for name in options:
        if name not in options_of(kind):
            raise unknown(f"option of {kind}", name, [*options_of(kind), *HOW])
    setting = Setting.read(roster, *(options.pop(name, None) for name in SHARED))
    plan = planner_of(kind)(setting, *given, **options)
    arguments = json.loads(
        json.dumps(plan.arguments | setting.arguments())
    )  # As saved, it has no tuples.
    record = Record(kind, arguments, roster.fingerprints, notes=json.loads(json.dumps(plan.notes)))
    record.output = {"command": command_for(kind, arguments), "base": str(roster.base.absolute())}
    return Study(record, plan)


def study(planner: Callable[..., Plan]) -> Callable[..., Result]:
    """Make a public function of a planner, by adding the options that all studies share."""

    @wraps(planner)
    def public(*given: Any, **options: Any) -> Result:
        how = How(**{name: options.pop(name) for name in HOW if name in options})
        roster = Roster(uncompiled=how.uncompiled)
        return execute(prepare(planner.__name__, roster, *given, **options), how)

    defaults = dict.fromkeys(SHARED) | vars(How())
    shared = [Parameter(name, Parameter.KEYWORD_ONLY, default=v) for name, v in defaults.items()]
    own = list(signature(planner).parameters.values())[1:]
    whole = signature(planner).replace(parameters=own + shared, return_annotation=Result)
    public.__signature__ = whole  # type: ignore[attr-defined]
    return public


def pool_for(how: How) -> Pool:
    workers = usable_cores() if how.workers is None else how.workers
    workers = read_value("workers", limits.WORKERS, workers)
    if how.scheduler is None:
        return CallingThread(1) if how.uncompiled else Threads(workers)
    from simulator.cluster import Cluster

    return Cluster(how.scheduler)


def progress_for(how: How) -> Progress:
    if not how.progress:
        return Progress()
    from dossim.progress import ShownProgress

    return ShownProgress(live=not how.uncompiled)


def games_file_for(study: Study, how: How) -> GamesFile | None:
    if how.save_games is None:
        return None
    if study.record.kind not in ROW_KINDS:
        raise InputError(f"save_games is for {', '.join(ROW_KINDS)}. Leave it out here.")
    seats = max(len(table.players) for table in study.plan.tables)
    return GamesFile(Path(os.path.expanduser(how.save_games)).absolute(), seats, as_text)


def check_outputs(study: Study, how: How, earlier: Record | None) -> None:
    """A file outside the folder is ours to replace only if this very study wrote it."""
    games, ours = games_file_for(study, how), list(earlier.output.values()) if earlier else []
    if study.plan.saves:
        check_writable(study.plan.saves, how.overwrite or str(study.plan.saves) in ours)
    for path in (games.path, games.partial) if games else ():
        check_writable(path, how.overwrite or (games is not None and str(games.path) in ours))


def execute(study: Study, how: How) -> Result:
    folder = None if how.out is None else Folder(how.out)
    with ExitStack() as stack:
        if folder:
            stack.enter_context(folder.locked())
        earlier = folder.claim(study.record, how.overwrite) if folder else None
        check_outputs(study, how, earlier)
        games = games_file_for(study, how)
        record = starting_point(study, earlier, games)
        pool = stack.enter_context(closing(pool_for(how)))
        describe_outputs(record, study, folder, games, pool)
        runner = Runner(record, pool, progress_for(how), folder and folder.save_checkpoint, games)
        with keeping(record, folder):
            runner.start(study.plan.tables)
            study.plan.play(runner)
            record.complete = True
            return finish(record, folder, games, how.report)


def starting_point(study: Study, earlier: Record | None, games: GamesFile | None) -> Record:
    """An unfinished copy of the study goes on, unless it lacks the rows that are now asked for."""
    if not earlier or earlier.complete:
        return study.record
    if games and (earlier.output.get("save_games") != str(games.path) or not games.holds(earlier)):
        return study.record
    earlier.output |= study.record.output
    earlier.output.pop("save_games", None)
    earlier.timing["resumed"] = True
    return earlier


def describe_outputs(
    record: Record, study: Study, folder: Folder | None, games: GamesFile | None, pool: Pool
) -> None:
    paths = {"directory": folder and folder.path, "save_games": games and games.path}
    record.output |= {
        k: str(path) for k, path in (paths | {"saved": study.plan.saves}).items() if path
    }
    record.output["dossim"] = VERSION
    record.timing.setdefault("started", datetime.now().astimezone().isoformat(timespec="seconds"))
    record.timing |= {"workers": pool.size, "machine": f"{platform.system()} {platform.machine()}"}


@contextmanager
def keeping(record: Record, folder: Folder | None) -> Iterator[None]:
    """Whatever stops a study, keep what it has played, and note how to go on."""
    try:
        yield
    except (KeyboardInterrupt, DossimError) as error:
        if not folder:
            raise
        played = record.notes.get("history") or any(table.tally.deals for table in record.tables)
        with suppress(DossimError):
            if isinstance(error, KeyboardInterrupt) and not record.complete:
                save_unfinished(record, folder)
            elif not played:
                folder.remove({CHECKPOINT})
        if not isinstance(error, InputError) and folder.has_results():
            error.add_note(f"What was played is kept. To go on: {resume_command(folder)}")
        raise


def resume_command(folder: Folder) -> str:
    return command_line(["resume", str(folder.path)])


def save_unfinished(record: Record, folder: Folder) -> None:
    """A finished result in the folder stays until there is another to take its place."""
    if folder.has_finished_result():
        folder.save_checkpoint(record)
    else:
        folder.save_result(record, Result(record)._analysis.summary)


def finish(record: Record, folder: Folder | None, games: GamesFile | None, report: bool) -> Result:
    result = Result(record)
    if folder:
        folder.save_result(record, result._analysis.summary)
    if games:
        games.finish()
    if folder:
        draw(result, folder, report)
    return result


def resume(
    directory: str | os.PathLike[str],
    *,
    strategies: Iterable[Any] = (),
    report: bool = True,
    workers: int | None = None,
    scheduler: Any = None,
    uncompiled: bool = False,
    progress: bool = False,
) -> Result:
    """Finish an interrupted study. Pass again, in order, any `strategies` that were functions."""
    folder = Folder.of_results(directory)
    saved = folder.latest()
    assert saved
    rows = saved.output.get("save_games")
    if saved.complete:
        result = load(folder.path)
        with folder.locked():
            if rows:
                GamesFile(Path(rows), 0, as_text).finish()
            draw(result, folder, report)
        return result
    roster = Roster(Path(saved.output.get("base", ".")), uncompiled)
    roster.specs_of(listed(strategies))
    study = planned_again(saved, roster)
    how = How(folder.path, report, False, rows, workers, scheduler, uncompiled, progress)
    games = games_file_for(study, how)
    if games and not games.holds(saved):
        logging.getLogger("dossim").warning(
            "%s is gone or cut short, so no rows will be saved.", games.partial
        )
        how = replace(how, save_games=None)
    return execute(study, how)


def planned_again(saved: Record, roster: Roster) -> Study:
    if saved.engine != ENGINE:
        raise InputError(
            f"The study began on engine version {saved.engine}, and this is version {ENGINE}, "
            "which plays differently. Go on with the dossim that began it, or start it again."
        )
    with reading_saved(Path("The saved study")):
        options = dict(saved.arguments, rules=saved.rules)
        del options["rules_name"]
        planner_of(saved.kind)
    study = prepare(saved.kind, roster, **options)
    for source, fingerprint in study.record.fingerprints.items():
        if saved.fingerprints.get(source) != fingerprint:
            raise InputError(
                f"{source} has changed since the study began, so old and new games would not "
                "belong together. Put it back as it was, or start the study again."
            )
    return study
