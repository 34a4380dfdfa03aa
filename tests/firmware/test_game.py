"""A whole game on the real table, shown on the emulated prop over a bad cable."""

import select

import pytest

from companion.app.assembly import running
from companion.storage.settings import Settings
from hardware.panel import TUNES
from tests.support.party import ANNA, KIOSK, Party
from tests.support.site import service_of


class Evening:
    def __init__(self, rig, party):
        self.rig, self.party, self.service = rig, party, service_of(party)

    def goes_on(self, seconds):
        for _ in range(round(seconds * 10)):
            self.party.now += 0.1
            while self.rig.presses:
                self.service.press(self.rig.presses.pop())
            self.service.tick()
            self.rig.show(self.service.panel, 0.1)

    def heard(self, since):
        return [hertz for hertz, _ in self.rig.nano.notes(since)]


def pitches(*sounds):
    return pytest.approx([hertz for sound in sounds for hertz, _ in TUNES[sound] if hertz], rel=0.01)


def test_a_whole_game_under_five_percent_corrupted_bytes(rig_with):
    rig, party = rig_with(pixels=28), Party().build("DSHC", begin=False)
    rig.corrupted, evening = 0.05, Evening(rig, party)
    evening.goes_on(2)

    def press():
        party.now += 5  # nobody takes two turns at once
        rig.press()

    turns = [
        (press, "start", "wrrr", "8", 2000),
        (lambda: party.move(ANNA, "hint", suit="S", wire=2, lay="upright"), "hint", "wbrr", "8", 2000),
        (lambda: party.cut("H"), "spark", "wbrr", "7", 1667),
        (lambda: party.cut("C"), "spark", "wbrr", "6", 1333),
        (party.undo, None, "wbrr", "7", 1667),
        (lambda: party.cut("D"), "cut", "gwrr", "6", 1667),
        (press, "wait", "gwrr", "5", 1667),
        (lambda: party.cut("S"), "cut", "ggwr", "4", 1667),
        (lambda: party.cut("H"), "cut", "gggw", "3", 1667),
        (lambda: party.cut("C"), "defused", "gggg", "3", 1667),
    ]
    for move, sound, lamps, digits, needle in turns:
        start = rig.nano.now
        move()
        evening.goes_on(5 if sound == "defused" else 2.8)
        assert evening.heard(start) == pitches(*filter(None, [sound]))
        assert (rig.nano.strip()[:12:3], rig.nano.digits(), rig.nano.needle()[-1]) == (lamps, digits, needle)
        if sound != "defused":  # two pixels a card, and one of ash
            assert len(rig.nano.strip()[12:].rstrip(".")) == min(16, 2 * int(digits) + 1)
    assert (party.bomb.waits, party.bomb.ending.outcome, rig.nano.strip()[12:]) == (1, "defused", "g" * 16)
    assert b"BOMB" not in rig.to_host[rig.to_host.index(b"$A") :]
    assert rig.to_prop.count(b"\n") > 3 * rig.to_host.count(b"$A")  # most lines did not arrive


def test_the_last_seconds_tick_and_the_bomb_goes_off(rig):
    party = Party().build(variants=["sand_timer"])
    evening = Evening(rig, party)
    party.now += 116.5
    evening.goes_on(0.2)
    party.do(KIOSK, "pause")
    evening.goes_on(0.8)
    assert rig.nano.digits() == "0:04"
    start = rig.nano.now
    party.do(KIOSK, "resume")
    evening.goes_on(7.2)
    assert evening.heard(start) == pitches("tick", "tick", "tick", "exploded")
    assert (rig.nano.digits(), rig.nano.needle()[-1], rig.nano.strip()[12:]) == ("0:00", 1000, "r" * 48)


def test_the_running_table_finds_the_prop_and_takes_its_press(nano, cable, tmp_path):
    def until(holds):
        for _ in range(1000):
            select.select([cable.far], [], [], 0.02)  # the table's threads keep real time
            cable.write(nano.run(0.02, cable.read()))
            if nano.now > 0.2 and holds():
                return True
        return False

    settings = Settings(port=0, camera="none", pins={"driver": "mock"}, prop={"port": str(cable.path)})
    with running(settings, tmp_path) as table:
        taps = [{"type": "arrive", "name": name, "sit": name == "A"} for name in "AB"]
        for n, tap in enumerate([*taps, {"type": "start", "game": "defuse", "options": {"expert": 1}}]):
            assert table.service.tap("a phone", {"id": str(n), **tap}) is None
        assert until(lambda: (nano.digits(), nano.is_high("lamp")) == ("8", True))
        nano.pressed = True
        assert until(lambda: len(nano.notes()) == len(TUNES["start"]))
        assert table.service.view(None)["game"]["begun"]
