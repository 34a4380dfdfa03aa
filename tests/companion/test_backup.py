import io
import json
from contextlib import closing
from pathlib import Path
from zipfile import ZipFile

import numpy as np
import pytest

from companion import backup, folder
from companion.doctor.commands import back_up
from companion.games.registry import GAMES
from companion.records import InputError
from companion.settings import load_settings
from tests.party import ANNA, Party
from tests.web.site import Site
from vision.teach.store import TAUGHT_FILE, Taught


@pytest.fixture
def saved(tmp_path):
    """Taken from a table in the middle of its second bomb."""
    data = tmp_path / "old"
    party = Party(data / "journal.sqlite").build()
    party.cut(*"DSHC")
    party.do(ANNA, "lobby")
    party.build("SHDC").cut("H", "S")
    with closing(Taught(data / TAUGHT_FILE)) as taught:
        taught.learn("suits", [("H", np.zeros((40, 32, 3), np.uint8))])
    (data / "Settings.TOML").write_bytes(b"\xef\xbb\xbfport = 8123\r\n")
    (data / "wifi.toml").write_text('name = "Bomb"')
    back_up.callback(tmp_path / "backup.zip", data)
    return tmp_path / "backup.zip", party


def test_a_backup_brings_back_games_seats_taught_pieces_and_settings_and_keeps_what_it_replaces(tmp_path, saved):
    (path, party), data = saved, tmp_path / "new"
    Party(data / "journal.sqlite", names=["Zoe"]).journal.close()
    (data / "Levels.toml").write_text("mine")
    kept = backup.restore(path, data)
    restored, before = Party(data / "journal.sqlite"), party.view(ANNA)
    before["panel"]["cue"] = None
    assert (restored.view(ANNA), restored.logged("defuse")) == (before, party.logged("defuse"))
    assert Taught(data / TAUGHT_FILE).lessons == {"suits"}
    assert (data / "settings.toml").read_bytes() == b"\xef\xbb\xbfport = 8123\r\n"
    assert [(data / name).exists() for name in ("Levels.toml", "wifi.toml")] == [False, False]
    assert Party(kept / "journal.sqlite").table.evening.names == {1: "Zoe"}
    assert (kept / "Levels.toml").read_text() == "mine"


def test_a_backup_of_version_1_with_a_journal_of_format_4_opens_whole(tmp_path):
    backup.restore(Path(__file__).parents[1] / "fixtures/backup-1.zip", tmp_path)
    party = Party(tmp_path / "journal.sqlite")
    assert [len(party.logged(name)) for name in GAMES] == [1, 1, 1, 1]
    assert party.view(ANNA)["game"]["secret"]["code"] == list("SHDC")
    assert (load_settings(tmp_path).port, Taught(tmp_path / TAUGHT_FILE).lessons) == (8123, {"suits"})
    party.cut(*"HDC")
    assert party.bomb.ending.outcome == "defused"


def repacked(path, changes):
    with ZipFile(path) as old, ZipFile(file := io.BytesIO(), "w") as new:
        for name, content in ({name: old.read(name) for name in old.namelist()} | changes).items():
            new.writestr(name, content)
    return file.getvalue()


@pytest.mark.parametrize(
    ("spoil", "message"),
    [
        (lambda path: path.read_bytes()[:-200], "is not a whole backup"),
        (lambda path: path.read_bytes()[:400] + bytes(50) + path.read_bytes()[450:], "is not a whole backup"),
        (lambda path: repacked(path, {"backup.json": "[]"}), "is not a whole backup"),
        (lambda path: repacked(path, {"backup.json": json.dumps({"version": 2})}), "newer Bomb Companion"),
        (lambda path: repacked(path, {"journal.sqlite": "junk" * 500}), "journal.sqlite is damaged"),
        (lambda path: repacked(path, {"settings.toml": "prot = 1"}), "restored: settings.toml, line 1"),
        (lambda path: repacked(path, {"fuse.toml": bytes(2_000_000)}), "holds more than"),
    ],
)
def test_a_bad_backup_is_refused_and_changes_nothing(tmp_path, saved, monkeypatch, spoil, message):
    monkeypatch.setattr(backup, "LARGEST", 1_000_000)
    (path := tmp_path / "bad.zip").write_bytes(spoil(saved[0]))
    (data := tmp_path / "new").mkdir()
    (data / "settings.toml").write_text("port = 1")
    with pytest.raises(InputError, match=message):
        backup.restore(path, data)
    assert {file.name for file in data.iterdir()} == {"settings.toml", folder.LOCK_FILE}
    assert (data / "settings.toml").read_text() == "port = 1"


def test_a_restore_writes_only_its_own_files_and_not_under_a_running_table(tmp_path, saved):
    (path := tmp_path / "odd.zip").write_bytes(repacked(saved[0], {"../stray": "", "stray": ""}))
    with folder.held(tmp_path / "new"), pytest.raises(InputError, match="running table"):
        backup.restore(path, tmp_path / "new")
    assert backup.restore(path, tmp_path / "new") is None
    assert list(tmp_path.rglob("stray")) == []


def test_a_backup_overwrites_no_file_and_leaves_no_half_of_one(tmp_path, saved):
    with pytest.raises(InputError, match="File exists"):
        back_up.callback(saved[0], tmp_path / "old")
    with pytest.raises(InputError, match="nothing to back up"):
        back_up.callback(tmp_path / "empty.zip", tmp_path / "none")
    assert (saved[0].exists(), (tmp_path / "empty.zip").exists()) == (True, False)


def test_a_phone_gets_a_backup_only_once_the_code_is_known(tmp_path):
    site = Site(data=tmp_path).build("DSHC")
    assert site.stranger().get("/doctor/backup.zip").status_code == 403
    for move in "abandon", "disclose":
        assert "No backup during a game" in site.ben.get("/doctor/backup.zip").text
        site.move(site.ben, move)
    assert "journal.sqlite" in ZipFile(io.BytesIO(site.ben.get("/doctor/backup.zip").data)).namelist()
    site.desk.settings = site.desk.settings.model_copy(update={"camera": "rtsp://me:secret@camera.test/"})
    assert "camera's password" in site.ben.get("/doctor/backup.zip").text
