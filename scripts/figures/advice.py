"""Figures on whether the usual tips help, and on how true the chances of `advise` are."""

import random
from collections.abc import Iterator
from pathlib import Path
from tempfile import TemporaryDirectory

import pandas as pd

import dossim
from dossim.studies.advise.planner import sample, usual_lesson
from dossim.studies.advise.position import Position, read_matches
from figures.common import SEED, first_wins, run, table
from simulator.cards import parse_cards
from simulator.engine.moves import PASS
from simulator.engine.state import Move
from simulator.running.lessons import learnt_here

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


def real_positions(
    size: int, games: int, share: float, rules: dossim.Rules
) -> Iterator[tuple[Position, Move, bool]]:
    """Yield a share of the turns in games between learners.

    Each is the position, the first move made in it, and whether the player won that round.
    """
    picking, is_fresh = random.Random(SEED), True
    picked: list[tuple[Position, Move, int]] = []
    for event in dossim.replay(["learner"] * size, games=games, rules=rules, seed=SEED):
        kind, seat = event["event"], event.get("seat", 0)
        if kind == "deal":
            hands, row = [[*hand] for hand in event["hands"]], [*event["row"]]
        if is_fresh and kind in ("match", "draw") and picking.random() < share:
            others = [len(hands[(seat + step) % size]) for step in range(1, size)]
            hand, centres = parse_cards(hands[seat]), parse_cards(row)
            match = kind == "match" and f"{' '.join(event['cards'])} on {event['on']}"
            position = Position(rules, hand, centres, [], [], [], others, 0, [], 1)
            picked.append((position, read_matches(match, rules)[0] if match else PASS, seat))
        is_fresh = kind in ("deal", "end_turn") or (is_fresh and kind == "reshuffle")
        if kind == "match":
            row.remove(event["on"])
            for card in event["cards"]:
                hands[seat].remove(card)
        elif kind == "draw":
            hands[seat].append(event["card"])
        elif kind in ("lay", "refill"):
            row.append(event["card"])
            if kind == "lay":
                hands[seat].remove(event["card"])
        elif kind == "end_round":
            yield from ((at, move, player == event["winner"]) for at, move, player in picked)
            picked = []


def advised_and_real(size: int, games: int, share: float, rules: dossim.Rules) -> pd.DataFrame:
    """Set advice's chance of the round, for the move that was made, beside what then happened."""
    rows, rollouts, weights = [], 8, ""
    for number, (position, move, won) in enumerate(real_positions(size, games, share, rules)):
        weights = weights or learnt_here(usual_lesson(position))["weights"]
        seed = number // 200  # Positions that share a seed, or a round, are not independent.
        advised = sample(position, weights, rollouts, seed, [move]).rounds_won / rollouts
        rows.append((seed, position.opponents[0], min(position.opponents), advised, won))
    return pd.DataFrame(rows, columns=["seed", "next", "fewest", "advised", "real"])


def gap_text(positions: pd.DataFrame) -> str:
    """Write how far advice is above the real games, in points, with the standard error."""
    gaps = 100 * (positions["advised"] - positions["real"])
    error = ((gaps - gaps.mean()).groupby(positions["seed"]).sum() ** 2).sum() ** 0.5 / len(gaps)
    return f"{gaps.mean():+.1f} ± {error:.1f}".replace("-", "−")


def advice_against_games() -> str:
    two = advised_and_real(2, 4_000, 0.2, dossim.Rules())
    four = advised_and_real(4, 4_000, 0.2, dossim.Rules())
    rows = []
    for least, most in (1, 1), (2, 2), (3, 3), (4, 4), (5, 5), (6, 6), (7, 108):
        columns = (two, "next"), (four, "next"), (four, "fewest")
        gaps = [gap_text(each[each[key].between(least, most)]) for each, key in columns]
        rows.append([least if least == most else f"{least} or more", *gaps])
    headings = ["two players", "four: the next player", "four: the smallest hand"]
    return table(["opponent's cards", *headings], rows)
