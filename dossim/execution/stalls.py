"""Finding out why a study's games stall: what their positions are, and which changes cure them."""

import math
from collections import ChainMap
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import partial

from reports.measurement.playing_time import mean_minutes
from reports.measurement.trouble import breaks_down
from simulator.errors import InputError
from simulator.results.saved_study import PlayedTable
from simulator.results.stalls import (
    DEALS_BEFORE_GIVING_UP,
    CureTrial,
    StallDiagnosis,
    StalledPosition,
    feeding_effects,
    is_hopeless,
    stalled_share,
)
from simulator.results.tags import Json, shared_tags
from simulator.results.tallies import Tally
from simulator.rules.options import OPTIONS, Rules, differences
from simulator.running.chunks import play_chunk
from simulator.running.replays import stalled_position
from simulator.running.runner import Runner
from simulator.running.tables import TableSetup
from strategies.players import Roster

MOST_POSITIONS = 20
MOST_CURES = 2
# A trial is long enough that this many games would stall if the change did nothing. With fewer than
# the least, it could pass by luck; and rare stalls are not worth the most games.
STALLS_EXPECTED, LEAST_STALLS_EXPECTED, MOST_TRIAL_GAMES = 20, 8, 5_000
# Work is counted in turns, so that a search stops at the same point on any machine.
TURNS_FOR_EACH_GAME = 5_000  # Of a trial. At a table, such a game would take over 13 hours.
MOST_LONG_TRIALS = 5  # A search may take as many turns as this many trials may.
MOST_SECONDS = 60.0  # Of play, on all cores together. Only very slow players or turns reach it.
CHUNKS_IN_A_STRETCH = 16  # Games that nearly stall are slow, so the workers share them.
LIMITS = ("turn_limit", "round_limit")


def diagnose_stalls(runner: Runner, roster: Roster) -> StallDiagnosis | None:
    """Examine the table that stalls most in a study that has been played, if any stalls.

    If several learners shared that table, examine the games of the one who stalls most.
    """
    stalling = runner.stalling_tables()
    if not stalling:
        return None
    shared: dict[str, list[Tally]] = {}
    for each in runner.study.tables:
        shared.setdefault(repr(shared_tags(each.tags)), []).append(each.tally)

    def severity(pair: tuple[PlayedTable, TableSetup]) -> tuple[float, float]:
        return stalled_share(*shared[repr(shared_tags(pair[0].tags))]), stalled_share(pair[0].tally)

    played, table = max(stalling, key=severity)
    numbers = played.tally.stalled_games()[:MOST_POSITIONS]
    with runner.stage("Finding out why games stall", None):
        trained = runner.trained(table)
        positions = list(runner.answers([partial(stalled_position, trained, n) for n in numbers]))
        search = CureSearch(runner, played, table)
        search.run(positions)
    return StallDiagnosis(
        tags=played.tags,
        positions=positions,
        trials=search.trials,
        stopped_early=search.stopped_early,
        seed=table.seed,
        specs=specs_of(table, roster),
    )


def specs_of(table: TableSetup, roster: Roster) -> list[str] | None:
    """List what a user would type to seat a table's players, unless the study itself tuned one."""
    specs = [player.spec for player in table.players]
    try:
        pairs = zip(table.players, roster.players(specs), strict=True)
    except InputError:
        return None
    return specs if all(seated.identity == typed.identity for seated, typed in pairs) else None


def all_hopeless(runner: Runner, tables: Sequence[TableSetup]) -> bool:
    """Say whether every one of some tables would be given up, by a trial that is not saved."""
    for table in map(runner.trained, tables):
        (chunk,) = runner.answers([partial(play_chunk, table, 0, DEALS_BEFORE_GIVING_UP)])
        if not is_hopeless(chunk.tally):
            return False
    return True


@dataclass
class CureSearch:
    """Tries likely changes of rule in turn, until enough of them cure a table's stalls."""

    runner: Runner
    played: PlayedTable
    table: TableSetup
    trials: list[CureTrial] = field(default_factory=list)
    turns: int = 0  # Played so far,
    seconds: float = 0.0  # and the time that it took.
    stopped_early: bool = False

    @property
    def deals(self) -> int:
        """The length of a trial."""
        share = stalled_share(self.played.tally)
        deals = self.table.deals_for(min(math.ceil(STALLS_EXPECTED / share), MOST_TRIAL_GAMES))
        return min(max(deals, DEALS_BEFORE_GIVING_UP), self.played.tally.deals)

    @property
    def games(self) -> int:
        return self.deals * self.table.rotations

    def run(self, positions: Sequence[StalledPosition]) -> None:
        if self.games * stalled_share(self.played.tally) < LEAST_STALLS_EXPECTED:
            return
        for changed in changed_tables(self.table, likely_cures(self.table, positions)):
            # A new learner alone would not do, since it might be rid of the stalls by luck.
            table = replace(self.runner.trained(self.table), rules=changed.rules)
            most_turns = MOST_LONG_TRIALS * TURNS_FOR_EACH_GAME * self.games
            if self.turns >= most_turns or not self.has_time_for(table):
                self.stopped_early = True
                return
            trial = self.trial(table)
            if trial["cures"] and changed.training_jobs != self.table.training_jobs:
                trial = self.trial(self.runner.trained(changed))
            self.trials.append(trial)
            if [each["cures"] for each in self.trials].count(True) == MOST_CURES:
                return

    def has_time_for(self, table: TableSetup) -> bool:
        """Say whether a trial may begin. A deal cannot be stopped once it has.

        So a higher turn_limit is first approached by doubling, for as long as the deal stalls.
        """
        limit, seconds = 2 * self.table.rules.turn_limit, 0.0
        while self.seconds + 2 * seconds < MOST_SECONDS:
            if limit >= table.rules.turn_limit:
                return True
            shorter = replace(table, rules=table.rules.replace(turn_limit=limit))
            (chunk,) = self.runner.answers([partial(play_chunk, shorter, 0, 1)])
            if not stalled_share(chunk.tally):
                return True
            limit, seconds = 2 * limit, chunk.seconds
            self.seconds += seconds
        return False

    def trial(self, table: TableSetup) -> CureTrial:
        tally = self.play_until_stall(table)
        outcome = replace(self.played, rules=table.rules, tally=tally)
        fails = bool(stalled_share(tally)) or breaks_down(outcome)
        cures = None if tally.deals < self.deals and not fails else not fails
        self.turns += turns_in(tally)
        return CureTrial(
            changes=differences(self.table.rules, table.rules),
            games=tally.games,
            cures=cures,
            turns_per_round=turns_in(tally) / int(tally["game.rounds"].sum()),
            minutes=mean_minutes(outcome, self.runner.study.pace).value if cures else None,
        )

    def play_until_stall(self, table: TableSetup) -> Tally:
        """Play a trial in stretches that double, until one has a stall or would take too long."""
        tally, deals = Tally.empty(len(table.players)), self.deals
        while tally.deals < deals and not stalled_share(tally):
            end = min(max(1, 2 * tally.deals), deals)
            is_too_long = turns_in(tally) * end > TURNS_FOR_EACH_GAME * self.games * tally.deals
            if is_too_long or (tally.deals and self.seconds > MOST_SECONDS):
                break
            size = math.ceil((end - tally.deals) / CHUNKS_IN_A_STRETCH)
            firsts = range(tally.deals, end, size)
            calls = [partial(play_chunk, table, first, min(size, end - first)) for first in firsts]
            for chunk in self.runner.answers(calls):
                tally += chunk.tally
                self.seconds += chunk.seconds
                self.runner.report(chunk.tally.games)
        return tally


def turns_in(tally: Tally) -> int:
    return int(tally["game.turns"].sum())


def likely_cures(table: TableSetup, positions: Sequence[StalledPosition]) -> list[Json]:
    """List changes to try, starting with those that suit how the games stalled."""
    rules, official = table.rules, Rules().to_dict()
    changed = [key for key in differences(Rules(), rules) if key in OPTIONS]
    undone: Json = {key: official[key] for key in sorted(changed, key=lambda k: k not in LIMITS)}
    unjamming: Json = {"clear_row_after": len(table.players), "lay_after_draw": True}
    last_resorts: Json = {"decks": rules.decks + 1, "turn_limit": 10 * rules.turn_limit}
    limits = {position["limit"] for position in positions}
    if limits == {"effects"}:  # No option ends a chain of them.
        options = {}
    elif limits == {"round_limit"}:
        options = first_values(undone, {"round_limit": 10 * rules.round_limit, "rounds": 5})
    elif rules.turn_limit < Rules().turn_limit:  # Then the games may not be jammed at all.
        options = first_values(undone, unjamming, last_resorts)
    else:
        options = first_values(unjamming, undone, last_resorts)
    suspects = feeding_effects(rules) if "effects" in limits else []
    return [
        *({"effects": without(effect, rules.effects)} for effect in suspects),
        *addition_cures(rules),
        *({key: value} for key, value in options.items()),
    ]


def without(entry: object, entries: Sequence[object]) -> list[object]:
    return [each for each in entries if each is not entry]


def addition_cures(rules: Rules) -> Iterator[Json]:
    """Take out each effect, answer and new card, and jump-ins; halve each; take out all of a kind.

    A card is given no copies, since an effect or a strategy may name it.
    """
    effects, answers, cards = rules.effects, rules.answers, rules.cards
    acting = [each for each in effects if each.do != "count"]
    for effect in acting:
        yield {"effects": without(effect, effects)}
    for answer in answers:
        yield {"answers": without(answer, answers)}
    yield {"jump_in": False}
    for card in cards:
        yield {f"cards.{card.name}.copies": 0}
    for effect in acting:
        if half := (effect.amount or 0) // 2:
            yield {"effects": [replace(e, amount=half) if e is effect else e for e in effects]}
    for answer in answers:
        if add := answer.add:
            yield {"answers": [replace(a, add=add // 2) if a is answer else a for a in answers]}
    for card in cards:
        yield {f"cards.{card.name}.copies": card.copies // 2}
    yield {"answers": []}
    yield {"effects": [each for each in effects if each not in acting]}
    yield {f"cards.{card.name}.copies": 0 for card in cards}


def first_values(*groups: Json) -> Json:
    """Join groups of changes in order, keeping the first value of each option."""
    return {key: ChainMap(*groups)[key] for group in groups for key in group}


def changed_tables(table: TableSetup, cures: Sequence[Json]) -> Iterator[TableSetup]:
    """Set the table under each change that is new and possible."""
    seen = {table.rules}
    for changes in cures:
        try:
            changed = replace(table, rules=table.rules.replace(**changes))
        except InputError:
            continue
        if changed.rules not in seen:
            seen.add(changed.rules)
            yield changed
