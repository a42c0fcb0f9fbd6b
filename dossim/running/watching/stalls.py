"""Finding out why a study's games stall: what their positions are, and which options cure them."""

import math
from collections import ChainMap
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial

from reports.playing_time import mean_minutes
from reports.studies.trouble import breaks_down
from simulator.errors import InputError
from simulator.results.saved_study import PlayedTable
from simulator.results.stalls import (
    DEALS_BEFORE_GIVING_UP,
    CureTrial,
    StallDiagnosis,
    StalledPosition,
    is_hopeless,
    stalled_share,
)
from simulator.results.tags import Json
from simulator.results.tallies import Tally
from simulator.rules.options import OPTIONS, Rules, differences
from simulator.running.chunks import play_chunk
from simulator.running.runner import Runner
from simulator.running.stalled_games import stalled_position
from simulator.running.tables import TableSetup

MOST_POSITIONS = 20
MOST_CURES = 2
# A trial is long enough that this many games would stall if the change did nothing. With fewer than
# the least, it could pass by luck; and rare stalls are not worth the most games.
STALLS_EXPECTED, LEAST_STALLS_EXPECTED, MOST_TRIAL_GAMES = 20, 8, 5_000
CHUNKS_IN_A_STRETCH = 16  # Games that nearly stall are slow, so the workers share them.
LIMITS = ("turn_limit", "round_limit")


def diagnose_stalls(runner: Runner) -> StallDiagnosis | None:
    """Examine the table that stalls most in a study that has been played, if any stalls."""
    stalling = runner.stalling_tables()
    if not stalling:
        return None
    played, table = max(stalling, key=lambda pair: stalled_share(pair[0].tally))
    if not (numbers := played.tally.stalled_games()[:MOST_POSITIONS]):
        return None  # dossim 0.1 began the table, and noted none.
    with runner.stage("Finding out why games stall", None):
        positions = list(runner.answers([partial(stalled_position, table, n) for n in numbers]))
        trials = list(cure_trials(runner, played, table, positions))
    return StallDiagnosis(tags=played.tags, positions=positions, trials=trials)


def all_hopeless(runner: Runner, tables: Sequence[TableSetup]) -> bool:
    """Say whether every one of some tables would be given up, by a trial that is not saved."""
    for table in map(runner.taught, tables):
        (chunk,) = runner.answers([partial(play_chunk, table, 0, DEALS_BEFORE_GIVING_UP)])
        if not is_hopeless(chunk.tally):
            return False
    return True


def cure_trials(
    runner: Runner, played: PlayedTable, table: TableSetup, positions: Sequence[StalledPosition]
) -> Iterator[CureTrial]:
    """Try likely changes of rule in turn, until enough of them are found to cure the stalls."""
    share, cures = stalled_share(played.tally), 0
    games = min(math.ceil(STALLS_EXPECTED / share), MOST_TRIAL_GAMES)
    deals = min(max(table.deals_for(games), DEALS_BEFORE_GIVING_UP), played.tally.deals)
    if deals * table.rotations * share < LEAST_STALLS_EXPECTED:
        return
    for changes, changed in changed_tables(table, likely_cures(table, positions)):
        tally = play_until_stall(runner, changed, deals)
        outcome = replace(played, rules=changed.rules, tally=tally)
        is_cure = not stalled_share(tally) and not breaks_down(outcome)
        turns = float(tally["game.turns"].sum() / tally["game.rounds"].sum())
        minutes = mean_minutes(outcome, runner.study.pace).value if is_cure else None
        yield CureTrial(
            changes=changes,
            games=tally.games,
            cures=is_cure,
            turns_per_round=turns,
            minutes=minutes,
        )
        cures += is_cure
        if cures == MOST_CURES:
            return


def likely_cures(table: TableSetup, positions: Sequence[StalledPosition]) -> Json:
    """Give options other values to try, starting with those that suit how the games stalled."""
    rules, official = table.rules, Rules().to_dict()
    changed = [key for key in differences(Rules(), rules) if key in OPTIONS]
    undone: Json = {key: official[key] for key in sorted(changed, key=lambda k: k not in LIMITS)}
    unjamming: Json = {"clear_row_after": len(table.players), "lay_after_draw": True}
    last_resorts: Json = {"decks": rules.decks + 1, "turn_limit": 10 * rules.turn_limit}
    if all(position["limit"] == "round_limit" for position in positions):
        return first_values(undone, {"round_limit": 10 * rules.round_limit, "rounds": 5})
    if rules.turn_limit < Rules().turn_limit:  # Then the games may not be jammed at all.
        return first_values(undone, unjamming, last_resorts)
    return first_values(unjamming, undone, last_resorts)


def first_values(*groups: Json) -> Json:
    """Join groups of changes in order, keeping the first value of each option."""
    return {key: ChainMap(*groups)[key] for group in groups for key in group}


def changed_tables(table: TableSetup, cures: Json) -> Iterator[tuple[Json, TableSetup]]:
    """Set the table under each change that is new and possible. Learners keep what they learnt."""
    for key, value in cures.items():
        try:
            changed = replace(table, rules=table.rules.replace(**{key: value}))
        except InputError:
            continue
        if changed.rules != table.rules:
            yield {key: value}, changed


def play_until_stall(runner: Runner, table: TableSetup, deals: int) -> Tally:
    """Play some deals in stretches that double, stopping after the first that has a stall."""
    tally = Tally.empty(len(table.players))
    while tally.deals < deals and not stalled_share(tally):
        end = min(max(1, 2 * tally.deals), deals)
        size = math.ceil((end - tally.deals) / CHUNKS_IN_A_STRETCH)
        firsts = range(tally.deals, end, size)
        calls = [partial(play_chunk, table, first, min(size, end - first)) for first in firsts]
        for chunk in runner.answers(calls):
            tally += chunk.tally
            runner.progress.advance(chunk.tally.games)
    return tally
