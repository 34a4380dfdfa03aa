"""The host's serial code and the real binary, through every fault of a cable."""

import re
from dataclasses import replace
from random import Random

import pytest

from hardware.panel import TUNES, Cue, Panel
from hardware.prop.lines import framed
from tests.support.places import ROOT

PANEL = Panel("ready", 0.5, dial=0.5, digits="1:30", lamps=("green", "red"), button="lit", cue=Cue("exploded", 1))
SHOWN = "ggggg.rrrrr." + "o" * 24 + "." * 24, "1:30", True


def shown(nano):
    return nano.strip(), nano.digits(), nano.is_high("lamp")


def test_the_conversation_is_as_documented(rig_with):
    rig = rig_with()
    rig.show(PANEL, 0.2)
    rig.press(0.04)
    documented = (ROOT / "docs/build/protocol.md").read_text()
    assert re.findall(r"^prop +(\$\S.*\*\w{4})", documented, re.MULTILINE) == rig.to_host.decode().splitlines()
    assert re.findall(r"^host +(\$\S.*\*\w{4})", documented, re.MULTILINE) == rig.to_prop.decode().splitlines()
    assert rig.nano.last["baud"] == pytest.approx(57600, rel=0.01)


def test_it_silences_itself_when_the_host_has_been_quiet_for_two_seconds(rig):
    nano, last = rig.nano, framed("S 50 r 499 1000 _1:30 gr 1 0 -0")
    nano.run(1.9, last)
    assert shown(nano) == SHOWN
    nano.run(0.02, last)
    nano.run(0.02, framed("S 51 r 499 2500 _1:30 gr 1 0 x1"))  # a sweep, a blaze and a tune that are under way
    start = nano.now
    assert b"BOMB" not in nano.run(
        1.95, b"$S 52 r 499 2500 _1:30 gr 1 0 x1*0000\n"
    )  # a damaged line is no sign of life
    assert nano.needle(start + 1.9) and "." not in nano.strip()
    assert framed("BOMB 1") in nano.run(0.25)
    assert (shown(nano), nano.needle(start + 2.02)) == (("." * 60, "----", False), [])
    assert not nano.is_high("piezo") and not nano.is_high("servo")


@pytest.mark.parametrize("fault", ["reset", "unplugged", "cut off", "host restarts"])
def test_it_is_right_within_a_second_of_its_greeting_and_replays_nothing(rig_with, fault):
    rig = rig_with().linked()
    rig.wait(0.1)
    rig.press()
    rig.show(PANEL, 2)
    assert rig.nano.notes()
    if fault == "reset":
        rig.nano.run(0.001, reset=True)
    elif fault == "unplugged":
        rig.cable.unplug()
        rig.wait(0.5)
        assert rig.prop.state == "searching"
        rig.cable.plug_in()
        rig.nano.run(0.001, reset=True)
    elif fault == "cut off":
        rig.lost = 1
        rig.wait(3.2)
        assert rig.prop.state == "searching"
        rig.lost = 0
    else:
        rig.prop.close()
        rig = rig_with()
        rig.panel, rig.presses = PANEL, ["button"]
    start, rig.to_host = rig.nano.now, b""
    rig.until(lambda: b"BOMB" in rig.to_host, 2.2).wait(1)
    assert (shown(rig.nano), rig.nano.needle(start)[-1]) == (SHOWN, 1500)
    assert (rig.nano.notes(start), rig.prop.state) == ([], "linked")
    rig.press()
    assert rig.presses == ["button"] * 2


def test_a_reset_whose_first_greetings_are_lost_makes_no_press(rig):
    for _ in range(3):
        rig.press()
    rig.panel = Panel(quiet=True)
    for reset in True, *[False] * 9:
        rig.prop.show(rig.panel, rig.nano.now)
        rig.nano.run(0.02, rig.cable.read(), reset=reset)
    rig.wait(1)
    assert (len(rig.presses), rig.prop.state) == (3, "linked")


def test_a_bouncing_press_counts_once_and_a_spike_or_a_long_hold_adds_none(rig):
    rng = Random(1)
    for edge in True, False:
        for _ in range(20):
            rig.nano.pressed = rng.random() < 0.5
            rig.cable.write(rig.nano.run(0.0005))
        rig.nano.pressed = edge
        rig.wait(1)
    for rig.nano.pressed in True, False:
        rig.cable.write(rig.nano.run(0.004))
    rig.wait(0.3)
    assert rig.presses == ["button"]


def test_a_press_that_no_host_heard_is_dropped(rig_with, nano):
    for nano.pressed in False, True, False:
        nano.run(0.1)
    rig = rig_with().linked()
    rig.wait(0.3)
    assert rig.presses == []


@pytest.mark.parametrize(("corrupted", "lost"), [(0.05, 0), (0.02, 0.03)])
def test_each_press_counts_once_through_noise_and_past_a_hundred(rig, corrupted, lost):
    rig.corrupted, rig.lost = corrupted, lost
    for _ in range(110):
        rig.press(0.04)
    rig.wait(1)
    assert len(rig.presses) == 110


def test_a_cue_plays_once_however_often_its_line_is_repeated(rig):
    rig.cable.write = lambda _: None  # no answer arrives
    start, before = rig.show(replace(PANEL, cue=Cue("hint", 1)), 1.5), len(rig.to_prop)
    assert rig.to_prop[:before].count(b" h1*") > 30
    assert len(rig.nano.notes(start)) == len(TUNES["hint"])


def whole(least, most):
    return lambda text: bool(re.fullmatch(r"[0-9]{1,4}", text)) and least <= int(text) <= most


GRAMMAR = {
    "C": [whole(0, 99), whole(1, 144), whole(0, 143), whole(1, 100), whole(200, 5000)],
    "S": [whole(0, 99), re.compile("[irbudx]").fullmatch, whole(0, 999), whole(500, 2500)]
    + [
        re.compile(p).fullmatch
        for p in ("[0-9_SHDC-]{2}:?[0-9_SHDC-]{2}", "[.rgbyw]{1,12}", "[012]", "[01]", "[-shckwqtdx][0-9]")
    ],
}


def is_legal(text):
    kind, *fields = text.split(" ")
    checks = GRAMMAR.get(kind, ())
    fits = len(fields) == len(checks) > 0 and all(check(f) for check, f in zip(checks, fields, strict=True))
    return fits and (kind == "S" or int(fields[2]) < int(fields[1]))


def mutated(rng, text):
    for _ in range(rng.choice([1, 1, 1, 2, 4])):
        at = rng.randrange(len(text))
        new = rng.choice(["", rng.choice("0123456789"), rng.choice("rgbx._:-* CS"), "65536", "r" * rng.randrange(90)])
        text = text[:at] + new + text[at + rng.randrange(2) :]
    return text


def test_the_firmwares_parser_takes_exactly_the_legal_lines(rig):
    rng, taken = Random(4), 0
    seeds = (
        "C 7 144 12 100 200",
        "C 99 9 8 1 5000",
        "S 9 b 999 2500 12:34 rgbyw.rgbyw. 2 1 x9",
        "S 0 i 0 500 __-1 . 0 0 -0",
    )
    for _ in range(600):
        text, junk = mutated(rng, rng.choice(seeds)), rng.randbytes(rng.choice([0, 0, 5, 80]))
        answer = rig.nano.run((len(text) + len(junk)) / 5000 + 0.022, junk + framed(text))
        assert answer == (framed(f"A {int(text.split()[1]):02} 00") if is_legal(text) else b""), text
        taken += bool(answer)
    assert 60 < taken < 500
    rig.nano.run(2.1)
    rig.show(PANEL, 1)
    assert shown(rig.nano) == SHOWN
