"""The keys that house rules add to events, so that a board can be drawn from the events alone.

docs/file-formats.md lists them. Under the official rules there are none.
"""

from dataclasses import asdict

from simulator.results.tags import Json
from simulator.rules.answers import effects_answered
from simulator.rules.options import Rules

SETUP_KEYS = ("teams", "new_cards")  # They describe the game, and are not something that happened.


def house_rule_keys(event: Json, deal: Json, rules: Rules) -> Json:
    """Return the keys to add to an event of the round that `deal` began."""
    keys: Json = {}
    match event["event"]:
        case "deal" if "game" in event:
            keys["teams"] = teams(len(event["seating"]), rules)
            keys["new_cards"] = [
                {k: v for k, v in asdict(card).items() if k != "text"} for card in rules.cards
            ]
        case "match" if rules.played_card == "stays":
            keys["stays"] = event["cards"][-1]
        case "effect":
            effect = next(each for each in rules.effects if each.name == event["name"])
            keys = {"amount": effect.amount, "misses_turn": effect.misses_turn}
        case "answer":
            answer = next(each for each in rules.answers if each.name == event["name"])
            amounts = {each.name: each.amount for each in effects_answered(answer, rules.effects)}
            amount, add = amounts[event["effect"]], answer.add or 0
            keys["add"] = amount and (-add if amount < 0 else add)
        case "end_round" if event["winner"] is not None:
            keys["eliminated"] = eliminated(event["scores"], deal, rules)
    return {key: value for key, value in keys.items() if value}


def teams(players: int, rules: Rules) -> list[list[int]]:
    """List the seats of each team, if there are partners. They sit evenly apart."""
    count = players // rules.team_size
    return [list(range(first, players, count)) for first in range(count) if count < players]


def eliminated(scores: list[int], deal: Json, rules: Rules) -> list[int]:
    """List the seats that a round's scores put out of the game."""
    if not rules.elimination or rules.single_round:
        return []
    playing = [seat for seat, hand in enumerate(deal["hands"]) if hand]
    best = min(scores[seat] for seat in playing)
    return [seat for seat in playing if scores[seat] >= rules.target_score and scores[seat] > best]
