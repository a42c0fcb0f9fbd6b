"""A file reads the same however it was saved, and what is not text is named."""

import codecs
import os
import subprocess
import sys
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from simulator.config.text_files import MAX_FILE_BYTES, text_of
from simulator.errors import InputError

TEXT = "name = Zoë’s café\nhand_size = 5\n"
BYTE_ORDER_MARKS = [
    "\ufeff".encode(encoding)
    for encoding in ("utf-8", "utf-16-le", "utf-16-be", "utf-32-le", "utf-32-be")
]


def saved(folder, data):
    path = folder / "règles maison.toml"
    path.write_bytes(data)
    return path


@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize(
    "encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "cp1252"]
)
def test_every_encoding_and_line_end_gives_the_same_text(tmp_path, encoding, line_end):
    assert text_of(saved(tmp_path, TEXT.replace("\n", line_end).encode(encoding))) == TEXT


@pytest.mark.parametrize("encoding", ["utf-8", "cp1252", "utf-16", "utf-16-le", "utf-16-be"])
@pytest.mark.parametrize("name", ["café", "Müller", "à", "É", "Kids’", "„Spaß“", "a\xa0b"])
def test_one_accent_in_a_short_file_is_read(tmp_path, name, encoding):
    for text in (f"name = {name}", f'name = "{name}"\n', f"# {name}\ndef score(move): ...\n"):
        assert text_of(saved(tmp_path, text.encode(encoding))) == text


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16", "utf-16-le", "utf-16-be"])
@pytest.mark.parametrize("name", ["Семья", "家族のルール", "가족", "עברית", "Łódź", "🎲"])
def test_a_name_in_any_script_is_read(tmp_path, name, encoding):
    text = f"name = {name}\nhand_size = 5\n"
    assert text_of(saved(tmp_path, text.encode(encoding))) == text


@pytest.mark.parametrize("encoding", ["utf-8", "cp1252"])
def test_a_first_accent_at_the_end_of_a_large_file_is_read(tmp_path, encoding):
    text = "# A remark\n" * 90_000 + TEXT
    assert text_of(saved(tmp_path, text.encode(encoding))) == text


@pytest.mark.parametrize("encoding", ["utf-8", "cp1252"])
def test_an_end_of_file_mark_is_dropped(tmp_path, encoding):
    assert text_of(saved(tmp_path, TEXT.encode(encoding) + b"\x1a")) == TEXT


def test_settings_in_two_encodings_are_refused_and_not_garbled(tmp_path):
    with pytest.raises(InputError, match=r"line 3: This line is in UTF-8, but others"):
        text_of(saved(tmp_path, TEXT.encode("cp1252") + TEXT.encode()))


def test_a_utf8_mark_or_comment_does_not_spoil_a_windows_file(tmp_path):
    assert text_of(saved(tmp_path, codecs.BOM_UTF8 + TEXT.encode("cp1252"))) == TEXT
    assert text_of(saved(tmp_path, "# Règles\n".encode() + TEXT.encode("cp1252"))).endswith(TEXT)


def test_chardet_is_not_loaded_until_a_file_is_read():
    code = "import sys, simulator.config.toml_files; print('chardet' in sys.modules)"
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "False"


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (rb"{\rtf1\ansi hand_size = 5}", "Rich Text"),
        (b"PK\x03\x04\x14\x00", "Word"),
        (b"\x89PNG\r\n\x1a\n\x00\x00\x00\rIHDR", "not plain text"),
        (b"hand_size = 5\n" + bytes(100), "damaged"),
        (codecs.BOM_UTF16_LE + b"a\x00b", "damaged"),
        (b"#" * (MAX_FILE_BYTES + 1), "limit of 1,000,000 bytes"),
    ],
    ids=["rtf", "docx", "png", "zeros", "cut short", "huge"],
)
def test_what_is_not_a_small_text_file_is_refused(tmp_path, data, cause):
    with pytest.raises(InputError, match=f"maison.*{cause}"):
        text_of(saved(tmp_path, data))


def test_a_missing_file_is_named_with_its_nearest_neighbour(tmp_path):
    with pytest.raises(InputError, match=r"no file .*house\.toml\. Check"):
        text_of(tmp_path / "house.toml")
    (tmp_path / "House.toml.txt").touch()
    with pytest.raises(InputError, match=r"Did you mean 'House\.toml\.txt'"):
        text_of(tmp_path / "house.toml")


def test_a_folder_or_an_impossible_name_is_refused(tmp_path):
    with pytest.raises(InputError, match="is a folder"):
        text_of(tmp_path)
    with pytest.raises(InputError, match="cannot be the name"):
        text_of(Path("a\0b"))


@pytest.mark.skipif(not hasattr(os, "mkfifo"), reason="needs named pipes")
def test_a_pipe_is_refused_without_waiting(tmp_path):
    os.mkfifo(tmp_path / "pipe")
    with pytest.raises(InputError, match="pipe or device"):
        text_of(tmp_path / "pipe")


@settings(derandomize=True, database=None, deadline=None)
@given(mark=st.sampled_from([b"", *BYTE_ORDER_MARKS]), data=st.binary())
def test_any_bytes_give_text_or_an_input_error(tmp_path_factory, mark, data):
    path = saved(tmp_path_factory.getbasetemp(), mark + data)
    try:
        text = text_of(path)
    except InputError as error:
        assert str(error).startswith(str(path)) and "UTF-8" in str(error)
    else:
        assert not {"\0", "\r"} & set(text)
