"""A file reads the same however it was saved, and what is not text is named."""

import codecs
import os
from contextlib import suppress
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from simulator.config.text_files import MARKS, MAX_FILE_BYTES, text_of
from simulator.errors import InputError

TEXT = "name = Zoë’s café\nhand_size = 5\n"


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


def test_lines_pasted_from_two_editors_are_both_read(tmp_path):
    assert text_of(saved(tmp_path, TEXT.encode() + TEXT.encode("cp1252") + b"\x1a")) == TEXT * 2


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
@given(mark=st.sampled_from([b"", codecs.BOM_UTF8, *MARKS]), data=st.binary())
def test_any_bytes_give_text_or_an_input_error(tmp_path_factory, mark, data):
    with suppress(InputError):
        assert not {"\0", "\r"} & set(text_of(saved(tmp_path_factory.getbasetemp(), mark + data)))
