"""Writes each of a design's best candidates as a rule file."""

import textwrap
from dataclasses import astuple
from pathlib import PurePath

from reports.measurement.players import handicaps_of
from reports.measurement.targets import SURELY
from reports.studies.design.candidates import Candidate, Design
from reports.words.targets import targets_phrase
from simulator.invocation import command_line
from simulator.results.pace import Pace
from simulator.results.saved_study import PlayedTable, SavedStudy
from simulator.rules.files import short_rule_file
from simulator.rules.options import is_rule

PACE_FLAGS = ("--pace", "--round-pace", "--card-pace")  # In the order of a Pace's fields.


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
    arguments = study.arguments
    wants = [word for target in arguments["want"] for word in ("--want", target)]
    skilled = ["--skilled", arguments["skilled"]] if arguments["skilled"] else []
    checks = []
    for table in (case.table for case in candidate.cases):
        sweep = ["sweep", f"players={len(table.players)}", "--rules"]
        options = [*seat_words(table), *wants, *skilled, *pace_words(study.pace)]
        checks.append(f"  {command_line([*sweep, path_of(study, candidate), *options])}")
    sheet = sheet_command(study, candidate)
    remarks = [*textwrap.wrap(about, 94), *checks, "To print them:", f"  {sheet}"]
    # A table's rules are saved without their description, and the study's with it.
    changes = {key: value for key, value in candidate.changes.items() if is_rule(key)}
    rules = study.rules.replace(name=f"Design {candidate.name.removesuffix('.toml')}", **changes)
    return short_rule_file(rules, remarks)


def path_of(study: SavedStudy, candidate: Candidate) -> PurePath:
    return PurePath(study.output.get("directory", ""), candidate.name)


def seat_words(table: PlayedTable) -> list[str]:
    return [word for player in table.players for word in ("--play", player.spec)]


def sheet_command(study: SavedStudy, candidate: Candidate) -> str:
    """Write the command that makes a candidate's rule sheet."""
    is_special = candidate.table_changes or any(map(handicaps_of, candidate.table.players))
    seats = seat_words(candidate.table) if is_special else []
    path = path_of(study, candidate)
    return command_line(
        ["rules", path, "--sheet", path.with_name(f"sheet-{path.stem}.html"), *seats]
    )


def pace_words(pace: Pace) -> list[str]:
    """Write the options that give a pace, leaving out what is usual."""
    parts = zip(PACE_FLAGS, astuple(pace), astuple(Pace()), strict=True)
    return [word for flag, own, usual in parts if own != usual for word in (flag, f"{own:g}")]
