import json
import shutil

import numpy as np
import pytest

from companion.tools import recorder
from companion.tools.recorder import INDEX, Recorder
from companion.tools.replay import replay
from errors import InputError
from tests.recordings.stage import Stage
from tests.support.party import BEN
from tests.support.places import ROOT
from tests.support.server import Server
from vision.render.film import Film, Look, save

RECORDED = ROOT / "tests/recordings/rendered-corrected-cut"


def lines(folder):
    return [json.loads(line) for line in (folder / INDEX).read_text().splitlines()]


def test_a_replay_fails_while_the_camera_would_need_the_correction_again(tmp_path):
    stage = Stage(tmp_path, Look(13))
    stage.act("cut", "4H", tidy=False)
    stage.party.do(BEN, "revise", step=stage.party.last_step(), move={"type": "cut", "wire": 1, "tool": "D"})
    (game,) = replay(tmp_path)
    assert (game.agrees, game.played[0]["tool"], game.refereed[0]["tool"]) == (False, "D", "H")


def test_record_saves_frames_and_moves_and_serve_saves_no_picture(tmp_path):
    film = tmp_path / "film.mp4"
    save(Film([], end=0.5), Look(1, size=(320, 180)), film)
    for command in ["serve"], ["record", tmp_path / "night"]:
        with Server(tmp_path / command[0], "--camera", film, command=command) as server:
            cookie = server.request(f"/join?code={server.code}")[2].split(";")[0]
            server.tap(cookie, "arrive", name="Anna", sit=True), server.tap(cookie, "arrive", name="Ben")
            assert server.tap(cookie, "start", game="defuse", options={"expert": 1}) == 200
            pages = (server.request("/kiosk")[1] for _ in range(5000))
            page = next(page for page in pages if 'data-camera="lost"' not in page)
            assert ("being recorded" in page) == (command[0] == "record")
    assert {path.parent.name for path in tmp_path.rglob("*.jpg")} == {"night"}
    header, *rest = lines(tmp_path / "night")
    assert header == {"version": 2, "rendered": False}
    assert {key for line in rest for key in line} >= {"frame", "game", "t"}


def test_still_frames_share_a_file_and_a_full_recording_stops(tmp_path, monkeypatch, caplog):
    monkeypatch.setattr(recorder, "MOST_BYTES", 60_000)
    recording, rng = Recorder(tmp_path, rendered=True, now=lambda: 0), np.random.default_rng(1)
    for _ in range(5):
        frame = rng.integers(0, 255, (180, 320, 3), np.uint8)
        recording.saw(frame), recording.saw(frame)
    assert [line["frame"] for line in lines(tmp_path)[1:]] == ["000001.jpg", "000001.jpg", "000002.jpg"]
    assert caplog.text.count("has stopped") == 1


def test_a_folder_in_use_is_not_recorded_into(tmp_path):
    (tmp_path / "holiday.jpg").touch()
    with pytest.raises(InputError, match="is not empty"):
        Recorder(tmp_path, rendered=False)


def test_a_recording_with_crlf_and_half_a_last_line_replays(tmp_path):
    shutil.copytree(RECORDED, tmp_path, dirs_exist_ok=True)
    (tmp_path / INDEX).write_bytes(b"\xef\xbb\xbf" + (RECORDED / INDEX).read_bytes().replace(b"\n", b"\r\n") + b'{"t')
    assert [game.agrees for game in replay(tmp_path)] == [True]


@pytest.mark.parametrize(("text", "cause"), [('{"version": 3}\n', "newer"), ("junk\n", "is not a recording")])
def test_what_cannot_be_replayed_is_named(tmp_path, text, cause):
    (tmp_path / INDEX).write_text(text)
    with pytest.raises(InputError, match=cause):
        list(replay(tmp_path))
