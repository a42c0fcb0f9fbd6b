"""Figures on whether the usual tips help."""

from pathlib import Path
from tempfile import TemporaryDirectory

from figures.common import first_wins, run, table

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
