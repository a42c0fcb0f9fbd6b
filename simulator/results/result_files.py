"""result.json and checkpoint.json: writing a saved study as one, and reading it back checked."""

import hashlib
import json
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from simulator.errors import InputError, TooNewError
from simulator.results.migration import migrate
from simulator.results.saved_study import PlayedTable, SavedStudy
from simulator.results.tags import Json
from simulator.version import FORMAT

CHECKSUMMED = ("kind", "complete", "study", "evidence")  # All that results are worked out from.
DAMAGE = (ValueError, LookupError, TypeError, AttributeError, ArithmeticError, RecursionError)


def study_as_file(study: SavedStudy, summary: Json) -> Iterator[bytes]:
    """Write a study as JSON, in pieces, with `summary`, the keys that its report adds."""
    document = study.header() | summary | {"evidence": study.evidence()}
    document["checksum"] = checksum(document)
    yield from json_pieces(document, depth=3)
    yield b"\n"


def json_pieces(value: object, depth: int) -> Iterator[bytes]:
    """Yield the text of `json.dumps`, an item at a time for its first `depth` levels.

    A large study's whole text would take as much memory as the study, and several times over. The
    library's own `iterencode` is many times slower.
    """
    if depth and value and isinstance(value, dict):
        for index, (key, item) in enumerate(value.items()):
            yield (b", " if index else b"{") + json.dumps(str(key)).encode() + b": "
            yield from json_pieces(item, depth - 1)
        yield b"}"
    elif depth and value and isinstance(value, list):
        for index, item in enumerate(value):
            yield b", " if index else b"["
            yield from json_pieces(item, 0)
        yield b"]"
    else:
        yield json.dumps(value, allow_nan=False, default=PlayedTable.to_json).encode()


def read_study(path: Path) -> SavedStudy:
    """Read a saved study, refusing one that is damaged or is of a newer format."""
    with explaining_damage(path):
        document = json.loads(path.read_bytes())
        if document["format"] > FORMAT:
            raise TooNewError(
                f"{path} has format {document['format']}, and this dossim reads up to format "
                f"{FORMAT}. Upgrade dossim to open it."
            )
        check_intact(document)
        migrate(document)
        return SavedStudy.from_json(document)


@contextmanager
def explaining_damage(path: Path) -> Iterator[None]:
    """Turn whatever goes wrong in making sense of a saved file into an error that names it."""
    try:
        yield
    except TooNewError:
        raise
    except OSError as error:
        raise InputError(f"Cannot read {path}: {error.strerror}.") from None
    except DAMAGE as error:
        raise InputError(
            f"{path} is damaged, or is not a dossim result ({type(error).__name__}: {error}). "
            "Restore it from a copy, or run the study again."
        ) from None


def checksum(document: Json) -> str:
    """Hash a saved study. A changed digit is still JSON, and would give a wrong result."""
    hashed = hashlib.sha256()
    for key in CHECKSUMMED:
        for piece in json_pieces(document[key], depth=2):
            hashed.update(piece)
    return hashed.hexdigest()


def check_intact(document: Json) -> None:
    """Raise ValueError if the checksum is wrong, or what it does not cover makes no sense."""
    if document["checksum"] != checksum(document):
        raise ValueError("it has been changed since it was saved")
    timing, output = document["timing"], document["output"]
    json.dumps(timing, allow_nan=False)
    numbers = [document["format"], document["engine"], timing.get("play_seconds", 0)]
    if not all(type(each) in (int, float) and 0 <= each < 10**12 for each in numbers):
        raise ValueError("a version or a time is not a number")
    if not all(isinstance(each, str) and "\0" not in each for each in output.values()):
        raise ValueError("a path is not text")
