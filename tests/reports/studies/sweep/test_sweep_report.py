"""The report of `sweep`, from studies whose truth is known."""

import numpy as np
import pytest

from tests.reports.synthetic import (
    checked_analysis,
    study_of,
    table_of,
    tally_of,
)


def sweep(sizes, want=(), words=("sum",)):
    """Games take 7.5 + 5 × hand_size minutes."""
    rng, tables = np.random.default_rng(1), []
    axes = [{"key": "hand_size", "values": sizes}, {"key": "double_match", "values": list(words)}]
    axes = axes[: 1 + (len(words) > 1)]
    for size in sizes:
        for word in words:
            turns = 30 * size + rng.permutation([-9, 9] * 250)[:, None]
            settings = dict(zip([axis["key"] for axis in axes], (size, word), strict=False))
            tags = {"role": "main", "cell": len(tables), "settings": settings}
            tables.append(table_of(tally_of([[0]] * 500, turns=turns), ["a", "a (2)"], **tags))
    want = [{"metric": "minutes", "low": low, "high": high} for low, high in want]
    return checked_analysis(study_of("sweep", tables, {"axes": axes, "want": want}))


def test_sweep_targets_are_met_surely_or_perhaps():
    analysis = sweep([1, 2, 3, 4], [(15, 22.5)])
    assert [cell["meets"] for cell in analysis.summary["cells"]] == [
        "no",
        "surely",
        "perhaps",
        "no",
    ]
    assert analysis.summary["want"]["surely"] == [{"hand_size": 2}]
    assert "choose hand_size=2. Near the edge, hand_size=3 may do" in analysis.page.findings[0]


def test_sweep_names_the_nearest_when_no_setting_will_do():
    assert "the nearest was hand_size=1" in sweep([1, 2], [(None, 5)]).page.findings[0]


def test_sweep_tells_the_range_and_draws_two_keys_as_a_grid():
    assert "from 12 minutes at hand_size=1 to 28 at hand_size=4" in sweep([1, 4]).page.findings[0]
    page = sweep([1, 2, 4], words=("sum", "off")).page
    assert page.findings[0].endswith("at hand_size=4; double_match matters less.")
    (grid,) = [block for block in page.blocks if getattr(block, "slug", "") == "minutes-grid"]
    assert (grid.rows, grid.values[1]) == (["sum", "off"], pytest.approx([12.5, 17.5, 27.5]))
