"""Lends the lights and buttons to the page that walks through them, for as long as that page keeps looking."""

from collections.abc import Callable
from dataclasses import dataclass, replace

from companion.core.records import View
from errors import InputError, RefusalError, require
from hardware.devices import Devices
from hardware.panel import Cue, Panel, Press
from hardware.walk import Check

LEASE_S = 4


@dataclass(frozen=True)
class Lease:
    check: Check
    panel: Panel
    until: float


class HardwareTest:
    """Fulfils `web.protocol.HardwareTest`."""

    def __init__(self, free_the_panel: Callable[[], None], now: Callable[[], float]) -> None:
        self._free_the_panel = free_the_panel
        self._now = now
        self.devices: Devices | None = None
        self.remember_board: Callable[[str], None] = lambda _: None
        self._lease: Lease | None = None
        self._shown = self._presses = 0

    def _checks(self, build: str) -> list[Check]:
        return self.devices.checks.get(build, []) if self.devices else []

    def _leased(self) -> Lease | None:
        lease = self._lease
        return lease if lease and self._now() < lease.until else None

    def panel(self) -> Panel | None:
        lease = self._leased()
        return lease.panel if lease else None

    def press(self, press: Press) -> bool:
        """Whether the press was for the test, and so not for the table."""
        if lease := self._leased():
            self._presses += press == lease.check.press
        return lease is not None

    def stop(self) -> None:
        self._lease = None

    def show(self, build: str, number: int) -> None:
        self._free_the_panel()
        require(number < len(self._checks(build)), "stale")
        check = self._checks(build)[number]
        self._shown = self._shown + 1
        self._presses = 0
        cue = check.panel.cue and Cue(check.panel.cue.sound, self._shown)  # so that it can be played again
        self._lease = Lease(check, replace(check.panel, cue=cue), self._now() + LEASE_S)

    def confirm(self, board: object) -> None:
        if not self.devices or board not in self.devices.prop.unconfirmed.values():
            raise RefusalError("stale")
        try:
            self.remember_board(str(board))
        except InputError:
            raise RefusalError("cannot_store") from None
        self.devices.prop.confirm(str(board))

    def view(self, build: str, number: int) -> View | None:
        checks = self._checks(build)
        lease = self._leased()
        if not self.devices or number >= len(checks):
            return None
        check = checks[number]
        if lease and lease.check is check:
            self._lease = replace(lease, until=self._now() + LEASE_S)
        return {
            "build": build,
            "states": self.devices.states(),
            "unconfirmed": self.devices.prop.unconfirmed,
            "number": number,
            "parts": [check.part for check in checks],
            "ask": check.ask,
            "remedy": check.remedy,
            "facts": check.facts,
            "shown": bool(lease and lease.check is check),
            "presses": self._presses if check.press else None,
        }
