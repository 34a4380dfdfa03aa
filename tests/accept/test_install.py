"""The installer on Debian systems of the tests' own: first in a folder, then booted. It installs what is committed."""

import json
import re

import pytest

from hardware.pi.places import DATA, PROGRAM
from tests.install.emulated import booted, eventually
from tests.install.scratch import Root, output

pytestmark = pytest.mark.accept
FILES = "find /etc /opt /usr/local /var/lib/bomb* /home -type f -exec sha256sum {} + 2>/dev/null | sort -k2"
SAVED = f"sha256sum {DATA}/journal.sqlite"
LAST_RELEASE = "ec5a9a2"
NEW_VERSION = "echo '/* newer */' >>web/static/base.css"


@pytest.fixture(scope="module", params=["bookworm", "trixie"])
def root(request, tmp_path_factory):
    """With the program installed, after a dry run that changed nothing."""
    (root := Root(tmp_path_factory.mktemp(request.param) / "root")).create(request.param)
    before = root.run(FILES)
    assert "useradd" in root.run("runuser -u pi -- ./install --dry-run")
    assert root.run(FILES) == before
    assert "bomb.local" in root.run("./install --name bomb --hotspot", online=True)
    return root


def games(root, *flags):
    """With the table started as its unit says."""
    unit = (root / "etc/systemd/system/bomb-companion.service").read_text()
    start, user, environment = (
        re.search(f"^{key}=(.*)", unit, re.M)[1] for key in ("ExecStart", "User", "Environment")
    )
    serve = f"setpriv --reuid {user} --regid {user} --init-groups env {environment} {start}"
    return json.loads(root.run(f"cd /; {serve} >/dev/null & play 8000 {' '.join(flags)}; kill $!; wait"))["games"]


def test_a_second_run_needs_no_network_and_changes_nothing_and_systemd_accepts_the_units(root):
    before = root.run(FILES)
    root.run("./install")
    assert root.run(FILES) == before
    assert root.run("cd /etc/systemd/system; systemd-analyze verify bomb-companion*.service 2>&1") == ""


def test_booted_it_shows_its_code_plays_opens_a_hotspot_and_switches_off(root, tmp_path):
    with booted(root, tmp_path) as pi:
        pi.wait_for("play 8000 --look")
        assert pi.run("ps -o user:20= -p $(systemctl show -P MainPID bomb-companion)") == "bomb-companion"
        assert "ID_MM_DEVICE_IGNORE=1" in pi.run("udevadm info /dev/ttyUSB0")
        pi.wait_for("sudo journalctl -u avahi-daemon | grep 'Host name is bomb.local'")
        assert "200 OK" in pi.run(
            "busybox wget -S -O /dev/null --header 'Host: bomb.local:8000' 127.0.0.1:8000/healthz 2>&1"
        )
        assert re.fullmatch(
            r"http://[\d.]+:8000/join\?code=\w{8}", eventually(pi.code_on_screen, "the kiosk's QR code")
        )
        assert len(json.loads(pi.run("play 8000"))["games"]) == 1

        checks = map(json.loads, pi.attempt("sudo companion doctor --json").stdout.splitlines())
        assert {check["check"] for check in checks if check["state"] == "ok"} >= {"network", "disk", "database"}
        pi.run("sudo companion backup ~/games.zip; test -O ~/games.zip; play 8000 --look")
        pi.run("sudo companion restore ~/games.zip")
        pi.run("sudo kill -9 $(systemctl show -P MainPID bomb-companion)")
        assert len(json.loads(pi.run("play 8000 --look"))["games"]) == 1

        # The second radio is the phone.
        pi.wait_for("nmcli -t -f NAME connection show --active | grep -x bomb-companion")
        radio = pi.run("nmcli -t -f DEVICE,TYPE,STATE device | grep :wifi:disconnected").partition(":")[0]
        password = re.search('password = "(.*)"', pi.run(f"sudo cat {DATA}/wifi.toml"))[1]
        forget = "sudo nmcli connection delete 'Bomb Companion' || true"  # a failed try's profile blocks the next
        pi.wait_for(f"{forget}; sudo nmcli device wifi connect 'Bomb Companion' password {password} ifname {radio}")
        assert "inet 10.42.0." in pi.run(f"ip address show {radio}")

        assert pi.attempt("sudo runuser -u nobody -- systemctl --no-ask-password poweroff").returncode
        shut_down = f"{PROGRAM}/current/bin/python -Ic 'from hardware import power; power.shut_down()'"
        pi.attempt(f"sudo systemd-run --uid bomb-companion {shut_down}")
        assert pi.process.wait(300) == 0


def test_saved_games_outlast_an_upgrade_and_an_uninstall(root):
    played, old = games(root), (root / PROGRAM / "current").readlink()
    saved = root.run(SAVED)
    root.run(f"{NEW_VERSION}; ./install", online=True)
    assert (root / PROGRAM / "current").readlink() != old
    assert (len(played), root.run(SAVED), games(root, "--look")) == (1, saved, played)
    saved = root.run(SAVED)
    root.run("./install --uninstall")
    assert root.run(SAVED) == saved
    assert root.run("find /etc /opt /usr/local -name '*bomb-companion*' -o -name companion") == ""


def test_a_pi_that_runs_the_last_release_upgrades_in_place(tmp_path):
    (root := Root(tmp_path / "root")).create("bookworm")

    def install(commit):
        output("git", "-c", "safe.directory=*", "checkout", "--quiet", commit, cwd=root / "home/pi/bomb-companion")
        root.run("./install", online=True)

    install(LAST_RELEASE)
    played = games(root)
    install("-")
    assert (len(played), games(root, "--look")) == (1, played)
