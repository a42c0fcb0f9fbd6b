"""Names a player together with whatever was done to them, so that no condition is hidden."""

import re
from collections import Counter
from collections.abc import Collection, Iterable, Sequence

from reports.measurement.changes import Change
from reports.measurement.figures import SKILLED
from reports.measurement.metrics import STRONG_WINS
from reports.measurement.players import handicaps_of
from reports.measurement.skill import is_skill_table
from reports.page import Cell, Prose
from reports.wording import counted, prose_list
from reports.words.additions import with_article
from reports.words.changes import changes_in_brief
from reports.words.figures import instead_of
from simulator.config.values import settings_text
from simulator.results.saved_study import Entrant, PlayedTable
from simulator.rules.options import Rules

COPY_NUMBER = re.compile(r" \(\d+\)$")  # "casual (2)"


def conditions_of(player: Entrant, without: Collection[str] = ()) -> str:
    """Describe a player's handicaps and changed settings, or return nothing if there are none.

    The settings in `without` are left out, for a study whose job is to change them. So is a
    player's pace, which bears on no result but the playing time and is stated with that.
    """
    if player.own_pace is not None:
        without = [*without, "pace"]
    handicaps = {key: int(n) for key, n in handicaps_of(player).items() if key not in without}
    changes = player.settings["changes"]
    parts = []
    if "head_start" in handicaps:
        parts.append(f"a head start of {counted(handicaps['head_start'], 'point')}")
    if "cards" in handicaps:
        parts.append(f"a hand of {counted(handicaps['cards'], 'card')}")
    if others := {key: v for key, v in changes.items() if key not in {*handicaps, *without}}:
        parts.append(settings_text(others))
    return prose_list(parts)


def full_name(player: Entrant, without: Collection[str] = ()) -> str:
    """Name a player in a sentence: "child (with a head start of 136 points)"."""
    return with_conditions(player.name, conditions_of(player, without))


def with_conditions(name: str, conditions: str) -> str:
    return f"{name} (with {conditions})" if conditions else name


def namesake_key(player: Entrant) -> tuple[str, str]:
    """Return what is the same for copies of one player, "child" and "child (2)", and no others."""
    return COPY_NUMBER.sub("", player.name), player.identity


def without_copies(players: Iterable[Entrant]) -> list[Entrant]:
    """Keep the first copy of each player. Those who play alike under two names are both kept."""
    first: dict[tuple[str, str], Entrant] = {}
    for player in players:
        first.setdefault(namesake_key(player), player)
    return list(first.values())


def distinct_names(players: Iterable[Entrant]) -> list[str]:
    return list(dict.fromkeys(player.name for player in without_copies(players)))


def entrant_cell(player: Entrant) -> Cell:
    """Make the cell that heads a player's row, with their conditions as its note."""
    conditions = conditions_of(player)
    return Cell(player.name, note=conditions and f"with {conditions}", player=player.name)


def players_phrase(table: PlayedTable) -> str:
    """Say who sits at a table: "tuned and 3 casual players", "an expert against 2 children"."""
    if is_skill_table(table):
        return f"{strong_name(table, 0)} against {rivals_phrase(table, 0)}"
    if table.tags.get("table") == SKILLED:
        return counted(len(table.players), "expert")
    return counted_players(table.players)


def counted_players(players: Sequence[Entrant]) -> str:
    """List some players, counting the copies of each."""
    copies = Counter(map(namesake_key, players))

    def count_of(player: Entrant) -> str:
        count, name = copies[namesake_key(player)], COPY_NUMBER.sub("", player.name)
        plural = "children" if name == "child" else f"{name} players"
        return with_conditions(name if count == 1 else f"{count} {plural}", conditions_of(player))

    return prose_list(map(count_of, without_copies(players)))


def strong_name(table: PlayedTable, place: int) -> str:
    """Name a strong player or team. At a skill table, whoever it is stands for an expert."""
    if is_skill_table(table):
        return "a team of experts" if table.rules.team_size > 1 else "an expert"
    return full_name(table.by_team.players[place // table.rules.team_size])


def rivals_phrase(table: PlayedTable, place: int) -> str:
    """Say whom a player or their team plays against: "3 casual players"."""
    size = table.rules.team_size
    rivals = [each for at, each in enumerate(table.players) if at // size != place // size]
    if not is_skill_table(table):
        return counted_players(rivals)
    if table.tags.get("table") == SKILLED:
        plan = "plan" if rivals[1:] else "plans"
        return f"{counted(len(rivals), 'careful player')} who never {plan} ahead"
    name = counted_players(rivals)
    return name if rivals[1:] else with_article(name if name == "child" else f"{name} player")


def evidence_phrase(change: Change, baseline_anchor: str = "") -> Prose:
    """Give a change in figures. One in skill is told as the strong player's wins, if it can be."""
    figures, strong = instead_of(change.quoted, baseline_anchor), change.case.strong
    if change.quoted.metric is not STRONG_WINS or not strong:
        return figures
    name, rivals = (
        strong_name(strong.table, strong.place),
        rivals_phrase(strong.table, strong.place),
    )
    return Prose(f"against {rivals}, {name} wins ", figures)


def table_phrase(table: PlayedTable, tables: Sequence[PlayedTable], baseline: Rules) -> str:
    """Name a table by its players, and by its rules if the study's tables differ in those."""
    return players_phrase(table) + rules_clause(table, tables, baseline)


def rules_clause(table: PlayedTable, tables: Sequence[PlayedTable], baseline: Rules) -> str:
    """Name a table's rules, after a space, if the study's tables differ in those."""
    if all(each.rules == baseline for each in tables):
        return ""
    return f" under {rules_name(table.rules, baseline)}"


def rules_name(rules: Rules, baseline: Rules) -> str:
    """Call a rule set by its name, or if it has none by its changes."""
    if rules == baseline:
        return f"the {'official' if baseline == Rules() else 'unchanged'} rules"
    return f"“{rules.name}”" if rules.name else changes_in_brief(baseline, rules)


def skill_notes(skill_tables: Iterable[PlayedTable]) -> list[str]:
    """Explain the skill tables in one sentence, or in none if there are none."""
    lineups = dict.fromkeys(
        f"{full_name(table.players[0])} against {full_name(table.players[table.rules.team_size])}"
        for table in skill_tables
    )
    if not lineups:
        return []
    return [
        "Where all players are alike, skill is measured in further games, with one expert or one "
        f"team of them among the rest. The strategies there are: {'; '.join(lineups)}."
    ]
