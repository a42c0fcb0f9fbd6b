"""Writes each of a design's best candidates as a rule file."""

import textwrap
from pathlib import PurePath

from reports.measurement.players import handicaps_of
from reports.measurement.targets import SURELY
from reports.studies.design.candidates import Candidate, Design
from reports.words.targets import targets_phrase
from simulator.invocation import command_line
from simulator.results.pace import Pace
from simulator.results.saved_study import SavedStudy
from simulator.rules.files import short_rule_file

PACE_FLAGS = {
    "--pace": "turn_seconds",
    "--round-pace": "round_seconds",
    "--card-pace": "card_seconds",
}


def rule_files(study: SavedStudy, design: Design) -> dict[str, str]:
    """Return the text of each file, by its name."""
    return {each.name: rule_file(study, design, each) for each in design.best}


def rule_file(study: SavedStudy, design: Design, candidate: Candidate) -> str:
    """Write a candidate's rules, under comments that give the targets and how to check them."""
    verdict = "met" if candidate.status == SURELY else "were not shown to meet or to miss"
    about = (
        f"Found by `dossim design`. On fresh deals, these rules {verdict} what was wanted: "
        f"{targets_phrase(design.targets)}. To check them with the same players and paces, from "
        "the folder in which dossim was run:"
    )
    path, seats = path_of(study, candidate), seat_words(candidate)
    arguments = study.arguments
    wants = [word for target in arguments["want"] for word in ("--want", target)]
    skilled = ["--skilled", arguments["skilled"]] if arguments["skilled"] else []
    options: list[str | PurePath] = [
        "--rules",
        path,
        *seats,
        *wants,
        *skilled,
        *pace_words(study.pace),
    ]
    check = command_line(["sweep", f"players={len(candidate.specs)}", *options])
    sheet = sheet_command(study, candidate)
    remarks = [*textwrap.wrap(about, 94), f"  {check}", "To print them:", f"  {sheet}"]
    rules = candidate.table.rules.replace(name=f"Design {candidate.name.removesuffix('.toml')}")
    return short_rule_file(rules, remarks)


def path_of(study: SavedStudy, candidate: Candidate) -> PurePath:
    return PurePath(study.output.get("directory", ""), candidate.name)


def seat_words(candidate: Candidate) -> list[str]:
    return [word for spec in candidate.specs for word in ("--play", spec)]


def sheet_command(study: SavedStudy, candidate: Candidate) -> str:
    """Write the command that makes a candidate's rule sheet."""
    is_special = candidate.table_changes or any(map(handicaps_of, candidate.table.players))
    seats = seat_words(candidate) if is_special else []
    path = path_of(study, candidate)
    return command_line(
        ["rules", path, "--sheet", path.with_name(f"sheet-{path.stem}.html"), *seats]
    )


def pace_words(pace: Pace) -> list[str]:
    """Write the options that give a pace, leaving out what is usual."""
    unusual = (flag for flag, part in PACE_FLAGS.items() if vars(pace)[part] != vars(Pace())[part])
    return [word for flag in unusual for word in (flag, f"{vars(pace)[PACE_FLAGS[flag]]:g}")]
