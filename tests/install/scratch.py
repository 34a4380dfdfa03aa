"""A Debian system in a folder, which stands in for the Pi's card. It takes root to make one."""

import ast
import os
import shutil
import ssl
import subprocess
import sys
from pathlib import Path

from hardware.pi.places import CHECKOUT

# What Raspberry Pi OS Lite brings along, and a kernel to boot it with.
LITE = "systemd-sysv dbus udev python3 ca-certificates sudo network-manager wpasupplicant iproute2 iw openssh-server"
EXTRAS = "linux-image-amd64 libpam-systemd busybox"
PATH = "/usr/local/sbin:/usr/local/bin:/usr/sbin:/usr/bin"


def output(*command, **options):
    done = subprocess.run(command, capture_output=True, text=True, stdin=subprocess.DEVNULL, **options)
    assert not done.returncode, f"{command}\n{done.stdout[-3000:]}\n{done.stderr[-3000:]}"
    return done.stdout


def clone(folder):
    """Of what is committed."""
    output("git", "clone", "--quiet", "--no-hardlinks", CHECKOUT, folder)
    return folder


def bootstrap(suite, folder, *options):
    """From the mirror, and through the proxy, that this machine's apt uses."""
    mirrors = output("apt-get", "indextargets", "--format", "$(REPO_URI)", "Label: Debian").split()
    reach = (f"Acquire::{name}" for name in ("http", "https", "Check-Valid-Until", "Check-Date"))
    settings = (f"--aptopt={line}" for line in output("apt-config", "dump", "--no-empty", *reach).splitlines())
    output("mmdebstrap", *options, *settings, suite, folder, *mirrors[:1])


def _reach():
    """How this machine's pip gets to its index. Folders of wheels are left out, as the root cannot see them."""
    lines = (line.partition("=") for line in output(sys.executable, "-m", "pip", "config", "list").splitlines())
    settings = {name.rpartition(".")[2]: ast.literal_eval(value) for name, _, value in lines}
    wanted = settings.keys() & {"index-url", "proxy", "trusted-host", "default-timeout"}
    proxies = {name: value for name, value in os.environ.items() if name.lower().endswith("_proxy")}
    variables = {f"PIP_{name.upper().replace('-', '_')}": settings[name] for name in wanted}
    return variables | proxies | {"PIP_CERT": "/etc/host-certificates.pem"}, settings.get("cert")


class Root:
    def __init__(self, folder):
        self.folder = folder
        self.environment, self.certificates = _reach()

    def __truediv__(self, path):
        return self.folder / str(path).lstrip("/")

    def create(self, suite):
        assert os.geteuid() == 0, "a scratch root takes root: run this with sudo"
        bootstrap(suite, self.folder, "--variant=apt", f"--include={LITE} {EXTRAS}")
        self.furnish()

    def furnish(self):
        shutil.copy(self.certificates or ssl.get_default_verify_paths().cafile, self / self.environment["PIP_CERT"])
        (self / "etc/hostname").write_text("raspberrypi\n")
        (self / "etc/hosts").write_text("127.0.0.1 localhost\n127.0.1.1 raspberrypi\n")
        (self / "etc/sudoers.d/pi").write_text("pi ALL=(ALL) NOPASSWD: ALL\n")
        (self / "usr/sbin/policy-rc.d").write_text("#!/bin/sh\nexit 101\n")  # packages start nothing in here
        clone(self / "home/pi/bomb-companion")
        shutil.copy(Path(__file__).with_name("play.py"), self / "usr/local/bin/play")
        self.run("chmod +x /usr/sbin/policy-rc.d /usr/local/bin/play; groupadd --system gpio")
        self.run("useradd --shell /bin/bash pi; chown -R pi: /home/pi; chmod 700 /home/pi")

    def attempt(self, script, online=False):
        """In the checkout. Its processes, mounts and name are its own, and unless online, so is its network."""
        apart = "unshare", "--mount", "--uts", "--pid", "--fork", "--kill-child", "--mount-proc"
        start = "cd /home/pi/bomb-companion; hostname -F /etc/hostname" + ("" if online else "; ip link set lo up")
        command = [*apart, *(() if online else ["--net"]), f"--root={self.folder}"]
        return subprocess.run(
            [*command, "bash", "-euc", f"{start}\n{script}"],
            env=self.environment | {"PATH": PATH, "HOME": "/root", "LANG": "C.UTF-8"},
            stdin=subprocess.DEVNULL,
            capture_output=True,
            text=True,
            timeout=1800,
        )

    def run(self, script, online=False):
        done = self.attempt(script, online)
        assert not done.returncode, f"{script}\n{done.stdout[-3000:]}\n{done.stderr[-3000:]}"
        return done.stdout
