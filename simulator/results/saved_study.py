"""Everything that a study has played so far: the one thing saved, resumed and reported from."""

import json
from dataclasses import asdict, dataclass, field
from functools import cached_property
from typing import Self, TypeVar

from simulator.digests import digest
from simulator.results.tags import Json, Tags
from simulator.results.tallies import Tally
from simulator.rules.options import Rules
from simulator.version import ENGINE, FORMAT

Role = TypeVar("Role", bound=Tags)


@dataclass(frozen=True)
class Entrant:
    """A player, as a result describes them."""

    name: str  # unique at the table: "greedy", "greedy (2)"
    spec: str  # as typed: "wild-hoarder:release_at=3"
    identity: str  # the same for players who differ in name only
    about: str = ""  # one line on how the strategy plays
    when_rules: list[str] = field(default_factory=list)  # of a TOML strategy, in the file's order


@dataclass(frozen=True)
class PlayedTable:
    tags: Json  # the table's part in its study, such as {"role": "main", "side": 1}
    rules: Rules
    players: list[Entrant]
    planned_games: int
    tally: Tally

    @property
    def names(self) -> list[str]:
        return [player.name for player in self.players]

    @cached_property
    def text(self) -> str:
        """As JSON. It is kept, since few of a large study's tables change between checkpoints."""
        saved = {
            "tags": self.tags,
            "rules": self.rules.to_dict(),
            "players": [asdict(player) for player in self.players],
            "planned_games": self.planned_games,
            "tally": self.tally.to_json(),
        }
        return json.dumps(saved)

    @classmethod
    def from_json(cls, saved: Json) -> Self:
        players = [Entrant(**player) for player in saved["players"]]
        tally = Tally.from_json(saved["tally"], len(players))
        rules = Rules(**saved["rules"])
        return cls(saved["tags"], rules, players, saved["planned_games"], tally)


@dataclass(frozen=True)
class Replay:
    """One game's events, kept with the results so that drawing them never runs a strategy."""

    role: str  # "typical", "longest", "comeback"; in a comparison "before" or "after"
    game: int
    events: list[Json]  # as `dossim replay --json` prints them
    head_starts: list[int]  # by seat
    cut: bool = False  # the game goes on after the last event kept
    tags: Json = field(default_factory=dict)  # of the table that it was played at


@dataclass
class SavedStudy:
    kind: str  # the command: "run", "compare"...
    arguments: Json  # of the Python function of that name, in full, so that they plan it again
    fingerprints: dict[str, str] = field(default_factory=dict)  # of the strategies, by name
    tables: list[PlayedTable] = field(default_factory=list)
    notes: Json = field(default_factory=dict)  # what a study found besides tallies
    replays: list[Replay] = field(default_factory=list)
    complete: bool = False
    engine: int = ENGINE
    timing: Json = field(default_factory=dict)
    output: Json = field(default_factory=dict)

    @property
    def seed(self) -> int:
        return int(self.arguments["seed"])

    @property
    def rules(self) -> Rules:
        return Rules(name=self.arguments.get("rules_name"), **self.arguments["rules"])

    def tables_of(self, role: type[Role]) -> list[tuple[Role, PlayedTable]]:
        """List the tables that have one role, each with its tags, in the order planned."""
        own = [table for table in self.tables if table.tags["role"] == role.role]
        return [(role.from_json(table.tags), table) for table in own]

    def table_with(self, tags: Tags) -> PlayedTable | None:
        """Find the table that has these tags, if the study has begun it."""
        wanted = tags.to_json()
        return next((table for table in self.tables if table.tags == wanted), None)

    def tagged(self, **tags: object) -> list[PlayedTable]:
        return [table for table in self.tables if tags.items() <= table.tags.items()]

    @property
    def study_id(self) -> str:
        """The same for two records if playing either out gives the same results."""
        study = [self.kind, self.arguments, self.fingerprints, self.engine]
        return digest(json.dumps(study, sort_keys=True))

    def header(self) -> Json:
        return {
            "format": FORMAT,
            "kind": self.kind,
            "engine": self.engine,
            "complete": self.complete,
            "seed": self.seed,
            "rules": self.rules.to_dict(),
            "study": {"arguments": self.arguments, "fingerprints": self.fingerprints},
            "timing": self.timing,
            "output": self.output,
        }

    def evidence_text(self) -> str:
        """Spaced just as json.dumps would have it, which the checksum relies on."""
        notes = json.dumps(self.notes, allow_nan=False)
        tables = ", ".join(table.text for table in self.tables)
        replays = json.dumps([vars(replay) for replay in self.replays])
        return f'{{"notes": {notes}, "tables": [{tables}], "replays": {replays}}}'

    @classmethod
    def from_json(cls, saved: Json) -> Self:
        evidence = saved["evidence"]
        return cls(
            kind=saved["kind"],
            arguments=saved["study"]["arguments"],
            fingerprints=saved["study"]["fingerprints"],
            tables=[PlayedTable.from_json(table) for table in evidence["tables"]],
            notes=evidence["notes"],
            replays=[Replay(**replay) for replay in evidence["replays"]],
            complete=saved["complete"],
            engine=saved["engine"],
            timing=saved["timing"],
            output=saved["output"],
        )
