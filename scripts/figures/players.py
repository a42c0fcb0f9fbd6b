"""Figures on how strong the players are, and how the official game plays."""

import dossim
from figures.common import SEED, first_wins, percent, run, table
from strategies.builtin.fixed import HEURISTICS
from strategies.builtin.learners import DEFAULT_ROLLOUTS


def ladder() -> str:
    steps = [
        ("greedy", "random", 200_000),
        ("tuned", "greedy", 200_000),
        ("learner", "greedy", 100_000),
        ("learner", "tuned", 100_000),
        ("expert", "tuned", 2_000),
    ]
    rows = [
        [
            f"`{strong}`",
            f"`{weak}`",
            first_wins([strong, weak], games),
            first_wins([strong, *[weak] * 3], games),
            f"{games:,}",
        ]
        for strong, weak, games in steps
    ]
    return table(["player", "against", "wins against one", "wins against three", "games"], rows)


def adapting() -> str:
    cases = [
        ("learner", "colour_bonus=off"),
        ("learner", "double_match=difference"),
        ("learner:training=3m", ""),
    ]
    rows = [
        [
            f"`{player}`",
            f"`{rules}`" if rules else "official",
            first_wins([player, "tuned"], 50_000, set=rules or None),
        ]
        for player, rules in cases
    ]
    return table(["player", "rules", "wins against `tuned`, of 50,000 games"], rows)


def budgets() -> str:
    players = [f"expert:rollouts={each}" for each in (DEFAULT_ROLLOUTS // 4, DEFAULT_ROLLOUTS * 4)]
    rows = [[f"`{player}`", first_wins([player, "tuned"], 1_000)] for player in players]
    return table(["player", "wins against `tuned`, of 1,000 games"], rows)


def ranking() -> str:
    entrants = [*HEURISTICS, "tuned", "casual", "child"]
    result = dossim.tournament(entrants, games=10_000, seed=SEED, progress=True).to_dict()
    against_greedy = {
        each["player"]: percent(each["win_rate"])
        for each in result["matchups"]
        if each["opponent"] == "greedy"
    }
    rows = [
        [
            f"`{each['name']}`",
            "{value:+.0f} ({low:+.0f} to {high:+.0f})".format(**each["rating"]),
            against_greedy.get(each["name"], ""),
        ]
        for each in result["ranking"]
    ]
    return table(["strategy", "rating (Elo)", "wins against `greedy`"], rows)


def card_worths() -> str:
    result = dossim.cards(seed=SEED, progress=True).to_dict()
    names = {"#": "Wild #", "W2": "Wild DOS"}
    rows: dict[str, list[str]] = {}
    for each in result["cards"]:
        edge = {end: 100 * value for end, value in each["dealt_edge"].items()}
        word = "" if each["verdict"] == "undecided" else f", {each['verdict']}"
        figure = "{value:+.1f} ({low:+.1f} to {high:+.1f})".format(**edge)
        rows.setdefault(names.get(each["card"], each["card"]), []).append(figure + word)
    luck = [[f"a {of}", *(percent(row[of]) for row in result["luck"])] for of in ("round", "game")]
    levels = ["casual players", "experts"]
    worths = table(["card", *levels], ([name, *own] for name, own in rows.items()))
    return f"{worths}\n\n{table(['the opening cards settle, of', *levels], luck)}"


def table_sizes() -> str:
    shown = {
        "minutes": "{:.0f}",
        "rounds_per_game": "{:.1f}",
        "starter_wins_round": "{:.0%}",
        "starter_wins_game": "{:.0%}",
        "short_rounds": "{:.0%}",
        "comebacks": "{:.0%}",
    }
    rows = []
    for size in (2, 3, 4, 6):
        metrics = run(["casual"] * size, 200_000)["metrics"]
        rows.append([size, *(form.format(metrics[name]["value"]) for name, form in shown.items())])
    return table(["players", *(f"`{name}`" for name in shown)], rows)


def no_colour_bonus() -> str:
    result = dossim.compare("no-colour-bonus", seed=SEED, progress=True)
    return "\n".join(f"> - {finding}" for finding in result.findings)
