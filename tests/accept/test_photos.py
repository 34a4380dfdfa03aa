"""What the shared score prints but does not demand, and what it does not measure."""

import json
import subprocess
from collections import Counter
from functools import cache

import cv2
import pytest

from tests.accept.given import SHARED
from tests.support.server import COMMAND
from vision.scene import SURE

pytestmark = pytest.mark.accept

PHOTOS = SHARED / "photos"
UNSCORED = {"logo-face", "ornate-numerals", "stretched"}  # as in the score


def json_lines(text):
    return [json.loads(line) for line in text.splitlines()]


@cache
def table_photos(kind):
    labels = json_lines((PHOTOS / kind / "labels.jsonl").read_text())
    labels = [label for label in labels if label["tier"] == "table" and not UNSCORED & set(label["tags"])]
    seen = subprocess.check_output([*COMMAND, "see", "--json", *(PHOTOS / kind / label["file"] for label in labels)])
    return list(zip(labels, json_lines(seen), strict=True))


def name(piece, coloured=True):
    if isinstance(piece, str):
        return piece
    return piece.get("card") or (piece["value"], coloured and piece["colour"])


def test_face_down_counts():
    for any_backs, least in (True, 0.9), (False, 0.98):
        photos = [(label, seen) for label, seen in table_photos("cards") if bool(label["backs"]) == any_backs]
        right = sum(label["backs"] == seen["backs"] for label, seen in photos)
        print(f"{right}/{len(photos)} {'with' if any_backs else 'without'}")
        assert right >= least * len(photos)


@pytest.mark.parametrize("kind", ["cards", "dice"])
def test_sure_readings_are_right_and_few_are_unsure(kind):
    pieces = sure = wrong = asked = 0
    for label, seen in table_photos(kind):
        coloured = "ambiguous-colour" not in label["tags"]
        truth = Counter(name(piece, coloured) for piece in label[kind])
        acted = Counter(name(piece, coloured) for piece in seen[kind] if piece["confidence"] >= SURE)
        pieces, sure, wrong = pieces + truth.total(), sure + acted.total(), wrong + (acted - truth).total()
        asked += len(seen[kind]) - acted.total()
    print(f"{wrong} of {sure} sure readings wrong; asked {asked} times for {pieces} pieces")
    assert wrong <= sure / 500
    assert asked <= 0.05 * pieces


@pytest.mark.parametrize("number", range(4))
def test_a_real_roll_is_read_once_at_rest(number):
    label = json_lines((PHOTOS / "dice/videos/videos.jsonl").read_text())[number]
    film = PHOTOS / "dice" / label["file"]
    (roll,) = json_lines(subprocess.check_output([*COMMAND, "rolls", "--json", film]))
    late = roll["t"] - label["rest_frame"] / cv2.VideoCapture(film).get(cv2.CAP_PROP_FPS)
    print(f"{late:.2f} s after the labelled frame")
    assert Counter(map(name, roll["dice"])) == Counter(map(name, label["dice"]))
    assert late <= 0.5  # the label is one of the still frames, not the first
