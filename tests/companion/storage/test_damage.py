"""A full disk, and damaged files."""

import os
import resource
import shutil
import sqlite3
from collections import Counter
from contextlib import closing, suppress
from itertools import count
from pathlib import Path
from random import Random
from unittest import mock
from zipfile import ZipFile

import numpy as np
import pytest
from playwright.sync_api import expect

from companion.games.fuse.files.box import Box, Entered
from companion.games.fuse.rules.deck import Card
from companion.storage.taught import Taught
from companion.tools import recovery
from companion.tools.backup import Automatic
from companion.tools.data_check import check
from errors import DamagedError, InputError
from tests.companion.tools.test_doctor import lines
from tests.support.party import ANNA, BEN, KIOSK, Party
from tests.support.server import Server
from tests.support.site import Site
from vision.teach.examples import learnt_from


def played(path, bombs):
    party = Party(path)
    for _ in range(bombs):
        party.build().cut(*"DSHC")
        party.do(ANNA, "lobby")
    party.journal.close()


def test_on_a_full_disk_moves_are_refused_in_words_and_count_again_once_there_is_room(tmp_path):
    """The system refuses to let the server's files grow."""
    Party(tmp_path / "journal.sqlite").build(variants=["sand_timer"]).journal.close()
    with Server(tmp_path, "--camera", "none") as server:
        wait = {"type": "play", "match": 1, "move": {"type": "wait"}}
        assert server.request("/kiosk/tap", {"id": "1", **wait})[0] == 200
        resource.prlimit(server.process.pid, resource.RLIMIT_FSIZE, (1, resource.RLIM_INFINITY))
        status, answer, _ = server.request("/kiosk/tap", {"id": "2", "turn": 1, **wait})
        assert (status, "The disk may be full" in answer) == (409, True)
        assert 'data-turn="1"' in server.request("/kiosk")[1]
        resource.prlimit(server.process.pid, resource.RLIMIT_FSIZE, (resource.RLIM_INFINITY,) * 2)
        assert server.request("/kiosk/tap", {"id": "3", "turn": 1, **wait})[0] == 200
    assert Party(tmp_path / "journal.sqlite").bomb.turns == 2


TIMED = {
    "defuse": ({"expert": 1, "variants": ["sand_timer"]}, [{"type": "begin"}]),
    "fuse": ({"way": "clock"}, [{"type": "begin"}]),
    "bomb-busters": (
        {"way": "box", "number": 0, "minutes": 5, "captain": 1},
        [{"type": "begin", "counts": [12] * 4}, {"type": "open"}],
    ),
}


@pytest.mark.parametrize("is_tapped", [False, True])
@pytest.mark.parametrize("name", TIMED)
def test_every_clock_stands_while_nothing_can_be_saved(name, is_tapped):
    party, (options, moves) = Party(), TIMED[name]
    party.do(KIOSK, "start", game=name, options=options)
    for move in moves:
        party.do(KIOSK, "play", move=move)
    party.after(10)
    clock = party.view()["clock"] | {"paused": True}
    party.journal._db.execute("PRAGMA query_only = ON")
    if is_tapped:
        party.do(BEN, "pause")
    for _ in range(3):
        with suppress(sqlite3.Error):
            party.after(1000)
    assert (party.view()["clock"], party.view()["unsaved"], party.tap(BEN, "resume")) == (clock, True, "cannot_save")
    party.journal._db.execute("PRAGMA query_only = OFF")
    party.after(1000)
    assert (party.view()["clock"], party.view()["unsaved"]) == (clock, False)
    party.do(BEN, "resume")


def files(data):
    return {path.relative_to(data): path.read_bytes() for path in data.rglob("*") if path.is_file()}


def contents(data):
    """All that the table would show."""
    with closing((party := Party(data / "journal.sqlite", names=())).journal) as journal:
        games = [journal.game(id_) for id_ in range(1, journal.next_id())]
        shown = games, party.logged(None), journal.results.people(None, 9), party.table.evening
    with closing(sqlite3.connect(data / "taught.sqlite")) as db:
        return *shown, db.execute("SELECT lesson, trait, name, png FROM examples").fetchall(), Box(data).cards()


@pytest.fixture(scope="module")
def killed(tmp_path_factory):
    """A data folder as a power cut leaves it, in its fourth bomb and with a backup of the first three."""
    data, picture = tmp_path_factory.mktemp("live"), np.random.default_rng(0).integers(0, 255, (40, 32, 3), np.uint8)
    party = Party(data / "journal.sqlite")
    automatic = Automatic(data, party.journal, lambda: 0)
    with closing(Taught(data / "taught.sqlite")) as taught:
        taught.learn("explosiv-H", [("AH", picture)], are_prints=True)
    Box(data).put(Entered("bomb 1", Card(points=1, dice="red"), (0.5j,), learnt_from("H", "H", picture)[0].png))
    for _ in range(3):
        party.build().cut(*"DSHC")
        party.do(ANNA, "lobby")
    automatic.tick()
    party.build(variants=["sand_timer"]).cut("H")
    (data / "table.lock").write_text("08000")
    return shutil.copytree(data, tmp_path_factory.mktemp("killed"), dirs_exist_ok=True)


def test_every_move_is_in_the_main_file_at_once(killed, tmp_path):
    shutil.copy(killed / "journal.sqlite", tmp_path)
    party = Party(tmp_path / "journal.sqlite")
    assert (len(party.logged("defuse")), party.bomb.sparks) == (3, 1)


def spoil(path, rng):
    raw, how = bytearray(path.read_bytes()), rng.choice(["remove", "empty", "truncate", "truncate", *["flip"] * 16])
    if how == "remove":
        return path.unlink()
    if how == "flip" and raw:  # most of a small database is zeros that nothing reads
        used = [at for at, byte in enumerate(raw) if byte]
        raw[rng.choice([rng.choice(used or [0])] * 6 + [rng.randrange(min(100, len(raw)))])] ^= 1 << rng.randrange(8)
    return path.write_bytes(raw if how == "flip" else raw[: rng.randrange(len(raw) + 1) * (how == "truncate")])


def test_any_damage_ends_whole_or_with_a_true_message_and_looking_changes_nothing(killed, tmp_path):
    whole, outcomes = contents(shutil.copytree(killed, tmp_path / "whole")), Counter()
    names = sorted(files(killed)) + ["journal.sqlite"] * 6
    for seed in range(300 * int(os.environ.get("FUZZ", 1))):
        data, name = shutil.copytree(killed, tmp_path / str(seed)), str(names[seed % len(names)])
        spoil(data / name, Random(seed))
        before = files(data)
        try:
            report = check(data)
            assert files(data) == before, seed
            told = recovery.prepare(data)
        except InputError as error:
            assert (name in str(error), files(data)) == (True, before), seed
            if isinstance(error, DamagedError):
                recovery.replace(error.path, recovery.newest_good_backup(error.path)[0])
                assert (recovery.prepare(data), contents(data)[1:3], contents(data)[4:]) == ([], whole[1:3], whole[4:])
                assert before.get(error.path.relative_to(data)) == files(data / "damaged-1").get(Path(name)), seed
            outcomes["stopped"] += 1
        else:
            assert (report.is_whole, report.is_whole) == (not told, contents(data) == whole), seed
            kept = [game for game in whole[0] if game.id not in report.garbled]
            assert report.missing or [game for game in contents(data)[0] if game] == kept, seed
            assert check(data).is_whole, seed
            outcomes["whole" if report.is_whole else "garbled" if report.garbled else "missing"] += 1
        shutil.rmtree(data)
    print(outcomes)
    assert len(outcomes) == 4


@pytest.fixture
def with_a_long_log(tmp_path):
    """As the first release left its games after a power cut: in the log alone."""
    party = Party(tmp_path / "live/journal.sqlite")
    party.journal.flush = lambda: None
    for _ in range(5):
        party.build().cut(*"DSHC")
        party.do(ANNA, "lobby")
    return shutil.copytree(tmp_path / "live", tmp_path / "data")


@pytest.mark.parametrize("at", [17, 30, 100, 100_000])
def test_games_that_a_damaged_log_has_lost_are_told_of_and_the_log_is_kept(with_a_long_log, at):
    assert (check(with_a_long_log).is_whole, check(with_a_long_log).games) == (True, 5)
    raw = bytearray((log := with_a_long_log / "journal.sqlite-wal").read_bytes())
    raw[at] ^= 0xFF
    log.write_bytes(raw)
    assert "cannot be read" in lines(with_a_long_log)["database"]["found"]
    assert len(recovery.prepare(with_a_long_log)) == 2
    assert (with_a_long_log / "damaged-1" / log.name).read_bytes() == raw


@pytest.mark.parametrize("spoil", [Path.unlink, lambda path: path.write_bytes(b""), lambda path: os.truncate(path, 50)])
def test_a_log_outlasts_the_loss_of_its_journal(with_a_long_log, spoil):
    spoil(with_a_long_log / "journal.sqlite")
    before = files(with_a_long_log)
    assert lines(with_a_long_log)["database"]["state"] == "failed"
    with pytest.raises(DamagedError):
        recovery.prepare(with_a_long_log)
    assert files(with_a_long_log) == before


def test_what_an_owners_own_tools_add_to_the_journal_is_no_damage(killed, tmp_path):
    data = shutil.copytree(killed, tmp_path / "data")
    with closing(sqlite3.connect(data / "journal.sqlite")) as db:
        db.executescript("CREATE TABLE notes (text); ANALYZE; VACUUM")
    assert check(data).is_whole


def test_a_kill_during_teaching_is_no_damage(tmp_path):
    (live := tmp_path / "live").mkdir()
    with closing(Taught(live / "taught.sqlite")) as taught:
        taught._db.executescript(
            "PRAGMA cache_size = 1; BEGIN; INSERT INTO examples VALUES (1, '', '', '', zeroblob(99999))"
        )
        data = shutil.copytree(live, tmp_path / "data")
    before = files(data)
    assert (lines(data)["database"]["state"], len(before), files(data)) == ("ok", 2, before)


def test_the_doctor_does_not_call_a_folder_whole_that_is_not_there(tmp_path):
    assert "Nothing has been saved" in lines(tmp_path / "mistyped")["database"]["found"]


def test_an_old_garbled_game_is_dropped_by_the_next_backup_and_the_others_still_open(tmp_path):
    played(tmp_path / "journal.sqlite", recovery.LAST_GAMES + 1)
    with closing(sqlite3.connect(tmp_path / "journal.sqlite")) as db, db:
        db.execute("UPDATE entries SET steps = substr(steps, 9) WHERE game = 1")
    assert recovery.prepare(tmp_path) == []
    site = Site(data=tmp_path, names=())
    assert "The saved games are damaged here" in site.kiosk.get("/kiosk/history/1").text
    assert site.kiosk.get("/kiosk/history/2").status_code == 200
    automatic = Automatic(tmp_path, site.party.journal, count(0, 1000).__next__)
    site.service.tell_of_losses(lambda: recovery.drop_the_garbled(tmp_path, site.party.journal, automatic.tick()))
    assert "left out of the history: game 1." in site.kiosk.get("/kiosk").text
    assert (check(tmp_path).is_whole, check(tmp_path / "damaged-1").garbled) == (True, (1,))


def test_damage_that_shows_only_when_a_garbled_game_is_dropped_leaves_the_files_as_they_were(tmp_path, monkeypatch):
    played(tmp_path / "journal.sqlite", 2)
    with closing(sqlite3.connect(tmp_path / "journal.sqlite")) as db, db:
        db.execute("UPDATE entries SET steps = substr(steps, 9) WHERE game = 1")
    before = files(tmp_path)
    monkeypatch.setattr(recovery.Journal, "delete_game", mock.Mock(side_effect=sqlite3.DatabaseError("malformed")))
    with pytest.raises(DamagedError):
        recovery.prepare(tmp_path)
    assert files(tmp_path) == before


def test_after_damage_the_page_offers_the_newest_good_backup(killed, tmp_path, browser):
    data = shutil.copytree(killed, tmp_path / "data")
    (data / "backups/2.zip").write_bytes((data / "backups/1.zip").read_bytes()[:-99])
    os.truncate(data / "journal.sqlite", 5000)
    with Server(data, "--camera", "none", "--stay") as server, browser.new_context() as context:
        kiosk = context.new_page()
        kiosk.goto(f"http://localhost:{server.port}/kiosk")
        expect(kiosk.locator("#missing")).to_contain_text("has 3 games")
        kiosk.dblclick("#restore")
        expect(kiosk.locator("#lobby")).to_be_visible(timeout=20_000)
        assert server.request("/history/games.csv")[1].count("Anna") == 3
    assert [path.stat().st_size for path in data.glob("damaged-*/journal.sqlite")] == [5000]


def test_a_backup_is_restored_from_the_page(killed, tmp_path, browser):
    with closing(ZipFile(shutil.copy(killed / "backups/1.zip", tmp_path), "a")) as archive:
        archive.writestr("padding", Random(0).randbytes(600_000))
    (tmp_path / "junk.zip").write_text("junk")
    with Server(tmp_path / "data", "--camera", "none") as server, browser.new_context() as context:
        kiosk = context.new_page()
        kiosk.goto(f"http://localhost:{server.port}/doctor")
        kiosk.click("[data-open=restore]")
        for name, shows in ("junk.zip", "#refusal"), ("1.zip", "#lobby >> text=Carla >> nth=0"):
            kiosk.set_input_files("#upload", tmp_path / name)
            kiosk.click("#restore-upload")
            kiosk.click("#confirm-yes")
            expect(kiosk.locator(shows)).to_be_visible(timeout=20_000)
        assert server.request("/history/games.csv")[1].count("Anna") == 3
    assert (tmp_path / "data/before-restore-1/journal.sqlite").exists()


def test_a_table_that_cannot_start_says_why_on_its_screen_and_plays_once_that_is_mended(tmp_path, browser):
    (tmp_path / "levels.toml").write_text("\n\nwirse = 1")
    (tmp_path / "journal.sqlite").write_bytes(junk := b"junk" * 500)
    with Server(tmp_path, "--camera", "none", "--stay") as server, browser.new_context() as context:
        kiosk = context.new_page()
        assert kiosk.goto(f"http://localhost:{server.port}/kiosk").status == 503
        expect(kiosk.locator("main")).to_contain_text("levels.toml, line 3")
        expect(kiosk.locator("main button")).to_have_count(0)
        (tmp_path / "levels.toml").unlink()
        kiosk.click("text=Put that file aside")
        expect(kiosk.locator("#lobby")).to_be_visible(timeout=20_000)
    assert (tmp_path / "damaged-1/journal.sqlite").read_bytes() == junk
