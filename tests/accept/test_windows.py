"""The wheel on Windows' own Python and wheels, under Wine. It has no camera, and its browser is the host's."""

import json
import shutil
import subprocess
import sys

import pytest

from hardware.pi.places import CHECKOUT
from tests.accept.test_packages import PIP, check_that_it_sees, wheel  # noqa: F401
from tests.install.scratch import output
from tests.support.server import Server

pytestmark = pytest.mark.accept
WINDOWS = "--platform=win_amd64", "--python-version=3.11", "--only-binary=:all:"
# pip goes by the host's system for these.
ONLY_THERE = "colorama", "tzdata"
# What Bookworm's Wine lacks of Windows 10, for wheels that are built in Rust and for pyserial.
FORWARDED = {
    "bcryptprimitives": ["ProcessPrng = advapi32.SystemFunction036"],
    "cfgmgr32": [
        "CM_Get_Parent = setupapi.CM_Get_Parent",
        "CM_Get_Device_IDW = setupapi.CM_Get_Device_IDW",
        "CM_MapCrToWin32Err = ntdll.RtlNtStatusToDosError",
    ],
}
OWN_LIBRARIES = "ucrtbase,cfgmgr32=n,b;mscoree,mshtml="  # and Wine's C library lacks functions that numpy needs


@pytest.fixture(scope="module")
def companion(tmp_path_factory, wheel):  # noqa: F811
    assert shutil.which("micromamba"), "micromamba fetches Python for Windows from conda-forge"
    folder = tmp_path_factory.mktemp("windows")
    python = folder / "python"
    output("micromamba", "create", "-qy", "-p", python, "--platform", "win-64", "-c", "conda-forge", "python=3.11")
    output(*PIP, "install", "--no-compile", "--target", python / "Lib/site-packages", *WINDOWS, wheel, *ONLY_THERE)
    for name, exports in FORWARDED.items():
        (folder / "exports.def").write_text("\n".join(["EXPORTS", *exports, ""]))
        output("x86_64-w64-mingw32-ld", "--dll", "-e", "0", folder / "exports.def", "-o", python / f"{name}.dll")
    wine = {"WINEPREFIX": folder / "wine", "WINEDEBUG": "-all", "WINEDLLOVERRIDES": OWN_LIBRARIES}
    wine["PYTHONIOENCODING"] = "utf-8"  # of its pipes alone
    with pytest.MonkeyPatch.context() as patch:
        patch.chdir(folder)
        patch.delenv("PYTHONPATH", raising=False)
        for name, value in wine.items():
            patch.setenv(name, str(value))
        assert output("wine", python / "python.exe", "-c", "import sys; print(sys.platform)").strip() == "win32"
        yield "wine", python / "python.exe", "-m", "companion"
        subprocess.run(["wineserver", "--kill"])
    shutil.rmtree(folder)


def test_it_reads_photos_and_prints_its_sets(companion, tmp_path):
    check_that_it_sees(tmp_path, *companion)
    output(*companion, "print", "fuse", tmp_path / "für uns.pdf")
    assert (tmp_path / "für uns.pdf").read_bytes().startswith(b"%PDF")


def test_it_plays_holds_its_folder_outlasts_a_kill_and_restores_a_backup(companion, tmp_path):
    data = tmp_path / "Spiele für Jörg"

    def games(server, *flags):
        return json.loads(output(sys.executable, CHECKOUT / "tests/install/play.py", str(server.port), *flags))["games"]

    with Server(data, program=companion) as server:
        assert [game["outcome"] for game in games(server)] == ["exploded"]
        assert "https://" in server.request("/camera/phone")[1]
        assert "Whichever is plugged in" in server.request("/camera")[1]
        second = subprocess.run([*companion, "serve", "--port", "0", "--data", data], capture_output=True)
        assert (second.returncode, b"is in use by a running table" in second.stderr) == (1, True)
        checks = subprocess.run([*companion, "doctor", "--json", "--data", data], capture_output=True).stdout
        assert {line["check"] for line in map(json.loads, checks.splitlines()) if line["state"] == "failed"} <= {
            "camera",
            "network",
        }
        output(*companion, "backup", tmp_path / "a.zip", "--data", data)
    output(*companion, "restore", tmp_path / "a.zip", "--data", data)
    with Server(data, "--camera", "none", program=companion) as server:
        assert len(games(server, "--look")) == 1
        server.request("/kiosk/tap", {"id": "1", "type": "lobby", "match": 1})
        assert server.request("/kiosk/history/1")[0] == 200  # its debrief comes from the bots' process
