"""The real buttons, and what the table shows on the panel."""

from types import SimpleNamespace

import pytest

from companion.core.camera import Question
from companion.games.defuse.rules.moves import Wait
from hardware.panel import Panel
from tests.support.party import ANNA, BEN, KIOSK, Party
from tests.support.site import service_of
from vision.scene import Scene


def served(party):
    return service_of(party)


def test_the_button_lights_the_fuse_and_then_waits_once_a_press():
    party = Party().build(begin=False)
    for pause in 0, 0.1, 2, 4, 0.1, 3:
        party.after(pause)
        party.press()
    assert (party.bomb.begun, party.bomb.waits) == (True, 1)


def test_a_press_just_after_someone_has_tapped_the_same_is_no_wait():
    party = Party().build(variants=["sand_timer"])
    party.press()
    party.do(KIOSK, "pause")
    party.after(30)
    party.do(KIOSK, "resume")
    party.press()
    assert party.bomb.waits == 0


def test_the_button_is_dark_when_the_rules_would_refuse_its_move():
    party = Party().build(variants=["silent_defusers"])
    party.after(6)
    assert party.buttons.glow() == "dark"


def test_a_question_lets_a_verdict_sound_first_and_does_not_chime_again_after_an_undo():
    party, sounds = Party().build("DSHC"), []
    referee, question = party.table.referee, Question("wait", (Wait(),), 0)
    referee.follower = SimpleNamespace(look=lambda *_: None, findings=lambda _: [question], view=lambda _: {})
    for act in lambda: party.cut("H"), lambda: party.after(1), party.undo, lambda: party.after(1):
        act()
        referee.see(Scene(party.now, (1920, 1080), ()))
        sounds.append((referee.cue.sound, referee.cue.number))
    assert sounds == [("spark", 2), *[("question", 3)] * 3]


def test_the_button_never_takes_the_last_fuse_card_and_is_dark_when_it_would_do_nothing():
    party, glows = Party().build(), []
    for _ in range(9):
        party.after(6)
        glows.append(party.buttons.glow())
        party.press()
        assert party.buttons.glow() == "dark"
    assert (party.bomb.fuse, party.bomb.ending, glows) == (1, None, ["lit"] * 7 + ["dark"] * 2)


def test_undo_takes_back_one_turn_a_press_and_replays_nothing():
    party = Party().build("DSHC")
    party.cut("D", "H", "H", "H")
    service, seen = served(party), []
    cue = service.panel.cue
    for pause in 0, 0.3, 2, 2, 2, 2:
        party.after(pause)
        service.press("undo")
        seen.append((party.bomb.turns, service.panel.mood))
    assert seen == [(turns, "burning") for turns in (3, 3, 2, 1, 0, 0)]
    assert (cue.sound, service.panel.cue) == ("exploded", cue)


def test_pause_stops_the_clock_and_the_ember_and_starts_them_again():
    party = Party().build(variants=["sand_timer"])
    service, seen = served(party), []
    for _ in range(3):
        party.after(10)
        service.press("pause")
        seen.append((service.panel.digits, service.panel.mood))
    assert seen == [("1:50", "ready"), ("1:50", "burning"), ("1:40", "ready")]


@pytest.mark.parametrize("press", ["button", "undo", "pause"])
def test_a_press_in_the_lobby_does_nothing(press):
    service = served(Party())
    service.press(press)
    assert service.panel == Panel(status="lit")


@pytest.mark.parametrize(("status", "warned"), [(0, False), (1, True)])
def test_a_long_hold_saves_the_clock_and_shuts_down(tmp_path, monkeypatch, caplog, status, warned):
    (tmp_path / "systemctl").write_text(f'#!/bin/sh\necho "$@" > {tmp_path}/asked\nexit {status}\n')
    (tmp_path / "systemctl").chmod(0o755)
    monkeypatch.setenv("PATH", str(tmp_path))
    party = Party(tmp_path / "journal").build(variants=["sand_timer"])
    party.after(2)
    served(party).press("shut_down")
    party.journal.close()
    assert (tmp_path / "asked").read_text().split()[-1] == "poweroff"
    assert Party(tmp_path / "journal").view()["clock"] == {"seconds": 118, "paused": True}
    assert ("Cannot shut down" in caplog.text) == warned


def test_the_last_ten_seconds_tick_but_not_over_another_tune():
    party, cues = Party().build("DSHC", variants=["sand_timer"]), []
    party.after(108.05)
    for tenth in range(125):
        party.after(0.1)
        if tenth == 57:
            party.cut("H")
        panel = party.table.referee.panel()
        cues += [(panel.cue, panel.digits, panel.mood)] * (not cues or cues[-1][0] != panel.cue)
    ticks = [("tick", f"0:{second:02}", "urgent") for second in range(10, 0, -1)]
    ticks[4] = "spark", "0:07", "urgent"
    assert [(cue.sound, *rest) for cue, *rest in cues[1:]] == [*ticks, ("exploded", "0:00", "exploded")]


def test_quiet_mode_lasts_through_a_newcomer_and_a_restart_which_replays_nothing(tmp_path):
    party = Party(tmp_path / "journal")
    party.do(BEN, "quiet", on=True)
    party.do(KIOSK, "arrive", name="Dora")
    party.build("DSHC").move(ANNA, "hint", suit="H", wire=3, lay="upright")
    party.cut("D", "C")
    party.journal.close()
    lamps = "green", "white", "blue", "red"
    panel = Panel("burning", 6 / 8, 1, 1 / 3, "6", lamps, button="lit", status="lit", quiet=True)
    assert served(Party(tmp_path / "journal")).panel == panel
