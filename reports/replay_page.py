"""A page of chosen games to step through."""

from reports.page import Page, ReplayBlock, Section
from simulator.results.saved_study import Replay
from simulator.rules.changes import changes_text
from simulator.rules.options import Rules


def replay_page(replays: list[Replay], names: list[str], rules: Rules, seed: int) -> Page:
    changes = changes_text(Rules(), rules, ", ")
    return Page(
        title="Replay",
        subtitle=f"{', '.join(names)} · {changes or 'official rules'} · seed {seed}",
        findings=[],
        sections=[Section("Games", [ReplayBlock(f"Game {each.game:,}", each) for each in replays])],
        players=names,
    )
