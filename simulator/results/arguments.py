"""The base of each study's saved arguments."""

from dataclasses import asdict, dataclass, fields
from typing import Self

from simulator.errors import TooNewError, quoted
from simulator.results.tags import Json

SHARED_ARGUMENTS = ("seed", "rules", "rules_name")  # SavedStudy reads these itself.


@dataclass(frozen=True, kw_only=True)
class Arguments:
    """A study's own options, read and checked. Planning with them gives the same study again."""

    def to_json(self) -> Json:
        return asdict(self)

    @classmethod
    def from_json(cls, saved: Json) -> Self:
        own = {name: value for name, value in saved.items() if name not in SHARED_ARGUMENTS}
        if newer := sorted(own.keys() - {each.name for each in fields(cls)}):
            raise TooNewError(
                f"The study has an option, {quoted(newer[0])}, that this dossim does not know. "
                "Upgrade dossim to open it."
            )
        return cls(**own)
