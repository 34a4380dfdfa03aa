import os
import queue
import sys
import threading
from contextlib import closing
from http.server import BaseHTTPRequestHandler, HTTPServer
from itertools import islice

import cv2
import numpy as np
import pytest

from errors import UnreadableError
from vision.camera.sources import camera, film
from vision.track.feed import Feed

GREY = np.full((90, 160, 3), 120, np.uint8)
JPEG = cv2.imencode(".jpg", GREY)[1].tobytes()


def test_a_film_gives_each_frame_its_time_and_also_serves_as_a_camera(tmp_path):
    writer = cv2.VideoWriter(str(tmp_path / "a.avi"), cv2.VideoWriter.fourcc(*"MJPG"), 25, (160, 90))
    for _ in range(3):
        writer.write(GREY)
    writer.release()
    assert [t for t, _ in film(tmp_path / "a.avi")] == pytest.approx([0, 0.04, 0.08])
    assert next(camera(str(tmp_path / "a.avi"))()).shape == GREY.shape


@pytest.mark.parametrize("source", ["ribbon", "auto"])
def test_a_ribbon_camera_is_read_from_rpicam_vid_even_in_torn_chunks(tmp_path, monkeypatch, source):
    fake = tmp_path / "rpicam-vid"
    fake.write_text(
        f"#!{sys.executable}\nimport os, sys\nassert 'mjpeg' in sys.argv\n"
        f"for byte in b'noise' + {JPEG!r} * 3: os.write(1, bytes([byte]))"
    )
    fake.chmod(0o755)
    monkeypatch.setenv("PATH", f"{tmp_path}{os.pathsep}{os.environ['PATH']}")
    monkeypatch.setattr("vision.camera.sources.WEBCAMS", tmp_path)
    frames = camera(source)()
    assert np.array_equal(next(frames), GREY)
    with pytest.raises(UnreadableError):
        list(frames)


def test_a_stream_is_read_and_its_password_is_never_repeated():
    class Stream(BaseHTTPRequestHandler):
        def do_GET(self):
            self.send_response(200)
            self.send_header("Content-Type", "multipart/x-mixed-replace; boundary=frame")
            self.end_headers()
            head = b"--frame\r\nContent-Type: image/jpeg\r\nContent-Length: %d\r\n\r\n" % len(JPEG)
            self.wfile.write((head + JPEG + b"\r\n") * 40)

    with HTTPServer(("127.0.0.1", 0), Stream) as server:
        threading.Thread(target=server.handle_request).start()
        stream = camera(f"http://me:hunter2@127.0.0.1:{server.server_port}/video")
        with closing(stream()) as frames:
            assert [frame.shape for frame in islice(frames, 2)] == [GREY.shape] * 2
    with pytest.raises(UnreadableError, match=r"^no picture from the stream$"):
        next(stream())


def test_an_unplugged_camera_is_reported_once_and_comes_back_by_itself(caplog):
    cable, reports = queue.Queue(), queue.Queue()

    def frames():
        while cable.get():
            yield GREY
        raise UnreadableError("unplugged")

    with Feed(frames, reports.put, retry_s=0):
        seen = []
        for plugged in [True], [False] * 5, [True]:
            for state in plugged:
                cable.put(state)
            seen.append(reports.get(timeout=30) is not None)
        messages = caplog.messages
        threading.Timer(0, lambda: [cable.put(False) for _ in range(10_000)]).start()
    assert seen == [True, False, True]
    assert messages == ["Unplugged. Play goes on by touch until a camera answers."]
