"""Photographs as people bring them."""

import os
import struct
import subprocess
import sys
import zlib

import cv2
import numpy as np
import pytest
from PIL import Image, ImageOps

from errors import UnreadableError
from vision.camera.photo_files import MOST_BYTES, load_photo, photos_in
from vision.read.photos import read_photo
from vision.render.cloth import cloth
from vision.render.layout import Card
from vision.render.table import draw_cards


@pytest.fixture(scope="module")
def photo():
    image = cloth(np.random.default_rng(5), 640, 480, "felt", (70, 105, 30))
    draw_cards(image, [Card("QD", 200 + 240j, 10), Card("7C", 440 + 240j, -20)])
    return Image.fromarray(image[..., ::-1])


def sideways(photo, path):
    exif = Image.Exif()
    exif[0x0112] = 6
    photo.rotate(90, expand=True).save(path, exif=exif.tobytes())


def cut_out(photo, path):
    """Only the cards are opaque, and what is hidden behind the rest is white."""
    table = np.asarray(photo)[..., 0] < 60
    table = cv2.morphologyEx(table.astype(np.uint8), cv2.MORPH_OPEN, np.ones((41, 41), np.uint8))[..., None]
    Image.fromarray(np.where(table, np.uint8([255, 255, 255, 0]), photo.convert("RGBA"))).save(path)


def grey_16(bits):
    return lambda photo, path: cv2.imwrite(str(path), np.asarray(photo.convert("L"), np.uint16) << bits - 8)


WAYS = {
    "plain.webp": Image.Image.save,
    "plain.heic": Image.Image.save,
    "sideways.jpg": sideways,
    "sideways.png": sideways,
    "sideways.webp": sideways,
    "sideways.heic": sideways,
    "grey.jpg": lambda photo, path: ImageOps.grayscale(photo).save(path),
    "cmyk.jpg": lambda photo, path: photo.convert("CMYK").save(path),
    "palette.png": lambda photo, path: photo.quantize(64).save(path),
    "alpha.png": cut_out,
    "colour-16.png": lambda photo, path: cv2.imwrite(str(path), np.asarray(photo, np.uint16)[..., ::-1] * 257),
    "grey-16.png": grey_16(16),
    "grey-12-of-16.png": grey_16(12),
    "48-megapixels.jpg": lambda photo, path: photo.resize((8000, 6000), Image.Resampling.BILINEAR).save(path),
    "misnamed.png": lambda photo, path: photo.save(path, "JPEG"),
}


@pytest.mark.parametrize("name", WAYS)
def test_it_reads_like_the_plain_photo(name, photo, tmp_path):
    WAYS[name](photo, tmp_path / name)
    cards = read_photo(load_photo(tmp_path / name)).cards
    assert [card.card for card in sorted(cards, key=lambda card: card.at.real)] == ["QD", "7C"]
    assert all(abs(card.degrees) < 30 for card in cards)


@pytest.mark.parametrize("suffix", [".jpg", ".png", ".webp", ".heic"])
def test_a_photo_cut_short_is_named(suffix, photo, tmp_path):
    photo.save(path := tmp_path / f"a{suffix}")
    path.write_bytes(path.read_bytes()[:3000])
    with pytest.raises(UnreadableError, match=rf"a\{suffix}"):
        load_photo(path)


def test_too_many_pixels_are_refused_from_the_header_alone(tmp_path):
    def chunk(data):
        return struct.pack(">I", len(data) - 4) + data + struct.pack(">I", zlib.crc32(data))

    header = chunk(b"IHDR" + struct.pack(">IIBBBBB", 10_000, 9_000, 8, 2, 0, 0, 0))
    (tmp_path / "a.png").write_bytes(b"\x89PNG\r\n\x1a\n" + header + chunk(b"IDAT"))
    with pytest.raises(UnreadableError, match="more than 80 megapixels"):
        load_photo(tmp_path / "a.png")


def test_75_megapixels_are_read_within_1_2_gigabytes(tmp_path):
    Image.new("RGBA", (10_000, 7_500), "green").save(tmp_path / "a.png", compress_level=1)
    read = "import sys, pathlib, vision.camera.photo_files as p; print(p.load_photo(pathlib.Path(sys.argv[1])).shape)"
    capped = "prlimit", f"--as={1_200_000_000}", sys.executable, "-c", read, tmp_path / "a.png"
    one_thread = os.environ | {"OPENBLAS_NUM_THREADS": "1", "OPENCV_FOR_THREADS_NUM": "1"}
    assert subprocess.check_output(capped, text=True, env=one_thread) == "(1800, 2400, 3)\n"


def test_too_many_bytes_are_refused_unread(tmp_path):
    with (tmp_path / "a.jpg").open("wb") as file:
        file.truncate(MOST_BYTES + 1)
    with pytest.raises(UnreadableError, match="larger than 200 MB"):
        load_photo(tmp_path / "a.jpg")


def test_a_folder_stands_for_its_photos(tmp_path):
    for name in "b.JPG", "a/c.heic", "._b.JPG", ".thumbnails/d.png", "notes.txt", "empty/notes.txt":
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).touch()
    assert photos_in([tmp_path]) == [tmp_path / "a/c.heic", tmp_path / "b.JPG"]
    with pytest.raises(UnreadableError, match="empty holds no JPEG"):
        photos_in([tmp_path / "empty"])
