"""A full disk and a damaged journal."""

import resource
import sqlite3
from contextlib import closing
from random import Random

import pytest
from playwright.sync_api import expect

from companion.journal import UNREADABLE
from companion.records import DamagedError
from companion.serve import running
from companion.settings import Settings
from tests.party import ANNA, Party
from tests.server import Server
from tests.web.site import Site

SETTINGS = Settings(port=0, camera="none", prop={"port": "none"})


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
        cookie, wait = server.join(), {"match": 1, "move": {"type": "wait"}}
        assert server.tap(cookie, "play", **wait) == 200
        room = (tmp_path / "journal.sqlite-wal").stat().st_size
        resource.prlimit(server.process.pid, resource.RLIMIT_FSIZE, (room, resource.RLIM_INFINITY))
        status, answer, _ = server.request("/phone/tap", {"id": "1", "type": "play", "turn": 1, **wait}, cookie)
        assert (status, "The disk may be full" in answer) == (409, True)
        assert 'data-turn="1"' in server.request("/kiosk")[1]
        resource.prlimit(server.process.pid, resource.RLIMIT_FSIZE, (resource.RLIM_INFINITY,) * 2)
        assert server.tap(cookie, "play", turn=1, **wait) == 200
    assert Party(tmp_path / "journal.sqlite").bomb.turns == 2


def test_damage_anywhere_lets_the_table_start_or_is_named_and_the_file_is_kept(tmp_path):
    played(tmp_path / "whole.sqlite", 5)
    whole, rng, named = (tmp_path / "whole.sqlite").read_bytes(), Random(0), 0
    for page in range(0, len(whole), 4096):
        (data := tmp_path / str(page)).mkdir()
        start = page + rng.choice([0, 3500])
        (path := data / "journal.sqlite").write_bytes(
            broken := whole[:start] + rng.randbytes(500) + whole[start + 500 :]
        )
        try:
            site = Site(data=data, names=())
        except (DamagedError, *UNREADABLE):
            with pytest.raises(DamagedError, match="it is untouched"), running(SETTINGS, data):
                pass
            assert path.read_bytes() == broken
            named += 1
            continue
        for route in "/kiosk/history", "/kiosk/history/1", "/kiosk/history/1/replay", "/history/games.csv", "/doctor":
            assert site.kiosk.get(route, buffered=True).status_code in (200, 404, 409)
    assert 2 < named < len(whole) // 4096


def test_a_garbled_old_game_is_named_and_the_others_still_open(tmp_path):
    played(tmp_path / "journal.sqlite", 3)
    with closing(sqlite3.connect(tmp_path / "journal.sqlite")) as db, db:
        db.execute("UPDATE entries SET steps = substr(steps, 9) WHERE game = 1")
    kiosk = Site(data=tmp_path, names=()).kiosk
    assert "The saved games are damaged here" in kiosk.get("/kiosk/history/1").text
    assert kiosk.get("/kiosk/history/2").status_code == 200


def test_a_table_that_cannot_start_says_why_on_its_screen_and_plays_once_that_is_mended(tmp_path, browser):
    (tmp_path / "levels.toml").write_text("\n\nwirse = 1")
    (tmp_path / "journal.sqlite").write_bytes(junk := b"junk" * 500)
    with Server(tmp_path, "--camera", "none", "--stay") as server, browser.new_context() as context:
        kiosk = context.new_page()
        assert kiosk.goto(f"http://localhost:{server.port}/kiosk").status == 503
        expect(kiosk.locator("main")).to_contain_text("levels.toml, line 3")
        expect(kiosk.locator("button")).to_have_count(0)
        (tmp_path / "levels.toml").unlink()
        kiosk.click("text=Put that file aside")
        expect(kiosk.locator("#lobby")).to_be_visible(timeout=20_000)
    assert (tmp_path / "damaged-1/journal.sqlite").read_bytes() == junk
