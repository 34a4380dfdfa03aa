"""Borrows a WLED lamp for as long as there is something to show, and gives it back as it was."""

import math
from collections.abc import Callable
from typing import Protocol

from hardware.panel import FLASH_S
from hardware.room import wled
from hardware.room.lighting import TEST, Look, look_in
from hardware.room.receiver import Receiver

REPAINT_S = 10  # so that a lamp that has restarted joins in again


class Loans(Protocol):
    """How each borrowed lamp looked before. They outlive a pulled plug."""

    def get(self, address: str) -> wled.State | None: ...
    def put(self, address: str, own: wled.State | None) -> None: ...


class Lamp(Receiver):
    def __init__(
        self, address: str, wanted: Callable[[float], Look | None], loans: Loans, now: Callable[[], float]
    ) -> None:
        super().__init__(address, now)
        self._wanted = wanted
        self._loans = loans
        self._own: wled.State | None = None  # while it is painted
        self._shown: Look | None = None
        self._changed_at = self._tested_at = -math.inf

    def _read(self) -> wled.State:
        state = wled.read(self.address)
        self._answered()
        return state

    def _test(self) -> None:
        self._read()
        self._tested_at = self._now()

    def _keep_up(self) -> None:
        now = self._now()
        if now - self._changed_at < FLASH_S:
            return
        look = look_in(TEST, now - self._tested_at) or self._wanted(now)
        if not look:
            self._give_back()
        elif look != self._shown or now - self._changed_at > REPAINT_S:
            self._paint(look)

    def _borrow(self) -> wled.State:
        state = self._read()
        earlier = self._loans.get(self.address)
        own = earlier if earlier and state.is_painted else state
        self._loans.put(self.address, own)
        return own

    def _paint(self, look: Look) -> None:
        self._own = self._own or self._borrow()
        is_first = not self._shown
        self._shown = None  # if this fails, the lamp may show anything
        try:
            wled.paint(self.address, self._own.seg, look, switch_on=is_first)
        finally:
            self._changed_at = self._now()  # only now, or a slow network could bunch two changes
        self._shown = look
        self._answered()

    def _give_back(self) -> None:
        """Unless its owner has chosen another look meanwhile."""
        self._own = self._shown = None
        if not (own := self._loans.get(self.address)):
            return
        if (state := self._read()).is_painted:
            wled.restore(self.address, own, state.on)
            self._changed_at = self._now()
        self._loans.put(self.address, None)

    def _part(self) -> None:
        self._give_back()
