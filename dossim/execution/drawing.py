"""Writing what is made from a saved study into its folder: CSV tables, charts and the page."""

from dataclasses import replace
from pathlib import Path

from dossim.execution.identity import may_replace
from dossim.options import FilePath
from reports.analysis import Analysis
from reports.page import Block, Chart, Link, Page, Section
from reports.studies import analyse
from reports.views.csv_files import csv_bytes
from simulator.errors import InputError
from simulator.results.folders import BRIEF, INDEX, REPORT, Folder
from simulator.results.saved_study import SavedStudy
from simulator.running.pools import usable_cores


def analysis_of(study: SavedStudy) -> Analysis:
    analysis = analyse(study)
    analysis = replace(analysis, page=placed_in_batch(analysis.page, study))
    return analysis if study.complete else marked_incomplete(analysis)


def placed_in_batch(page: Page, study: SavedStudy) -> Page:
    """Give the page of a batch's study its name, and a link to the index."""
    output = study.output
    if "batch_study" not in output:
        return page
    file_name, _, folder_name = output["batch_study"].rpartition(": ")
    back = Link(f"All the studies of {file_name}", f"../{INDEX}")
    return replace(page, name=output.get("batch_name", folder_name), back=back)


def marked_incomplete(analysis: Analysis) -> Analysis:
    """Mark every table and chart as incomplete, since they travel without their page."""

    def marked(block: Block) -> Block:
        if isinstance(block, Chart):
            return replace(block, title=f"Incomplete: {block.title}")
        return block

    frames = {name: frame.assign(complete=False) for name, frame in analysis.frames.items()}
    page = analysis.page
    sections = [Section(each.title, [*map(marked, each.blocks)]) for each in page.sections]
    page = replace(page, lead=[*map(marked, page.lead)], sections=sections)
    return replace(analysis, frames=frames, page=page)


def draw(analysis: Analysis, folder: Folder, report: bool, workers: int | None = None) -> None:
    """Write the CSV tables, any rule files and, if `report`, the charts and the pages."""
    files = {f"tables/{name}.csv": csv_bytes(frame) for name, frame in analysis.frames.items()}
    files |= {name: text.encode() for name, text in analysis.rule_files.items()}
    if report:
        from reports.views.html import render, render_brief

        # A study may have been copied out of its batch.
        has_index = INDEX in Folder(folder.path.resolve().parent).ours()
        page = analysis.page if has_index else replace(analysis.page, back=None)
        if analysis.brief:
            files[BRIEF] = render_brief(analysis.brief)
            to_send = f"The file {BRIEF} sums this up on a page that you can send."
            page = replace(page, next_step=f"{page.next_step} {to_send}")
        files |= render(page, min(workers or usable_cores(), usable_cores()))
        files[REPORT] = files.pop(REPORT)  # Last, so that a folder which has it has everything.
    folder.write(files)


def is_drawn(analysis: Analysis, folder: Folder, report: bool) -> bool:
    names = [REPORT] if report else [f"tables/{name}.csv" for name in analysis.frames]
    return all(map(folder.has, [*names, *analysis.rule_files]))


def save_and_draw(
    study: SavedStudy, analysis: Analysis, directory: FilePath, overwrite: bool
) -> Path:
    """Put a study that has been played into a folder, and return the path of its page."""
    folder = Folder(directory)
    if analysis.rule_files or analysis.page.next_command:  # Their commands name the folder.
        analysis = analysis_of(replace(study, output=study.output | {"directory": str(directory)}))
    with folder.locked():
        earlier = folder.claim(lambda saved: may_replace(saved, study), overwrite)
        if earlier and earlier.complete and not study.complete:
            raise InputError(f"{folder.path} holds this study finished. Choose another folder.")
        folder.save_result(study, analysis.summary)
        draw(analysis, folder, report=True)
    return folder.path / REPORT
