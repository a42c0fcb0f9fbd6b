"""A file of studies: all are checked first, then played in turn, with an index of their reports."""

import logging
import os
import re
from collections.abc import Iterator
from contextlib import closing, suppress
from dataclasses import dataclass, replace
from inspect import Parameter, signature
from pathlib import Path
from typing import Any

from dossim.command_lines import command_line
from dossim.execution import (
    ROW_KINDS,
    How,
    Study,
    check_outputs,
    execute,
    options_of,
    planner_of,
    pool_for,
    prepare,
)
from dossim.limits import MAX_STUDIES
from dossim.results import Result, draw, load
from reports.index import index_page
from simulator.chunks import prepare as compile_table
from simulator.errors import InputError, located, unknown
from simulator.folders import INDEX, REPORT, Folder
from simulator.reading import Section, read_file
from simulator.record import Json, Record
from simulator.rule_changes import read_changes
from simulator.runner import one_for_each_strategy
from simulator.values import Name, plain_word, read_value
from strategies.players import Roster

KINDS = ("run", "tournament", "compare", "sweep", "handicap", "tune", "advise")


@dataclass(frozen=True)
class Entry:
    name: str
    study: Study
    how: How

    @property
    def folder(self) -> Folder:
        return Folder(str(self.how.out))

    def earlier(self) -> Record | None:
        return self.folder.claim(self.study.record, self.how.overwrite)


def batch(
    file: str | os.PathLike[str],
    *,
    out: str | os.PathLike[str] | None = None,
    report: bool = True,
    overwrite: bool = False,
    workers: int | None = None,
    scheduler: Any = None,
    progress: bool = False,
) -> dict[str, Result]:
    """Run the studies listed in a TOML file, skipping those that are finished and unchanged."""
    path = Path(os.path.expanduser(file))
    folder = Folder(folder_for(path) if out is None else out)
    how = How(None, report, overwrite, None, workers, scheduler, progress=progress)
    entries = list(read_entries(path, folder, how))
    with folder.locked():
        folder.check_ours({INDEX})
        check_playable(entries, how)
        results: dict[str, Result] = {}
        try:
            for entry in entries:
                results[entry.name] = result_of(entry)
                write_index(path, folder, entries, results, report)
        except KeyboardInterrupt as stop:
            again = command_line(["batch", str(path), *(["--out", str(out)] if out else [])])
            stop.__notes__ = [f"What was played is kept. To go on: {again}"]
            raise
    return results


def folder_for(path: Path) -> Path:
    """Always the same, so that running the file again finds what it has played."""
    return path.parent / "dossim-results" / path.stem


def read_entries(path: Path, folder: Folder, how: How) -> Iterator[Entry]:
    file = read_file(path)
    file.only(["defaults", "study", "studies"])
    defaults, sections = file.get("defaults", Section("")), study_sections(file)
    if not isinstance(defaults, Section):
        raise InputError(f"{file.where('defaults')}: Write [defaults] on a line of its own.")
    kinds = [kind_of(section, defaults) for section in sections]
    used = {key for kind in kinds for key in keys_of(kind)} - {"name", "save", "save_games"}
    defaults.only(sorted(used), "default")
    taken: set[str] = set()
    for number, (section, kind) in enumerate(zip(sections, kinds, strict=True), 1):
        section.only(keys_of(kind), f"option of {kind}")
        with located(section.where()):
            name = read_value("name", Name(), section.get("name", f"{number} {kind}"))
            place = Folder(folder.path / slug(name))
            entry = entry_for(name, kind, merged(defaults, section, kind), path, place, how)
            for output in filter(None, (place.path, entry.how.save_games, entry.study.plan.saves)):
                if os.path.abspath(output) in taken:
                    raise InputError(f"An earlier study also writes {output}. Rename one of them.")
                taken.add(os.path.abspath(output))
        yield entry


def study_sections(file: Section) -> list[Section]:
    keys = [key for key in ("study", "studies") if key in file]
    found = file[keys[0]] if len(keys) == 1 else None
    sections = [found] if isinstance(found, Section) else found
    if not isinstance(sections, list) or not all(isinstance(each, Section) for each in sections):
        raise InputError(f"{file.where()}: Begin each study with [[study]] on a line of its own.")
    if not 1 <= len(sections) <= MAX_STUDIES:
        raise InputError(f"{file.where()}: A batch lists 1 to {MAX_STUDIES:,} studies.")
    return sections


def kind_of(section: Section, defaults: Section) -> str:
    with located(section.where("kind")):
        kind = section.get("kind", defaults.get("kind"))
        if kind is None:
            raise InputError(f"The study has no kind. Add kind = one of {', '.join(KINDS)}.")
        if plain_word(kind) not in KINDS:
            raise unknown("kind of study", kind, KINDS)
    return plain_word(kind)


def keys_of(kind: str) -> list[str]:
    rows = ["save_games"] if kind in ROW_KINDS else []
    return ["name", "kind", *options_of(kind), *rows]


def merged(defaults: Section, section: Section, kind: str) -> Json:
    """A study's own keys win. Its `set` adds to the default's, and its amount replaces either."""
    options = {key: value for key, value in defaults.items() if key in keys_of(kind)}
    if "games" in section or "precision" in section:
        options = {k: v for k, v in options.items() if k not in ("games", "precision")}
    options |= section
    options["set"] = read_changes(defaults.get("set")) | read_changes(section.get("set"))
    return {key: value for key, value in options.items() if key not in ("name", "kind")}


def slug(name: str) -> str:
    return re.sub(r"[\W_]+", "-", name.casefold()).strip("-") or "study"


def entry_for(name: str, kind: str, options: Json, file: Path, place: Folder, how: How) -> Entry:
    for key, parameter in list(signature(planner_of(kind)).parameters.items())[1:]:
        if parameter.default is Parameter.empty and key not in options:
            raise InputError(f"A {kind} study needs {key}. Add a line: {key} = ...")
    rows = options.pop("save_games", None)
    earlier = None
    with suppress(InputError):  # `claim` explains, below.
        earlier = place.latest()
    if earlier:
        options.setdefault("seed", earlier.seed)
    study = prepare(kind, Roster(file.parent), **options)
    # A study that the file has changed replaces its own earlier results, and no other's.
    study.record.output["batch_study"] = identity = f"{file.name}: {name}"
    own = earlier if earlier and earlier.output.get("batch_study") == identity else None
    how = replace(how, out=place.path, save_games=rows and file.parent / str(rows))
    check_outputs(study, how, own)
    outdated = own is not None and not own.is_same_study(study.record)
    entry = Entry(name, study, replace(how, overwrite=how.overwrite or outdated))
    entry.earlier()
    return entry


def check_playable(entries: list[Entry], how: How) -> None:
    """Compile every strategy now, so that none can fail in the middle of the night."""
    with closing(pool_for(how)) as pool:
        for table in one_for_each_strategy(
            [t for entry in entries for t in entry.study.plan.tables]
        ):
            pool.result(pool.submit(compile_table, table))


def is_finished(entry: Entry) -> bool:
    earlier = entry.earlier()
    files = filter(None, (entry.how.save_games, entry.study.plan.saves))
    return bool(earlier and earlier.complete) and all(map(os.path.isfile, files))


def result_of(entry: Entry) -> Result:
    finished = is_finished(entry)
    logging.getLogger("dossim").info(
        "%s: %s", entry.name, "already done" if finished else "playing"
    )
    if not finished:
        return execute(entry.study, entry.how)
    result = load(entry.folder.path)
    if entry.how.report and not entry.folder.has(REPORT):
        with entry.folder.locked():
            draw(result, entry.folder, report=True)
    return result


def write_index(
    path: Path, folder: Folder, entries: list[Entry], results: dict[str, Result], report: bool
) -> None:
    if not report:
        return
    from reports.views.html import render

    pages = {name: result._analysis.page for name, result in results.items()}
    studies = [(e.name, f"{e.folder.path.name}/{REPORT}", pages.get(e.name)) for e in entries]
    folder.write({INDEX: render(index_page(path.name, studies))[REPORT]})
