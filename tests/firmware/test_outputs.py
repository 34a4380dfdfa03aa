"""What the real binary puts on its pins."""

import subprocess
from dataclasses import replace
from itertools import combinations, count, cycle, pairwise
from random import Random

import numpy as np
import pytest

from hardware.panel import TUNES, Cue, Panel
from hardware.prop.lines import LAMPS, MOODS

BURNING = Panel("burning", fuse=0.5, dial=0.4, digits="7", lamps=("green", "white", "red"), button="lit")


def test_the_strips_bits_are_within_the_ws2812bs_timing_while_lines_arrive(rig):
    start = rig.nano.now
    for step in range(50):
        rig.show(replace(BURNING, fuse=1 - step / 100), 0.02)
    starts, highs = rig.nano.pulses("strip", start)
    assert set((highs * 1e9).round()) == {375, 812}
    lows = np.diff(starts) - highs[:-1]
    within = lows[lows < 280e-6]  # newer strips latch only after this long, and old ones after about 6 us
    assert 300e-9 < within.min() < within.max() < 4e-6
    assert {len(pixels) for _, pixels in rig.nano.frames(start)} == {60}


def test_the_longest_strip_loses_no_byte_and_no_frame_and_leaves_room_for_the_stack(rig_with, image):
    rig = rig_with(pixels=144).linked()
    rig.wait(0.1)
    start, lines, answers = rig.nano.now, rig.to_prop.count(b"\n"), rig.to_host.count(b"\n")
    for step in range(50):
        rig.show(replace(BURNING, fuse=1 - step / 100, cue=Cue("defused", 1)), 0.02)
    rig.wait(0.04)
    assert rig.to_prop.count(b"\n") - lines == rig.to_host.count(b"\n") - answers == 50
    assert len(rig.nano.frames(start)) in (25, 26)
    symbols = subprocess.run(["avr-nm", image.with_suffix(".elf")], capture_output=True, text=True, check=True).stdout
    variables_end = next(int(line[4:8], 16) for line in symbols.splitlines() if line.endswith("__bss_end"))
    assert rig.nano.last["lowestStack"] - variables_end > 200


@pytest.mark.parametrize(
    ("panel", "strip"),
    [
        (Panel(), "." * 20),
        (Panel("ready", 1), "." * 12 + "o" * 8),
        (Panel("ready", 0.01), "." * 12 + "o......."),
        (Panel("urgent", 0.75), "." * 12 + "rrrr??r."),
        (Panel("defused", 0.5), "." * 12 + "g" * 8),
        (Panel("exploded"), "." * 12 + "r" * 8),
        (Panel(lamps=("green", "green", "blue", "red")), "gg.gg.bb.rr." + "." * 8),
        (Panel(lamps=("red",) * 5), ".r.r.r.r.r.." + "." * 8),
        (Panel(lamps=("white", "yellow", "off") * 4), "wo." * 4 + "." * 8),
    ],
)
def test_the_strip_shows_lamps_and_fuse(rig_with, panel, strip):
    rig = rig_with(pixels=20).linked()
    rig.show(panel, 0.3)
    shown = rig.nano.strip()
    assert "".join("?" if want == "?" and got in "ro" else got for want, got in zip(strip, shown, strict=True)) == strip


def test_the_ember_flickers_and_creeps_down_the_fuse_and_an_undo_puts_it_back_at_once(rig):
    def embers(since):
        return [(len(np.trim_zeros(p.sum(1), "b")) - 2, p) for _, p in rig.nano.frames(since + 0.1)]

    resting = embers(rig.show(Panel("burning", 1 / 2), 1.6))
    assert {place for place, _ in resting} == {12 + 23}
    assert all(pixels.sum(1).argmax() in (34, 35) for _, pixels in resting)
    assert len({tuple(pixels[35]) for _, pixels in resting}) > 6
    creeping = [place for place, _ in embers(rig.show(Panel("burning", 3 / 8), 1.6))]
    assert {before - after for before, after in pairwise(creeping)} == {0, 1}
    assert (creeping[0] >= 34, creeping[-1]) == (True, 12 + 17)
    assert embers(rig.show(Panel("burning", 3 / 4), 0.2))[0][0] == 12 + 35


@pytest.mark.parametrize(("brightness", "milliamps", "least", "most"), [(100, 500, 470, 500), (10, 5000, 200, 340)])
def test_brightness_and_current_are_limited(rig_with, brightness, milliamps, least, most):
    rig = rig_with(brightness=brightness, milliamps=milliamps).linked()
    rig.wait(0.1)
    start = rig.show(Panel(lamps=("white",) * 12, cue=Cue("exploded", 1)), 1)
    assert least < max(len(pixels) + pixels.sum() * 20 / 255 for _, pixels in rig.nano.frames(start)) <= most


def test_each_cue_has_its_own_tune_and_its_own_light_and_both_end(rig):
    looks = {}
    for number, (sound, tune) in enumerate(TUNES.items()):
        start = rig.show(Panel(cue=Cue(sound, number)), 3.8 if sound in ("defused", "exploded") else 1.2)
        heard, written = np.array(rig.nano.notes(start)), np.array([note for note in tune if note[0]])
        assert heard[:, 0] == pytest.approx(written[:, 0], rel=0.006), sound
        assert heard[:, 1] == pytest.approx(written[:, 1], abs=0.03), sound
        assert (rig.nano.strip(), rig.nano.is_high("piezo")) == ("." * 60, False), sound
        looks[sound] = np.array([pixels for _, pixels in rig.nano.frames(start)[:25]]).ravel()
    for one, other in combinations(looks, 2):
        assert looks[one] @ looks[other] / np.linalg.norm(looks[one]) / np.linalg.norm(looks[other]) < 0.9, (one, other)


def test_quiet_mode_is_silent_and_gentler(rig):
    loud = rig.show(Panel(cue=Cue("wait", 1)), 1)
    quiet = rig.show(Panel(quiet=True, cue=Cue("wait", 2)), 1)
    peaks = [max(pixels.max() for t, pixels in rig.nano.frames(since) if t < since + 1) for since in (loud, quiet)]
    assert 0 < peaks[1] < peaks[0] / 2
    assert len(rig.nano.pulses("piezo", loud)[0]) > len(rig.nano.pulses("piezo", quiet)[0]) == 0


def most_flashes_a_second(times, levels, least):
    """A flash is a rise by more than `least`, after a fall by as much."""
    rises, extreme, rising = [], levels[0], False
    for t, level in zip(times, levels, strict=True):
        if (level - extreme if not rising else extreme - level) > least:
            rising, extreme = not rising, level
            rises += [t] * rising
        extreme = max(extreme, level) if rising else min(extreme, level)
    return max((sum(start <= t < start + 1 for t in rises) for start in rises), default=0)


def test_the_flash_counter_counts():
    assert most_flashes_a_second(np.arange(50) / 25, [0, 9, 9, 0, 0, 0, 4] * 7 + [0], 5) == 4


@pytest.mark.parametrize("pace", [0.06, 0.14, 0.2, 0.26, 0.32])
def test_no_storm_of_panels_makes_more_than_three_flashes_a_second(rig, pace):
    rng, start, buttons = Random(pace), rig.nano.now, cycle(["lit", "dark"])
    for number in count():
        lamps, cue = tuple(rng.choices(list(LAMPS), k=12)), Cue(rng.choice(list(TUNES)), number)
        panel = Panel(rng.choice(list(MOODS)), rng.random(), lamps=lamps, button=next(buttons), cue=cue)
        if rig.show(panel, pace) > start + 5:
            break
    times, frames = zip(*rig.nano.frames(start), strict=True)
    luminance = np.array(frames) @ (3, 10, 1)
    assert max(most_flashes_a_second(times, pixel, 0) for pixel in luminance.T) in (2, 3)
    whole = luminance.sum(1)
    assert 0 < most_flashes_a_second(times, whole, 0.1 * whole.max()) <= 3
    assert np.diff(rig.nano.pulses("lamp", start)[0]).min() > 1 / 3


@pytest.mark.parametrize(("safe", "boom"), [(2000, 1000), (500, 2500)])
def test_the_needle_sweeps_between_its_end_stops_without_jitter_and_is_let_go(rig_with, safe, boom):
    rig = rig_with(needle_safe=safe, needle_boom=boom).linked()
    rig.wait(0.3)
    assert rig.nano.needle()[:10] == [safe] * 10
    for dial, goal in (0.25, safe + (boom - safe) / 4), (7, boom):
        start = rig.show(replace(BURNING, dial=dial), 2.4)
        assert rig.nano.needle(start)[-20:] == [goal] * 20
        starts, widths = rig.nano.pulses("servo", start)
        assert max(abs(np.diff(widths))) == pytest.approx(16e-6, abs=1e-6)
        assert np.diff(starts + widths) == pytest.approx(0.02, abs=1e-6)
    rig.wait(0.5)
    assert (rig.nano.needle(rig.show(rig.panel, 0.3)), rig.nano.is_high("servo")) == ([], False)


def test_the_display_shows_the_digits(rig):
    for digits in "1:30", "14", "60:00", "2345", "6789", "H--3", "DC-8", "0", "":
        rig.show(Panel(digits=digits), 0.16)
        assert rig.nano.digits() == digits


def test_the_buttons_lamp_is_lit_or_blinks_once_a_second(rig):
    rig.show(Panel(button="lit"), 0.2)
    assert rig.nano.is_high("lamp")
    starts, widths = rig.nano.pulses("lamp", rig.show(Panel(button="blinking"), 3))
    assert (np.diff(starts), widths) == (pytest.approx([1], abs=0.01), pytest.approx([0.52] * 2, abs=0.01))
    rig.show(Panel(), 0.1)
    assert not rig.nano.is_high("lamp")
