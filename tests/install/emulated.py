"""Boots a scratch root in an emulated PC, with a screen, a Nano's USB chip, Wi-Fi radios, and no way out but ssh."""

import shlex
import socket
import subprocess
import time
from contextlib import contextmanager

import cv2

from tests.install.scratch import output

PATIENCE_S = 900  # every instruction is emulated
# There is no graphics chip, and Bookworm's stand-in for one crashes here.
KERNEL_OPTIONS = "root=/dev/vda rw mitigations=off console=ttyS0 systemd.setenv=WLR_RENDERER=pixman"


def eventually(look, what):
    deadline = time.monotonic() + PATIENCE_S
    while not (seen := look()):
        assert time.monotonic() < deadline, f"never saw {what}"
        time.sleep(3)
    return seen


class Computer:
    def __init__(self, folder, port, process):
        self.folder, self.port, self.process = folder, port, process

    def attempt(self, script):
        """As the Pi's owner, in the checkout."""
        options = "-F", "none", "-o", "StrictHostKeyChecking=no", "-o", f"UserKnownHostsFile={self.folder / 'known'}"
        login = "ssh", "-q", *options, "-o", "BatchMode=yes", "-i", self.folder / "key", "-p", str(self.port)
        command = [*login, "pi@127.0.0.1", shlex.join(["bash", "-euc", f"cd bomb-companion\n{script}"])]
        return subprocess.run(command, capture_output=True, text=True, stdin=subprocess.DEVNULL, timeout=PATIENCE_S)

    def run(self, script):
        done = self.attempt(script)
        assert not done.returncode, f"{script}\n{done.stdout[-3000:]}\n{done.stderr[-3000:]}"
        return done.stdout.strip()

    def wait_for(self, script):
        eventually(lambda: not self.attempt(script).returncode, script)

    def code_on_screen(self):
        """What a phone would scan."""
        (picture := self.folder / "screen.ppm").unlink(missing_ok=True)
        self.process.stdin.write(f"screendump {picture}\n")
        self.process.stdin.flush()
        time.sleep(2)
        screen = cv2.imread(str(picture))
        return "" if screen is None else cv2.QRCodeDetectorAruco().detectAndDecode(screen)[0]


def _free_port():
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return probe.getsockname()[1]


@contextmanager
def booted(root, folder):
    """From a copy, so the root itself stays as it is."""
    output("ssh-keygen", "-q", "-t", "ed25519", "-N", "", "-f", folder / "key")
    (root / "home/pi/.ssh").mkdir(exist_ok=True)
    (root / "home/pi/.ssh/authorized_keys").write_text((folder / "key.pub").read_text())
    (root / "etc/fstab").write_text("/dev/vda / ext4 defaults 0 0\n")
    (root / "etc/modules-load.d/radios.conf").write_text("mac80211_hwsim\n")
    output("mkfs.ext4", "-q", "-d", root.folder, disk := folder / "card.img", "6G")
    (kernel,), (initrd,) = (root / "boot").glob("vmlinuz-*"), (root / "boot").glob("initrd.img-*")
    port = _free_port()
    command = [
        *("qemu-system-x86_64", "-accel", "tcg", "-cpu", "Nehalem", "-smp", "2", "-m", "3G", "-no-reboot"),
        *("-kernel", kernel, "-initrd", initrd, "-append", KERNEL_OPTIONS),
        *("-drive", f"file={disk},format=raw,if=virtio,cache=unsafe", "-device", "virtio-rng"),
        *("-nic", f"user,model=virtio,restrict=on,hostfwd=tcp:127.0.0.1:{port}-:22"),
        *("-usb", "-chardev", "null,id=nano", "-device", "usb-serial,chardev=nano,always-plugged=on"),
        *("-vga", "virtio", "-display", "none", "-monitor", "stdio", "-serial", f"file:{folder / 'console.log'}"),
    ]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.DEVNULL, text=True) as process:
        try:
            computer = Computer(folder, port, process)
            computer.wait_for("true")
            yield computer
        finally:
            process.kill()
            disk.unlink()
