import shlex

import pytest

from hardware.pi import command
from hardware.pi.machine import InstallError, Machine


class Pretend(Machine):
    """Its files are real, in a folder. Its commands are only noted."""

    def __init__(self, root):
        super().__init__(dry=False, root=root)
        self.programs = {"apt-get", "systemctl", "nmcli", "raspi-config"}
        self.answers = {
            "dpkg --print-architecture": "arm64",
            "raspi-config nonint get_wifi_country": "DE",
            **{f"getent group {group}": group for group in ("video", "gpio", "dialout", "audio")},
        }
        self.ran, self.failing = [], None

    def has(self, program):
        return program in self.programs

    def ask(self, *words):
        return self.answers.get(" ".join(words), "")

    def run(self, *words, failure=""):
        self.ran.append(line := shlex.join(map(str, words)))
        if self.failing and self.failing in line:
            raise InstallError(failure)
        if " -m venv " in line and not self.dry:
            self.at(words[-1]).mkdir(parents=True, exist_ok=True)

    def install(self, *flags):
        self.ran.clear()
        return "\n".join(command.carry_out(command.parser().parse_args(flags), self))

    def files(self):
        found = (path for path in self.at("/").rglob("*") if path.is_symlink() or path.is_file())
        return {
            f"/{path.relative_to(self.at('/'))}": str(path.readlink()) if path.is_symlink() else path.read_text()
            for path in found
        }


@pytest.fixture
def pi(tmp_path):
    return Pretend(tmp_path)
