"""The Nano on USB: finds it, keeps it showing the panel, and finds it again."""

import errno
import logging
from collections.abc import Collection
from contextlib import suppress
from typing import Literal

import serial

from hardware.panel import Panel, Press
from hardware.prop import ports
from hardware.prop.lines import BAUD, VERSION, PropSettings
from hardware.prop.link import Link

log = logging.getLogger(__name__)

SEARCH_S = 1
STUCK_S = 1  # for a port that takes no more bytes. With no time limit at all, pyserial would spin
LISTEN_S = 5  # opening a port resets a Nano, and its bootloader takes up to two

State = Literal["off", "searching", "linked", "other_version", "no_access"]
REMEDIES: dict[State, str] = {
    "other_version": "The prop at %s has another version's firmware; run `companion hardware flash`.",
    "no_access": "Cannot open %s for the prop; join the dialout group, and log in again.",
}


class Prop:
    """Call `show` every 20 ms. It waits for no answer, and no fault of the port gets past it.

    Opening a port resets the Arduino on it, so it opens only one that is named, or one of the owner's `boards`.
    """

    def __init__(self, settings: PropSettings, boards: Collection[str] = ()) -> None:
        self._settings = settings
        self.boards = frozenset(boards)
        self.unconfirmed: dict[str, str] = {}  # the ports of other boards that could be the prop
        self._ports: dict[str, tuple[serial.Serial, Link, float]] = {}  # with when each was opened
        self._strangers: dict[str, int] = {}  # with when each was plugged in
        self._searched_at = -float("inf")
        self._trouble: tuple[State, str] | None = None
        self.state: State = "off" if settings.port == "none" else "searching"
        self.port: str | None = None  # that has greeted

    @property
    def is_listening(self) -> bool:
        return bool(self._ports)

    def confirm(self, board: str) -> None:
        self.boards |= {board}
        self._searched_at = -float("inf")

    def show(self, panel: Panel, now: float) -> list[Press]:
        if self.state == "off":
            return []
        if not self.port and now - self._searched_at >= SEARCH_S:
            self._searched_at = now
            self._search(now)
        presses, linked = 0, False
        for name, (port, link, opened_at) in list(self._ports.items()):
            try:
                presses += link.hear(port.read(4096), now)
                self.port = self.port or (name if link.version else None)
                if name == self.port:
                    port.write(link.say(panel, now))
            except OSError:
                self._close(name)
                continue
            if name == self.port:
                linked = link.is_up(now)
                self._note(None if link.version == VERSION else ("other_version", name))
            elif self._settings.port == "auto" and (self.port or now - opened_at > LISTEN_S):
                self._strangers[name] = ports.plugged_in_at(name)
                self._close(name)
        self.state = "linked" if linked else self._trouble[0] if self._trouble else "searching"
        return ["button"] * presses

    def _search(self, now: float) -> None:
        """A port that did not greet is left alone until it is plugged in again."""
        auto = self._settings.port == "auto"
        trouble: tuple[State, str] | None = None
        found = ports.nano_ports() if auto else {}
        self.unconfirmed = {name: board for name, board in found.items() if board not in self.boards}
        for name in [name for name in found if name not in self.unconfirmed] if auto else [self._settings.port]:
            if name in self._ports or self._strangers.get(name) == ports.plugged_in_at(name):
                continue
            try:
                if not (auto and ports.is_in_use(name)):
                    port = serial.Serial(name, BAUD, timeout=0, write_timeout=STUCK_S, exclusive=True)
                    self._ports[name] = port, Link(self._settings), now
            except Exception as error:  # a port that vanishes while it is set up raises termios's own kind
                trouble = ("no_access", name) if getattr(error, "errno", None) == errno.EACCES else trouble
        self._note(trouble)

    def _note(self, trouble: tuple[State, str] | None) -> None:
        if trouble and trouble != self._trouble:
            log.warning(REMEDIES[trouble[0]], trouble[1])
        self._trouble = trouble

    def _close(self, name: str) -> None:
        port, _, _ = self._ports.pop(name)
        self.port = None if name == self.port else self.port
        with suppress(OSError):
            port.close()

    def close(self) -> None:
        """The prop falls asleep by itself."""
        for name in list(self._ports):
            self._close(name)
