import io
import queue
import threading
from contextlib import closing, contextmanager
from http.server import BaseHTTPRequestHandler, HTTPServer
from itertools import groupby
from zoneinfo import ZoneInfo

import av
import cv2
import numpy as np
import pytest

from errors import RefusalError, UnreadableError
from vision.camera import mains, phone
from vision.camera.films import film
from vision.camera.frames import Frame
from vision.camera.framing import Framing
from vision.camera.sources import camera
from vision.track.feed import Feed

GREY = np.full((90, 160, 3), 120, np.uint8)


def jpeg_of(picture):
    return cv2.imencode(".jpg", picture)[1].tobytes()


def claiming(width, height):
    """A small JPEG whose header has that size."""
    return jpeg_of(GREY).replace(b"\x08\x00\x5a\x00\xa0", b"\x08" + height.to_bytes(2) + width.to_bytes(2))


def test_a_film_gives_each_frame_its_time_and_also_serves_as_a_camera(tmp_path):
    writer = cv2.VideoWriter(str(tmp_path / "a.avi"), cv2.VideoWriter.fourcc(*"MJPG"), 25, (160, 90))
    for _ in range(3):
        writer.write(GREY)
    writer.release()
    assert [t for t, _ in film(tmp_path / "a.avi")] == pytest.approx([0, 0.04, 0.08])
    assert next(camera(str(tmp_path / "a.avi"))()).image.shape == GREY.shape


@contextmanager
def streaming(kind, body):
    class Stream(BaseHTTPRequestHandler):
        def do_GET(self):
            self.send_response(200)
            self.send_header("Content-Type", kind)
            self.end_headers()
            self.wfile.write(body)

    with HTTPServer(("127.0.0.1", 0), Stream) as server:
        threading.Thread(target=server.handle_request).start()
        yield camera(f"http://me:hunter2@127.0.0.1:{server.server_port}/video")


def mjpeg(jpegs):
    head = b"--frame\r\nContent-Type: image/jpeg\r\nContent-Length: %d\r\n\r\n"
    return "multipart/x-mixed-replace; boundary=frame", b"".join(head % len(jpeg) + jpeg + b"\r\n" for jpeg in jpegs)


def h264(pictures):
    file = io.BytesIO()
    for shape, alike in groupby(pictures, np.shape):
        with av.open(file, "w", "h264") as container:
            video = container.add_stream("h264", 15, width=shape[1], height=shape[0])
            for picture in *alike, None:
                container.mux(video.encode(None if picture is None else av.VideoFrame.from_ndarray(picture, "bgr24")))
    return "video/h264", file.getvalue()


@pytest.mark.parametrize("coded", [lambda pictures: mjpeg(map(jpeg_of, pictures)), h264], ids=["mjpeg", "h264"])
def test_a_stream_that_turns_upright_is_followed_and_its_password_is_never_repeated(coded):
    shapes = []
    pictures = [GREY] * 30 + [GREY.swapaxes(0, 1).copy()] * 30
    with streaming(*coded(pictures)) as stream, pytest.raises(UnreadableError, match=r"^no picture from the stream;"):
        shapes += (frame.image.shape for frame in stream() if frame.image is not None)
    assert [shape for shape, _ in groupby(shapes)] == [(90, 160, 3), (160, 90, 3)]


@pytest.mark.parametrize("size", [(12_000, 9_000), (60_000, 60_000)])
def test_a_streams_frames_have_the_limit_of_a_photo(size):
    with streaming(*mjpeg([jpeg_of(GREY), claiming(*size)] * 9)) as stream, closing(stream()) as frames:
        next(frames)
        with pytest.raises(UnreadableError, match="more than 80 megapixels"):
            next(frames)


def test_a_huge_frame_is_read_smaller():
    assert Frame.of_jpeg(jpeg_of(np.zeros((90, 9000, 3), np.uint8))).image.shape[1] == 2250


def test_an_unplugged_camera_is_reported_once_and_comes_back_by_itself(caplog):
    cable, reports = queue.Queue(), queue.Queue()

    def frames():
        while cable.get():
            yield Frame.of(GREY)
        raise UnreadableError("unplugged")

    with Feed(frames, lambda scene, _: reports.put(scene), retry_s=0):
        seen = []
        for plugged in [True], [False] * 5, [True]:
            for state in plugged:
                cable.put(state)
            seen.append(reports.get(timeout=30) is not None)
        messages = caplog.messages
        threading.Timer(0, lambda: [cable.put(False) for _ in range(10_000)]).start()
    assert seen == [True, False, True]
    assert messages == ["Unplugged. Play goes on by touch until a camera answers."]


def test_frames_that_are_skipped_are_not_decoded_and_another_camera_takes_over():
    decoded, reports, busy, sent, done = [], queue.Queue(), threading.Event(), threading.Event(), threading.Event()

    def frames():
        for number in range(50):
            yield Frame(lambda number=number: decoded.append(number) or GREY)
            busy.wait(30)
        sent.set()
        done.wait(30)

    def report(scene, _):
        busy.set()
        sent.wait(30)
        reports.put(scene and scene.size)

    with Feed(frames, report) as feed:
        assert reports.get(timeout=30) == (160, 90)
        feed.use(lambda: (Frame.of(GREY) for _ in iter(int, 1)), Framing(turns=1))
        done.set()
        assert (90, 160) in iter(lambda: reports.get(timeout=30), object())
    assert decoded in ([0], [0, 49])


def test_a_phone_keeps_its_newest_frame_within_limits_of_size_and_rate(monkeypatch):
    monkeypatch.setattr(phone, "GONE_S", 0)
    now = 0
    posted = phone.Phone(lambda: now)
    for wrong in b"", b"<html>", claiming(4097, 100), claiming(60_000, 60_000):
        with pytest.raises(RefusalError, match="not_a_frame"):
            posted.post(wrong)
    now = 1
    for level in range(20):
        posted.post(jpeg_of(GREY + level))
    with pytest.raises(RefusalError, match="too_many_frames"):
        posted.post(jpeg_of(GREY))
    frames = posted.frames()
    assert next(frames).image.max() == 139
    with pytest.raises(UnreadableError, match="sends no picture"):
        next(frames)
    now = 2
    posted.post(jpeg_of(GREY))


@pytest.mark.parametrize(
    ("zone", "hertz"),
    [("Europe/Berlin", 50), ("America/Chicago", 60), ("US/Pacific", 60), ("America/Santiago", 50), ("UTC", 50)],
)
def test_the_mains_follows_from_the_time_zone(monkeypatch, zone, hertz):
    monkeypatch.setattr(mains, "get_localzone", lambda: ZoneInfo(zone))
    assert mains.local_hertz() == hertz
