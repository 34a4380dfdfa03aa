"""A buzzer, LEDs and three buttons, wired straight to the Pi."""

import math
from contextlib import ExitStack

from gpiozero import LED, Factory, InputDevice, OutputDevice, PWMOutputDevice

from hardware.panel import FLASH_S, TUNES, Cue, Panel, Press, Sound
from hardware.pins import PinError, Pins

HOLD_S = 3  # on the pause button, to shut down
BOUNCE_S = 0.05
BREATH_S = 0.04  # an active buzzer ends each note this much early, or a tune would be one long beep

# Each cue's frames, stretched over the fuse's LEDs and the sparks'. A space leaves an LED to show the game.
FRAME_S = 0.2
SHOWS: dict[Sound, tuple[list[str], list[str]]] = {
    "start": (["....", "#...", "##..", "###."], []),
    "hint": (["...#", "..#.", ".#..", "#..."], []),
    "cut": (["####", "#..#", "...."], []),
    "spark": (["#.#.#.#.", ".#.#.#.#"] * 2, ["#", "."] * 2),
    "wait": ([".", "."], []),
    "question": (["##..", "..##"] * 2, []),
    "tick": (["#"], []),
    "defused": (["#..#", ".##."] * 7, ["."] * 14),
    "exploded": (["#", "#", "."] * 5, ["#", "#", "."] * 5),
}


class Lights:
    """A row of LEDs, none of which may come on more often than every FLASH_S."""

    def __init__(self, leds: list[LED]) -> None:
        self.leds = leds
        self._lit_at = [-FLASH_S] * len(leds)

    def show(self, lit: int, frame: str, now: float) -> None:
        for place, led in enumerate(self.leds):
            wanted = {"#": True, ".": False}.get(frame[place * len(frame) // len(self.leds)], place < lit)
            if led.is_lit and not wanted:
                led.off()
            elif wanted and not led.is_lit and now - self._lit_at[place] >= FLASH_S:
                led.on()
                self._lit_at[place] = now


class Switch:
    """Polled, because RPi.GPIO cannot wait for an edge on kernels since 6.6."""

    def __init__(self, pin: InputDevice, press: Press, held: Press | None = None) -> None:
        self._pin = pin
        self._press = press
        self._held = held
        self._down = pin.is_active
        self._since = -BOUNCE_S
        self._told = True  # one that is down from the start is stuck or wrongly wired, and no press

    def poll(self, now: float) -> list[Press]:
        if self._pin.is_active != self._down and now - self._since >= BOUNCE_S:
            self._down = not self._down
            self._since = now
            self._told &= not self._down
        # One that can be held tells only when it is known which it was.
        if self._told or (self._held and self._down and now - self._since < HOLD_S):
            return []
        self._told = True
        return [self._held if self._held and self._down else self._press]


class Breadboard:
    """Starts dark and silent. Call `show` every 20 ms: it is what steps a cue on, ends it, and reads the buttons."""

    def __init__(self, pins: Pins, factory: Factory) -> None:
        with ExitStack() as devices:

            def lights(*numbers: int) -> Lights:
                return Lights([devices.enter_context(LED(pin, pin_factory=factory)) for pin in numbers])

            def switch(pin: int, press: Press, held: Press | None = None) -> Switch:
                return Switch(devices.enter_context(InputDevice(pin, pull_up=True, pin_factory=factory)), press, held)

            try:
                self._passive = pins.buzzer_type == "passive"
                kind = PWMOutputDevice if self._passive else OutputDevice
                high = pins.buzzer_sounds_on == "high"
                self._buzzer = devices.enter_context(kind(pins.buzzer, active_high=high, pin_factory=factory))
                self._fuse = lights(*pins.fuse)
                self._sparks = lights(*pins.sparks)
                self._status = lights(pins.status)
                pause = switch(pins.pause, "pause", held="shut_down")
                self._switches = switch(pins.button, "button"), switch(pins.undo, "undo"), pause
            except Exception as error:  # each pin driver raises its own kinds
                raise PinError(f"cannot claim the GPIO pins ({error}); is another program using them?") from error
            self._devices = devices.pop_all()
        self._cue: Cue | None = None
        self._cued_at = 0.0
        self._hertz = 0

    def show(self, panel: Panel, now: float) -> list[Press]:
        if panel.cue != self._cue:
            self._cue = panel.cue
            self._cued_at = now
        sound = self._cue.sound if self._cue and not panel.quiet else None
        elapsed = round(now - self._cued_at, 3) + 0.001
        frame = int(elapsed / FRAME_S)
        fuse, sparks = (frames[frame] if frame < len(frames) else " " for frames in SHOWS[sound]) if sound else "  "
        # Rounded up, so that the last light goes out only with the fuse.
        self._fuse.show(math.ceil(panel.fuse * len(self._fuse.leds) - 1e-9), fuse, now)
        self._sparks.show(panel.strikes, sparks, now)
        self._status.show(panel.status == "lit" or (panel.status == "blinking" and now % 1 < 0.5), " ", now)
        self._sound(self._note(sound, elapsed) if sound else 0)
        return [press for switch in self._switches for press in switch.poll(now)]

    def _note(self, sound: Sound, elapsed: float) -> int:
        for hertz, seconds in TUNES[sound]:
            if (elapsed := elapsed - seconds) < 0:
                return hertz if self._passive or elapsed < -BREATH_S else 0
        return 0

    def _sound(self, hertz: int) -> None:
        if hertz != self._hertz:
            self._hertz = hertz
            if hertz and self._passive:
                self._buzzer.frequency = hertz
            self._buzzer.value = 0 if not hertz else 0.5 if self._passive else 1

    def close(self) -> None:
        self.show(Panel(), 0)
        self._devices.close()
