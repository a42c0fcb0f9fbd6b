"""Everything that a study has played so far: the one thing saved, resumed and reported from."""

import json
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import NotRequired, Self, TypedDict, TypeVar, cast

from simulator.digests import digest
from simulator.results.events import SETUP_KEYS
from simulator.results.pace import Pace
from simulator.results.stalls import StallDiagnosis
from simulator.results.tags import Json, Tags, shared_tags
from simulator.results.tallies import Tally
from simulator.rules.options import Rules
from simulator.version import ENGINE, FORMAT, VERSION


class Evaluation(TypedDict):
    """How much a learner practised, and how it did afterwards."""

    rounds: int  # Of self-play.
    games: int  # As one player, or one team, among `greedy` players,
    wins: int
    planner_games: NotRequired[int]  # likewise among `planner` players,
    planner_wins: NotRequired[int]
    own_games: int  # and with itself in every seat.
    own_stalls: int


class Learnt(TypedDict):
    weights: str
    exam: Evaluation


Role = TypeVar("Role", bound=Tags)
Event = Json  # As `dossim replay --json` prints it: see docs/file-formats.md.


class Settings(TypedDict):
    """What a player was really set to, however that was spelt."""

    traits: dict[str, float]  # All that they have, the strategy's own included.
    changes: dict[str, float]  # The traits and parameters that are not the strategy's own.
    heeds_effects: NotRequired[bool]  # Whether the strategy can tell what an effect would do.
    exam: NotRequired[Evaluation]  # For a player who learnt the table's rules.


@dataclass(frozen=True)
class Entrant:
    """A player, as a result describes them."""

    name: str  # unique at the table: "greedy", "greedy (2)"
    spec: str  # as typed: "wild-hoarder:release_at=3"
    identity: str  # the same for players who differ only in name or pace
    about: str = ""  # one line on how the strategy plays
    when_rules: list[str] = field(default_factory=list)  # the conditions of a TOML strategy
    settings: Settings = field(default_factory=lambda: Settings(traits={}, changes={}))

    @property
    def own_pace(self) -> float | None:
        """The seconds that their turn takes, if they have a `pace` trait."""
        return self.settings["traits"].get("pace")

    @property
    def evaluation(self) -> Evaluation | None:
        return self.settings.get("exam")


def team_of(partners: list[Entrant]) -> Entrant:
    """Describe some partners as one entrant, who has all of their traits and changes."""
    first = partners[0]
    if all(each.identity == first.identity for each in partners):
        return replace(first, name=f"team {first.name}")
    traits = sorted(item for each in partners for item in each.settings["traits"].items())
    return Entrant(
        name=f"team {' + '.join(each.name for each in partners)}",
        spec=" ".join(each.spec for each in partners),
        identity=digest(sorted(each.identity for each in partners)),
        settings=Settings(traits=dict(traits), changes={}),  # The largest of each, as sorted.
    )


@dataclass(frozen=True)
class PlayedTable:
    """One table of a study, and the tally of the games played at it."""

    tags: Json  # read them through SavedStudy.tables_of
    rules: Rules
    players: list[Entrant]
    planned_games: int
    tally: Tally

    @property
    def names(self) -> list[str]:
        return [player.name for player in self.players]

    @property
    def teams(self) -> int:
        """The sides that play each other. Without partners, each player is one."""
        return len(self.players) // self.rules.team_size

    @property
    def fair_share(self) -> float:
        """The share of the wins that each player would have, if all were equal."""
        return 1 / self.teams

    @property
    def by_team(self) -> "PlayedTable":
        """The table as a game between its teams, each standing as one player."""
        # A table that cached itself would be a cycle, and its tally would outlive its use.
        return self if self.rules.team_size == 1 else self._of_teams

    @cached_property
    def _of_teams(self) -> "PlayedTable":
        size = self.rules.team_size
        teams = [
            team_of(self.players[first:][:size]) for first in range(0, len(self.players), size)
        ]
        rules, tally = self.rules.replace(team_size=1), self.tally.by_team(size)
        return replace(self, rules=rules, players=teams, tally=tally)

    def to_json(self) -> Json:
        players = [dict(vars(player)) for player in self.players]
        settings = [player.pop("settings") for player in players]
        return {
            "tags": self.tags,
            "rules": self.rules.to_dict(),
            "players": players,
            "settings": settings,
            "planned_games": self.planned_games,
            "tally": self.tally.to_json(),
        }

    @classmethod
    def from_json(cls, saved: Json) -> Self:
        pairs = zip(saved["players"], saved["settings"], strict=True)
        players = [Entrant(**player, settings=settings) for player, settings in pairs]
        tally = Tally.from_json(saved["tally"], len(players))
        rules = Rules(**saved["rules"])
        return cls(saved["tags"], rules, players, saved["planned_games"], tally)


def pooled_table(tables: list[PlayedTable]) -> PlayedTable:
    """Make one table of those at which several learners shared its games."""
    first = tables[0]
    if len(tables) == 1:
        return first
    # Learners with equal evaluations are the same, whatever rules they were trained for.
    learners = [digest([player.evaluation for player in table.players]) for table in tables]
    tally = Tally.pooled([table.tally for table in tables], learners)
    return replace(
        first,
        players=[pooled_entrant(each) for each in zip(*(t.players for t in tables), strict=True)],
        planned_games=sum(table.planned_games for table in tables),
        tally=tally.packed() if first.tally.is_packed else tally,
    )


def pooled_entrant(learners: Sequence[Entrant]) -> Entrant:
    """Describe the learners that took one place as the first, with their evaluations added up."""
    first = learners[0]
    evaluations = [dict(each.evaluation) for each in learners if each.evaluation]
    if not evaluations:
        return first
    total = {key: sum(cast(int, each[key]) for each in evaluations) for key in evaluations[0]}
    return replace(first, settings=first.settings | {"exam": cast(Evaluation, total)})


@dataclass(frozen=True)
class Replay:
    """One game's events, kept with the results so that drawing them never runs a strategy."""

    role: str  # "typical", "longest", "comeback"; in a comparison "before" or "after"
    game: int
    events: list[Event]
    head_starts: list[int]  # the first scores, by seat
    cut: bool = False  # the game goes on after the last event kept
    tags: Json = field(default_factory=dict)  # in a comparison, the `side` that it illustrates
    changes: Json = field(default_factory=dict)  # how its rules differ from the official ones

    @property
    def rules(self) -> Rules:
        return Rules(**self.changes)

    @property
    def play(self) -> list[Event]:
        """The events without the keys that only describe the game, for comparing two games."""
        return [{key: each[key] for key in each if key not in SETUP_KEYS} for each in self.events]

    @property
    def card_names(self) -> list[str]:
        """The distinct cards that are dealt, drawn or turned up."""
        names = {event["card"] for event in self.events if "card" in event}
        for deal in (event for event in self.events if event["event"] == "deal"):
            names.update(deal["row"], *deal["hands"])
        return sorted(names)


class Timing(TypedDict, total=False):
    """When and on what a study was played. None of it affects the results."""

    started: str
    workers: int
    machine: str
    play_seconds: float
    resumed: bool


class Output(TypedDict, total=False):
    """Where a study came from and what it wrote. None of it affects the results."""

    command: str  # reproduces the study,
    base: str  # when run in this folder
    rules_title: str  # the name of rules that --set changed, with the changes
    directory: str
    save_games: str
    saved: str  # the file of a tuned strategy
    dossim: str  # the version
    batch_study: str  # the batch file's name, and that of the study's folder
    batch_name: str  # the study's name in the batch file
    batch_options: str  # the options that the batch file gave, with spaces between


@dataclass
class SavedStudy:
    """A study, finished or not, as result.json and checkpoint.json hold it."""

    kind: str  # the command: "run", "compare"...
    arguments: Json  # its own options, with the seed and the rules
    fingerprints: dict[str, str] = field(default_factory=dict)  # of the strategies, by source
    # Of the strategies, and of advice, that have been improved since version 1.
    versions: dict[str, int] = field(default_factory=dict)
    learnt: dict[str, Learnt] = field(default_factory=dict)  # by the training job's key
    tables: list[PlayedTable] = field(default_factory=list)
    notes: Json = field(default_factory=dict)  # what a study found besides tallies
    replays: list[Replay] = field(default_factory=list)
    stalls: StallDiagnosis | None = None  # once it is played, if any game stalled
    complete: bool = False
    engine: int = ENGINE
    timing: Timing = field(default_factory=Timing)
    output: Output = field(default_factory=lambda: Output(dossim=VERSION))

    @property
    def seed(self) -> int:
        return int(self.arguments["seed"])

    @cached_property
    def rules(self) -> Rules:
        return Rules(name=self.arguments.get("rules_name"), **self.arguments["rules"])

    @property
    def pace(self) -> Pace:
        """The pace at which all of the study's games are timed."""
        names = {"pace": "turn_seconds", "round_pace": "round_seconds", "card_pace": "card_seconds"}
        given = names.keys() & self.arguments.keys()
        return Pace(**{names[name]: self.arguments[name] for name in given})

    def pooled(self) -> Self:
        """Return the study as it is judged, with one table wherever several learners shared one."""
        shared: dict[str, list[PlayedTable]] = {}
        for table in self.tables:
            shared.setdefault(repr(shared_tags(table.tags)), []).append(table)
        return replace(self, tables=[*map(pooled_table, shared.values())])

    def tables_of(self, role: type[Role]) -> list[tuple[Role, PlayedTable]]:
        """List the tables that have one role, each with its tags, in the order planned."""
        own = [table for table in self.tables if table.tags["role"] == role.role]
        return [(role.from_json(table.tags), table) for table in own]

    def table_with(self, tags: Tags) -> PlayedTable | None:
        """Find the table that has these tags, if the study has begun it."""
        wanted = tags.to_json()
        return next((table for table in self.tables if table.tags == wanted), None)

    @property
    def header_digest(self) -> str:
        """A digest of the study exactly as it is saved, which names its unfinished file of games.

        It does not say whether two studies are the same: dossim/execution/identity.py does.
        """
        header = [self.kind, self.arguments, self.fingerprints, self.engine]
        return digest(json.dumps(header, sort_keys=True))

    def header(self) -> Json:
        """Return the keys that begin every study's JSON."""
        return {
            "format": FORMAT,
            "kind": self.kind,
            "engine": self.engine,
            "complete": self.complete,
            "seed": self.seed,
            "rules": self.rules.to_dict(),
            "study": {
                "arguments": self.arguments,
                "fingerprints": self.fingerprints,
                "versions": self.versions,
            },
            "timing": self.timing,
            "output": self.output,
        }

    def evidence(self) -> Json:
        """Return what was played. Each table is left for its `to_json`, to save memory."""
        return {
            "notes": self.notes,
            "learnt": dict(sorted(self.learnt.items())),  # Training jobs may end in any order.
            "tables": self.tables,
            "replays": [vars(replay) for replay in self.replays],
            "stalls": self.stalls,
        }

    @classmethod
    def from_json(cls, saved: Json) -> Self:
        evidence = saved["evidence"]
        return cls(
            kind=saved["kind"],
            arguments=saved["study"]["arguments"],
            fingerprints=saved["study"]["fingerprints"],
            versions=saved["study"]["versions"],
            learnt=evidence["learnt"],
            tables=[PlayedTable.from_json(table) for table in evidence["tables"]],
            notes=evidence["notes"],
            replays=[Replay(**replay) for replay in evidence["replays"]],
            stalls=evidence["stalls"],
            complete=saved["complete"],
            engine=saved["engine"],
            timing=saved["timing"],
            output=saved["output"],
        )
