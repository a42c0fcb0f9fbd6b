"""Says what limits the results: an interruption, an idle head start, assumed people."""

from collections.abc import Iterable, Sequence

from reports.metrics import has_several_rounds
from reports.studies.naming import HANDICAPS, distinct_names, handicaps_of
from reports.studies.tables import total_games
from reports.wording import counted, prose_list
from simulator.invocation import command_line
from simulator.results.saved_study import Entrant, PlayedTable, SavedStudy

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
    resume = command_line(["resume", study.output.get("directory") or "DIR"])
    return [
        f"This study is incomplete: it was stopped{after_games}, and what follows rests on the "
        f"part that was played. To finish it, run: {resume}"
    ]


def head_start_warnings(tables: Sequence[PlayedTable]) -> list[str]:
    """Warn of each head start that was given at a table where one round settles the game."""
    warnings = (
        idle_head_start_warning(name, table.rules.single_round)
        for table in tables
        if table.tally.deals and first_out_wins(table)
        for name in distinct_names(p for p in table.players if "head_start" in handicaps_of(p))
    )
    return list(dict.fromkeys(warnings))


def first_out_wins(table: PlayedTable) -> bool:
    """Say whether every game went to the winner of its first round, whatever the head starts."""
    rules = table.rules
    only_winners_score = rules.scoring != "own-hand" and all(e.do != "score" for e in rules.effects)
    to_target = only_winners_score and not rules.rounds
    return rules.single_round or (to_target and not has_several_rounds(table))


def idle_head_start_warning(name: str, single_round: bool) -> str:
    """Explain why a player's head start cannot win them a game."""
    why = "cannot make up for losing a round at a table where every game ends after the first"
    if single_round:
        why = "does not count with single_round=true, since the first player out wins the game"
    return f"The head start of {name} {why}. To help them, deal them fewer cards."


def makes_mistakes(player: Entrant) -> bool:
    """Say whether a player has a trait that imitates a person's mistakes."""
    traits = player.settings["traits"]
    return any(value for key, value in traits.items() if key not in (*HANDICAPS, "pace"))


def people_caution(tables: Iterable[PlayedTable]) -> str:
    """Say that the players who stand in for people are assumptions, or nothing if none played."""
    names = prose_list(distinct_names(p for t in tables for p in t.players if makes_mistakes(p)))
    if not names:
        return ""
    return f"The mistakes of {names} are assumptions about people, not measurements of them."
