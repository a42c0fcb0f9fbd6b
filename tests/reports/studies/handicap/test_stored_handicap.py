"""A handicap that was saved with only the weak player in its tags."""

from simulator.results.migration import tag_every_handicap


def test_both_sides_are_tagged_and_a_diagnosis_of_stalls_still_finds_its_table():
    old = {"role": "trial", "cards": 5, "head_start": 20}
    settings = [{"traits": {}}] * 2 + [{"traits": {"head_start": 3.0}}] * 2
    table = {"tags": old, "rules": {"team_size": 2}, "settings": settings}
    evidence = {"tables": [table], "notes": {"handicap": {}}, "stalls": {"tags": dict(old)}}
    tag_every_handicap(evidence)
    new = {"role": "trial", "cards": [5, 7], "head_starts": [20, 3]}
    assert table["tags"] == evidence["stalls"]["tags"] == new
