"""What is committed, installed away from the checkout: as a wheel, from a git URL, and on arm64."""

import json
import re
import sys

import cv2
import pytest

from hardware.pi.places import CHECKOUT
from tests.install.scratch import bootstrap, clone, output
from tests.support.bombs import Players
from tests.support.server import Server
from tests.support.throws import laid_out
from vision.render.dice import plain_make
from vision.render.film import Look, frames

pytestmark = pytest.mark.accept
PIP = sys.executable, "-m", "pip", "--quiet"
# onnxruntime crashes on the host's own.
CORTEX_A72 = """processor\t: 0
Features\t: fp asimd evtstrm crc32 cpuid
CPU implementer\t: 0x41
CPU architecture: 8
CPU variant\t: 0x0
CPU part\t: 0xd08
CPU revision\t: 3

"""


@pytest.fixture(scope="module")
def wheel(tmp_path_factory):
    folder = tmp_path_factory.mktemp("wheel")
    output(*PIP, "wheel", "--no-deps", "--wheel-dir", folder, clone(folder / "checkout"))
    return next(folder.glob("*.whl"))


def check_that_it_sees(folder, *companion, **options):
    """A rendered table, and rendered dice."""
    players = Players("DSHC", ["4H", "7S", "9D", "JC", "3S", "5C", "8H", "QD"], ["6D"], level=1)
    cv2.imwrite(str(folder / "a.jpg"), next(frames(players.film, Look(1, surface="wood"))))
    cv2.imwrite(str(folder / "b.png"), laid_out([(5, plain_make("green")), (2, plain_make("red"))], seed=1))
    said = output(*companion, "see", "--json", folder / "a.jpg", folder / "b.png", **options)
    table, roll = map(json.loads, said.splitlines())
    assert sorted(card["card"] for card in table["cards"]) == sorted(players.hands.values())
    assert sorted((die["colour"], die["value"]) for die in roll["dice"]) == [("green", 5), ("red", 2)]


@pytest.mark.parametrize("source", ["wheel", "git"])
def test_it_plays_reads_and_builds_its_firmware_without_the_checkout(tmp_path, monkeypatch, wheel, source):
    monkeypatch.chdir(tmp_path)
    monkeypatch.delenv("PYTHONPATH", raising=False)
    output(sys.executable, "-m", "venv", "venv")
    output("venv/bin/pip", "install", "--quiet", wheel if source == "wheel" else f"git+{CHECKOUT.as_uri()}")
    with Server(tmp_path / "data", "--camera", "none", program=["venv/bin/companion"]) as server:
        said = json.loads(output(sys.executable, CHECKOUT / "tests/install/play.py", str(server.port)))
    assert [game["outcome"] for game in said["games"]] == ["exploded"]
    assert ("Who is playing" in said["lobby"]["en"], "Wer spielt" in said["lobby"]["de"]) == (True, True)
    assert len(said["files"]) > 3
    assert all(said["files"].values())
    check_that_it_sees(tmp_path, "venv/bin/companion")
    output("venv/bin/python", "-Ic", "import pathlib, hardware.prop.firmware as f; f.build(pathlib.Path.cwd())")
    assert (tmp_path / "prop.bin").stat().st_size > 1000


def test_the_readmes_one_command_installs_and_runs_it(tmp_path, monkeypatch):
    command = re.search(r"(?m)^(uvx .*) serve --open", (CHECKOUT / "README.md").read_text())[1].split()
    monkeypatch.chdir(clone(tmp_path / "checkout"))
    monkeypatch.delenv("PYTHONPATH", raising=False)
    monkeypatch.setenv("UV_CACHE_DIR", str(tmp_path / "cache"))
    output(*PIP, "install", "--target", tmp_path / "uv", "uv")
    with Server(tmp_path / "data", program=[tmp_path / "uv/bin" / command[0], *command[1:]]) as server:
        assert "Use a phone as the camera" in server.request("/kiosk")[1]
        server.process.terminate()  # which it passes on
        server.process.wait()


@pytest.mark.parametrize("platform", ["aarch64-apple-darwin", "x86_64-apple-darwin", "x86_64-pc-windows-msvc"])
def test_laptops_have_a_wheel_of_every_dependency(tmp_path, monkeypatch, platform):
    monkeypatch.setenv("MACOSX_DEPLOYMENT_TARGET", "14.0")
    output(*PIP, "install", "--target", tmp_path, "uv")
    wanted = (
        f"--python-platform={platform}",
        "--python-version=3.12",
        "--only-binary=:all:",
        f"--python={sys.executable}",
    )
    assert "onnxruntime==" in output(tmp_path / "bin/uv", "pip", "compile", *wanted, CHECKOUT / "pyproject.toml")


@pytest.mark.parametrize(("suite", "python"), [("bookworm", "3.11"), ("trixie", "3.13")])
def test_see_on_an_emulated_pi_4_processor(tmp_path, wheel, suite, python):
    root, site = tmp_path / "root", tmp_path / "site"
    bootstrap(suite, root, "--variant=extract", "--architectures=arm64", "--include=python3,libstdc++6")
    if not (root / "lib").exists():
        (root / "lib").symlink_to("usr/lib")
    (root / "proc").mkdir(exist_ok=True)
    (root / "proc/cpuinfo").write_text(CORTEX_A72)
    platforms = (f"--platform=manylinux_2_{glibc}_aarch64" for glibc in range(17, 37))
    wanted = *platforms, "--platform=manylinux2014_aarch64", f"--python-version={python}", "--only-binary=:all:"
    output(*PIP, "install", "--no-compile", "--target", site, *wanted, wheel)
    emulated = "/usr/bin/qemu-aarch64-static", "-cpu", "cortex-a72", "-L", root, root / f"usr/bin/python{python}"
    options = {"cwd": tmp_path, "env": {"PYTHONHOME": root / "usr", "PYTHONPATH": site, "HOME": tmp_path}}
    assert output(*emulated, "-c", "import platform; print(platform.machine())", **options) == "aarch64\n"
    check_that_it_sees(tmp_path, *emulated, "-m", "companion", **options)
