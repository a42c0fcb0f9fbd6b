"""The page of `dossim replay`, on which chosen games can be stepped through."""

from reports.page import Page, ReplayBlock, Section
from reports.words.additions import legend
from reports.words.changes import changes_phrase
from simulator.results.saved_study import Replay
from simulator.rules.options import Rules


def replay_page(replays: list[Replay], names: list[str], rules: Rules, seed: int) -> Page:
    """Build a page with a viewer for each game, headed by the players, rules and seed."""
    changes = changes_phrase(Rules(), rules, brief=True)
    sections = [Section("Games", [ReplayBlock(f"Game {each.game}", each) for each in replays])]
    if additions := legend(rules):
        # Cards and effects make too long a heading.
        sections.append(Section("House rules", [f"Played with {changes}.", *additions]))
        changes = rules.name or "house rules"
    return Page(
        title="Replay",
        subtitle=f"{', '.join(names)} · {changes or 'official rules'} · seed {seed}",
        findings=[],
        sections=sections,
        players=names,
        is_folded=False,
    )
