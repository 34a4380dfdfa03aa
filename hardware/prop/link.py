"""The host's side of a conversation with a prop: bytes in, bytes out, and no port."""

from hardware.panel import Cue, Panel
from hardware.prop.lines import (
    VERSION,
    Acknowledgement,
    Greeting,
    Listener,
    PropSettings,
    framed,
    panel_fields,
    setup_fields,
)

RETRY_S = 0.035
KEEP_ALIVE_S = 0.2
LOST_S = 3  # a prop that hears nothing greets again after two


class Link:
    """Says nothing until it has been greeted, since the other end may be anything."""

    def __init__(self, settings: PropSettings) -> None:
        self._settings = settings
        self._listener = Listener()
        self.version: int | None = None  # of the prop that has greeted
        self._line, self._number = ("", ""), 0  # the kind and fields of the last line, and its number
        self._acknowledged = False
        self._is_set_up = False
        self._presses = self._cues = 0
        self._cue: Cue | None = None
        self._sent_at = self._heard_at = -float("inf")

    def is_up(self, now: float) -> bool:
        return self._is_set_up and now - self._heard_at < LOST_S

    def hear(self, data: bytes, now: float) -> int:
        """Returns the number of new presses."""
        presses = 0
        for line in self._listener.hear(data):
            self._heard_at = now
            match line:
                case Greeting():
                    self.version = line.version
                    self._is_set_up = False
                    self._presses = 0
                    self._acknowledged = False
                case Acknowledgement() if self.version == VERSION:
                    # A count, not an event, so that neither a lost line nor a repeated one matters.
                    presses += (line.presses - self._presses) % 100
                    self._presses, self._is_set_up = line.presses, True  # only a set-up wakes it
                    self._acknowledged |= line.line == self._number
        return presses

    def say(self, panel: Panel, now: float) -> bytes:
        if panel.cue != self._cue:
            self._cue, self._cues = panel.cue, self._cues + 1
        if self.version != VERSION:
            return b""
        # A set-up goes only after a greeting, so that the prop's count of presses never starts over unnoticed.
        settings = self._settings
        line = ("S", panel_fields(panel, settings, self._cues)) if self._is_set_up else ("C", setup_fields(settings))
        if line != self._line or (self._acknowledged and now - self._sent_at >= KEEP_ALIVE_S):
            self._line, self._number, self._acknowledged = line, (self._number + 1) % 100, False
        elif self._acknowledged or now - self._sent_at < RETRY_S:
            return b""
        self._sent_at = now
        return framed(f"{line[0]} {self._number} {line[1]}")
