"""Play the games behind the manual's figures, and rewrite the tables that hold them.

    python scripts/findings.py                           all of them
    python scripts/findings.py child-against-adult.md    those of one page
    python scripts/findings.py ladder                    just these tables

A table stands in a page of docs/ between <!-- NAME --> and <!-- end -->. The sentences round it are
not generated, so read them again when a table moves.
"""

import re
import sys
from collections.abc import Callable
from pathlib import Path

from figures import advice, children, editions, players
from figures.common import DOCS

FIGURES = [
    players.ranking,
    players.card_worths,
    players.table_sizes,
    players.no_colour_bonus,
    children.child_and_adult,
    children.one_round,
    advice.tips,
    advice.fairer_forms,
    advice.advice_against_games,
    children.kinds_of_child,
    children.handicaps,
    players.ladder,
    players.budgets,
    players.adapting,
    editions.complaints,
    editions.party_editions,
    editions.party_verdicts,
    editions.family_handicap,
    editions.family_average,
    editions.family_edition,
]


def rewrite(name: str, text: str) -> None:
    place = re.compile(rf"(?<=<!-- {name} -->\n).*?(?=<!-- end -->)", re.DOTALL)
    (page,) = [path for path in DOCS.glob("*.md") if place.search(path.read_text("utf-8"))]
    page.write_text(place.sub(lambda _: f"{text}\n", page.read_text("utf-8"), count=1), "utf-8")


def figures_by_name() -> dict[str, list[Callable[[], str]]]:
    """Say which figures each name stands for: a figure's own name, or a page's."""
    named: dict[str, list[Callable[[], str]]] = {figure.__name__: [figure] for figure in FIGURES}
    for page in sorted(DOCS.glob("*.md")):
        text = page.read_text("utf-8")
        if own := [figure for figure in FIGURES if f"<!-- {figure.__name__} -->" in text]:
            named[page.name] = [*own]
    return named


if __name__ == "__main__":
    choices, wanted = figures_by_name(), [Path(word).name for word in sys.argv[1:]]
    if not set(wanted) <= set(choices):
        sys.exit(f"Choose from: {', '.join(choices)}.")
    for figure in [each for name in wanted for each in choices[name]] or FIGURES:
        rewrite(figure.__name__, figure())
