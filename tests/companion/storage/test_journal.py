import sqlite3
from contextlib import closing

import pytest

from companion.storage import folder
from companion.storage.journal import FORMAT, Journal
from errors import InputError
from tests.support.party import ANNA, BEN, KIOSK, Party
from tests.support.places import FIXTURES


@pytest.fixture
def path(tmp_path):
    return tmp_path / "journal.sqlite"


def restarted(party, path):
    party.journal.close()
    return Party(path)


def test_the_same_game_and_seats_come_back_without_replaying_a_sound(path):
    party = Party(path).build()
    party.move(ANNA, "hint", suit="S", wire=2, lay="upright")
    party.cut("H", "C")
    party.undo()
    party.cut("D")
    before = party.view(ANNA)
    before["panel"]["cue"] = None
    before["sound"] |= {"news": [], "prompt": {"number": 0, "phrases": []}, "hushed": 1}
    assert restarted(party, path).view(ANNA) == before


def test_a_clock_comes_back_paused_at_its_last_checkpoint(path):
    party = Party(path).build(variants=["sand_timer"])
    for _ in range(20):
        party.after(1)
    party = restarted(party, path)
    party.after(1000)
    assert party.view()["clock"] == {"seconds": 102, "paused": True}


def test_a_stored_game_needs_neither_todays_rules_nor_todays_levels(path, monkeypatch):
    party = Party(path).build()
    party.cut("H", "D")
    monkeypatch.setattr("companion.games.defuse.rules.contract.DefuseRules.decide", None)
    monkeypatch.setattr("companion.games.defuse.lobby.load_levels", lambda _: ())
    bomb = restarted(party, path).bomb
    assert (bomb.wire, bomb.sparks, bomb.fuse) == (2, 1, 6)


def test_format_4_opens_whole(path):
    with closing(sqlite3.connect(path)) as db:
        db.executescript((FIXTURES / "journal-4-defuse.sql").read_text())
    party = Party(path)
    view = party.view(ANNA)
    assert [player["name"] for player in view["players"]] == ["Anna", "Ben", "Carla"]
    assert view["game"]["secret"]["code"] == list("DSHC")
    assert [entry["type"] for entry in view["game"]["log"]] == ["king", "verdict", "wait", "no_hint", "verdict"]
    assert (view["game"]["blemishes"], view["clock"]) == (["verdict_undone"], {"seconds": 100, "paused": True})
    party.cut("S", "H", "C")
    assert party.bomb.ending.outcome == "defused"


def test_a_match_of_explosiv_in_format_4_opens_whole(path):
    with closing(sqlite3.connect(path)) as db:
        db.executescript((FIXTURES / "journal-4-explosiv.sql").read_text())
    party = Party(path)
    game = party.view()["game"]
    assert [seat["score"] for seat in game["standings"]] == [6, 4]
    assert (game["round"], game["hidden"], game["marked"]) == (2, True, True)
    assert [line["cards"] for line in game["lines"]] == [["3S"], [], []]
    assert game["discards"] == ["3H"]
    party.move(ANNA, "play", card="4S", line=2)


def test_games_with_bots_in_format_4_open_whole(path):
    with closing(sqlite3.connect(path)) as db:
        db.executescript((FIXTURES / "journal-4-bots.sql").read_text())
    party = Party(path)
    assert [(seat["name"], seat["won"]) for seat in party.logged("defuse")[0]["players"]] == [("Pi", 1), ("Anna", 1)]
    assert party.view()["game"]["named"].items() >= {"card": "5S", "line": 1}.items()
    party.move(ANNA, "play", card="5S", line=1)


def test_a_move_that_cannot_be_saved_does_not_happen(path):
    party = Party(path).build()
    party.journal._db.execute("PRAGMA query_only = ON")
    assert (party.try_move(BEN, "wait"), party.tap(KIOSK, "arrive", name="Dora")) == ("cannot_save", "cannot_save")
    assert (party.bomb.fuse, len(party.view()["players"])) == (8, 3)


def test_a_damaged_file_is_named_and_kept(path):
    path.write_bytes(b"not a database" * 100)
    with pytest.raises(InputError, match="is damaged"):
        Journal(path)
    assert path.read_bytes() == b"not a database" * 100


def test_a_newer_format_is_refused(path):
    with closing(sqlite3.connect(path)) as db:
        db.execute(f"PRAGMA user_version = {FORMAT.version + 1}")
    with pytest.raises(InputError, match="newer Bomb Companion"):
        Journal(path)


def test_two_tables_cannot_share_a_data_folder(tmp_path):
    with folder.held(tmp_path) as announce:
        announce(8123)
        with pytest.raises(InputError, match="in use by a running table"), folder.held(tmp_path):
            pass
        assert folder.port_of_the_table(tmp_path) == 8123
    assert folder.port_of_the_table(tmp_path) is None
