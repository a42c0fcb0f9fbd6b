"""Planning `compare`: the same tables, on the same deals, under the baseline and each variant."""

import logging
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import chain, count, islice, pairwise, product
from math import ceil

from dossim.execution.planning import Arguments, StudyContext, StudyPlan
from dossim.execution.stopping import (
    FEWEST_LEARNERS,
    StoppingRule,
    TaggedTable,
    among_learners,
    divided,
    seed_for,
)
from dossim.studies.axes import assignments
from dossim.studies.seating import fitting_teams, repeated_to, round_robin, skill_table, usual_sizes
from dossim.studies.targets import read_targets
from dossim.studies.variants import as_saved, read_sides, variant_word
from reports.measurement.cards import kinds_added
from reports.measurement.changes import example_lineup
from reports.measurement.figures import CUSTOM, NOVICE, RETUNED, SKILLED, TYPICAL, Lineup
from reports.measurement.skill import distinct_players
from reports.measurement.targets import Target, wants_skill
from reports.stats.verdicts import LEARNER_LOOKS, LOOKS, next_look
from reports.studies.compare.alarms import alarms_in
from reports.studies.compare.comparison import BASELINE, Comparison, open_tables
from reports.studies.compare.findings import first_figures
from reports.studies.compare.saved import (
    ALARM_REPLAY,
    BASELINE_REPLAY,
    VARIANT_REPLAY,
    CompareNotes,
    LevelSkillTable,
    LevelTable,
    RankingTable,
    RetunedStrategy,
    SideNote,
    looks_of,
    notes_of,
)
from simulator.config.values import as_list, read_value
from simulator.errors import InputError, located
from simulator.results.folders import BRIEF
from simulator.results.saved_study import Event, Replay
from simulator.results.tags import Json, Tags
from simulator.rules.options import TABLE_SIZES, Rules, differences
from simulator.running.replays import events_of, kept_replay
from simulator.running.runner import Job, Runner
from simulator.running.tables import Player, TableSetup
from strategies.builtin.fixed import HEURISTICS
from strategies.specs import with_unique_names
from strategies.tuning.parameters import saved_text
from strategies.tuning.search import Tuning

RETUNE_GENERATIONS, RETUNE_GAMES = 30, 200
RETUNE_STEP = 0.3  # Smaller than usual, since `tuned` is already near a good strategy.
EVEN_MARGIN = 98  # Over √games, this is the widest 95% margin of a win rate, in percentage points.
GAMES_TRIED_FOR_A_DIFFERENCE = 12
# A target is judged by an interval, which holds best if its table's games are fixed beforehand.
TARGET_GAMES = 30_000
FIRST_LEARNER_GAMES = LEARNER_LOOKS[1].games  # The look before it is only for skill tables.
RANKING_GAMES, PRECISE_RANKING_GAMES = 10_000, 30_000  # By default, and with --precision.

EVENTS_WATCHED = 20_000  # About 4,000 turns.


def plan(context: StudyContext, given: Arguments) -> StudyPlan:
    """Check the options of `compare`, and say what to play."""
    sides = read_sides(context, as_list(given.variants))
    specs = context.roster.specs_of(given.play)
    sizes = read_sizes(given.table_sizes, len(specs), sides)
    stopping = StoppingRule.read(given, default_games=None, judges_rules=True)
    arguments = given.replace(
        variants=[*map(as_saved, sides[1:])],
        play=specs,
        table_sizes=sizes,
        want=assignments(given.want),
        skilled=context.checked_spec(given.skilled),
        **stopping.arguments,
    )
    teams = any(side.team_size > 1 for side in sides)
    targets = read_targets(given.want, sizes, specs, teams)
    tables = ComparisonTables(context, sides, arguments, targets, stopping)
    typed = {"variants": [variant_word(side, context.rules) for side in sides[1:]]}
    return StudyPlan(
        arguments,
        tables.play,
        tables.setups(),
        tables.notes(),
        own_files=[BRIEF],
        typed_as=typed,
        trains_later=True,
    )


def read_sizes(given: object, players_named: int, sides: list[Rules]) -> list[int]:
    """Read the table sizes, which must each seat all the players that --play names."""
    if given is None and players_named > 1:
        given = fitting_teams([players_named], sides)
    elif given is None:
        given = usual_sizes([2, 3, 4], sides)
    sizes = list(read_value("players", TABLE_SIZES, given, "table_sizes"))
    if sizes[0] < players_named:
        raise InputError(
            f"--play names {players_named} players, which a table of {sizes[0]} cannot seat. "
            "Name fewer, or raise --players."
        )
    return sizes


@dataclass(frozen=True)
class ComparisonTables:
    """The tables of one comparison, and playing them."""

    context: StudyContext
    sides: list[Rules]
    arguments: Arguments
    targets: list[Target]
    stopping: StoppingRule

    @cached_property
    def skilled(self) -> Player:
        return self.context.roster.player(self.arguments.skilled)

    @cached_property
    def levels(self) -> dict[str, list[str]]:
        if self.arguments.play:
            return {CUSTOM: self.arguments.play}
        return {NOVICE: ["child"], TYPICAL: ["casual"], SKILLED: [self.arguments.skilled]}

    @cached_property
    def level_tables(self) -> list[TaggedTable]:
        """The tables that metrics come from.

        The sides of one table follow each other, so that an interrupted study has pairs.
        """
        tables = []
        for level, specs in self.levels.items():
            for size in self.arguments.table_sizes:
                players = self.context.roster.players(repeated_to(specs, size))
                for side in range(len(self.sides)):
                    tables += self.tables_for(side, level, players)
        return tables

    @cached_property
    def example(self) -> Lineup:
        sizes = self.arguments.table_sizes
        return example_lineup(Lineup(level, size) for level in self.levels for size in sizes)

    @cached_property
    def cards_lineup(self) -> Lineup | None:
        """Where cards are counted, if some variant adds a card or gives one an effect."""
        baseline, *variants = self.sides
        return self.example if any(kinds_added(baseline, each) for each in variants) else None

    def tables_for(self, side: int, level: str, players: list[Player]) -> list[TaggedTable]:
        """Seat some players under one side's rules, with a table for skill if they need one."""
        with located(str(self.sides[side].name)):
            table = TableSetup(self.sides[side], players, self.context.seed)
        counted = replace(table, counts_cards=Lineup(level, len(players)) == self.cards_lineup)
        tables: list[TaggedTable] = [(LevelTable(side, level, len(players)), counted)]
        skilled = players[0] if level == RETUNED else self.skilled
        if beside := skill_table(self.context, table, skilled):
            tables.append((LevelSkillTable(side, level, len(players)), beside))
        return tables

    @cached_property
    def candidates(self) -> list[Player]:
        """The players who might be ranked. Some may be the same but for their spelling."""
        specs = dict.fromkeys(self.arguments.play) or [*HEURISTICS, "tuned"]
        return self.context.roster.players(specs)

    @cached_property
    def entrant_names(self) -> list[str]:
        """Those who are ranked under each side: the first of any who differ in name only."""
        return [each.name for each in distinct_players(each.entrant for each in self.candidates)]

    def ranking_tables(self, names: list[str]) -> list[TaggedTable]:
        entrants = [player for player in self.candidates if player.name in names]
        return [
            (RankingTable(side, seated), table)
            for side, rules in enumerate(self.sides if len(entrants) > 1 else [])
            for seated, table in round_robin(
                entrants, 2 * rules.team_size, rules, self.context.seed
            )
        ]

    def setups(self) -> list[TableSetup]:
        """List tables that between them seat every strategy that will play."""
        tables = [table for _, table in self.level_tables + self.ranking_tables(self.entrant_names)]
        if self.arguments.retune:
            tables.append(self.context.table(["tuned", "greedy"], Rules()))
        return tables

    def notes(self) -> CompareNotes:
        sides = [
            SideNote(name=str(side.name), rules=side.to_dict(described=True)) for side in self.sides
        ]
        notes = CompareNotes(sides=sides)
        if len(self.entrant_names) > 1:
            notes["entrants"] = self.entrant_names
        if self.targets:
            notes["want"] = self.targets
        if not (self.stopping.games or self.stopping.precision):
            notes["looks"], notes["learner_looks"] = list(LOOKS), list(LEARNER_LOOKS)
        return notes

    def play(self, runner: Runner) -> None:
        looks = looks_of(runner.study)
        stopping = replace(self.stopping, games=looks[0].games) if looks else self.stopping
        ready, waiting = self.ready_and_waiting()
        stopping.play(runner, ready)
        for line in first_figures(Comparison.of(runner.study.pooled())) if waiting else ():
            logging.getLogger("dossim").info(line)
        fewest = self.later_starts()
        due = notes_of(runner.study).get("games_due", {})
        if looks and waiting and key_of(waiting[0][0]) not in due:
            settle(runner, ready, fewest)
        runner.learn((job for _, table in waiting for job in table.training_jobs), overlap=True)
        self.rank(runner)
        if waiting and not looks:
            stopping.play(runner, waiting, "Playing the learners")
        if self.arguments.retune:
            runner.play(self.retune(runner), "Playing the retuned strategies")
        if looks:
            settle(runner, self.level_tables, fewest)
        variants = range(1, len(self.sides))
        if unused := [tags for side in variants for tags in self.never_declining(runner, side)]:
            notes_of(runner.study)["no_lay_declined"] = unused
        runner.study.replays = [
            *(each for side in variants for each in self.replay_pair(runner, side)),
            *self.alarm_replays(runner),
        ]

    def alarm_replays(self, runner: Runner) -> Iterator[Replay]:
        """Keep a game of usual length from each table that raises an alarm."""
        for alarm in alarms_in(Comparison.of(runner.study.pooled())):
            table = next(table for tags, table in self.level_tables if tags == alarm.tags)
            played = runner.study.table_with(alarm.tags)  # That of the first learner, if several.
            assert played, "An alarm is raised only at a table that has games."
            game = played.tally.typical_game()
            yield kept_replay(runner.trained(table), game, ALARM_REPLAY, alarm.tags.to_json())

    def ready_and_waiting(self) -> tuple[list[TaggedTable], list[TaggedTable]]:
        """Split off the tables with learners, so that the others give their figures first.

        With --precision, all the tables stop together, so they must be played together.
        """
        ready = [(tags, table) for tags, table in self.level_tables if not table.training_jobs]
        if self.stopping.precision or not ready:
            return self.level_tables, []
        return ready, [(tags, table) for tags, table in self.level_tables if table.training_jobs]

    def later_starts(self) -> dict[Tags, int]:
        """Return the first games of the tables that do not start at the first look.

        Those are the learners' but for skill tables, and those that are judged against targets.
        """
        starts = {
            tags: FIRST_LEARNER_GAMES
            for tags, table in self.level_tables
            if isinstance(tags, LevelTable) and table.training_jobs
        }
        lineup = self.example
        roles = [LevelTable, LevelSkillTable] if wants_skill(self.targets) else [LevelTable]
        judged = [role(BASELINE, lineup.level, lineup.size) for role in roles if self.targets]
        return starts | dict.fromkeys(judged, TARGET_GAMES)

    def rank(self, runner: Runner) -> None:
        """Play the round robin. A resumed study goes on with the entrants that it began with."""
        usual = PRECISE_RANKING_GAMES if self.arguments.precision else RANKING_GAMES
        # The built-in strategies make many pairs, so each gets a tenth of the games.
        share = 1 if self.arguments.play else 10
        games = -(-(self.arguments.games or usual) // share)
        ranking = self.ranking_tables(notes_of(runner.study).get("entrants", []))
        # They also play at much the same speed, which saves finding it out at every table.
        group, is_default = None if self.arguments.play else RankingTable, self.stopping.is_default
        jobs = [Job(*tagged, games, group, may_give_up=is_default) for tagged in ranking]
        # Ratings are fitted to all the tables at once, so all must be divided if any is.
        if any(job.table.training_jobs for job in jobs):
            jobs = [part for job in jobs for part in divided(job)]
        runner.play(jobs, "Ranking strategies")

    def never_declining(self, runner: Runner, side: int) -> list[Json]:
        """List the tables where no lay is declined, for a variant that changes only bonus_lay."""
        if differences(self.sides[0], self.sides[side]).keys() != {"bonus_lay"} or any(
            effect.do == "lay"
            for effect in self.sides[0].effects  # The events do not show these.
        ):
            return []
        optional = self.sides[side].replace(bonus_lay="optional")
        return [
            tags.to_json()
            for tags, table in self.level_tables
            if table.rules is self.sides[side]
            and not ever_declines_a_lay(replace(runner.trained(table), rules=optional))
        ]

    def retune(self, runner: Runner) -> list[Job]:
        """Tune strategies for each side and table size, and return the jobs of playing them.

        Tuning has its luck as training has, so several strategies share each table.
        """
        jobs, found, games = [], [], -(-self.retuned_games() // FEWEST_LEARNERS)
        sizes, sides = self.arguments.table_sizes, range(len(self.sides))
        for size, side, learner in product(sizes, sides, range(FEWEST_LEARNERS)):
            seed = seed_for(self.context.seed, learner)
            tuned = replace(self.search(runner, side, size, seed), name="retuned")
            for tags, table in self.tables_for(side, RETUNED, with_unique_names([tuned] * size)):
                jobs.append(Job(tags, replace(table, seed=seed), games, learner=learner))
            if not learner:
                found.append(RetunedStrategy(side=side, players=size, toml=saved_text(tuned)))
        notes_of(runner.study)["retuned"] = found
        return jobs

    def retuned_games(self) -> int:
        """Fix the games of a retuned table, since more of them would not lessen tuning's luck."""
        if precision := self.stopping.precision:
            return ceil((EVEN_MARGIN / precision) ** 2)
        return self.stopping.games or FIRST_LEARNER_GAMES

    def search(self, runner: Runner, side: int, size: int, seed: int) -> Player:
        """Tune `tuned` afresh. Every side gets the same effort, the baseline included."""
        start, greedy = self.context.roster.players(["tuned", "greedy"])
        tuning = Tuning(
            start=start,
            opponents=[greedy, start],
            plays_itself=True,
            table_size=size,
            rules=self.sides[side],
            seed=seed,
            generations=RETUNE_GENERATIONS,
            games=min(RETUNE_GAMES, self.stopping.games or RETUNE_GAMES),
            first_step=RETUNE_STEP,
        )
        history = notes_of(runner.study).setdefault("searches", {}).setdefault(tuning.name, [])
        return tuning.search(runner, history, f"Retuning {self.sides[side].name} for {size}")

    def replay_pair(self, runner: Runner, side: int) -> list[Replay]:
        """Replay one game under the baseline and a variant: an early one that differs, if any."""
        level, size = CUSTOM if self.arguments.play else TYPICAL, self.arguments.table_sizes[0]
        before, after = (
            runner.trained(
                next(t for tags, t in self.level_tables if tags == LevelTable(s, level, size))
            )
            for s in (0, side)
        )
        for game in range(GAMES_TRIED_FOR_A_DIFFERENCE):
            old = kept_replay(before, game, BASELINE_REPLAY, {"side": side})
            new = kept_replay(after, game, VARIANT_REPLAY, {"side": side})
            if old.play != new.play:
                break
        return [old, new]


def settle(runner: Runner, tables: Sequence[TaggedTable], fewest: Mapping[Tags, int]) -> None:
    """Judge the whole comparison, take each open table to its next look, and repeat.

    A table stops under every rule set at once. Otherwise one variant's games would decide how many
    of the baseline's another was judged against: a look that no share of ALPHA pays for.

    `fewest` has the games of any tables that start at a later look than the first.
    The games due are saved before they are played, so a resumed study finishes the same step and
    judges the same games.
    """
    notes = notes_of(runner.study)
    looks = {
        key_of(tags): looks_of(runner.study, bool(table.training_jobs)) for tags, table in tables
    }
    due = {key: own[0].games for key, own in looks.items()}
    due |= {key_of(tags): games for tags, games in fewest.items() if key_of(tags) in due}
    due |= notes.get("games_due", {})
    label = "Playing (more may follow)"
    while True:
        notes["games_due"] = due
        jobs = [Job(tags, table, due[key_of(tags)], may_give_up=True) for tags, table in tables]
        runner.play(among_learners(jobs), label)
        still_open = due.keys() & map(key_in, open_tables(runner.study))
        further = due | {key: next_look(looks[key], due[key]).games for key in still_open}
        if further == due:
            return
        due, label = further, "Playing more, as a verdict is close"


def key_of(tags: Tags) -> str:
    """Name a table, whichever its side: "main typical 3"."""
    return key_in(tags.to_json())


def key_in(saved: Json) -> str:
    return f"{saved['role']} {saved['table']} {saved['players']}"


def ever_declines_a_lay(table: TableSetup) -> bool:
    """Say whether anyone declines a lay in the first games at a table.

    Tallies cannot show that. Making the lay optional changes the players' random numbers, so the
    games differ even where nobody takes the option.
    """
    events = chain.from_iterable(events_of(table, game) for game in count())
    return has_declined_lay(islice(events, EVENTS_WATCHED))


def has_declined_lay(events: Iterable[Event]) -> bool:
    """Say whether some turn had fewer lays than bonuses, although its player did not go out."""
    owed = 0
    for event, following in pairwise(events):
        owed += event.get("bonus", False) - (event["event"] == "lay")
        if event["event"] == "end_turn":
            if owed > 0 and following["event"] != "end_round":
                return True
            owed = 0
    return False
