"""`companion hardware flash`, with the real avrdude and both real bootloaders."""

import base64
import select
import subprocess
import termios
from contextlib import closing
from pathlib import Path

import pytest

from tests.firmware.nano import Nano
from tests.support.server import COMMAND

BOOTLOADERS = Path("/usr/share/arduino/hardware/arduino/avr/bootloaders")
BAUDS = {termios.B57600: 57600, termios.B115200: 115200}


def flashed(cable, nano, tmp_path):
    command = [*COMMAND, "hardware", "flash", "--port", cable.path, "--data", tmp_path]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True) as process:
        while process.poll() is None:
            select.select([cable.far], [], [], 0.05)
            if not (said := cable.read()):
                continue
            if abs(BAUDS[termios.tcgetattr(cable.far)[5]] / nano.last["baud"] - 1) > 0.04:
                cable.write(b"\xf8\x80")  # at the wrong speed, each hears noise
                continue
            answer = nano.run(len(said) / 5000 + 0.002, said)
            while more := nano.run(0.002):
                answer += more
            cable.write(answer)
        return process.returncode, process.stdout.read()


def with_bootloader(path, address, tmp_path):
    subprocess.run(["avr-objcopy", "-I", "ihex", "-O", "binary", BOOTLOADERS / path, tmp_path / "boot"], check=True)
    (tmp_path / "chip").write_bytes(b"\x55" * address + (tmp_path / "boot").read_bytes())
    nano = Nano(tmp_path / "chip", address)
    nano.run(0.5)  # it blinks first
    return closing(nano)


@pytest.mark.parametrize(
    ("name", "path", "address"),
    [("new", "optiboot/optiboot_atmega328.hex", 0x7E00), ("old", "atmega/ATmegaBOOT_168_atmega328.hex", 0x7800)],
)
def test_one_command_flashes_either_bootloader(cable, image, tmp_path, name, path, address):
    with with_bootloader(path, address, tmp_path) as nano:
        status, said = flashed(cable, nano, tmp_path)
        assert (status, said.splitlines()[-1]) == (0, f"Written and verified, through the {name} bootloader.")
        nano.run(0, dump=True)
        assert base64.b64decode(nano.last["flash"]).startswith(image.read_bytes())


def test_a_board_that_is_no_nano_is_named(cable, nano, tmp_path):
    nano.run(0.01)
    nano.last["baud"] = 9600
    status, said = flashed(cable, nano, tmp_path)
    assert status == 1
    assert said.splitlines()[-1].startswith(f"companion: neither bootloader answered on {cable.path}")
