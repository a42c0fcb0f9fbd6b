"""Figures for the worked study, from the very commands on its page."""

import re
import shlex
import shutil
import subprocess
import sys
from collections.abc import Iterable
from functools import cache
from pathlib import Path
from tempfile import TemporaryDirectory

import dossim
from figures.common import DOCS, percent, run, table
from reports.measurement.figures import TYPICAL
from simulator.config.values import written
from simulator.results.tags import Json

EDITIONS = DOCS / "complaint-to-edition.md"
COMPLAINTS = {
    "dead_row_turns": "{:.1%}",
    "turns_with_hit": "{:.0%}",
    "sums_per_turn": "{:.2f}",
    "short_rounds": "{:.1%}",
    "minutes": "{:.1f}",
}


@cache
def workshop() -> TemporaryDirectory[str]:
    """Make a folder for the worked study's results, which lasts until the script ends."""
    folder = TemporaryDirectory()
    shutil.copytree(DOCS.parent / "examples", Path(folder.name, "examples"))
    return folder


@cache
def edition(out: str) -> Json:
    """Run the very command of the worked study that has this --out, and return its result."""
    page = EDITIONS.read_text("utf-8").replace("\\\n", " ")
    (command,) = re.findall(rf"^dossim .* --out {out}\b.*", page, re.MULTILINE)
    for earlier in re.findall(r"(\w+)/1\.toml", command):
        edition(earlier)
    subprocess.run([sys.executable, "-m", *shlex.split(command)], cwd=workshop().name, check=True)
    return dossim.load(Path(workshop().name, out)).to_dict()


def changes_in(changes: Json) -> str:
    return ", ".join(f"`{key}={written(value)}`" for key, value in changes.items())


def complaints_table(rows: Iterable[tuple[str, Json]]) -> str:
    """Set some results, or some of a design's candidates, against the complaints."""
    figures = [
        [name, *(form.format(own["metrics"][key]["value"]) for key, form in COMPLAINTS.items())]
        for name, own in rows
    ]
    return table(["rules", *(f"`{name}`" for name in COMPLAINTS)], figures)


def complaints() -> str:
    rows = [("official", edition("official")), ("`party.toml`", edition("party")["baseline"])]
    return complaints_table(rows)


def party_editions() -> str:
    best = edition("party")["best"]
    return complaints_table(
        (f"`{each['name']}`: {changes_in(each['changes'])}", each) for each in best
    )


def party_verdicts() -> str:
    """Quote the sentences on the targets, and tabulate skill, for which they leave no room."""
    pitch = edition("pitch")
    on_targets = "\n".join(f"> - {finding}" for finding in pitch["findings"][:2])
    skill = [row for row in pitch["changes"] if (row["metric"], row["table"]) == ("skill", TYPICAL)]
    rows = [("official", skill[0]["before"]), *((row["variant"], row["after"]) for row in skill)]
    figures = ((name, percent(estimate)) for name, estimate in rows)
    return f"{on_targets}\n\n{table(['rules', '`skill`, against casual players'], figures)}"


def family_table(rows: Iterable[tuple[str, Json]]) -> str:
    times = ("minutes", "long_game_minutes")
    figures = [
        [
            name,
            *(f"{player['win_rate']['value']:.0%}" for player in own["players"]),
            *(f"{own['metrics'][key]['value']:.1f}" for key in times),
        ]
        for name, own in rows
    ]
    winners = [f"{who} wins" for who in ("younger child", "elder child", "parent")]
    return table(["changes", *winners, *(f"`{key}`" for key in times)], figures)


def family_handicap() -> str:
    helped = edition("even")["players"]
    usual = {"head_start": 0, "cards": dossim.Rules().hand_size}
    changes = {
        f"{number}.{key}": player[key]
        for number, player in enumerate(helped, 1)
        for key in usual
        if player[key] != usual[key]
    }
    played = run([each["player"] for each in helped], 20_000)
    return family_table([("none", edition("average")["baseline"]), (changes_in(changes), played)])


def best_of(design: Json) -> str:
    first = design["best"][0]
    return family_table([(changes_in(first["changes"]), first)])


def family_average() -> str:
    overrun = next(each for each in edition("average")["findings"] if "runs over" in each)
    return f"{best_of(edition('average'))}\n\n> {overrun}"


def family_edition() -> str:
    return best_of(edition("family"))
