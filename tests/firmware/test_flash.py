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


def with_bootloader(path, address, tmp_path, signature=0x0F):
    subprocess.run(["avr-objcopy", "-I", "ihex", "-O", "binary", BOOTLOADERS / path, tmp_path / "boot"], check=True)
    boot = (tmp_path / "boot").read_bytes()
    if signature != 0x0F:  # Optiboot has its chip's last byte in an `ldi r24`
        assert boot.count(b"\x8f\xe0") == 1
        boot = boot.replace(b"\x8f\xe0", bytes([0x80 | signature & 15, 0xE0 | signature >> 4]))
    (tmp_path / "chip").write_bytes(b"\x55" * address + boot)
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


@pytest.mark.parametrize(("signature", "status", "word"), [(0x16, 0, "Written"), (0x14, 1, "needs an ATmega328P or")])
def test_a_clone_with_a_328pb_is_flashed_and_another_chip_is_not(cable, tmp_path, signature, status, word):
    with with_bootloader("optiboot/optiboot_atmega328.hex", 0x7E00, tmp_path, signature) as nano:
        outcome, said = flashed(cable, nano, tmp_path)
    assert (outcome, word in said) == (status, True), said


def test_a_board_that_is_no_nano_is_named(cable, nano, tmp_path):
    nano.run(0.01)
    nano.last["baud"] = 9600
    status, said = flashed(cable, nano, tmp_path)
    assert status == 1
    assert said.splitlines()[-1].startswith(f"companion: neither bootloader answered on {cable.path}")
