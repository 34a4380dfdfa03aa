import io
import json
import os
from contextlib import closing, suppress
from pathlib import Path
from unittest.mock import Mock
from zipfile import ZipFile

import numpy as np
import pytest

from companion.cli.doctor import back_up
from companion.games.registry import GAMES
from companion.storage import backups, folder
from companion.storage.settings import load_settings
from companion.storage.taught import TAUGHT_FILE, Taught
from companion.tools.backup import Automatic
from companion.tools.recovery import prepare
from companion.tools.restore import restore
from errors import InputError, UnreadableError
from tests.support.party import ANNA, Party
from tests.support.places import FIXTURES
from tests.support.site import Site
from vision.camera.sources import camera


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
    kept = restore(path, data)
    restored, before = Party(data / "journal.sqlite"), party.view(ANNA)
    before["panel"]["cue"] = None
    before["sound"] |= {"news": [], "prompt": {"number": 0, "phrases": []}, "hushed": 1}
    assert (restored.view(ANNA), restored.logged("defuse")) == (before, party.logged("defuse"))
    assert Taught(data / TAUGHT_FILE).lessons == {"suits"}
    assert (data / "settings.toml").read_bytes() == b"\xef\xbb\xbfport = 8123\r\n"
    assert [(data / name).exists() for name in ("Levels.toml", "wifi.toml")] == [False, False]
    assert Party(kept / "journal.sqlite").table.evening.names == {1: "Zoe"}
    assert (kept / "Levels.toml").read_text() == "mine"


def test_a_backup_of_version_1_with_a_journal_of_format_4_opens_whole(tmp_path):
    restore(FIXTURES / "backup-1.zip", tmp_path)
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


def garbled(path):
    with ZipFile(path) as archive:
        return archive.read("journal.sqlite").replace(b'["S", "H", "D", "C"]', b'["S", "H", "C", "C"]')


@pytest.mark.parametrize(
    ("spoil", "message"),
    [
        (lambda path: path.read_bytes()[:-200], "is not a whole backup"),
        (lambda path: path.read_bytes()[:400] + bytes(50) + path.read_bytes()[450:], "is not a whole backup"),
        (lambda path: repacked(path, {"backup.json": "[]"}), "is not a whole backup"),
        (lambda path: repacked(path, {"backup.json": json.dumps({"version": 2})}), "newer Bomb Companion"),
        (lambda path: repacked(path, {"journal.sqlite": "junk" * 500}), "journal.sqlite is damaged"),
        (lambda path: repacked(path, {"journal.sqlite": ""}), "journal.sqlite is damaged .it is empty"),
        (lambda path: repacked(path, {"journal.sqlite": garbled(path)}), "game 2 in it is garbled"),
        (lambda path: repacked(path, {"settings.toml": "prot = 1"}), "restored: settings.toml, line 1"),
        (lambda path: repacked(path, {"fuse.toml": bytes(2_000_000)}), "holds more than"),
    ],
)
def test_a_bad_backup_is_refused_and_changes_nothing(tmp_path, saved, monkeypatch, spoil, message):
    monkeypatch.setattr(backups, "LARGEST", 1_000_000)
    (path := tmp_path / "bad.zip").write_bytes(spoil(saved[0]))
    (data := tmp_path / "new").mkdir()
    (data / "settings.toml").write_text("port = 1")
    with pytest.raises(InputError, match=message):
        restore(path, data)
    assert {file.name for file in data.iterdir()} == {"settings.toml", folder.LOCK_FILE}
    assert (data / "settings.toml").read_text() == "port = 1"


def test_a_restore_writes_only_its_own_files_and_not_under_a_running_table(tmp_path, saved):
    (path := tmp_path / "odd.zip").write_bytes(repacked(saved[0], {"../stray": "", "stray": ""}))
    with folder.held(tmp_path / "new"), pytest.raises(InputError, match="running table"):
        restore(path, tmp_path / "new")
    assert restore(path, tmp_path / "new") is None
    assert list(tmp_path.rglob("stray")) == []


def test_a_backup_overwrites_no_file_and_leaves_no_half_of_one(tmp_path, saved):
    with pytest.raises(InputError, match="File exists"):
        back_up.callback(saved[0], tmp_path / "old")
    with pytest.raises(InputError, match="nothing to back up"):
        back_up.callback(tmp_path / "empty.zip", tmp_path / "none")
    assert (saved[0].exists(), (tmp_path / "empty.zip").exists()) == (True, False)


def test_a_backup_is_its_owners_alone_and_gets_its_name_only_when_it_is_whole(tmp_path, saved, monkeypatch):
    path, seen, pack = tmp_path / "next.zip", [], backups.pack
    monkeypatch.setattr(backups, "pack", lambda *arguments: (pack(*arguments), seen.append(path.exists())))
    (tmp_path / ".next.zip.part").write_text("of one that was killed")
    back_up.callback(path, tmp_path / "old")
    assert (seen, path.stat().st_mode & 0o777, list(tmp_path.glob(".*"))) == ([False], 0o600, [])


def test_a_backup_and_a_report_can_be_made_in_1970(tmp_path, monkeypatch):
    site = Site(data=tmp_path)
    os.utime(tmp_path / "journal.sqlite", (0, 0))
    monkeypatch.setattr("time.time", lambda: 100_000.0)
    assert [site.kiosk.get(f"/doctor/{name}.zip").status_code for name in ("backup", "bundle")] == [200, 200]


def test_a_garbled_game_is_named_and_left_out_so_that_the_rest_can_be_restored(tmp_path, saved, capsys):
    saved[1].journal.close()
    journal = tmp_path / "old/journal.sqlite"
    journal.write_bytes(journal.read_bytes().replace(b'["S", "H", "D", "C"]', b'["S", "H", "C", "C"]'))
    back_up.callback(tmp_path / "next.zip", tmp_path / "old")
    assert "game 2" in capsys.readouterr().err
    restore(tmp_path / "next.zip", tmp_path / "new")
    party = Party(tmp_path / "new/journal.sqlite")
    assert (len(party.logged("defuse")), party.view()["game"]) == (1, None)


def test_a_backup_without_games_does_not_replace_them(tmp_path, saved):
    (tmp_path / "bare").mkdir()
    (tmp_path / "bare/settings.toml").write_text("port = 1")
    back_up.callback(tmp_path / "bare.zip", tmp_path / "bare")
    with pytest.raises(InputError, match="would replace the saved games"):
        restore(tmp_path / "bare.zip", tmp_path / "old")


@pytest.mark.parametrize("renames", range(1, 9))
def test_a_restore_that_is_cut_off_is_finished_at_the_next_start(tmp_path, saved, monkeypatch, renames):
    Party((data := tmp_path / "new") / "journal.sqlite", names=["Zoe"]).journal.close()
    (data / "levels.toml").write_text("mine")
    rename, left = Path.rename, iter(range(renames))
    with monkeypatch.context() as patch, suppress(StopIteration):
        patch.setattr(Path, "rename", lambda *paths: (next(left), rename(*paths)))
        restore(saved[0], data)
    assert prepare(data) == []
    assert (load_settings(data).port, len(Party(data / "journal.sqlite").logged("defuse"))) == (8123, 1)
    assert [path.read_text() for path in data.rglob("levels.toml")] == ["mine"]


def test_a_few_automatic_backups_follow_the_finished_games(tmp_path):
    party = Party(tmp_path / "journal.sqlite")
    automatic = Automatic(tmp_path, party.journal, lambda: party.now)
    for _ in range(25):
        party.build().cut(*"DSH")
        assert automatic.tick() is None
        party.cut("C")
        party.do(ANNA, "lobby")
        automatic.tick()
        party.after(60)
    assert [label.games for label in backups.labels(tmp_path).values()] == [25, 24, 23, 20, 10]


def test_games_in_quick_succession_share_a_backup_and_none_is_left_out_at_the_end(tmp_path):
    party = Party(tmp_path / "journal.sqlite")
    automatic = Automatic(tmp_path, party.journal, lambda: party.now)
    for _ in range(3):
        party.build().cut(*"DSHC")
        party.do(ANNA, "lobby")
        automatic.tick()
    automatic.tick(is_last=True)
    assert [label.games for label in backups.labels(tmp_path).values()] == [3, 1]


def test_a_host_gets_a_backup_only_once_the_code_is_known(tmp_path):
    site = Site(data=tmp_path).build("DSHC")
    site.make_host(2)
    for move in "abandon", "disclose":
        assert "No backup while a game" in site.ben.get("/doctor/backup.zip").text
        site.move(site.ben, move)
    assert "journal.sqlite" in ZipFile(io.BytesIO(site.ben.get("/doctor/backup.zip").data)).namelist()


URLS = [
    "rtsp://admin:Sommer24@camera.test/video",
    "rtsp://camera.test/user=admin&password=Sommer24&channel=1",
    "http://admin:Sommer24#x@camera.test/video",
    "rtsp:/admin:Sommer24@camera.test/video",
    "admin:Sommer24@camera.test/video",
]


@pytest.mark.parametrize("line", [*(f'camera = "{url}"' for url in URLS), f'# camera = "{URLS[0]}"', "# is Sommer24"])
def test_no_download_holds_a_cameras_password_and_the_other_settings_stay(tmp_path, line):
    (tmp_path / "settings.toml").write_text(f'{line}\nhosts = ["bömb"]\n[pins]\nsparks = [2, 3]', "utf-16")
    site = Site(data=tmp_path)
    site.diagnostics.settings = site.diagnostics.settings.model_copy(update={"camera": load_settings(tmp_path).camera})
    for name in "bundle", "backup":
        (tmp_path / "got.zip").write_bytes(site.kiosk.get(f"/doctor/{name}.zip").data)
        with ZipFile(tmp_path / "got.zip") as archive:
            assert not any(b"Sommer24" in archive.read(file).replace(b"\0", b"") for file in archive.namelist())
    restore(tmp_path / "got.zip", tmp_path / "new")
    assert load_settings(tmp_path / "new") == load_settings(tmp_path).model_copy(update={"camera": "auto"})


@pytest.mark.parametrize("url", URLS)
def test_no_message_quotes_a_cameras_password(tmp_path, monkeypatch, url):
    monkeypatch.setattr("cv2.VideoCapture", lambda *_: Mock(read=lambda: (False, None)))  # so that no host is asked
    (tmp_path / "settings.toml").write_text(f"camera = {url}")
    for attempt in lambda: next(camera(url)()), lambda: load_settings(tmp_path):
        with pytest.raises((UnreadableError, InputError)) as raised:
            attempt()
        assert "Sommer24" not in str(raised.value)
