"""The host's real serial code and the emulated Nano, joined by a pseudo-terminal that can be noisy or unplugged."""

import os
import tty
from contextlib import suppress
from random import Random

from hardware.devices import STEP_S
from hardware.panel import Panel
from hardware.prop.lines import PropSettings
from hardware.prop.prop import Prop


class Cable:
    """A serial device at `path`. The test holds its far end."""

    def __init__(self, path):
        self.path = path
        self.plug_in()

    def plug_in(self):
        self.far, near = os.openpty()
        tty.setraw(near)
        os.set_blocking(self.far, False)
        self.path.symlink_to(os.ttyname(near))
        os.close(near)

    def unplug(self):
        self.path.unlink()
        os.close(self.far)
        self.far = None

    def read(self):
        with suppress(OSError):  # nothing has come, or nobody has the port open
            return os.read(self.far, 4096) if self.far else b""
        return b""

    def write(self, data):
        if self.far:
            os.write(self.far, data)


class Rig:
    def __init__(self, nano, cable, **settings):
        self.nano, self.cable = nano, cable
        self.prop = Prop(PropSettings(**{"port": str(cable.path)} | settings))
        self.panel, self.presses = Panel(), []
        self.corrupted = self.lost = 0  # the chance for each byte, in both directions
        self.to_prop = self.to_host = b""
        self._rng = Random(1)

    def _noisy(self, data):
        kept = (byte for byte in data if self._rng.random() >= self.lost)
        return bytes(byte ^ self._rng.randrange(1, 256) * (self._rng.random() < self.corrupted) for byte in kept)

    def step(self):
        self.presses += self.prop.show(self.panel, self.nano.now)
        said = self.cable.read()
        answer = self.nano.run(STEP_S, self._noisy(said))
        self.cable.write(self._noisy(answer))
        self.to_prop, self.to_host = self.to_prop + said, self.to_host + answer

    def show(self, panel, seconds):
        """Returns when it began."""
        self.panel, start = panel, self.nano.now
        self.wait(seconds)
        return start

    def wait(self, seconds):
        for _ in range(round(seconds / STEP_S)):
            self.step()

    def until(self, holds, seconds):
        for _ in range(round(seconds / STEP_S)):
            self.step()
            if holds():
                return self
        raise AssertionError(f"not within {seconds} s")

    def linked(self):
        return self.until(lambda: self.prop.state == "linked", 3)

    def press(self, seconds=0.1):
        for self.nano.pressed in True, False:
            self.wait(seconds)
