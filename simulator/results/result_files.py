"""result.json and checkpoint.json: writing a saved study as one, and reading it back checked."""

import hashlib
import json
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from simulator.errors import InputError, TooNewError
from simulator.results.saved_study import SavedStudy
from simulator.results.tags import Json
from simulator.version import FORMAT

CHECKSUMMED = ("kind", "complete", "study", "evidence")  # All that results are worked out from.
DAMAGE = (ValueError, LookupError, TypeError, AttributeError, ArithmeticError, RecursionError)


def study_as_file(study: SavedStudy, summary: Json) -> bytes:
    """Write a study as JSON, with `summary`, the keys that its report adds."""
    document = study.header() | summary | {"evidence": study.evidence()}
    document["checksum"] = checksum(document)
    return json.dumps(document, allow_nan=False).encode() + b"\n"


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
        hashed.update(json.dumps(document[key]).encode())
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
