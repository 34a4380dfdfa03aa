"""`companion hardware test` and `companion hardware print`."""

import re
import subprocess
from xml.etree import ElementTree

import pytest
from click.testing import CliRunner

from companion.cli import hardware as workshop
from errors import InputError
from hardware import walk
from hardware.drawings.booklet import pictures
from hardware.panel import TUNES
from hardware.pins import Pins
from hardware.prop.lines import PropSettings
from hardware.wiring import NANO
from tests.support.places import ROOT

SETTINGS = '[pins]\ndriver = "mock"\nfuse = [14, 15]\nbuzzer_type = "active"\n[prop]\nport = "none"\n'


@pytest.fixture
def run(tmp_path):
    (tmp_path / "settings.toml").write_text(SETTINGS)

    def run(*words, typed=""):
        words = [*map(str, words), "--data", str(tmp_path)]
        return CliRunner().invoke(workshop.hardware, words, typed, catch_exceptions=False)

    return run


def test_the_walk_reaches_every_pin_and_every_tune():
    pins, board, prop = Pins(), walk.breadboard(Pins()), walk.prop(PropSettings())
    used = {pins.buzzer, pins.status, pins.button, pins.undo, pins.pause, *pins.fuse, *pins.sparks}
    assert {check.facts["gpio"] for check in board} == used
    named = {pin for check in prop for pin in re.findall(r"D\d+", check.remedy % check.facts)}
    assert named == {f"D{wire.pin}" for wire in NANO.values()}
    for checks in board, prop:
        assert [check.panel.cue.sound for check in checks if check.panel.cue] == list(TUNES)


def test_the_command_names_the_pin_of_each_part_that_fails(run):
    result = run("test", "breadboard", typed="y\ny\nn\n" + "\n" * 20)
    assert re.findall(r"Follow the wire from pin (\d+) \(GPIO (\d+)", result.output) == [
        ("10", "15"),  # the second LED, and then the three buttons that nobody pressed
        ("7", "4"),
        ("32", "12"),
        ("19", "10"),
    ]
    assert (result.exit_code, "mocks" in result.output, "failed: 4." in result.output) == (1, True, True)


def test_with_nothing_to_test_it_says_so(run):
    with pytest.raises(InputError, match="no GPIO pins to test, and no prop has answered"):
        run("test")


@pytest.mark.parametrize(("paper", "size"), [("a4", "595.276 x 841.89"), ("Letter", "612 x 792")])
def test_the_booklet_has_the_owners_pins_and_overwrites_nothing(run, tmp_path, paper, size):
    pdf = tmp_path / "build.pdf"
    assert run("print", pdf, "--paper", paper).exit_code == 0
    assert re.search(f"Pages: +5\n.*{size}", subprocess.check_output(["pdfinfo", pdf], text=True), re.DOTALL)
    text = subprocess.check_output(["pdftotext", "-layout", pdf, "-"], text=True)
    assert re.search(r"pin 10 .*Fuse 2", text) and "Fuse 3" not in text and "I/O" in text
    with pytest.raises(InputError, match="File exists"):
        run("print", pdf)


def drawn(svg):
    """Its words and its wires, however this version of the library spells them."""
    parts = list(ElementTree.fromstring(svg).iter())
    wires = [[round(float(n)) for n in re.findall(r"[\d.]+", part.get("points", ""))] for part in parts]
    return [part.text for part in parts if part.tag.endswith("text")], list(filter(None, wires))


def test_the_manuals_wiring_pictures_are_current():
    for name, svg in pictures().items():
        stored = (ROOT / "docs/build" / name).read_text()
        assert drawn(stored) == drawn(svg), "run: python -m hardware.drawings.booklet"
