"""The subtitle, captions and stock sentences that the reports of several studies share."""

from reports.metrics import Pace
from reports.studies.tables import total_games
from reports.wording import counted, prose_list
from reports.words.changes import RuleChange, rule_changes
from simulator.config.values import written
from simulator.results.saved_study import SavedStudy
from simulator.rules.options import OPTIONS, Rules

NOTHING_PLAYED = "No games have been played yet, so there is nothing to report."
INTERVALS_NOTE = "Ranges are 95% intervals."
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
        games = counted(total_games(study.tables), "game")
    rules = rules_prefix + rules_phrase(study.rules)
    return " · ".join(part for part in [*parts, games, rules, f"seed {study.seed}"] if part)


def rules_phrase(rules: Rules) -> str:
    """Describe a rule set in a few words: by its name, or by how it differs from the official."""
    changed = rule_changes(Rules(), rules)
    if not changed:
        return "official rules"
    if rules.name and rules.name != "official":
        return f"rules: {rules.name}"
    if len(changed) > MAX_RULES_SPELT_OUT:
        return f"official rules with {len(changed)} changes"
    return f"official rules with {prose_list(map(change_in_brief, changed))}"


def changes_in_brief(before: Rules, after: Rules) -> str:
    return ", ".join(map(change_in_brief, rule_changes(before, after)))


def change_in_brief(change: RuleChange) -> str:
    """Write a changed option as a user would type it, and name a card or an effect."""
    return f"{change.key}={change.after}" if change.key in OPTIONS else change.phrase


def setting_text(key: str, value: object) -> str:
    """Write one setting as a user would type it: "hand_size=5"."""
    return f"{key}={written(value)}"


def pace_phrase(pace: Pace) -> str:
    return (
        f"{pace.turn_seconds:g} seconds a turn and {pace.round_seconds:g} seconds to deal and "
        "score each round"
    )


def pace_note(pace: Pace) -> str:
    return f"Playing time assumes {pace_phrase(pace)}; --pace and --round-pace change that."
