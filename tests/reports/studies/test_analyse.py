"""What holds for every kind of study: how it is found, read and reported when empty."""

import subprocess
import sys

import pytest

from simulator.errors import InputError
from simulator.results.saved_study import SavedStudy
from tests.reports.synthetic import (
    checked_analysis,
    study_of,
)


@pytest.mark.parametrize(
    "kind", ["tournament", "compare", "cards", "sweep", "handicap", "tune", "advise"]
)
def test_a_study_stopped_before_its_first_game(kind):
    analysis = checked_analysis(study_of(kind, [], complete=False, table_size=4))
    assert "dossim resume DIR" in analysis.page.warnings[0]
    assert all(frame.empty for frame in analysis.frames.values())


def test_a_kind_from_a_file_cannot_choose_what_is_imported():
    with pytest.raises(InputError, match="kind of study"):
        checked_analysis(SavedStudy("closing", {}))


def test_heavy_libraries_stay_out():
    script = (
        "import sys, reports.page, reports.wording, reports.studies.run.saved;"
        "assert not {'pandas', 'scipy', 'numba', 'matplotlib'} & {*sys.modules};"
        "import reports.studies.run.report; assert not {'scipy', 'matplotlib'} & {*sys.modules}"
    )
    subprocess.run([sys.executable, "-c", script], check=True)
