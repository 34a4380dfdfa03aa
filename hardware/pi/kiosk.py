"""Keeps Chromium on the table's kiosk page, until someone closes it."""

import fcntl
import os
import shutil
import subprocess
import sys
import time
from collections.abc import Callable
from pathlib import Path

from hardware.pi.listening import health, table_port
from hardware.pi.places import CURRENT
from hardware.sound import speakers

BROWSERS = "chromium", "chromium-browser"
FLAGS = (
    "--kiosk",
    "--no-first-run",
    "--noerrdialogs",
    "--hide-crash-restore-bubble",  # after a pulled plug
    "--password-store=basic",  # or it asks for a keyring
    "--autoplay-policy=no-user-gesture-required",
    "--disable-features=Translate",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-pinch",
    "--ipc-connection-timeout=180",  # on a slow start it gives its helpers up after 15 s, and the page stays white
)
LOOK_S = 1.0


def _sound() -> dict[str, str]:
    """Lite has no sound server, and ALSA by itself takes card 0, whatever that is. A desktop's server ignores this."""
    found = speakers()
    return {"ALSA_CARD": found[0].card} if found else {}


def _is_as_good(sound: dict[str, str]) -> bool:
    """A screen that is switched off is not worth a restart."""
    return _sound() in (sound, {})


def show(browser: list[str], find_port: Callable[[], int | None], program: Path) -> None:
    """Opens the page again when the table moves to another port or is upgraded, or when a speaker is plugged in."""
    while program.exists():
        port = find_port()
        version = program.resolve()
        if not health(port):
            time.sleep(LOOK_S)
            continue
        sound = _sound()
        with subprocess.Popen([*browser, f"http://localhost:{port}/kiosk?appliance"], env=os.environ | sound) as window:
            while find_port() in (port, None) and program.resolve() == version and _is_as_good(sound):
                if window.poll() is not None:
                    return
                time.sleep(LOOK_S)
            window.terminate()


def main() -> None:
    browser = next(filter(shutil.which, BROWSERS), None) or sys.exit("kiosk: Chromium is missing; run ./install again")
    profile = Path.home() / ".local/state/bomb-companion-kiosk"
    profile.mkdir(parents=True, exist_ok=True)
    with (profile / "kiosk.lock").open("w") as lock:
        try:
            fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            sys.exit("kiosk: it is open already")
        # Chromium's own lock holds the machine's name, and after a renaming it would keep Chromium out for good.
        (profile / "SingletonLock").unlink(missing_ok=True)
        wayland = ["--ozone-platform=wayland"] if "WAYLAND_DISPLAY" in os.environ else []
        show([browser, *FLAGS, *wayland, f"--user-data-dir={profile}"], table_port, CURRENT)


if __name__ == "__main__":
    main()
