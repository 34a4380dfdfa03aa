"""Every change to the machine passes through here, so that a dry run can show it instead."""

import os
import shlex
import shutil
import subprocess
import tempfile
from pathlib import Path

from hardware.pi.places import CHECKOUT, FILES, UNITS


class InstallError(Exception):
    """The message is one line for the Pi's owner."""


class Machine:
    def __init__(self, dry: bool, root: Path = Path("/")) -> None:
        self.dry = dry
        self._root = root

    def at(self, path: Path | str) -> Path:
        return self._root / Path(path).relative_to("/")

    def read(self, path: Path | str) -> str:
        """Nothing, if there is no such file."""
        try:
            return self.at(path).read_text("utf-8", "replace")
        except FileNotFoundError:
            return ""

    def has(self, program: str) -> bool:
        return bool(shutil.which(program))

    def ask(self, *command: str) -> str:
        """For a command that changes nothing. One that fails or is missing has no answer."""
        if not self.has(command[0]):
            return ""
        done = subprocess.run(command, capture_output=True, text=True, errors="replace")
        return "" if done.returncode else done.stdout.strip()

    @property
    def is_booted(self) -> bool:
        """An image that is being prepared is not. What is enabled there starts at its first boot."""
        return self.at("/run/systemd/system").is_dir()

    def _does(self, verb: str, what: object) -> bool:
        print(f"  {verb:7}{what}", flush=True)
        return not self.dry

    def run(self, *command: str | Path, failure: str = "") -> None:
        line = shlex.join(map(str, command))
        if self._does("run", line) and subprocess.run(command, stdin=subprocess.DEVNULL, cwd="/").returncode:
            raise InstallError(failure or f"`{line}` failed; its message is above")

    def run_if_booted(self, *command: str) -> None:
        if self.is_booted:
            self.run(*command)

    def write(self, path: Path, text: str, mode: int = 0o644, owner: str | None = None) -> None:
        """Whole or not at all, and never through a link."""
        target = self.at(path)
        if self._does("write", path):
            target.parent.mkdir(parents=True, exist_ok=True)
            with tempfile.NamedTemporaryFile("w", encoding="utf-8", dir=target.parent, prefix=".", delete=False) as new:
                new.write(text)
                new.flush()
                os.fchmod(new.fileno(), mode)
                os.fsync(new.fileno())
            Path(new.name).replace(target)
        if owner:
            self.run("chown", "--no-dereference", f"{owner}:", path)

    def copy(self, path: Path) -> None:
        """From the file of that name in `files/`."""
        text = (FILES / path.name).read_text("utf-8")
        self.write(path, text, 0o755 if text.startswith("#!") else 0o644)

    def link(self, path: Path, to: str) -> None:
        if self._does("link", f"{path} -> {to}"):
            new = self.at(path).with_suffix(".new")
            new.unlink(missing_ok=True)
            new.symlink_to(to)
            new.replace(self.at(path))

    def remove(self, *paths: Path) -> None:
        for path in paths:
            target = self.at(path)
            if os.path.lexists(target) and self._does("remove", path):
                if target.is_dir() and not target.is_symlink():
                    shutil.rmtree(target)
                else:
                    target.unlink()

    def get_packages(self, packages: list[str]) -> None:
        failure = "apt could not install the packages; check the network and the free space, and run this again"
        self.run(CHECKOUT / "scripts/debian-packages", *packages, failure=failure)

    def add_user(self, name: str, home: Path, groups: tuple[str, ...]) -> None:
        """Into those of the groups that this system has."""
        known = [group for group in groups if self.ask("getent", "group", group)]
        if not self.ask("getent", "passwd", name):
            self.run("useradd", "--system", "--user-group", "--home-dir", home, "--shell", "/usr/sbin/nologin", name)
        if known:
            self.run("usermod", "--append", "--groups", ",".join(known), name)

    def start(self, unit: str) -> None:
        """Afresh, and at every boot."""
        self.run_if_booted("systemctl", "daemon-reload")
        self.run("systemctl", "--quiet", "enable", unit)
        self.run_if_booted("systemctl", "restart", unit)

    def remove_unit(self, unit: str) -> None:
        if self.at(UNITS / unit).exists():
            self.run_if_booted("systemctl", "stop", unit)
            self.run("systemctl", "--quiet", "disable", unit)
            self.remove(UNITS / unit)
            self.run_if_booted("systemctl", "daemon-reload")
