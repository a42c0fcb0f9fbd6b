"""Ways of playing strategies that the tests of this folder share."""

from pathlib import Path

import pytest
from click.testing import CliRunner

import dossim
from dossim.cli.main import dossim as commands
from simulator.running.tables import TableSetup
from strategies.players import read_players
from tests.stacking import scripted_events

ROOT = Path(__file__).parents[2]
EXAMPLES = ROOT / "examples"


def saved(path, text):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text, encoding="utf-8")
    return str(path)


def plug_in(body, above="", parameters=""):
    """A file whose strategy begins on line 5, if `above` is one line."""
    lines = [
        "from dossim import strategy",
        above,
        "@strategy",
        f"def mine(view, move{parameters}):",
    ]
    return "\n".join([*lines, *(f"    {line}" for line in body.splitlines()), ""])


def from_cell(source, name="mine", **scope):
    """A function with no source to be found."""
    exec(compile(source, "<cell 3>", "exec"), scope)
    return scope[name]


def play_of(player, **options):
    """What happens when this player meets greedy, whatever the player is called."""
    # The trait keeps the two from being alike, which would change how deals are numbered.
    players = [(player, {"label": "subject"}), "greedy:label=rival,cards=7"]
    return list(dossim.replay(players, **{"seed": 1, "games": 4} | options))


def refusal(player, **options):
    with pytest.raises(dossim.InputError) as caught:
        play_of(player, **options)
    return str(caught.value)


def first_turn(players, cards, rules):
    """`cards` are the hands, the row and then the pile, with | between them as one likes."""
    events = scripted_events(TableSetup(rules, read_players(players), 1), cards.replace("|", " "))
    return events[1 : events.index({"event": "end_turn", "seat": 0})]


def command(*arguments):
    """Run a dossim command in this process. Bad input raises, as it does from Python."""
    result = CliRunner().invoke(commands, list(map(str, arguments)), catch_exceptions=False)
    assert result.exit_code == 0, result.output
    return result.stdout
