"""The real binary in avr8js, on a clock that the test moves, and what a person would see of its pins."""

import base64
import json
import subprocess
from pathlib import Path

import numpy as np
import pytest

from hardware.wiring import NANO

HERTZ = 16_000_000
SEGMENTS = {0x3F: "0", 6: "1", 0x5B: "2", 0x4F: "3", 0x66: "4", 0x6D: "5", 0x7D: "6", 7: "7", 0x7F: "8", 0x6F: "9"}
LATCH = 50e-6  # this long low ends a frame of the strip


class Nano:
    def __init__(self, image, reset_address=0):
        command = ["node", Path(__file__).with_name("nano.js"), image, str(reset_address), str(NANO["button"].pin)]
        self._node = subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True)
        self._edges = [np.zeros((0, 3))]
        self.now, self.pressed = 0.0, False

    def run(self, seconds, data=b"", **more):
        """Returns what it sent."""
        self.now = round(self.now + seconds, 6)
        order = {"until": round(self.now * HERTZ), "bytes": list(data), "pressed": self.pressed, **more}
        print(json.dumps(order), file=self._node.stdin, flush=True)
        self.last = json.loads(self._node.stdout.readline())
        self._edges.append(np.frombuffer(base64.b64decode(self.last["edges"])).reshape(-1, 3))
        return bytes(self.last["sent"])

    def close(self):
        self._node.communicate()

    def _since(self, since):
        if len(self._edges) > 1:
            self._edges = [np.vstack(self._edges)]
        return self._edges[0][np.searchsorted(self._edges[0][:, 0], since * HERTZ) :]

    def pulses(self, wire, since=0):
        """When each whole high pulse began, and how long it was."""
        edges = self._since(since)
        cycles, _, levels = edges[edges[:, 1] == NANO[wire].pin].T
        rises = np.flatnonzero(levels[:-1] > levels[1:])
        return cycles[rises] / HERTZ, (cycles[rises + 1] - cycles[rises]) / HERTZ

    def is_high(self, wire):
        edges = self._since(0)
        return bool(edges[edges[:, 1] == NANO[wire].pin, 2][-1:].any())

    def frames(self, since=0):
        """For each whole frame of the strip: its time, and its pixels' red, green and blue."""
        starts, highs = self.pulses("strip", max(0, since - 0.01))
        cuts = np.flatnonzero(np.diff(starts) > LATCH) + 1
        return [
            (times[0], np.packbits(bits).reshape(-1, 3)[:, [1, 0, 2]].astype(int))
            for times, bits in zip(np.split(starts, cuts), np.split(highs > 600e-9, cuts), strict=True)
            if len(times) and since <= times[0] and times[-1] < self.now - LATCH
        ]

    def strip(self):
        """A letter for each pixel."""
        return "".join(map(colour_of, self.frames(self.now - 0.1)[-1][1]))

    def needle(self, since=0):
        """Each pulse, to within the microsecond by which avr8js may be late with an edge."""
        return [pytest.approx(width * 1e6, abs=1) for width in self.pulses("servo", since)[1]]

    def notes(self, since=0):
        """Each note's pitch and length."""
        starts, highs = self.pulses("piezo", since)
        notes = []
        for start, period, high in zip(starts, np.diff(starts), highs, strict=False):
            if abs(period / high - 2) > 0.02:  # the last wave before a rest or another note
                continue
            if not notes or abs(notes[-1][0] * period - 1) > 0.01 or start - notes[-1][2] > 0.03:
                notes.append([1 / period, start, start])
            notes[-1][2] = start + period
        return [(hertz, end - start) for hertz, start, end in notes]

    def digits(self):
        """What a TM1637 shows, having followed its two lines."""
        clock, data = NANO["clock"].pin, NANO["data"].pin
        levels, bits, commands = {clock: 1, data: 1}, None, []
        edges = self._since(self.now - 0.1)
        edges = edges[np.isin(edges[:, 1], (clock, data))]
        idle = np.flatnonzero(np.diff(edges[:, 0]) > HERTZ / 100)[0] + 1
        for _, pin, level in edges[idle:].astype(int).tolist():
            levels[pin] = level
            if pin == clock and level and bits is not None:
                bits.append(levels[data])
            elif pin == data and levels[clock]:
                if level:
                    assert not any(bits[8::9]), "the data line fought the display's acknowledgement"
                    commands.append(
                        [sum(b << n for n, b in enumerate(bits[i : i + 8])) for i in range(0, len(bits) - 8, 9)]
                    )
                bits = None if level else []
        mode, (address, *cells), (control,) = commands[:3]
        assert (mode, address, control & 0xF8) == ([0x40], 0xC0, 0x88)
        shown = [(SEGMENTS | {0: " ", 0x40: "-", 0x76: "H", 0x5E: "D", 0x39: "C"})[cell & 0x7F] for cell in cells]
        return ("".join(shown[:2]) + ":" * (cells[1] >> 7) + "".join(shown[2:])).strip()


def colour_of(pixel):
    """Dark, red, green, blue, white, violet, or the orange that covers yellow, amber and the rope."""
    if not pixel.any():
        return "."
    return {(1, 0, 0): "r", (0, 1, 0): "g", (0, 0, 1): "b", (1, 1, 1): "w", (1, 0, 1): "v", (1, 1, 0): "o"}.get(
        tuple(pixel > 0.25 * pixel.max()), "?"
    )
