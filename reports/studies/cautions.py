"""Tells the reader what limits the results: an interruption, stalled games or assumed players."""

from collections.abc import Iterable, Sequence

from reports.studies.tables import total_games
from reports.wording import counted, prose_list
from simulator.config.values import plain_word
from simulator.results.saved_study import PlayedTable, SavedStudy

MODELS_OF_PEOPLE = ("child", "casual")
# Below this share of finished games, lengths and wins describe the limits and not the game.
MIN_FINISHED_SHARE = 0.9


def too_many_stalls(unfinished_share: float) -> bool:
    """Say whether so many games stalled that the other figures mostly reflect the limits."""
    return unfinished_share > 1 - MIN_FINISHED_SHARE


def incomplete_warnings(study: SavedStudy) -> list[str]:
    """Warn that a study was stopped early, if it was, and say how to finish it."""
    if study.complete:
        return []
    games = total_games(study.tables)
    after_games = f" after {counted(games, 'game')}" if games else ""
    folder = str(study.output.get("directory") or "DIR")
    if " " in folder:
        folder = f'"{folder}"'
    return [
        f"This study is incomplete: it was stopped{after_games}, and what follows rests on the "
        f"part that was played. To finish it, run: dossim resume {folder}"
    ]


def stall_warnings(tables: Sequence[PlayedTable]) -> list[str]:
    """Warn that some games ended with no winner, if any did."""
    stalled = sum(int(table.tally["game.unfinished"].sum()) for table in tables)
    if not stalled:
        return []
    return [
        f"{stalled:,} of {counted(total_games(tables), 'game')} reached turn_limit or round_limit "
        "and ended with no winner. Unfinished games still count as games, so win rates add up to "
        "less than 100% and lengths are understated."
    ]


def people_caution(tables: Iterable[PlayedTable]) -> str:
    """Say that the players who stand in for people are assumptions, or nothing if none played."""
    used = {plain_word(player.spec.split(":")[0]) for table in tables for player in table.players}
    models = [name for name in MODELS_OF_PEOPLE if name in used]
    if not models:
        return ""
    if len(models) == 1:
        return f"The {models[0]} player is an assumption about people, not a measurement of them."
    return (
        f"The {prose_list(models)} players are assumptions about people, not measurements of them."
    )
