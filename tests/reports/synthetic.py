"""Tallies and studies whose truth is known, made without the engine."""

import json
import re

import numpy as np

from dossim.kinds import STUDIES
from reports.page import MAX_FINDINGS, Chart, Grid, ReplayBlock, Scorecard
from reports.studies import analyse
from simulator.engine.recording.counters import BUCKETS
from simulator.results.saved_study import Entrant, PlayedTable, SavedStudy
from simulator.results.tallies import LENGTH_EDGES, Tally
from simulator.rules.options import Rules

# For the arguments that a test does not give. Any other is None.
PLACEHOLDERS = {key: [] for key in ("variants", "settings", "want", "against", "players", "play")}
PLACEHOLDERS |= {"weak": "a", "strong": "b", "by": "either", "skilled": "tuned", "generations": 100}
PLACEHOLDERS |= {"hand": "R1", "row": "R7", "pace": 10.0, "round_pace": 45.0, "card_pace": 0.0}


def by_bucket(by_deal):
    """Add up a value for each deal into the buckets that the engine would put them in."""
    by_deal = np.asarray(by_deal)
    return np.bincount(np.arange(len(by_deal)) % BUCKETS, by_deal, BUCKETS).astype(np.int64)


def tally_of(winners, players=2, turns=None, **per_deal):
    """`winners` has a row for each deal and a column for each of its games; −1 is a stall."""
    winners = np.asarray(winners)
    deals, games = winners.shape
    turns = np.full(winners.shape, 100) if turns is None else np.asarray(turns)
    counts = Tally.empty(players).counts
    stalled = (winners < 0).sum(axis=1)
    totals = {"games": [games] * deals, "rounds": [10 * games] * deals, "unfinished": stalled}
    for name, values in (totals | {"turns": turns.sum(axis=1)} | per_deal).items():
        counts[f"game.{name}"] = by_bucket(values)
    for player in range(players):
        counts["player.wins"][:, player] = by_bucket((winners == player).sum(axis=1))
        counts["player.turns"][:, player] = counts["game.turns"] // players
    bins = np.searchsorted(LENGTH_EDGES, turns, side="right") - 1
    np.add.at(counts["lengths.game_turns"], (np.arange(deals)[:, None] % BUCKETS, bins), 1)
    return Tally(deals, counts)


def winners_with(chances, deals, seed=0):
    """A game for each rotation of each deal, won with these chances."""
    return np.random.default_rng(seed).choice(len(chances), (deals, len(chances)), p=chances)


def table_of(tally, names, rules=None, **tags):
    """A name such as "a (2)" is a copy of a."""
    players = [Entrant(name, name.split(" (")[0], name.split(" (")[0]) for name in names]
    return PlayedTable(tags, rules or Rules(), players, tally.games, tally)


def study_of(kind, tables, notes=None, complete=True, **arguments):
    usual = {name: PLACEHOLDERS.get(name) for name in STUDIES[kind].own_options}
    arguments = usual | {"seed": 1, "rules": Rules().to_dict()} | arguments
    return SavedStudy(kind, arguments, tables=tables, notes=notes or {}, complete=complete)


def round_robin(chance, count, deals, seed=0, **tags):
    """Two-player tables at which entrant i beats j with chance(i, j)."""
    pairs = [(i, j) for i in range(count) for j in range(i + 1, count)]
    return [
        table_of(
            tally_of(winners_with([chance(i, j), 1 - chance(i, j)], deals, [seed, i, j])),
            ["abcdefgh"[i], "abcdefgh"[j]],
            **({"role": "matchup", "entrants": [i, j]} | tags),
        )
        for i, j in pairs
    ]


def checked_analysis(study):
    """Analyse a study, and make the checks that every analysis must pass."""
    analysis = analyse(study)
    assert json.loads(json.dumps(analysis.summary, allow_nan=False)) == analysis.summary
    assert not analysis.summary.keys() & {*study.header(), "evidence"}
    page = analysis.page
    assert page.findings
    assert not re.search(r"\b(nan|inf)\b", repr(page))
    assert not re.search(r"\bNone\b|  | [,.:;]( |$)|–", " ".join(page.findings + page.warnings))
    slugs = [block.slug for block in page.blocks if isinstance(block, Chart)]
    assert len(slugs) == len(set(slugs)) <= 25
    assert all(re.fullmatch("[a-z0-9-]+", slug) for slug in slugs)
    grids = [block for block in page.blocks if isinstance(block, Grid)]
    assert all(len(row) == len(grid.columns) for grid in grids for row in grid.rows)
    assert len(page.findings) <= MAX_FINDINGS
    assert page.anchors_cited <= anchors_of(page).keys()
    with_csv = [block.csv for block in page.blocks if isinstance(block, Grid | Scorecard)]
    assert set(with_csv) <= {"", *analysis.frames}
    return analysis


def anchors_of(page):
    """The row that each anchor leads to. That of a game has no cells."""
    rows = [row for block in page.blocks if isinstance(block, Grid) for row in block.rows]
    games = {block.anchor: [] for block in page.blocks if isinstance(block, ReplayBlock)}
    return games | {cell.anchor: row for row in reversed(rows) for cell in row if cell.anchor}


def grid_titled(page, start):
    return next(b for b in page.blocks if isinstance(b, Grid) and b.title.startswith(start))
