"""What a study returns. Its parts import what they need, so that `import dossim` stays quick."""

import copy
import io
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

from dossim.kinds import kind_named
from dossim.options import FilePath
from simulator.rules.options import Rules

if TYPE_CHECKING:
    import pandas as pd

    from reports.analysis import Analysis
    from simulator.results.saved_study import SavedStudy
    from simulator.results.tags import Json


class Result:
    """A study's findings and tables. Each name in `tables` is also an attribute: a DataFrame."""

    def __init__(self, study: "SavedStudy") -> None:
        self._study = study

    @cached_property
    def _analysis(self) -> "Analysis":
        from dossim.execution.drawing import analysis_of

        return analysis_of(self._study)

    @property
    def seed(self) -> int:
        return self._study.seed

    @property
    def rules(self) -> Rules:
        return self._study.rules

    @property
    def complete(self) -> bool:
        """False for a study that was interrupted."""
        return self._study.complete

    @property
    def findings(self) -> list[str]:
        """The answer in plain sentences, after any warnings."""
        page = self._analysis.page
        return [str(each) for each in (*page.warnings, *page.findings)]

    @property
    def tables(self) -> dict[str, "pd.DataFrame"]:
        return dict(self._analysis.frames)

    def to_dict(self) -> "Json":
        """Return what --json prints."""
        return copy.deepcopy(self._study.header() | self._analysis.summary)

    def report(self, directory: FilePath, *, overwrite: bool = False) -> Path:
        """Save the results in a folder, with CSV tables and PNG charts. Return the page's path."""
        from dossim.execution.drawing import save_and_draw

        return save_and_draw(self._study, self._analysis, directory, overwrite)

    def __getattr__(self, name: str) -> "pd.DataFrame":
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


def load(directory: FilePath) -> Result:
    """Open a results folder. Nothing in it is ever run."""
    from simulator.results.folders import RESULT, Folder
    from simulator.results.result_files import explaining_damage

    folder = Folder.of_results(directory)
    study = folder.study_to_show()
    study.output["directory"] = str(folder.path)
    result = Result(study)
    with explaining_damage(folder.path / RESULT):
        kind_named(study.kind).saved_options(study.arguments)
        result.to_dict()  # A damaged file should fail here, where the message can name it.
    return result
