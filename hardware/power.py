"""Switches the machine off. The system then stops the table in good order."""

import logging
import subprocess
from contextlib import suppress

log = logging.getLogger(__name__)


def shut_down() -> None:
    # A desktop's user may do it directly, and so may the installed service, by its polkit rule. Over ssh it takes sudo.
    for command in ["systemctl", "--no-ask-password", "poweroff"], ["sudo", "-n", "systemctl", "poweroff"]:
        with suppress(OSError, subprocess.SubprocessError):
            subprocess.run(command, capture_output=True, timeout=20, check=True)
            return
    log.warning(
        "Cannot shut down: this user may not. The service that `sudo ./install` sets up may. The game is saved."
    )
