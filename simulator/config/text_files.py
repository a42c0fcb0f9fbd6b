"""From a path to its text, however the editor saved it."""

import codecs
import difflib
import os
import re
import stat
from pathlib import Path

from simulator.errors import InputError, quoted

MAX_FILE_BYTES = 1_000_000
# UTF-32 comes first because its little-endian mark begins with UTF-16's.
MARKS = {
    codecs.BOM_UTF32_LE: "utf-32",
    codecs.BOM_UTF32_BE: "utf-32",
    codecs.BOM_UTF16_LE: "utf-16",
    codecs.BOM_UTF16_BE: "utf-16",
}
DOCUMENTS = {
    b"{\\rtf": "a Rich Text (RTF) document",
    b"PK\x03\x04": "a Word, Excel or zip file",
    b"\xd0\xcf\x11\xe0": "a Word or Excel file",
    b"%PDF-": "a PDF",
}
CONTROL = re.compile(r"[\x00-\x08\x0b\x0e-\x1f\x7f]")
SAVE_AS_TEXT = "Save it as plain text (UTF-8), from an editor such as Notepad."


def text_of(path: Path) -> str:
    """A file's text, with no byte-order mark and with every line ending in a newline alone."""
    data = bytes_of(path)
    for start, kind in DOCUMENTS.items():
        if data.startswith(start):
            raise InputError(f"{path} is {kind}, not plain text. {SAVE_AS_TEXT}")
    try:
        text = tidied(decoded(data))
    except UnicodeDecodeError:
        text = None
    if text is None or CONTROL.search(text):
        raise InputError(f"{path} is not plain text, or is damaged. {SAVE_AS_TEXT}")
    return text


def tidied(text: str) -> str:
    """Text without its byte-order mark, carriage returns or old end-of-file mark (Ctrl-Z)."""
    return re.sub(r"\r\n?", "\n", text.lstrip("\ufeff").removesuffix("\x1a"))


def bytes_of(path: Path) -> bytes:
    try:
        # Looking before opening matters: opening a pipe waits for a writer.
        mode = path.stat().st_mode
        if stat.S_ISREG(mode):
            with path.open("rb") as file:
                data = file.read(MAX_FILE_BYTES + 1)
    except (FileNotFoundError, NotADirectoryError):
        raise missing(path) from None
    except OSError as error:
        raise InputError(f"Cannot read {quoted(path)}: {error.strerror}.") from None
    except ValueError:
        raise InputError(f"{quoted(path)} cannot be the name of a file.") from None
    if not stat.S_ISREG(mode):
        kind = "a folder" if stat.S_ISDIR(mode) else "a pipe or device"
        raise InputError(f"{path} is {kind}, not a file. Name a text file.")
    if len(data) > MAX_FILE_BYTES:
        raise InputError(
            f"{path} is larger than the limit of {MAX_FILE_BYTES:,} bytes. Is it the right file?"
        )
    return data


def missing(path: Path) -> InputError:
    """Suggest a neighbour, since Notepad is apt to save house.toml as house.toml.txt."""
    names = {name.lower(): name for name in files_in(path.parent)}
    near = difflib.get_close_matches(path.name.lower(), names, n=1)
    remedy = f"Did you mean '{names[near[0]]}'?" if near else "Check its name and folder."
    return InputError(f"There is no file {path}. {remedy}")


def files_in(folder: Path) -> list[str]:
    try:
        return sorted(entry.name for entry in os.scandir(folder) if entry.is_file())
    except (OSError, ValueError):
        return []


def decoded(data: bytes) -> str:
    for mark, encoding in MARKS.items():
        if data.startswith(mark):
            return data.decode(encoding)
    if b"\0" in data:
        # In UTF-16 every ASCII character has a zero byte, and its side gives the byte order.
        little = data[1::2].count(0) > data[::2].count(0)
        if data[little::2].count(0) * 8 > len(data):
            return data.decode("utf-16-le" if little else "utf-16-be")
    # Line by line, because text pasted together from two editors can mix the two encodings.
    return "".join(map(decoded_line, data.removeprefix(codecs.BOM_UTF8).splitlines(keepends=True)))


def decoded_line(line: bytes) -> str:
    try:
        return line.decode("utf-8")
    except UnicodeDecodeError:
        return line.decode("cp1252")
