"""What import-linter cannot see."""

import json
import re
import subprocess
import sys
import threading
from contextlib import closing
from pathlib import Path
from random import Random

import pytest

from companion.core import simulation
from companion.core.bots import Puzzle
from companion.games.registry import GAMES
from companion.table.bot_process import BotProcess
from companion.table.referee import Referee
from tests.support.places import ROOT
from tests.support.room import Projector
from tests.support.site import Site
from tests.vision.test_tracks import ALL, table
from vision.scene import Scene

HEAVY = "cv2", "onnxruntime"


@pytest.mark.parametrize("name", GAMES)
def test_a_games_rules_load_neither_opencv_nor_onnxruntime(name):
    rules = f"companion.games.{GAMES[name].pages.parent.name}.rules.contract"
    said = subprocess.check_output(
        [sys.executable, "-c", f"import json, sys, {rules}; print(json.dumps([*sys.modules]))"]
    )
    assert set(json.loads(said)) & {rules, *HEAVY} == {rules}


def test_the_bots_process_does_without_both():
    with closing(BotProcess()) as process:
        for declared in GAMES.values():
            bench, rng = next(iter(declared.benches.values())), Random(0)
            match = simulation.dealt(declared.load(None).without_camera(), bench.people, rng, bench.options)
            # A whole match brings every part of its game along.
            process.think(Puzzle(None, simulation.thinking_ms, (match, rng, match.game.rules.abandon()))).result()
        loaded = Path(f"/proc/{process._process.pid}/maps").read_text()
    assert [name for name in ("numpy", *HEAVY) if f"/{name}/" in loaded] == ["numpy"]


def test_outside_its_folder_only_the_registry_names_a_game():
    names = "|".join({*GAMES, *(game.pages.parent.name for game in GAMES.values())})
    naming = rf"""games[./]({names})\b|["'/]({names})[/"']"""
    own = [game.pages.parent for game in GAMES.values()]
    files = (
        file
        for top in ("companion", "web")
        for file in (ROOT / top).rglob("*")
        if file.suffix in (".py", ".html", ".js")
    )
    others = (file for file in files if not any(map(file.is_relative_to, own)))
    # The fuse on the panel is no game.
    found = [file.name for file in others if re.search(naming, re.sub(r'"fuse": |class="fuse"', "", file.read_text()))]
    assert found == ["registry.py"]


def test_only_the_tables_thread_touches_the_referee(room, monkeypatch):
    (projector := Projector()).show(table(*ALL))
    room.serve(source=projector)
    threads = set()

    def noting(referee, name):
        threads.add(threading.current_thread().name)
        return object.__getattribute__(referee, name)

    monkeypatch.setattr(Referee, "__getattribute__", noting)
    kiosk, _ = room.open("/kiosk"), room.phone("Anna")
    room.open("/camera").wait_for_selector("[data-card=QD]")
    paths = (
        "/teach/lesson/S",
        "/doctor",
        "/doctor/backup.zip",
        "/fuse/box/shown",
        "/camera/crop/1.jpg",
        "/kiosk/history",
    )
    statuses = [kiosk.request.get(kiosk.url.replace("/kiosk", path)).status for path in paths]
    kiosk.click(".offer:visible > .choices > .main")
    kiosk.wait_for_selector(".light")
    assert (statuses, threads) == ([200, 200, 200, 409, 404, 200], {"table_0"})


def test_a_scene_that_answers_an_earlier_request_is_dropped():
    site = Site()
    for_cards = site.service.request
    site.tap(site.kiosk, "start", game="fuse", options={})
    for request, camera in (for_cards, "lost"), (site.service.request, "ready"):
        site.service.see(Scene(0, (9, 9), ()), request)
        assert site.service.view(None)["camera"] == camera
