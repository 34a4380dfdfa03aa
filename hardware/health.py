"""What the machine says about its own power."""

import subprocess
from contextlib import suppress
from pathlib import Path
from typing import Literal

from hardware import pins

SENSORS = Path("/sys/class/hwmon")
# Bits of the firmware's answer. The first holds now, and the second has held since the Pi started.
UNDER_VOLTAGE, UNDER_VOLTAGE_BEFORE = 1 << 0, 1 << 16

Power = Literal["good", "low", "was_low", "unknown"]


def pi_model() -> str | None:
    with suppress(OSError):
        if "Raspberry Pi" in (model := pins.MODEL.read_text().strip("\0\n")):
            return model
    return None


def power() -> Power:
    with suppress(OSError, subprocess.SubprocessError, ValueError):
        answer = subprocess.run(["vcgencmd", "get_throttled"], capture_output=True, text=True, timeout=3, check=True)
        flags = int(answer.stdout.partition("=")[2], 16)
        return "low" if flags & UNDER_VOLTAGE else "was_low" if flags & UNDER_VOLTAGE_BEFORE else "good"
    for sensor in SENSORS.glob("hwmon*"):  # open to every user, but it has no memory
        with suppress(OSError, ValueError):
            if (sensor / "name").read_text().strip() == "rpi_volt":
                return "low" if int((sensor / "in0_lcrit_alarm").read_text()) else "good"
    return "unknown"
