"""The rule file is the truth, however it was saved, and nothing in it or beside it is lost."""

import errno
import json
import os
import shutil
from pathlib import Path

import pytest

from dossim.lab.edition import FORMAT, examples
from simulator.errors import InputError
from simulator.rules.files import load_rules
from simulator.rules.options import PRESETS, Rules
from tests.commands import files_in, invoke
from tests.dossim.lab.client import Client

FILE = Path("house.toml")
SAMPLES = Path(__file__).parents[2] / "samples"
PLAIN = """\
# Zoë's rules, for the café
hand_size = 5  # Small hands.

# The one new card.
[[cards]]
name = "Zap"
copies = 1  # Rare.

[[effects]]
when = "played"
cards = ["Zap"]
do = "skip"

[[effects]]  # The sting.
when = "laid"
do = "draw"
"""
COMMENTS = ["Zoë's rules, for the café", "Small hands.", "The one new card.", "Rare.", "The sting."]
CARD = '[[cards]]\nname = "Zap"\ncopies = 1'
SAVED_AS = {
    "plain": PLAIN.encode(),
    "crlf": PLAIN.replace("\n", "\r\n").encode(),
    "bom": PLAIN.encode("utf-8-sig"),
    "utf-16": PLAIN.replace("\n", "\r\n").encode("utf-16"),
    "windows-1252": PLAIN.encode("cp1252"),
    "no last newline": PLAIN.rstrip().encode(),
    "other spelling": PLAIN.replace("hand_size", "Hand-Size").encode(),
    "forgiving": PLAIN.replace("hand_size = 5  #", "hand size: 5#").replace("# The o", "; The o"),
    "apostrophes": PLAIN.replace("hand_size = 5  #", "name: Ann's # it's\nhand_size = 5 #"),
    "inline": PLAIN.replace(CARD, 'cards = [{name = "Zap", copies = 1}]'),
}


def text():
    return FILE.read_text(encoding="utf-8")


@pytest.mark.parametrize("form", SAVED_AS)
def test_a_file_is_edited_however_it_was_saved(open_lab, form):
    lab = open_lab(SAVED_AS[form])
    found, first = FILE.read_bytes(), load_rules(FILE)
    lab.get("rules")
    assert FILE.read_bytes() == found == Path("house.lab/versions/1.toml").read_bytes()
    lab.set("hand_size", "6")
    lab.set("cards", "Zap", "copies", "3")
    lab.do("remove", "effects", "effect 1")
    changes = {"hand_size": 6, "cards.Zap.copies": 3, "effects.1": "off"}
    assert load_rules(FILE) == first.replace(**changes)
    assert all(each in text() for each in COMMENTS + ["it's"] * (form == "apostrophes"))
    lab.do("restore", 1)
    assert load_rules(FILE) == first


def test_an_edit_changes_only_its_own_line(open_lab):
    explained = invoke("rules", "official")
    open_lab(explained).set("hand_size", "5")
    assert text() == explained.replace("\nhand_size = 7\n", "\nhand_size = 5\n")


def test_inherited_entries_are_changed_and_removed_without_touching_their_file(open_lab):
    Path("base.toml").write_text(PLAIN, encoding="utf-8")
    lab = open_lab('# Mine.\nextends = "base.toml"\n')
    lab.set("cards", "Zap", "copies", "4")
    assert "extends" in text() and load_rules(FILE).cards[0].copies == 4
    lab.do("remove", "effects", "effect 1")
    assert [each.do for each in load_rules(FILE).effects] == ["draw"]
    assert load_rules(FILE).hand_size == 5 and "# Mine." in text()
    assert Path("base.toml").read_text(encoding="utf-8") == PLAIN


@pytest.mark.parametrize("later", ["hand_size = 4\nrow_size = 3\n", None])
def test_a_version_keeps_its_rules_when_the_file_that_it_extends_changes_or_goes(open_lab, later):
    base = Path("base.toml")
    base.write_text("hand_size = 5\n")
    lab = open_lab('extends = "base.toml"\n')
    base.write_text(later) if later else base.unlink()
    assert lab.version == (2 if later else 1)
    lab.do("restore", 1)
    assert load_rules(FILE) == Rules(hand_size=5)


def test_a_link_stays_a_link_and_is_read_as_commands_read_it(open_lab):
    Path("real").mkdir()
    Path("real/rules.toml").write_text('extends = "base.toml"\n')
    Path("real/base.toml").write_text("hand_size = 4\n")
    Path("base.toml").write_text("hand_size = 5\n")
    try:
        FILE.symlink_to("real/rules.toml")
    except OSError:
        pytest.skip("This user may not make links.")
    lab = open_lab()
    lab.set("row_size", "3")
    assert lab.page().controls["hand_size",].value == "5"
    assert FILE.is_symlink() and load_rules(FILE) == Rules(hand_size=5, row_size=3)
    with pytest.raises(InputError, match="Another lab"):
        open_lab(file="real/rules.toml")


def test_an_edit_that_cannot_be_written_is_explained_and_loses_nothing(lab, monkeypatch):
    def refuse(*_):
        raise OSError(errno.EROFS, "Read-only file system")

    before = FILE.read_bytes()
    with monkeypatch.context() as patch:
        patch.setattr(os, "replace", refuse)
        _, answer = lab.request("do/set", json.dumps({"path": ["hand_size"], "value": "5"}))
    assert "Cannot write" in json.loads(answer)["error"] and FILE.read_bytes() == before
    assert lab.set("hand_size", "5") == 2


def test_a_file_with_nowhere_to_keep_its_versions_is_refused(open_lab):
    Path("house.lab").write_text("Not a folder.")
    with pytest.raises(InputError, match="Copy the file"):
        open_lab("hand_size = 5")


def test_an_outside_edit_is_a_version_and_is_built_upon(lab):
    FILE.write_text("# Theirs.\nrow_size = 3\n")
    lab.post("do/set", path=["hand_size"], value="5")  # The lab has not looked meanwhile.
    assert load_rules(FILE) == Rules(row_size=3, hand_size=5) and "# Theirs." in text()
    assert lab.version == 3 and "edited outside the lab" in lab.get("versions")


@pytest.mark.parametrize("broken", [b"hand_size = 500 # Mine", b"[[cards", b"", b"\0\1\2"])
def test_a_broken_outside_edit_is_never_written_over_without_a_copy(lab, broken):
    FILE.write_bytes(broken)
    assert "cannot be read" in lab.attempt("set", "row_size", value="3")["error"]
    assert FILE.read_bytes() == broken and ("restore", 1) in lab.page().buttons
    lab.do("restore", 1)
    assert load_rules(FILE) == Rules()
    assert Path("house.lab/unreadable-1.toml").read_bytes() == broken


def test_a_file_that_is_mended_or_changed_back_outside_is_picked_up(lab):
    first = FILE.read_bytes()
    assert lab.version == lab.version == 1
    FILE.write_text("[[cards")
    assert lab.attempt("set", "row_size", value="3")["error"]
    FILE.write_bytes(first)
    assert lab.set("row_size", "3") == 2
    FILE.write_bytes(first)
    assert lab.version == 3 and lab.page().controls["row_size",].value == "2"


def test_a_deleted_file_can_be_had_back(lab):
    before = FILE.read_bytes()
    FILE.unlink()
    lab.do("restore", 1)
    assert FILE.read_bytes() == before


def test_undo_goes_back_step_by_step_and_also_undoes_going_back(lab):
    def after(*action):
        lab.do(*action)
        return load_rules(FILE).hand_size

    for size in "456":
        lab.set("hand_size", size)
    assert [after("undo") for _ in range(4)] == [5, 4, 7, 7]
    assert [after("restore", 4), after("restore", 2), after("undo")] == [6, 4, 6]
    assert "no version 99" in lab.attempt("restore", 99)["error"]


def test_the_list_of_versions_goes_on_over_pages(lab, monkeypatch):
    monkeypatch.setattr("dossim.lab.controller.VERSIONS_ON_A_PAGE", 2)
    for size in "45":
        lab.set("hand_size", size)
    lab.do("note", 1, value="The first")
    assert [*lab.page("versions").controls] == [(3,), (2,)]
    assert 'href="versions?before=2"' in lab.get("versions")
    assert lab.page("versions?before=2").controls[1,].value == "The first"


def test_every_example_is_offered_and_copied_with_its_comments(open_lab):
    home = open_lab(file=None)
    buttons = home.page("").buttons
    for name, path in examples().items():
        assert ("create", name) in buttons
        made = home.post("do/create", path=[name])["go"]
        assert Client(f"http://127.0.0.1:{home.port}{made}").version == 1
        copy = Path("dossim-editions", path.name)
        assert copy.read_bytes() == path.read_bytes() and load_rules(copy) == load_rules(path)


def test_an_example_or_a_preset_that_is_named_is_copied_and_no_copy_is_written_over(open_lab):
    example = examples()["kids-table"]
    before = files_in(example.parent)
    for size in "34":
        open_lab(file=str(example)).set("hand_size", size)
    open_lab(file="simplified")
    assert files_in(example.parent) == before
    made = {path.stem: load_rules(path) for path in Path("dossim-editions").glob("*.toml")}
    assert (made["kids-table"].hand_size, made["kids-table-2"].hand_size) == (3, 4)
    assert made["my-edition"] == PRESETS["simplified"]


@pytest.mark.parametrize("name", ["Zoë's 100% #1.toml", "no ending", "house.lab"])
def test_a_file_may_have_any_name(open_lab, name):
    open_lab("hand_size = 5", name).set("row_size", "3")
    assert load_rules(name) == Rules(hand_size=5, row_size=3)


@pytest.mark.parametrize("number", range(1, FORMAT + 1))
def test_a_folder_from_any_release_opens(open_lab, number):
    """Each sample was saved by the first release with its format. Never change one."""
    shutil.copytree(SAMPLES / f"lab-{number}", ".", dirs_exist_ok=True)
    lab = open_lab()
    versions = lab.page("versions")
    assert lab.version == 4 and versions.controls[2,].value == "Zoë liked this"
    assert "an expert wins" in versions.html
    assert '<option value="2" selected>version 2' in lab.get("rules")
    assert 'value="15"' in lab.get("goal")
    assert lab.post("game/look")["frames"]
    lab.do("restore", 2)
    assert [each.name for each in load_rules(FILE).answers] == ["Stack"]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("{", "Cannot read"),
        ('{"format": 99}', "Upgrade"),
    ],
)
def test_a_damaged_or_newer_version_is_refused_and_left_alone(open_lab, content, message):
    version = Path("house.lab/versions/1.json")
    version.parent.mkdir(parents=True)
    version.write_text(content)
    with pytest.raises(InputError, match=message) as refusal:
        open_lab("hand_size = 5")
    assert "1.json" in str(refusal.value) and version.read_text() == content
    version.unlink()
    assert open_lab().version == 1
