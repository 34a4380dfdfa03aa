"""The ten minutes, at the real table: pauses, faults, restarts, the prop and the log."""

import pytest

from tests.support.party import ANNA, KIOSK, Party
from tests.support.site import service_of
from vision.scene import Scene


def begun(party, way="clock"):
    party.do(KIOSK, "start", game="fuse", options={"way": way, "variants": ["six_pointers"]})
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
    service = service_of(party)
    service._camera_expected = True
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


def sheet(party, *bombs):
    return [party.try_move(ANNA, "tally", points=points, by=1) for points in bombs]


def won(party, after=30):
    party.after(after)
    party.move(ANNA, "end", outcome="won")
    return party


def test_a_win_sets_no_record_until_all_its_bombs_are_on_the_sheet():
    party = won(begun(Party()))
    needed = party.bomb.setup.to_win
    sheet(party, 3, 3)
    assert (party.view()["game"]["ending"]["untallied"], party.table.referee.last.result.merit) == (needed - 2, None)
    assert sheet(party, *[2] * (needed - 1)) == [None] * (needed - 2) + ["not_in_this_game"]
    assert party.table.referee.last.result.merit == 10 + 57 + 12 + 6 + 2 * (needed - 2)


def test_the_sheet_takes_no_more_six_pointers_than_the_game_had():
    assert sheet(won(begun(Party())), *[6] * 6) == [None] * 5 + ["not_in_this_game"]
    party = Party()
    party.do(KIOSK, "start", game="fuse", options={"way": "clock"})
    party.press()
    assert sheet(won(party), 6) == ["not_in_this_game"]


def test_a_win_is_scored_by_what_the_clock_shows():
    party = won(begun(Party()), after=30.6)
    ending = party.view()["game"]["ending"]
    assert (party.table.referee.panel().digits, ending["seconds_left"], ending["parts"]["time"]) == ("9:30", 570, 57)


def test_a_win_from_the_menu_in_referee_has_a_sheet_for_the_remaining_bombs():
    party = Party()
    party.do(KIOSK, "start", game="fuse", options={"way": "referee"})
    for card in party.bomb.setup.in_play[:11]:
        party.move(KIOSK, "put", card=card, place="next")
    party.move(KIOSK, "begin")
    assert sheet(party, 1) == ["not_in_this_game"]
    won(party)
    while points := party.view()["game"]["may_tally"]:
        sheet(party, points[0])
    assert party.view()["game"]["ending"]["defused"] == party.bomb.setup.to_win


def test_a_past_game_can_be_corrected_and_deleted_by_a_host():
    party = won(begun(Party()))
    party.do(KIOSK, "rematch")
    assert party.tap(KIOSK, "reopen", game=1) == "game_is_on"
    party.press()
    won(party)
    assert party.tap(ANNA, "reopen", game=1) == party.tap(ANNA, "delete", game=1) == "hosts_only"
    party.do(KIOSK, "reopen", game=1)
    sheet(party, 4)
    assert {line["id"]: line["players"][0]["score"] for line in party.logged("fuse")} == {1: 83, 2: 79}
    party.do(KIOSK, "delete", game=1)
    assert [line["id"] for line in party.logged("fuse")] == [2]
    assert party.tap(KIOSK, "reopen", game=1) == "no_such_game"
