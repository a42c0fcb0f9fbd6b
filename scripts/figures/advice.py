"""Figures on whether the usual tips help, and on how true the chances of `advise` are."""

from collections.abc import Iterator
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

import numpy as np
import pandas as pd

import dossim
from dossim.studies.advise import sample, usual_training_job
from dossim.studies.positions import Position, read_matches
from figures.common import SEED, first_wins, run, table
from simulator.cards import parse_cards
from simulator.engine.moves import PASS
from simulator.running.training import learnt_here

# Each tip outranks all else, but no player draws when they could match.
TIPS = {
    "go for colour bonuses": ("colour_bonus", 10_000),
    "keep Wild DOS": ("wild_dos >= 1 and fewest_cards > 2 and not goes_out", -10_000),
    "keep every wild": (
        "wild_dos + wild_numbers >= 1 and fewest_cards > 2 and not goes_out",
        -10_000,
    ),
    "doubles early": ("is_double and cards_held >= 5", 10_000),
    "doubles early, without wilds": (
        "is_double and cards_held >= 5 and wild_dos + wild_numbers == 0",
        10_000,
    ),
}
MATCHES_IF_IT_CAN = "[weights]\nis_pass = -100000\n"
BASES = {
    "plays at random": MATCHES_IF_IT_CAN + '[[rules]]\nwhen = "true"\nadd = "random"\n',
    "sheds most points": MATCHES_IF_IT_CAN + "points = 1\n",
    "sheds most cards": MATCHES_IF_IT_CAN + "shed = 100\npoints = 1\n",
    "looks one match ahead": MATCHES_IF_IT_CAN + "shed = 100\nfollow_up = 100\npoints = 1\n",
}
LARGE_HAND = 6  # Larger ones are counted with it.


class RealTurn(NamedTuple):
    """The position at the start of a turn, its first move, and whether the player won the round."""

    hand: list[str]
    row: list[str]
    opponents: list[int]
    match: str  # It is empty for a draw.
    won: bool


def tips() -> str:
    """Play each kind of player, with each tip, against the same player without it."""
    rows = []
    with TemporaryDirectory() as folder:
        plain, advised = Path(folder, "plain.toml"), Path(folder, "advised.toml")
        for tip, (when, add) in TIPS.items():
            rows.append([tip])
            for base in BASES.values():
                plain.write_text(base)
                advised.write_text(f'{base}[[rules]]\nwhen = "{when}"\nadd = {add}\n')
                wins = run([str(advised), str(plain)], 20_000)["players"][0]["win_rate"]
                rows[-1].append(f"{wins['value']:.0%}")
    return table(["tip, added to a player who", *BASES], rows)


def fairer_forms() -> str:
    specs = ["early-double", "early-double:with_wilds=false"]
    specs += ["wild-hoarder", "wild-hoarder:all_wilds=true"]
    rows = [[f"`{spec}`", first_wins([spec, "greedy"], 50_000)] for spec in specs]
    return table(["player", "wins against `greedy`"], rows)


def turns_played(size: int, games: int, rules: dossim.Rules) -> Iterator[RealTurn]:
    """Yield every turn of some games between learners, under rules without effects."""
    is_fresh = True
    turns: list[tuple[int, list[str], list[str], list[int], str]] = []
    for event in dossim.replay(["learner"] * size, games=games, rules=rules, seed=SEED):
        kind, seat = event["event"], event.get("seat", 0)
        if kind == "deal":
            hands, row = [[*hand] for hand in event["hands"]], [*event["row"]]
        if is_fresh and kind in ("match", "draw"):
            others = [len(hands[(seat + step) % size]) for step in range(1, size)]
            match = f"{' '.join(event['cards'])} on {event['on']}" if kind == "match" else ""
            turns.append((seat, [*hands[seat]], [*row], others, match))
        is_fresh = kind in ("deal", "end_turn") or (is_fresh and kind == "reshuffle")
        if kind == "match":
            row.remove(event["on"])
            for card in event["cards"]:
                hands[seat].remove(card)
        elif kind == "draw":
            hands[seat].append(event["card"])
        elif kind == "refill":
            row.append(event["card"])
        elif kind == "lay":
            row.append(event["card"])
            hands[seat].remove(event["card"])
        elif kind == "end_round":
            yield from (RealTurn(*turn[1:], turn[0] == event["winner"]) for turn in turns)
            turns = []


def real_turns(size: int, games: int, rules: dossim.Rules) -> pd.DataFrame:
    """List the turns played, with the sizes of the next player's hand and of the smallest."""
    turns = pd.DataFrame(turns_played(size, games, rules))
    turns["next"] = turns["opponents"].map(lambda sizes: min(sizes[0], LARGE_HAND))
    turns["fewest"] = turns["opponents"].map(lambda sizes: min(*sizes, LARGE_HAND))
    return turns


def beside_advice(turns: pd.DataFrame, each_size: int, rules: dossim.Rules) -> pd.DataFrame:
    """Add advice's chance of the round, for the move that was made, to a sample of some turns.

    The sample has up to `each_size` turns for each size of the next player's hand.
    """
    turns = turns.sample(frac=1, random_state=SEED).groupby("next").head(each_size).sort_index()
    turns["seed"] = np.arange(len(turns)) // 200  # Turns of one seed or round are not independent.
    advised, rollouts, weights = [], 8, ""
    for turn in turns.to_dict("records"):
        hand, row = parse_cards(turn["hand"]), parse_cards(turn["row"])
        position = Position(rules, hand, row, [], [], [], turn["opponents"], 0, [], 1)
        weights = weights or learnt_here(usual_training_job(position))["weights"]
        moves = read_matches(turn["match"], rules) or [PASS]
        totals = sample(position, weights, rollouts, turn["seed"], moves)
        advised.append(sum(totals["rounds_won"]) / rollouts)
    return turns.assign(advised=advised)


def gap_text(positions: pd.DataFrame) -> str:
    """Write how far advice is above the real games, in points, with the standard error."""
    gaps = 100 * (positions["advised"] - positions["won"])
    error = ((gaps - gaps.mean()).groupby(positions["seed"]).sum() ** 2).sum() ** 0.5 / len(gaps)
    return f"{gaps.mean():+z.1f} ± {error:.1f}".replace("-", "−")


def advice_against_games() -> str:
    rules = dossim.Rules()
    two = beside_advice(real_turns(2, 4_000, rules), 7_000, rules)
    four = beside_advice(real_turns(4, 10_000, rules), 6_000, rules)
    columns = (two, "next"), (four, "next"), (four, "fewest")
    rows = [
        [f"{cards} or more" if cards == LARGE_HAND else str(cards)]
        + [gap_text(turns[turns[key] == cards]) for turns, key in columns]
        for cards in range(1, LARGE_HAND + 1)
    ]
    headings = ["two players", "four: the next player", "four: the smallest hand"]
    return table(["opponent's cards", *headings], rows)
