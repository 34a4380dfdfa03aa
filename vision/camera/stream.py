"""A camera on the network. Through PyAV, since OpenCV squashes a stream to the size that it began with."""

from functools import partial
from urllib.parse import urlsplit

from errors import UnreadableError
from vision.camera.frames import TIMEOUT_S, Frame, Frames
from vision.camera.photo_files import MOST_PIXELS

LIMIT = {"max_pixels": str(MOST_PIXELS)}
OPTIONS = LIMIT | {"analyzeduration": "500000", "rtsp_flags": "prefer_tcp"}


def named(url: str) -> str:
    """By its host, if that is sure to be no part of a password."""
    try:
        host = urlsplit(url.encode().decode()).hostname
    except ValueError:
        raise UnreadableError("the camera's URL is malformed; write it like rtsp://192.168.1.20:554/video") from None
    return "the stream" if "@" in url else f"the stream at {host}"


def frames(url: str) -> Frames:
    import av  # only now, since other cameras have no use for its megabytes

    try:
        with av.open(url, options=OPTIONS, timeout=TIMEOUT_S) as container:
            for video in container.streams.video[:1]:
                video.codec_context.options = LIMIT
                for packet in container.demux(video):
                    if video.codec_context.name == "mjpeg":
                        yield Frame.of_jpeg(bytes(packet))
                        continue
                    try:  # each builds on the one before, so only its colours can wait
                        pictures = video.decode(packet)
                    except av.InvalidDataError:  # a packet was lost, and the next key frame mends that
                        continue
                    yield from (Frame(partial(picture.to_ndarray, format="bgr24")) for picture in pictures)
    except av.FFmpegError:
        pass  # its words repeat the URL
    limit = f"{MOST_PIXELS // 10**6} megapixels"
    raise UnreadableError(f"no picture from {named(url)}; check that it is on, and sends at most {limit}")
