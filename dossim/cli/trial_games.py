"""Checking a user's strategy by playing it, since some faults show only in play."""

import logging

from reports.wording import prose_list
from simulator.cards import MAX_NEW_CARDS
from simulator.config.values import plain_key
from simulator.rules.files import load_rules
from simulator.rules.options import Rules
from simulator.running.replays import events_of
from simulator.running.tables import Player, TableSetup
from strategies.card_mentions import CardMention
from strategies.players import Roster

LONG_GAME = {"target_score": 10_000, "round_limit": 20, "turn_limit": 1_000}


def play_trial(spec: str, given_rules: str | None) -> Player:
    """Play a long game with a strategy against `greedy`, and return it as a player."""
    roster = Roster()
    player = roster.player(spec)
    if given_rules:
        rules = load_rules(given_rules)
        roster.check_new_cards([rules])
    else:
        rules = rules_with([each for s in roster.sources.values() for each in s.strategy.mentions])
    players = roster.players(each for each in (spec, "greedy") for _ in range(rules.team_size))
    list(events_of(TableSetup(rules.replace(name=None, **LONG_GAME), players, 0), 0))
    return player


def rules_with(mentions: list[CardMention]) -> Rules:
    """Add the new cards that a strategy names to the official rules, so that it meets them."""
    # A name that is compared as text needs its capitals, and so comes last and is kept.
    ordered = sorted(mentions, key=lambda mention: not mention.word)
    names = list({plain_key(mention.card): mention.card for mention in ordered}.values())
    if names:
        logging.getLogger("dossim").warning(
            f"Warning: this strategy takes {prose_list(map(repr, names))} for the name of a new "
            "card. To check that against your rules, add --rules FILE."
        )
    return Rules(cards=[{"name": name} for name in names[:MAX_NEW_CARDS]])
