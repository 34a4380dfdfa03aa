"""The files that the system reads, before the tools that can judge them."""

import os
import re
import shutil
import subprocess

import pytest

from hardware.pi.places import FILES
from hardware.prop import ports

UNITS = sorted(file.name for file in FILES.glob("*.service"))


def verdict(root, spoil=lambda text: text):
    """systemd-analyze exits 0 on most mistakes, so any word from it counts."""
    assert shutil.which("systemd-analyze"), "systemd-analyze is not on PATH; `make test` installs it"
    (units := root / "etc/systemd/system").mkdir(parents=True)
    (units / "sysinit.target").write_text("[Unit]\n")
    for name in UNITS:
        (units / name).write_text(spoil(text := (FILES / name).read_text()))
        for program in re.findall(r"^Exec\w+=[-+]*/(\S+)", text, re.MULTILINE):
            (root / program).parent.mkdir(parents=True, exist_ok=True)
            (root / program).touch(0o755)
    done = subprocess.run(["systemd-analyze", "verify", f"--root={root}", *UNITS], capture_output=True, text=True)
    return done.returncode, done.stdout + done.stderr


def test_systemd_finds_nothing_to_say_about_the_units(tmp_path):
    assert verdict(tmp_path / "sound") == (0, "")
    assert "Restrat" in verdict(tmp_path / "spoilt", lambda text: text.replace("Restart=", "Restrat="))[1]


def test_udev_knows_the_same_adapters_as_the_table():
    ids = re.findall(r'idVendor}=="(\w+)", ATTRS{idProduct}=="(\w+)"', (FILES / "70-bomb-companion.rules").read_text())
    assert {(int(vendor, 16), int(product, 16)) for vendor, product in ids} == ports.ADAPTERS


@pytest.mark.parametrize(
    ("wifi", "opened_at"),
    [("cccccccccc", []), ("cdddddcddddd", []), ("ddddddcccc", [6]), ("ccddwwddcc", [8]), ("d" * 12, [6, 12])],
)
def test_the_hotspot_opens_only_after_six_misses_in_a_row(tmp_path, wifi, opened_at):
    states = {"c": "connected", "d": "disconnected", "w": "connecting (configuring)"}
    (tmp_path / "states").write_text("".join(f"{states[letter]}\n" for letter in wifi))
    fakes = {
        "sleep": f'echo >>ticks; [ "$(wc -l <ticks)" -le {len(wifi)} ]',
        "nmcli": """now=$(wc -l <ticks)
            case "$*" in
                *device) echo ethernet:connected; echo "wifi:$(sed -n "${now}p" states)" ;;
                "connection up "*) echo "$now" ;;
            esac""",
    }
    for name, script in fakes.items():
        (tmp_path / name).write_text(f"#!/bin/sh\n{script}\n")
        (tmp_path / name).chmod(0o755)
    environment = {"PATH": f"{tmp_path}:{os.defpath}"}
    said = subprocess.check_output(["sh", FILES / "fall-back-to-hotspot"], cwd=tmp_path, env=environment, timeout=20)
    assert list(map(int, said.split())) == opened_at
