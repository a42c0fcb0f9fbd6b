"""What a study returns."""

import copy
import io
import os
from dataclasses import replace
from functools import cached_property
from pathlib import Path
from typing import Any

from reports.analysis import Analysis
from reports.page import Block, Chart, Section
from reports.studies import analyse
from reports.views.csv_files import csv_bytes
from simulator.errors import InputError
from simulator.results.folders import REPORT, RESULT, Folder, reading_saved
from simulator.results.saved_study import SavedStudy
from simulator.results.tags import Json
from simulator.rules.options import Rules


class Result:
    """A study's findings and tables. Each name in `tables` is also an attribute: a DataFrame."""

    def __init__(self, record: SavedStudy) -> None:
        self._record = record

    @cached_property
    def _analysis(self) -> Analysis:
        analysis = analyse(self._record)
        return analysis if self.complete else marked_incomplete(analysis)

    @property
    def seed(self) -> int:
        return self._record.seed

    @property
    def rules(self) -> Rules:
        return self._record.rules

    @property
    def complete(self) -> bool:
        """False for a study that was interrupted."""
        return self._record.complete

    @property
    def findings(self) -> list[str]:
        """The answer in plain sentences, after any warnings."""
        return [*self._analysis.page.warnings, *self._analysis.page.findings]

    @property
    def tables(self) -> dict[str, Any]:
        return dict(self._analysis.frames)

    def to_dict(self) -> Json:
        """What --json prints."""
        return copy.deepcopy(self._record.header() | self._analysis.summary)

    def report(self, directory: str | os.PathLike[str], *, overwrite: bool = False) -> Path:
        """Save the results in a folder, with CSV tables, PNG charts and the page it returns."""
        folder = Folder(directory)
        with folder.locked():
            earlier = folder.claim(self._record, overwrite)
            if earlier and earlier.complete and not self.complete:
                raise InputError(f"{folder.path} holds this study finished. Choose another folder.")
            folder.save_result(self._record, self._analysis.summary)
            draw(self, folder, report=True)
        return folder.path / REPORT

    def __getattr__(self, name: str) -> Any:
        if name.startswith("_") or name not in self.tables:
            known = "" if name.startswith("_") else f" Its tables are: {', '.join(self.tables)}."
            raise AttributeError(f"The result has no {name!r}.{known}")
        return self.tables[name]

    def __dir__(self) -> list[str]:
        return [*super().__dir__(), *self.tables]

    def __repr__(self) -> str:
        from reports.views import terminal

        text = io.StringIO()
        terminal.show(self._analysis.page, text)
        return text.getvalue()

    def _repr_html_(self) -> str:
        from reports.views.html import fragment

        return fragment(self._analysis.page)


def marked_incomplete(analysis: Analysis) -> Analysis:
    """Tables and charts travel without their page, so each must say so for itself."""

    def marked(block: Block) -> Block:
        if isinstance(block, Chart):
            return replace(block, title=f"Incomplete: {block.title}")
        return block

    frames = {name: frame.assign(complete=False) for name, frame in analysis.frames.items()}
    sections = [Section(each.title, [*map(marked, each.blocks)]) for each in analysis.page.sections]
    return replace(analysis, frames=frames, page=replace(analysis.page, sections=sections))


def draw(result: Result, folder: Folder, report: bool) -> None:
    """Write what is made from the saved results: the tables, and perhaps the charts and page."""
    files = {f"tables/{name}.csv": csv_bytes(frame) for name, frame in result.tables.items()}
    if report:
        from reports.views.html import render

        files |= render(result._analysis.page)
        files[REPORT] = files.pop(REPORT)  # Last, so that a folder which has it has everything.
    folder.write(files)


def is_drawn(result: Result, folder: Folder, report: bool) -> bool:
    names = [REPORT] if report else [f"tables/{name}.csv" for name in result.tables]
    return all(map(folder.has, names))


def load(directory: str | os.PathLike[str]) -> Result:
    """Open a results folder. Nothing in it is ever run."""
    folder = Folder.of_results(directory)
    record = folder.best()
    record.output["directory"] = str(folder.path)
    result = Result(record)
    with reading_saved(folder.path / RESULT):
        result.to_dict()  # A damaged file should fail here, where the message can name it.
    return result
