"""What a lamp and a broker share: a thread each, so that neither holds up the table, and words for their troubles."""

import errno
import logging
import socket
import ssl
import threading
import time
from abc import ABC, abstractmethod
from collections.abc import Callable, Collection
from contextlib import suppress
from typing import Literal

from errors import CompanionError

log = logging.getLogger(__name__)

STEP_S = 0.05
ANSWER_S = 3  # that a receiver is given for each request
RETRY_S = 3
PARTING_S = 8  # for all together. The Pi's service has 20 in which to stop

Cause = Literal[
    "unknown_name", "no_route", "refused", "no_answer", "hung_up", "certificate",
    "not_wled", "busy", "not_mqtt", "login", "not_passed_on",
]  # fmt: skip
Status = Cause | Literal["untried", "testing", "answers", "passed"]


class ReceiverError(CompanionError):
    """The page puts its cause into words."""

    def __init__(self, cause: Cause) -> None:
        super().__init__(cause.replace("_", " "))
        self.cause = cause


def cause_of(error: BaseException | None) -> Cause:
    """From the system's own error, which a client may have wrapped."""
    match error:
        case None:
            return "hung_up"
        case socket.gaierror():
            return "unknown_name"
        case ConnectionRefusedError():
            return "refused"
        case TimeoutError():
            return "no_answer"
        case ssl.SSLCertVerificationError():
            return "certificate"
        case OSError(errno=errno.EHOSTUNREACH | errno.ENETUNREACH | errno.EHOSTDOWN):
            return "no_route"
    return cause_of(error.__cause__ or error.__context__)


class Receiver(ABC):
    """Other threads only leave it things to send, and read its status."""

    def __init__(self, address: str, now: Callable[[], float]) -> None:
        self.address = address
        self.status: Status = "untried"
        self._now = now
        self._retry_at = now()
        self._tests_asked = self._tests_done = 0
        self._stopped = threading.Event()
        self._thread = threading.Thread(target=self._run, daemon=True)

    @abstractmethod
    def _keep_up(self) -> None:
        """Sends whatever is due. Like the next two, it may raise ReceiverError."""

    @abstractmethod
    def _test(self) -> None: ...

    @abstractmethod
    def _part(self) -> None: ...

    def _answered(self) -> None:
        if self.status != "passed":
            self.status = "answers"

    def test(self) -> None:
        self._tests_asked += 1

    def shown_status(self) -> Status:
        return self.status if self._tests_done == self._tests_asked else "testing"

    def step(self) -> None:
        asked = self._tests_asked
        try:
            if asked != self._tests_done:
                self._test()
                self.status = "passed"
                self._retry_at = self._now()
            if self._now() >= self._retry_at:
                self._keep_up()
        except ReceiverError as error:
            if error.cause != self.status:
                log.warning("The room's receiver at %s: %s.", self.address, error)
            self.status = error.cause
            self._retry_at = self._now() + RETRY_S
        finally:
            self._tests_done = asked

    def _run(self) -> None:
        while not self._stopped.wait(STEP_S):
            try:
                self.step()
            except Exception:  # a lamp must still be given back
                log.exception("The room's receiver at %s failed, and will be tried again.", self.address)
                self._stopped.wait(RETRY_S)
        self.part()

    def part(self) -> None:
        with suppress(ReceiverError):  # there is no later to try again at
            self._part()

    def start(self) -> None:
        self._thread.start()

    def stop(self) -> None:
        self._stopped.set()

    def join(self, seconds: float) -> None:
        self._thread.join(seconds)


def stop_all(receivers: Collection[Receiver]) -> None:
    """Side by side. One that hangs is left behind."""
    deadline = time.monotonic() + PARTING_S
    for receiver in receivers:
        receiver.stop()
    for receiver in receivers:
        receiver.join(max(0, deadline - time.monotonic()))
