"""Bringing a stored result to today's layout.

Keys were added to formats 1 and 2 without a new number, so whatever is missing is filled in under
any format. What was never measured cannot be filled in, so two reports allow for its absence: for
advice that has no buckets, and for a tuning that did not play its starting weights.
"""

import re
from base64 import b64encode
from collections.abc import Sequence
from itertools import zip_longest

import numpy as np

from simulator.config.settings import read_settings
from simulator.config.values import Flag, exact_number, plain_word, settings_text
from simulator.results.events import house_rule_keys
from simulator.results.tags import Json
from simulator.results.tallies import Counts, Shape, pack, shapes_for
from simulator.rules.options import Rules, differences

NestedCounts = int | Sequence["NestedCounts"]

# What a study did before it had these arguments.
ADDED_ARGUMENTS: dict[str, Json] = {
    "run": {"card_pace": 0.0},
    "compare": {"want": [], "skilled": "tuned", "card_pace": 0.0},
    "sweep": {"skilled": "tuned", "card_pace": 0.0},
    "handicap": {"players": []},
    "advise": {"matched": None, "scores": [], "round": 1},
}

# The traits of format 1, and the players that came with some.
MISTAKES, HANDICAPS = ("slip", "overlook", "forget"), ("head_start", "cards")
PEOPLE = {"child": (0.5, 0.2, 0.15), "casual": (0.15, 0.05, 0.05)}
# What follows the first colon that comes before a KEY=. A path or a label may have colons too.
TYPED_SETTINGS = re.compile(r":(\s*[^\W\d][\w -]*=.*)", re.DOTALL)

# The counts of what no rules could bring about before format 3. Packed, all zeros is no text.
ONCE_IMPOSSIBLE = (
    *(f"player.{name}" for name in ("answers", "jump_ins", "knock_outs", "cards_parted")),
    *("answers.given", "histogram.final_scores_below"),
)

# Format 2's words for why a design's candidate has no figure.
CAVEATS = {"n/a": "does not apply", "broken": "game breaks down", "unlearnt": "learning failed"}

RANDOM_DEALS = "The chances assume that the unseen cards are dealt at random, and that everyone"
ADVICE_BY_TUNED = (
    f"{RANDOM_DEALS} then plays as tuned does. Points are what you score if you win the round, or "
    "else minus the winner's."
)
ADVICE_BY_LEARNER = (
    f"{RANDOM_DEALS} then plays like someone who has learnt these rules (learner). Points are how "
    "far the round moves your lead over your best opponent, on average."
)


def migrate(document: Json) -> None:
    """Change a saved study, of any format, into what today's dossim would have saved."""
    kind, study, evidence = document["kind"], document["study"], document["evidence"]
    if document["format"] == 1:
        from_format_1(document)
    study["arguments"] = ADDED_ARGUMENTS.get(kind, {}) | study["arguments"]
    study.setdefault("versions", {})
    evidence.setdefault("learnt", {})
    evidence.setdefault("stalls", None)
    if kind == "advise" and "moves" in evidence["notes"]:
        evidence["notes"].setdefault("assumptions", ADVICE_BY_LEARNER)
    if kind == "design":
        for trial in evidence["notes"]["trials"]:
            trial["left_out"] = [CAVEATS.get(word, word) for word in trial["left_out"]]
    document["output"].setdefault("dossim", "0.1.0")
    if "batch_study" in document["output"]:
        document["output"].setdefault("batch_options", "")
    for table in evidence["tables"]:
        table["tally"] = dict.fromkeys(ONCE_IMPOSSIBLE, "") | table["tally"]
        saved = zip_longest(table["players"], table.get("settings", []))
        table["settings"] = [own or settings_from_spec(player) for player, own in saved]
    for replay in evidence["replays"]:
        if "changes" not in replay:
            replay["changes"] = differences(Rules(), rules_of(replay, evidence["tables"]))
        add_house_rule_keys(replay)
    if kind == "handicap":
        tag_every_handicap(evidence)


def from_format_1(document: Json) -> None:
    evidence = document["evidence"]
    for table in evidence["tables"]:
        pack_tally(table["tally"], len(table["players"]))
    for replay in evidence["replays"]:
        add_scores(replay)
    if document["kind"] == "advise":
        evidence["notes"]["assumptions"] = ADVICE_BY_TUNED
    if document["kind"] == "tune":
        evidence["notes"]["start_is_unknown"] = True


def pack_tally(tally: Json, players: int) -> None:
    """Pack a tally's lists, and add the counts that follow from them.

    There were no triples, and everyone lost whatever round another won.
    """
    shapes = shapes_for(players)
    counts = {name: padded(tally[name], shapes[name]) for name in shapes if name in tally}
    won = counts["player.round_wins"]
    counts["player.triples"] = np.zeros_like(won)
    counts["player.rounds_lost"] = won.sum(axis=1, keepdims=True) - won
    tally |= {name: b64encode(pack(each)).decode() for name, each in counts.items()}


def padded(saved: NestedCounts, shape: Shape) -> Counts:
    """Read counts that were saved as nested lists, without their trailing zeros."""
    if not isinstance(saved, Sequence):
        return np.array(saved, np.int64).reshape(shape)
    if len(shape) > 1:
        return np.array([padded(row, shape[1:]) for row in saved]).reshape(shape)
    counts = np.zeros(shape, np.int64)
    counts[: len(saved)] = np.array(saved, np.int64)
    return counts


def add_scores(replay: Json) -> None:
    """Add the scores to the end of each round. The winner always took the points."""
    scores = list(replay["head_starts"])
    for event in replay["events"]:
        if event["event"] == "end_round":
            if event["winner"] is not None:
                scores[event["winner"]] += event["points"]
            event["scores"] = list(scores)


def rules_of(replay: Json, tables: list[Json]) -> Rules:
    """Find the rules of a replay that was saved without them. Only a comparison has several."""
    side = 0 if replay["role"] == "before" else replay.get("tags", {}).get("side")
    return Rules(**next(each["rules"] for each in tables if each["tags"].get("side") == side))


def add_house_rule_keys(replay: Json) -> None:
    """Add to a replay's events what had to be looked up in its rules."""
    rules, deal = Rules(**replay["changes"]), {}
    for event in replay["events"]:
        if event["event"] == "deal":
            deal = event
        event |= house_rule_keys(event, deal, rules)


def tag_every_handicap(evidence: Json) -> None:
    """Tag each table of `handicap` with every side's handicap, and drop the notes that repeat it.

    The unaided table had none in its tags, and a table of two had only the weak player's.
    """
    for note in ("handicap", "handicaps"):
        evidence["notes"].pop(note, None)
    for table in evidence["tables"]:
        old, rules = table["tags"], Rules(**table["rules"])
        if "head_starts" in old:
            continue
        weak, *others = (each["traits"] for each in table["settings"][:: rules.team_size])
        sides = [weak | old, *others]
        table["tags"] = {
            "role": old["role"],
            "cards": [int(each.get("cards") or rules.hand_size) for each in sides],
            "head_starts": [int(each.get("head_start", 0)) for each in sides],
        }
        if evidence["stalls"] and evidence["stalls"]["tags"] == old:
            evidence["stalls"]["tags"] = table["tags"]


def settings_from_spec(player: Json) -> Json:
    """Work out a player's settings. Correct their description, if it gives the usual mistakes."""
    found = TYPED_SETTINGS.search(player["spec"])
    typed = read_settings(found[1]) if found else {}
    changes = {key: typed_value(text) for key, text in typed.items() if key != "label"}
    usual, has_mistakes, _ = player["about"].partition(", but picks at random at ")
    if has_mistakes and (own := {key: changes[key] for key in MISTAKES if key in changes}):
        player["about"] = f"{usual}, but with its usual mistakes changed by {settings_text(own)}."
    person = PEOPLE.get(plain_word(player["spec"].split(":")[0]), ())
    traits = dict(zip(MISTAKES, person, strict=False))
    traits |= {key: value for key, value in changes.items() if key in (*MISTAKES, *HANDICAPS)}
    return {"traits": traits, "changes": changes}


def typed_value(text: str) -> float:
    """Read a trait or a parameter, which is either a number or a switch."""
    number = exact_number(text)
    return bool(Flag().convert(text)) if number is None else float(number)
