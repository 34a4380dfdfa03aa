"""Runs the breadboard and the prop, each on a thread of its own: a tune must end even if the table or a port hangs."""

import logging
import threading
import time
from collections.abc import Callable, Collection, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, closing, contextmanager
from functools import partial

from gpiozero import Factory
from gpiozero.pins.mock import MockFactory

from hardware import walk
from hardware.breadboard import Breadboard
from hardware.panel import Panel, Press
from hardware.pins import PinError, Pins, mock_factory, pin_factory
from hardware.prop.lines import PropSettings
from hardware.prop.prop import LISTEN_S, Prop

log = logging.getLogger(__name__)
STEP_S = 0.02


@contextmanager
def every(seconds: float, work: Callable[[], None]) -> Iterator[None]:
    stopped = threading.Event()

    def repeat() -> None:
        failing = False
        while not stopped.wait(seconds):
            try:
                work()
                failing = False
            except Exception:  # one bad moment must not stop a clock, or leave a buzzer on
                if not failing:
                    log.exception("A step failed, and will be tried again.")
                failing = True

    thread = threading.Thread(target=repeat, daemon=True)
    thread.start()
    try:
        yield
    finally:
        stopped.set()
        thread.join()


class Devices:
    def __init__(self, pins: Pins, prop: PropSettings, boards: Collection[str] = ()) -> None:
        self.prop = Prop(prop, boards)
        self.pin_trouble = ""
        try:
            self.pins: Factory = pin_factory(pins)
            self.board = Breadboard(pins, self.pins)
        except PinError as error:
            log.warning("No lights or buzzer: %s.", error)
            self.pins = mock_factory()
            self.pin_trouble = str(error)
            self.board = Breadboard(pins, self.pins)
        self.checks = {"breadboard": walk.breadboard(pins), "prop": walk.prop(prop)}

    def wait_for_the_prop(self) -> None:
        """Opening its port restarts it, so it takes a moment to answer."""
        began = time.monotonic()
        while self.prop.state == "searching" and time.monotonic() - began < (
            LISTEN_S if self.prop.is_listening else 0.3
        ):
            time.sleep(0.05)

    def states(self) -> dict[str, str]:
        board = "failed" if self.pin_trouble else "mock" if isinstance(self.pins, MockFactory) else "linked"
        return {"breadboard": board, "prop": self.prop.state}


@contextmanager
def connected(
    pins: Pins,
    prop: PropSettings,
    boards: Collection[str],
    panel: Callable[[], Panel],
    pressed: Callable[[Press], None],
) -> Iterator[Devices]:
    devices = Devices(pins, prop, boards)
    with ExitStack() as parts:
        presses = parts.enter_context(ThreadPoolExecutor(1, "presses"))

        def tell(press: Press) -> None:
            try:
                pressed(press)
            except Exception:  # the pool would swallow it
                log.exception("A press of a button failed.")

        def step(device: Breadboard | Prop) -> None:
            for press in device.show(panel(), time.monotonic()):
                presses.submit(tell, press)

        for device in devices.board, devices.prop:
            parts.enter_context(closing(device))
            parts.enter_context(every(STEP_S, partial(step, device)))
        yield devices
