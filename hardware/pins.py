"""Which pin does what, and the way to the pins on this machine."""

import importlib
import re
from pathlib import Path
from typing import Annotated, Literal, Self

from gpiozero import Factory
from gpiozero.pins.mock import MockFactory, MockPWMPin
from pydantic import AfterValidator, BaseModel, BeforeValidator, ConfigDict, Field, model_validator

from errors import CompanionError
from hardware.wiring import HEADER

MODEL, DEVICES = Path("/proc/device-tree/model"), Path("/dev")
FIRST_GPIO, LAST_GPIO = 2, 27  # 0 and 1 identify a HAT
MOST_IN_A_ROW = 16  # LEDs


def _gpio(number: int) -> int:
    if not FIRST_GPIO <= number <= LAST_GPIO:
        meant = f"; pin {number} of the header is {HEADER[number]}" if number > LAST_GPIO and number in HEADER else ""
        raise ValueError(f"give a GPIO number from {FIRST_GPIO} to {LAST_GPIO}{meant}")
    return number


Pin = Annotated[int, Field(strict=True), AfterValidator(_gpio)]
AnyCase = BeforeValidator(lambda name: str(name).lower())


class PinError(CompanionError):
    """The pins cannot be used. The message says what to do."""


class Pins(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True)

    driver: Annotated[Literal["auto", "lgpio", "rpi.gpio", "mock"], AnyCase] = "auto"
    buzzer: Pin = 18
    buzzer_type: Annotated[Literal["passive", "active"], AnyCase] = "passive"
    buzzer_sounds_on: Annotated[Literal["high", "low"], AnyCase] = "high"
    status: Pin = 25
    button: Pin = 4
    undo: Pin = 12
    pause: Pin = 10
    sparks: tuple[Pin, ...] = Field(default=(17, 27, 22, 23, 24), max_length=MOST_IN_A_ROW)
    fuse: tuple[Pin, ...] = Field(default=(5, 6, 13, 19, 26, 16, 20, 21), max_length=MOST_IN_A_ROW)

    @model_validator(mode="after")
    def _no_clash(self) -> Self:
        users: dict[int, str] = {}
        for name in "buzzer", "status", "button", "undo", "pause", "sparks", "fuse":
            user = name if name in self.model_fields_set else f"{name} (by default)"
            for pin in pins if isinstance(pins := getattr(self, name), tuple) else [pins]:
                if pin in users:
                    raise ValueError(f"GPIO {pin} is used twice: for {users[pin]} and for {user}")
                users[pin] = user
        return self


def mock_factory() -> Factory:
    return MockFactory(pin_class=MockPWMPin)


def _header_chip() -> int:
    """Found by label, because its number on a Pi 5 changes with the kernel."""
    lgpio = importlib.import_module("lgpio")
    for device in DEVICES.glob("gpiochip*"):
        number = int(device.name.removeprefix("gpiochip"))
        handle = lgpio.gpiochip_open(number)
        label = lgpio.gpio_get_chip_info(handle)[3]
        lgpio.gpiochip_close(handle)
        if label.startswith(("pinctrl-rp1", "pinctrl-bcm")):
            return number
    raise OSError("no GPIO header found")


def _rpi_gpio(model: str) -> Factory:
    if re.search(r"Pi 5|Module 5", model):
        raise PinError('RPi.GPIO cannot drive the pins of a Pi 5; set driver = "lgpio"')
    try:
        return importlib.import_module("gpiozero.pins.rpigpio").RPiGPIOFactory()
    except (ImportError, RuntimeError) as error:  # away from a Pi, importing it raises the latter
        raise PinError(f"cannot use RPi.GPIO ({error}); it needs a Pi 4 or older, and the rpi-gpio extra") from error


def pin_factory(pins: Pins) -> Factory:
    model = MODEL.read_text() if MODEL.exists() else ""
    if pins.driver == "mock" or (pins.driver == "auto" and "Raspberry Pi" not in model):
        return mock_factory()
    if pins.driver == "rpi.gpio":
        return _rpi_gpio(model)
    try:
        return importlib.import_module("gpiozero.pins.lgpio").LGPIOFactory(chip=_header_chip())
    except Exception as error:  # lgpio raises a class of its own, which cannot be named without it
        raise PinError(f"cannot open the GPIO pins ({error}); install python3-lgpio and join the gpio group") from error
