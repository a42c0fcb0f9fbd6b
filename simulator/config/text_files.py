"""Reading a text file, however the editor saved it, or explaining why it cannot be read."""

import codecs
import logging
import os
import re
import stat
from functools import cache
from pathlib import Path

from simulator.errors import InputError, Location, quoted
from simulator.names import did_you_mean

MAX_FILE_BYTES = 1_000_000
# "utf-16" and "utf-32" are the forms with a byte-order mark.
ENCODINGS = ("ascii", "utf-8", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "cp1252")
DOCUMENT_SIGNATURES = {
    b"{\\rtf": "a Rich Text (RTF) document",
    b"PK\x03\x04": "a Word, Excel or zip file",
    b"\xd0\xcf\x11\xe0": "a Word or Excel file",
    b"%PDF-": "a PDF",
}
CONTROL_CHARACTER = re.compile(r"[\x00-\x08\x0b\x0e-\x1f\x7f]")
COMMENT = re.compile(r"(?:^|\s)#.*|^\s*(?:;|//).*")
SAVE_AS_TEXT = "Save it as plain text (UTF-8), from an editor such as Notepad."


def text_of(path: Path) -> str:
    """Read a file as text, with no byte-order mark and with a newline for every line ending."""
    # UTF-8's mark says nothing reliable: it survives when an old editor adds Windows-1252 text.
    data = read_bytes(path).removeprefix(codecs.BOM_UTF8)
    refuse_documents(data, path)
    encoding = detect_encoding(data)
    if encoding == "cp1252":
        refuse_utf8_lines(data, path)
    try:
        text = normalise_text(data.decode(encoding)) if encoding else None
    except UnicodeDecodeError:
        raise InputError(f"{path} mixes two encodings, or is damaged. {SAVE_AS_TEXT}") from None
    if text is None or CONTROL_CHARACTER.search(text):
        raise InputError(f"{path} is not plain text, or is damaged. {SAVE_AS_TEXT}")
    if encoding == "cp1252":
        show_reading(path, text)
    return text


@cache  # A file is read several times.
def show_reading(path: Path, text: str) -> None:
    """Show how a name was read as Windows-1252, which no bytes tell from other alphabets' codes."""
    settings = (COMMENT.sub("", line).strip() for line in text.split("\n"))
    if accented := [line for line in settings if not line.isascii()]:
        shown = next((line for line in accented if line.lower().startswith("name")), accented[0])
        logging.getLogger("dossim").warning(
            f"Warning: {path} is not saved as Unicode, so it was read as Windows-1252 (Western "
            f"European), which gives {quoted(shown)}. If that is garbled, save it as UTF-8."
        )


def detect_encoding(data: bytes) -> str | None:
    """Name the encoding of a file's bytes, or return None if they are not text."""
    import chardet  # Imported late, because it is slow to load and most commands read no file.

    return chardet.detect(
        data.removesuffix(b"\x1a"),  # A final Ctrl-Z would make a short file look binary.
        include_encodings=ENCODINGS,
        max_bytes=MAX_FILE_BYTES,
        compat_names=False,
    )["encoding"]


def normalise_text(text: str) -> str:
    """Drop a byte-order mark and an end-of-file mark (Ctrl-Z), and make line endings newlines."""
    return re.sub(r"\r\n?", "\n", text.lstrip("\ufeff").removesuffix("\x1a"))


def refuse_documents(data: bytes, path: Path) -> None:
    """Refuse a word processor's file, and say what kind it is."""
    for signature, kind in DOCUMENT_SIGNATURES.items():
        if data.startswith(signature):
            raise InputError(f"{path} is {kind}, not plain text. {SAVE_AS_TEXT}")


def refuse_utf8_lines(data: bytes, path: Path) -> None:
    """Refuse a Windows-1252 file with a setting in UTF-8, whose "é" would be misread as "Ã©"."""
    for number, line in enumerate(data.splitlines(), start=1):
        is_utf8 = not line.isascii() and line.decode("utf-8", "ignore").encode() == line
        if is_utf8 and not line.lstrip().startswith(b"#"):
            raise InputError(
                "This line is in UTF-8, but others are in Windows-1252. "
                "Retype its accents and symbols, and save the file as UTF-8.",
                Location(str(path), number),
            )


def read_bytes(path: Path) -> bytes:
    """Read a regular file that is within the size limit."""
    try:
        refuse_special_files(path)
        with path.open("rb") as file:
            data = file.read(MAX_FILE_BYTES + 1)
    except (FileNotFoundError, NotADirectoryError):
        raise missing_file(path) from None
    except OSError as error:
        raise InputError(f"Cannot read {quoted(path)}: {error.strerror}.") from None
    if len(data) > MAX_FILE_BYTES:
        raise InputError(
            f"{path} is larger than the limit of {MAX_FILE_BYTES:,} bytes. Is it the right file?"
        )
    return data


def refuse_special_files(path: Path) -> None:
    """Refuse a folder, pipe or device without opening it, since opening a pipe waits for data."""
    try:
        mode = path.stat().st_mode
    except ValueError:
        raise InputError(f"{quoted(path)} cannot be the name of a file.") from None
    if not stat.S_ISREG(mode):
        kind = "a folder" if stat.S_ISDIR(mode) else "a pipe or device"
        raise InputError(f"{path} is {kind}, not a file. Name a text file.")


def missing_file(path: Path) -> InputError:
    """Make the error for a missing file, with the nearest names in its folder.

    Notepad is apt to save house.toml as house.toml.txt, and Windows hides the difference.
    """
    remedy = did_you_mean(path.name, files_in(path.parent)) or "Check its name and folder."
    return InputError(f"There is no file {path}. {remedy}")


def files_in(folder: Path) -> list[str]:
    """List the names of a folder's files in order. A folder that cannot be read has none."""
    try:
        return sorted(entry.name for entry in os.scandir(folder) if entry.is_file())
    except (OSError, ValueError):
        return []
