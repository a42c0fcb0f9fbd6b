"""What every study's analysis shares: its warnings, and the sections that close its page."""

from collections.abc import Iterable, Sequence
from dataclasses import replace

import pandas as pd

from reports.analysis import Analysis
from reports.frames import plain
from reports.metrics import paces
from reports.page import Block, Cell, Code, Grid, Page, Section
from reports.studies.clauses import WhenRules
from reports.wording import counted, player_cell, prose_list
from simulator.config.values import plain_word, written
from simulator.results.saved_study import PlayedTable, SavedStudy
from simulator.results.tags import Json
from simulator.rules.options import OPTIONS, Rules, differences

NOTHING_PLAYED = "No games have been played yet, so there is nothing to report."
INTERVALS = "Ranges are 95% intervals."
MODELS_OF_PEOPLE = ("child", "casual")
# Below this share of finished games, lengths and wins describe the limits and not the game.
MOSTLY_FINISHED = 0.9
METHOD = (
    "Each deal is played once for every rotation of the seats, so that nobody has better cards or "
    "a better seat; where all players are alike, each game has a deal of its own. Ranges are 95% "
    "intervals that treat the deal, not the game, as the unit of luck. Tables that are compared "
    "play the same deals. Unfinished games count as games that nobody won."
)


def conclude(
    record: SavedStudy,
    page: Page,
    summary: Json,
    frames: dict[str, pd.DataFrame],
    *,
    method: Sequence[str] = (),
    tables: Sequence[PlayedTable] | None = None,
) -> Analysis:
    """Complete a study's own page, summary and frames. `tables` are those that a reader sees."""
    tables = record.tables if tables is None else tables
    when = WhenRules.at(tables)
    sections = [
        *page.sections,
        Section("How often each when rule applied", when.blocks()),
        Section("The players", players_blocks(tables)),
        Section("The rules", rules_blocks(record)),
        Section("Method", [METHOD, *method, *reproduction(record)]),
    ]
    warnings = [*incomplete(record), *unfinished(tables), *page.warnings, *when.warnings()]
    if when.rows:
        summary = summary | {"when_rules": when.rows}
        frames = frames | {"when_rules": when.frame()}
    page = replace(page, sections=[s for s in sections if s.blocks], warnings=warnings)
    return Analysis(plain(summary | {"findings": page.findings}), frames, page)


def games_in(tables: Iterable[PlayedTable]) -> int:
    return sum(table.tally.games for table in tables)


def first_played(record: SavedStudy, **tags: object) -> PlayedTable | None:
    return next((table for table in record.tagged(**tags) if table.tally.deals), None)


def incomplete(record: SavedStudy) -> list[str]:
    if record.complete:
        return []
    games = games_in(record.tables)
    stopped = f" after {counted(games, 'game')}" if games else ""
    folder = str(record.output.get("directory") or "DIR")
    folder = f'"{folder}"' if " " in folder else folder
    return [
        f"This study is incomplete: it was stopped{stopped}, and what follows rests on the part "
        f"that was played. To finish it, run: dossim resume {folder}"
    ]


def unfinished(tables: Sequence[PlayedTable]) -> list[str]:
    stalled = sum(int(table.tally["game.unfinished"].sum()) for table in tables)
    if not stalled:
        return []
    return [
        f"{stalled:,} of {counted(games_in(tables), 'game')} reached turn_limit or round_limit "
        "and ended with no winner. Unfinished games still count as games, so win rates add up to "
        "less than 100% and lengths are understated."
    ]


def assumptions(tables: Iterable[PlayedTable]) -> str:
    """A caution, if any player stands in for a person."""
    used = {plain_word(player.spec.split(":")[0]) for table in tables for player in table.players}
    models = [name for name in MODELS_OF_PEOPLE if name in used]
    if len(models) == 1:
        return f"The {models[0]} player is an assumption about people, not a measurement of them."
    claim = "players are assumptions about people, not measurements of them."
    return f"The {prose_list(models)} {claim}" if models else ""


def setting(key: str, value: object) -> str:
    return f"{key}={written(value)}"


def rules_phrase(record: SavedStudy) -> str:
    changed = differences(Rules(), record.rules)
    name = record.arguments.get("rules_name")
    if not changed:
        return "official rules"
    if name and name != "official":
        return f"rules: {name}"
    if len(changed) > 3:
        return f"official rules with {len(changed)} changes"
    return f"official rules with {prose_list(setting(*item) for item in changed.items())}"


def subtitle(record: SavedStudy, *parts: str, games: str = "", rules_as: str = "") -> str:
    if record.tables and not games:
        games = counted(games_in(record.tables), "game")
    rules = rules_as + rules_phrase(record)
    return " · ".join(filter(None, [*parts, games, rules, f"seed {record.seed}"]))


def pace_phrase(record: SavedStudy) -> str:
    turn, between = paces(record)
    return f"{turn:g} seconds a turn and {between:g} seconds to deal and score each round"


def pace_note(record: SavedStudy) -> str:
    return f"Playing time assumes {pace_phrase(record)}; --pace and --round-pace change that."


def skill_note(record: SavedStudy) -> list[str]:
    """Who the strong player is, where that takes a table of its own."""
    pairs = dict.fromkeys(
        f"one {table.players[0].name} among {table.players[1].spec} players"
        + (f" for {table.tags['table']} tables" if "table" in table.tags else "")
        for table in record.tagged(role="skill")
    )
    said = "Where all players are alike, reward for skill is measured at a further table"
    return [f"{said}: {'; '.join(pairs)}."] if pairs else []


def players_blocks(tables: Sequence[PlayedTable]) -> list[Block]:
    described: dict[str, list[Cell]] = {}
    for table in tables:
        for player in table.players:
            given = f"Given as {player.spec}" * (player.spec != player.name)
            about = Cell(player.about or "(no description)", note=given)
            described.setdefault(player.spec, [player_cell(player.name), about])
    rows = list(described.values())
    return [Grid("Who they are", ["Name", "Play"], rows, assumptions(tables))] * bool(rows)


def rules_blocks(record: SavedStudy) -> list[Block]:
    changed = differences(Rules(), record.rules)
    rows = [
        [
            Cell(key, note=OPTIONS[key].meaning, strong=key in changed),
            Cell(written(value), strong=key in changed),
            Cell(written(OPTIONS[key].default)),
        ]
        for key, value in sorted(
            record.rules.to_dict().items(), key=lambda kv: kv[0] not in changed
        )
    ]
    title = "The baseline rules" if record.kind in ("compare", "sweep") else "The rules played"
    caption = (
        f"These differ from the official rules in {prose_list(changed)}."
        if changed
        else "These are the official rules."
    )
    return [Grid(title, ["Option", "Value", "Official"], rows, caption)]


def reproduction(record: SavedStudy) -> list[Block]:
    blocks: list[Block] = [
        f"The seed was {record.seed}. With engine version {record.engine}, the same seed gives the "
        "same results on any machine."
    ]
    if command := record.output.get("command"):
        blocks.append(Code("To reproduce this study", str(command)))
    return blocks
