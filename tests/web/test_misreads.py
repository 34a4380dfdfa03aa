"""“That was misread”, from the tap to the test that its recording becomes."""

import io
import json
import re
import subprocess
import zipfile
from dataclasses import replace

import numpy as np
import pytest
from playwright.sync_api import expect

from companion.tools import misreads
from companion.tools.replay import replay
from tests.support.bombs import Players
from tests.support.room import Projector
from tests.support.server import COMMAND
from tests.support.site import Site
from tests.vision.test_cameras import jpeg_of
from tests.vision.test_viewfinder import table
from tests.web.test_browser import build
from vision.camera.frames import Frame
from vision.camera.framing import Framing
from vision.render.film import Look, frames
from vision.scene import Scene
from vision.track.viewfinder import Shot, Viewfinder


class Evening:
    """A bomb under a camera that is mounted upside down, and that reads some cards otherwise than today's does."""

    def __init__(self, data, readings=None):
        self.site, self.readings, self.viewfinder = Site(data=data).build("DSHC"), {}, Viewfinder()
        self.players = Players("DSHC", ["4H", "7S", "9D", "JC", "3S", "5C", "8H", "QD"], ["6D", "5H", "10S"], level=1)
        self.viewfinder.start_afresh(Framing(turns=2))
        self.show()
        self.players.hint("KD", 1, "upright")
        self.show()
        self.site.party.after(30)
        self.show()
        self.players.cut("4H", tidy=False)
        self.readings = readings or {}
        self.show()

    def show(self):
        frame = Frame.of_jpeg(jpeg_of(next(frames(self.players.film, Look(13), [self.players.t]))))
        for _ in range(8):
            self.site.party.now += 0.2
            shot = self.viewfinder.look(frame.image, self.site.party.now)
            pieces = (replace(p, readings=self.readings.get(p.card, p.readings)) for p in shot.scene.pieces)
            scene = replace(shot.scene, pieces=tuple(piece for piece in pieces if piece.readings != "overlooked"))
            self.site.service.keep(frame, replace(shot, scene=scene))
            self.site.service.see(scene)

    def tap(self):
        assert self.site.ben.post("/phone/misread", json={}).status_code == 200

    def correct(self, tool):
        site = self.site
        move = {"type": "cut", "wire": 1, "tool": tool}
        assert site.tap(site.ben, "revise", step=site.party.last_step(), move=move).status_code == 200

    def downloaded(self, path):
        site = self.site
        assert site.kiosk.get("/misreads/1.zip").json["refused"] == "no_recording_now"
        site.move(site.kiosk, "abandon")
        site.tap(site.kiosk, "lobby")
        path.write_bytes(site.kiosk.get("/misreads/1.zip").data)
        return path


@pytest.mark.parametrize("is_tapped_first", [True, False])
def test_a_misreading_is_saved_with_its_tracks_and_its_answer_and_passes_once_it_is_mended(tmp_path, is_tapped_first):
    evening = Evening(tmp_path, {"4H": (("9D", 1.0),), "9D": (("4H", 1.0),)})
    assert not list(tmp_path.rglob("*.jpg"))
    for deed in [evening.tap, lambda: evening.correct("H")][:: 1 if is_tapped_first else -1]:
        deed()
    path = evening.downloaded(tmp_path / "misread-1.zip")
    header, _, *lines = map(json.loads, zipfile.ZipFile(path).read("misread-1/recording.jsonl").splitlines())
    assert header == {"version": 2, "rendered": False, "misread": True}
    assert max(line["t"] for line in lines) < 20
    assert [["9D", 1.0]] in [track["readings"] for line in lines for track in line.get("tracks", ())]
    (game,) = replay(path)
    assert (game.agrees, game.played[0]["type"], game.played[1]["tool"]) == (True, "king", "H"), game


def test_the_command_fails_while_the_camera_disagrees_with_the_answer(tmp_path):
    evening = Evening(tmp_path)
    evening.tap()
    evening.correct("S")
    done = subprocess.run([*COMMAND, "replay", evening.downloaded(tmp_path / "a.zip")], capture_output=True, text=True)
    assert (done.returncode, done.stderr) == (1, "")
    assert re.fullmatch(r"defuse: played .*tool:S.*; the camera saw .*tool:H.*\n", done.stdout)


@pytest.mark.parametrize(("tool", "agrees"), [("H", True), ("S", False)])
def test_a_move_that_was_overlooked_and_tapped_must_be_found_by_the_camera(tmp_path, tool, agrees):
    evening = Evening(tmp_path, {"4H": "overlooked"})
    assert evening.site.move(evening.site.ben, "cut", wire=1, tool=tool).status_code == 200
    evening.tap()
    (game,) = replay(evening.downloaded(tmp_path / "a.zip"))
    assert (game.agrees, game.refereed[1]["card"]) == (agrees, "4H")


def test_frames_are_thinned_to_fit_their_memory_and_few_recordings_are_kept(tmp_path, monkeypatch):
    monkeypatch.setattr(misreads, "MOST_BYTES", 400_000)
    monkeypatch.setattr(misreads, "MOST_SAVED", 2)
    site, rng = Site(data=tmp_path).build("DSHC"), np.random.default_rng(0)
    assert site.ben.post("/phone/misread", json={}).json["refused"] == "nothing_filmed"
    for _ in range(400):
        site.party.now += 0.1
        picture = rng.integers(0, 255, (90, 160, 3), np.uint8)
        site.service.keep(Frame.of(picture), Shot(picture, Scene(site.party.now, (160, 90), ()), Framing()))
    assert site.phone("Carla").post("/phone/misread", json={}).json["refused"] == "not_your_game"
    answers = [site.ben.post("/phone/misread", json={}).json for _ in range(3)]
    assert [answer.get("refused") for answer in answers] == [None, None, "too_many_misreads"]
    times = [json.loads(line)["t"] for line in (tmp_path / "misreads/1/recording.jsonl").read_text().splitlines()[1:]]
    assert 350_000 < sum(file.stat().st_size for file in tmp_path.glob("misreads/1/*.jpg")) <= 400_000
    assert (18.5 < times[-1] <= 20, np.diff(times).max() < 1.1) == (True, True)


def test_one_tap_on_the_kiosk_saves_it_and_a_host_fetches_and_deletes_it(room):
    (projector := Projector()).show(table())
    room.serve(source=projector)
    kiosk, anna, _ = room.open("/kiosk"), room.host("Anna"), room.phone("Ben")
    build(kiosk, anna, "DSHC")
    kiosk.wait_for_selector("[data-card], .outlines polygon")
    kiosk.locator(".bar").get_by_role("button", name="That was misread").click()
    expect(kiosk.locator("#refusal")).to_contain_text("Saved.")
    room.table.service.tap(
        None,
        {
            "id": "1",
            "match": 1,
            "type": "play",
            "move": {"type": "abandon"},
            "turn": room.table.service.view(None)["turn"],
        },
    )
    room.table.service.tap(None, {"id": "2", "match": 1, "type": "lobby"})
    anna.goto(anna.url.replace("/phone", "/misreads"))
    with anna.expect_download() as download:
        anna.get_by_role("link", name="Download").click()
    assert "misread-1/000001.jpg" in zipfile.ZipFile(io.BytesIO(download.value.path().read_bytes())).namelist()
    anna.get_by_role("button", name="Delete").click()
    anna.click("#confirm-yes")
    expect(anna.locator("main")).to_contain_text("There is none yet.")
