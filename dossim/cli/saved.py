"""The commands that work from a file or a results folder: `batch`, `resume` and `report`."""

from pathlib import Path

import click

from dossim.cli.output import call, print_json, show
from dossim.studies import flags

DIRECTORY = click.Argument(["directory"], metavar="DIR")


@click.command(
    short_help="Run the studies listed in a TOML file.",
    params=[click.Argument(["file"]), *flags.FOLDER, *flags.RUNNING],
)
def batch(**given: object) -> None:
    """Run the studies listed in a TOML file. Running it again skips what is finished and unchanged.

    The results go by default to dossim-results/NAME beside the file.
    """
    from dossim.batches import playing

    results = call(playing.batch, given)
    folder = Path(str(given["out"] or playing.default_folder(Path(str(given["file"])))))
    if given["as_json"]:
        studies = [{"name": name} | result.to_dict() for name, result in results.items()]
        print_json({"studies": studies, "output": {"directory": str(folder)}})
        return
    for result in results.values():
        show(result, as_json=False, drawn=not given["no_report"])
        click.echo()
    click.echo(f"Results: {folder}" if given["no_report"] else f"Index: {folder / 'index.html'}")


@click.command(
    short_help="Finish an interrupted study.", params=[DIRECTORY, *flags.RUNNING, flags.UNCOMPILED]
)
def resume(**given: object) -> None:
    """Finish an interrupted study. The result is exactly that of an unbroken one."""
    from dossim import resuming

    show(call(resuming.resume, given), bool(given["as_json"]), drawn=not given["no_report"])


@click.command(short_help="Draw a saved study again.", params=[DIRECTORY, flags.JSON])
def report(directory: str, as_json: bool) -> None:
    """Draw a saved study again, from its results alone."""
    from dossim.running.results.drawing import draw
    from dossim.running.results.loading import load
    from simulator.results.folders import Folder

    folder = Folder.of_results(directory)
    with folder.locked():
        result = load(folder.path)
        draw(result._analysis, folder, report=True)
    show(result, as_json, drawn=True)
