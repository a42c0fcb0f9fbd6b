"""Opening a saved study as a result."""

from dossim.argument_types import FilePath
from dossim.running.results.result import Result
from simulator.results.folders import RESULT, Folder
from simulator.results.result_files import explaining_damage


def load(directory: FilePath) -> Result:
    """Open a results folder. Nothing in it is ever run."""
    folder = Folder.of_results(directory)
    study = folder.study_to_show()
    study.output["directory"] = str(folder.path)
    result = Result(study)
    with explaining_damage(folder.path / RESULT):
        result.to_dict()  # A damaged file should fail here, where the message can name it.
    return result
