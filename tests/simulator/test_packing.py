"""Packed counts are the same counts, and small."""

import json
import lzma
import zlib
from pathlib import Path

import numpy as np
import pytest

import dossim
from simulator.results.migration import pack_tally
from simulator.results.result_files import json_pieces
from simulator.results.tallies import PackedCounts, Tally, pack, unpack
from simulator.running import runner

SAMPLES = Path(__file__).parents[1] / "samples"


@pytest.mark.parametrize("shape", [(), (64,), (64, 3), (2, 1024)])
@pytest.mark.parametrize("bits", [0, 1, 8, 9, 40, 63])
@pytest.mark.parametrize("sign", [1, -1])
def test_any_array_is_unpacked_as_it_was(shape, bits, sign):
    random = np.random.default_rng(bits)
    counts = np.array(sign * random.integers(2**bits, size=shape) * (random.random(shape) < 0.7))
    unpacked = unpack(pack(counts), shape)
    assert (unpacked.shape, unpacked.dtype) == (shape, np.int64)
    assert np.array_equal(unpacked, counts)


def test_an_array_may_gain_bins_after_it_is_saved():
    counts = np.arange(12).reshape(4, 3)
    assert np.array_equal(unpack(pack(counts), (4, 5)), np.pad(counts, [(0, 0), (0, 2)]))


@pytest.mark.parametrize(
    "packed",
    [b"text", *map(zlib.compress, [b"\0", b"\x09" + bytes(9), b"\2abc", b"\1" + bytes(10**6)])],
)
def test_bytes_that_are_no_such_array_are_refused(packed):
    with pytest.raises(ValueError, match=r"."):
        unpack(packed, (64,))


def test_every_count_of_format_1_is_kept():
    saved = json.loads(lzma.decompress((SAMPLES / "format-1/run.json.xz").read_bytes()))
    lists = saved["evidence"]["tables"][0]["tally"]
    packed = dict(lists)
    pack_tally(packed, 3)
    tally = Tally.from_json(packed, 3)
    assert tally.deals == lists.pop("deals")
    assert tally.counts.keys() - lists.keys() == {"player.triples", "player.rounds_lost"}
    for name, rows in lists.items():
        for row, counts in zip(
            rows if tally[name].ndim == 2 else [rows], np.atleast_2d(tally[name]), strict=True
        ):
            row = list(np.atleast_1d(row))
            assert counts.tolist() == row + [0] * (len(counts) - len(row))


@pytest.mark.parametrize("depth", range(4))
def test_the_pieces_of_a_document_are_its_json(depth):
    document = {"é": [[], {}, [1, {"a": None}]], "b": {1: 2.5, "c": {"d": [], "e": ['"']}}, "f": {}}
    assert b"".join(json_pieces(document, depth)).decode() == json.dumps(document)


def test_a_large_study_holds_packed_tallies_and_gives_the_same_result(monkeypatch, tmp_path):
    def swept(out):
        settings = {"team_size": 2, "target_score": 50}
        return dossim.sweep("hand_size=5,6", set=settings, skilled="greedy", out=out, **study)

    study = {"games": 300, "seed": 1, "workers": 1, "report": False, "play": ["greedy", "random"]}
    usual = swept(tmp_path / "usual")
    monkeypatch.setattr(runner, "MOST_UNPACKED", 1)
    packed = swept(tmp_path / "packed")
    for table in packed._study.tables:
        assert isinstance(table.tally.counts, PackedCounts)
        assert isinstance(table.by_team.tally.counts, PackedCounts)
        assert len(json.dumps(table.to_json())) < 20_000
    assert packed.to_dict()["cells"] == usual.to_dict()["cells"]
    assert dossim.load(tmp_path / "packed").to_dict()["cells"] == usual.to_dict()["cells"]
