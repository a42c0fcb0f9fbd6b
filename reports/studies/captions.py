"""The subtitle, captions and small print that the reports of several studies share."""

from collections.abc import Iterable, Sequence

from reports.measurement.players import HANDICAPS
from reports.measurement.skill import is_skill_table
from reports.studies.naming import full_name, without_copies
from reports.studies.tables import total_games
from reports.wording import counted, prose_list
from reports.words.changes import rule_changes
from simulator.config.values import written
from simulator.results.saved_study import Entrant, PlayedTable, SavedStudy
from simulator.rules.options import Rules

NOTHING_PLAYED = "No games have been played yet, so there is nothing to report."
INTERVALS_NOTE = "Each range is where the true figure lies, 19 times out of 20."
RATINGS_NOTE = (
    "Ratings are on the Elo scale and average 0: a lead of 100 is worth about 64 wins to 36, and "
    "a lead of 400 is worth 10 to 1."
)
TEAMS_NOTE = (
    "Teams are made of the players in the order given, and partners sit evenly apart. Each partner "
    "is credited with all that the team wins."
)
MAX_RULES_SPELT_OUT = 3  # More changes than this are counted or named, and not listed.


def subtitle(study: SavedStudy, *parts: str, games: str = "", rules_prefix: str = "") -> str:
    """Write a page's subtitle: any `parts`, and then the games, the rules and the seed.

    `games` replaces the plain count of the games played.
    """
    if study.tables and not games:
        games = counted(total_games(study.tables), "simulated game")
    rules = rules_prefix + rules_phrase(study)
    again = f"to get the same games again, add --seed {study.seed}"
    if "batch_study" in study.output:
        again = f"to get the same games again, give it seed = {study.seed} in the batch file"
    return " · ".join(part for part in [*parts, games, rules, again] if part)


def rules_phrase(study: SavedStudy) -> str:
    """Describe a study's rules briefly: by their name, or by how they differ from the official."""
    changed = rule_changes(Rules(), study.rules)
    name = study.output.get("rules_title", study.rules.name)
    if not changed:
        return "official rules"
    if name and name != "official":
        return f"rules: {name}"
    if len(changed) > MAX_RULES_SPELT_OUT:
        return f"official rules with {len(changed)} changes"
    return f"official rules with {prose_list(change.phrase for change in changed)}"


def setting_text(key: str, value: object) -> str:
    """Write one setting as a user would type it: "hand_size=5"."""
    return f"{key}={written(value, key)}"


def pace_phrase(study: SavedStudy, players: Sequence[Entrant] | None = None) -> str:
    """Say how long each part of a game is taken to last, with any players' own paces."""
    pace = study.pace
    if players is None:
        players = [player for table in study.tables for player in table.players]
    own: dict[str, set[float]] = {}
    for player in players:
        if player.own_pace is not None:
            own.setdefault(player.name, set()).add(player.own_pace)
    turns = [f"{seconds_text(*paces)} a turn for {name}" for name, paces in own.items()]
    if not own or any(player.own_pace is None for player in players):
        turns.append(f"{seconds_text(pace.turn_seconds)} {'for anyone else' if own else 'a turn'}")
    is_parted = any(table.tally["player.cards_parted"].any() for table in study.tables)
    handled = "played, laid, drawn or parted with" if is_parted else "played, laid or drawn"
    card = f"{seconds_text(pace.card_seconds)} more for each card {handled}"
    dealing = f"{seconds_text(pace.round_seconds)} to deal and score each round"
    return prose_list([*turns, dealing, *([card] if pace.card_seconds else [])])


def seconds_text(*times: float) -> str:
    """Write a time, or the range of the times that a study tried: "5 to 20 seconds"."""
    figures = " to ".join(f"{each:g}" for each in sorted({min(times), max(times)}))
    return "1 second" if figures == "1" else f"{figures} seconds"


def pace_note(study: SavedStudy, players: Sequence[Entrant] | None = None) -> str:
    flags = "--pace, --round-pace and --card-pace"
    return f"Playing time assumes {pace_phrase(study, players)}; {flags} change that."


def simulation_note(study: SavedStudy, players: Sequence[Entrant] | None = None) -> str:
    """Say, for a first screen, what its figures take for granted."""
    return (
        "The players are computer programs; any mistakes that they make are our guess at people's. "
        f"Times assume {pace_phrase(study, players)}."
    )


FAIR_SHARE_NOTE = "A fair share is what each would win if all played equally well."
RANGES_NOTE = "A line through a dot, or a range in brackets, is where the true figure likely lies."
# These strategies describe themselves in the manual's terms, or by way of one another.
IN_BRIEF = {
    "greedy": "gets rid of as many cards as it can with each match",
    "colour-first": "goes for colour bonuses before anything else",
    "planner": "plans its whole turn, to get rid of the most cards",
    "tuned": "plays in the way that won most in trials of the official two-player game",
    "learner": "is a strong player, which has practised these rules against itself",
    "expert": "has practised these rules, and also thinks ahead",
    "child": "makes many mistakes, as we guess that a child would",
    "casual": "makes a few mistakes, as we guess that an adult would",
}


def introduction(player: Entrant) -> str:
    name, strategy = f"“{full_name(player)}”", player.spec.partition(":")[0].lower()
    if strategy in IN_BRIEF and player.settings["changes"].keys() <= {*HANDICAPS, "pace"}:
        return f"{name} {IN_BRIEF[strategy]}."
    return f"{name}: {player.about.rstrip('.') or 'a strategy of your own'}."


def expert_notes(tables: Iterable[PlayedTable]) -> list[str]:
    """Say who plays the expert, unless it is one who has practised each rule set."""
    experts = [table.players[0] for table in tables if is_skill_table(table)][:1]
    return [f"The expert here: {introduction(each)}" for each in experts if not each.evaluation]


def players_note(players: Iterable[Entrant]) -> str:
    """Say how some players play, and with what conditions, leaving out any copies."""
    introductions = map(introduction, without_copies(players))
    return " ".join(["The players are computer programs.", *introductions])
