"""The ten minutes, at the real table: pauses, faults, restarts, the prop and the log."""

import sqlite3
from contextlib import closing
from pathlib import Path
from unittest import mock

import pytest

from companion.service import Service
from tests.party import ANNA, KIOSK, Party
from vision.scene import Scene
from vision.teach.store import Taught


def begun(party, way="clock"):
    party.do(KIOSK, "start", game="fuse", options={"way": way})
    party.press()
    return party


def clock(party):
    return tuple(party.view()["clock"].values())


def test_the_clock_drives_the_props_display_and_fuse_and_ends_the_game():
    party = begun(Party())
    party.after(150)
    panel = party.table.referee.panel()
    assert (panel.digits, panel.fuse, panel.mood) == ("7:30", 0.75, "burning")
    party.table.referee.see(Scene(party.now, (9, 9), ()))  # a camera has no say in this way
    party.after(450)
    panel = party.table.referee.panel()
    assert (panel.digits, panel.mood, panel.cue.sound) == ("0:00", "exploded", "exploded")
    assert party.tap(ANNA, "revise", step=party.table.referee.match.steps[-1].id) == "cannot_undo"


def test_the_big_button_stops_it_and_the_sheet_is_scored_into_the_log():
    party = begun(Party())
    party.after(475)
    party.press()
    for points, by in (3, 1), (3, 1), (6, 1), (1, 1), (1, -1):
        party.after(5)
        party.move(ANNA, "tally", points=points, by=by)
    assert party.try_move(ANNA, "tally", points=1, by=-1) == "stale"
    (logged,) = party.logged("fuse")
    scores = {seat["name"]: seat["score"] for seat in logged["players"]}
    assert scores == dict.fromkeys(("Anna", "Ben", "Carla"), 10 + 12 + 12 + 12)
    assert clock(party) == (125, False)
    party.do(ANNA, "revise", step=party.view()["game"]["end_step"])
    assert (party.logged("fuse"), clock(party)) == ([], (125, True))


def test_it_survives_a_restart(tmp_path):
    party = begun(Party(tmp_path / "journal"))
    for _ in range(30):
        party.after(1)
    party.journal.close()
    party = Party(tmp_path / "journal")
    party.after(1000)
    assert clock(party) == (570, True)
    party.press()
    party.after(10)
    assert clock(party) == (560, False)


def test_an_undo_neither_stops_it_nor_gives_time_back():
    party = begun(Party(), "no_cards")
    party.move(ANNA, "roll", dice=["red 1"], after=0)
    party.after(20)
    party.undo()
    assert (party.view()["game"]["roll"], clock(party)) == ([], (580, False))


@pytest.fixture
def served():
    party = begun(Party(), "no_cards")
    service = Service(party.table, None, camera_expected=True, taught=Taught())
    service.see(Scene(party.now, (9, 9), ()))
    return party, service


def test_it_stands_while_the_camera_is_lost_and_runs_on_by_itself(served):
    party, service = served
    service.see(None)
    party.after(60)
    assert (clock(party), party.view()["faulted"]) == ((600, True), True)
    service.see(Scene(party.now, (9, 9), ()))
    party.after(5)
    assert clock(party) == (595, False)


def test_a_camera_that_returns_does_not_end_a_pause_that_people_made(served):
    party, service = served
    party.do(ANNA, "pause")
    service.see(None)
    service.see(Scene(party.now, (9, 9), ()))
    assert clock(party) == (600, True)


def test_it_stands_when_the_game_cannot_be_saved(served):
    party, service = served
    party.now += 4
    with mock.patch.object(party.journal, "append", side_effect=sqlite3.OperationalError("disk is full")):
        service.tick()
    party.after(60)
    assert clock(party) == (596, True)


def test_a_journal_of_format_1_gains_a_log(tmp_path):
    with closing(sqlite3.connect(tmp_path / "journal")) as db:
        db.executescript((Path(__file__).parents[1] / "fixtures/journal-1.sql").read_text())
    party = Party(tmp_path / "journal")
    party.move(KIOSK, "abandon")
    party.do(KIOSK, "lobby")
    begun(party).after(600)
    assert [logged["outcome"] for logged in party.logged("fuse")] == ["time_up"]
