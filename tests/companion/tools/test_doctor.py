import json
import logging
import shutil
from collections import namedtuple
from contextlib import closing
from zipfile import ZipFile

import cv2
import numpy as np
import pytest
from click.testing import CliRunner

from companion.app.assembly import running
from companion.cli.doctor import FEWEST_LOOKS, doctor
from companion.storage.journal import Journal
from companion.storage.settings import Settings
from companion.tools.doctor.checks import Sight, Unseen, examine
from companion.tools.doctor.findings import in_words
from hardware import health, pins, sound
from hardware.devices import Devices
from tests.hardware.test_sound import JACK, MONITOR, TELEVISION, WEBCAM, alsa
from vision.bench.cards import full_table
from vision.pixels import scaled
from vision.render.film import Look, frames
from vision.scene import Scene
from vision.track.tracker import Tracker
from web.access import addresses

NO_CAMERA = Unseen("auto")
NO_PROP = {"prop": {"port": "none"}}


def lines(data, sight=NO_CAMERA, **settings):
    settings = Settings(**NO_PROP | settings)
    found = examine(data, settings, Devices(settings.pins, settings.prop), sight)
    return {line["check"]: line for line in map(in_words, found)}


@pytest.fixture(scope="module")
def table():
    return next(frames(full_table(), Look(1, surface="wood")))


def smaller(frame):
    return cv2.copyMakeBorder(scaled(frame, 0.6), 216, 216, 384, 384, cv2.BORDER_REPLICATE)


def glaring(frame):
    return cv2.circle(frame.copy(), (1500, 900), 260, (255, 255, 255), -1)


@pytest.mark.parametrize(
    ("spoil", "remedies"),
    [
        (np.copy, {}),
        (lambda frame: frame // 4, {"light": "Add a lamp"}),
        (glaring, {"light": "Move the lamp"}),
        (lambda frame: cv2.GaussianBlur(frame, (0, 0), 3), {"focus": "Wipe the lens"}),
        (smaller, {"card_size": "Lower the camera"}),
        (lambda frame: frame[:480, :640], {"camera": "1280 by 720", "card_size": "Raise the camera"}),
    ],
)
def test_each_fault_of_the_picture_names_its_remedy(tmp_path, table, spoil, remedies):
    frame, tracker = np.ascontiguousarray(spoil(table)), Tracker()
    scene = [tracker.look(frame, t / 10) for t in range(FEWEST_LOOKS)][-1]
    found = lines(tmp_path, Sight(frame, scene))
    failed = {name for name in ("camera", "light", "focus", "card_size") if found[name]["state"] == "failed"}
    assert failed == set(remedies)
    assert all(remedy in found[name]["remedy"] for name, remedy in remedies.items())


@pytest.mark.parametrize(
    ("trouble", "check", "remedy"),
    [
        ("shaking", "camera", "Tighten its arm"),
        ("flicker", "light", "another lamp"),
        ("darkness", "light", "Add a lamp"),
        ("glare", "light", "Move the lamp"),
        ("blur", "focus", "Wipe the lens"),
    ],
)
def test_what_blinds_the_tracker_fails_its_check_and_asks_for_no_cards(tmp_path, trouble, check, remedy):
    sight = Sight(np.full((720, 1280, 3), 90, np.uint8), Scene(0, (1280, 720), (), troubles=(trouble,)))
    found = [lines(tmp_path, sight)[name] for name in ("camera", "light", "focus", "card_size")]
    assert [line["check"] for line in found if line["state"] == "failed"] == [check]
    assert any(remedy in line["remedy"] for line in found)
    assert not any("Lay a few cards" in line["remedy"] for line in found)


@pytest.mark.parametrize(
    ("answer", "alarm", "found"),
    [
        ("echo throttled=0x0", 1, "good"),
        ("echo throttled=0x50005", 0, "too low"),
        ("echo throttled=0x50000", 0, "has dropped"),
        ("exit 1", 1, "too low"),
        ("exit 1", 0, "good"),
        ("exit 1", "", "cannot be read"),
    ],
)
def test_a_pis_voltage_comes_from_its_firmware_or_else_its_sensor(tmp_path, monkeypatch, answer, alarm, found):
    files = {"model": "Raspberry Pi 5\0", "vcgencmd": f"#!/bin/sh\n{answer}"}
    (tmp_path / "hwmon3").mkdir()
    for name, text in (files | {"hwmon3/name": "rpi_volt\n", "hwmon3/in0_lcrit_alarm": f"{alarm}\n"}).items():
        (tmp_path / name).write_text(text)
    (tmp_path / "vcgencmd").chmod(0o755)
    monkeypatch.setenv("PATH", str(tmp_path))
    monkeypatch.setattr(pins, "MODEL", tmp_path / "model")
    monkeypatch.setattr(health, "SENSORS", tmp_path)
    checked = lines(tmp_path)
    assert (found in checked["power"]["found"], checked["power"]["ok"]) == (True, found == "good")
    assert "install python3-lgpio" in checked["pins"]["found"]


def test_sound_network_disk_prop_database_and_files_can_each_fail(tmp_path, monkeypatch):
    monkeypatch.setattr(sound, "ALSA", alsa(tmp_path / "good", JACK, TELEVISION))
    monkeypatch.setattr(addresses, "own", lambda: ["192.0.2.5", "127.0.0.1"])
    Journal(tmp_path / "journal.sqlite").close()
    names, good = ("sound", "network", "disk", "prop", "database", "settings"), lines(tmp_path)
    assert [name for name in names if not good[name]["ok"]] == []
    assert ("vc4-hdmi-0." in good["sound"]["found"], "192.0.2.5:8000" in good["network"]["found"]) == (True, True)

    monkeypatch.setattr(sound, "ALSA", alsa(tmp_path / "bad", MONITOR, WEBCAM))
    monkeypatch.setattr(addresses, "own", lambda: ["169.254.3.4", "127.0.0.1"])
    monkeypatch.setattr(shutil, "disk_usage", lambda _: namedtuple("Usage", "free")(5_000_000))
    with (tmp_path / "journal.sqlite").open("r+b") as journal:
        journal.seek(3 * 4096)
        journal.write(b"\xff" * 100)
    (tmp_path / "levels.toml").write_text("\nwirse = 3")
    bad = lines(tmp_path, prop={"port": str(tmp_path / "tty")})
    assert [name for name in names if bad[name]["ok"] or not bad[name]["remedy"]] == []
    assert "levels.toml, line 2" in bad["settings"]["found"]


def run(*arguments):
    try:
        return CliRunner().invoke(doctor, [*map(str, arguments)])
    finally:
        logging.disable(logging.NOTSET)


def test_the_command_needs_no_table_and_makes_no_folder(tmp_path):
    done = run("--data", tmp_path / "new", "--camera", "/dev/video77", "--json")
    found = {line["check"]: line for line in map(json.loads, done.stdout.splitlines())}
    assert (done.exit_code, found["camera"]["ok"], found["disk"]["ok"], len(found)) == (1, False, True, 12)
    assert list(tmp_path.iterdir()) == []


def test_a_running_table_is_asked_and_its_bundle_holds_no_secret(tmp_path):
    def fail(code):
        raise ValueError(code)

    (tmp_path / "wifi.toml").write_text('name = "Bomb"\npassword = "wifi-password"')
    settings = Settings(port=0, camera="rtsp://me:camera-password@camera.test/", **NO_PROP)
    with running(settings, tmp_path, lambda: (frame for frame in ())) as table:
        assert table.service.tap(None, {"id": "1", "type": "arrive", "name": "Rumpelstiltskin"}) is None
        (tmp_path / "wifi.toml").write_text(f'name = "Bomb"\npassword = "{"wifi-password" * 9}"')
        try:
            fail("DS" + "HC")
        except ValueError:
            logging.exception("A step failed.")
        done = run("--data", tmp_path, "--bundle", tmp_path / "help.zip")
        refused = run("--data", tmp_path, "--bundle", tmp_path / "more.zip", "--with-picture")
        code = table.service.view(None)["code"]
    assert "wifi.toml, line 2: password" in done.stdout
    with closing(ZipFile(tmp_path / "help.zip")) as bundle:
        assert bundle.namelist() == ["report.json"]
        report = bundle.read("report.json").decode()
    assert [secret for secret in (code, "Rumpel", "-password", "DSHC") if secret in report] == []
    assert all(fact in report for fact in ("ValueError < test_doctor.py", "wifi.toml, line 2", '"flask": "'))
    assert ("has no picture" in str(refused.exception), (tmp_path / "more.zip").exists()) == (True, False)
