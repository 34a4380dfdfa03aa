"""Identity: when a track begins, what it survives, and when it ends."""

import json
import subprocess
from dataclasses import replace
from functools import cache

import cv2
import numpy as np
import pytest

from tests.support.server import COMMAND
from vision.camera.films import film
from vision.render.cloth import cloth
from vision.render.layout import Card
from vision.render.table import draw_cards
from vision.scene import SURE
from vision.track.tracker import Tracker

QUEEN, TEN, SIX = Card("QD", 250 + 200j, 5), Card("10H", 480 + 330j, -4), Card("6C", 730 + 220j, 80)
ALL = QUEEN, TEN, SIX


@cache
def table(*cards):
    image = cloth(np.random.default_rng(5), 960, 540, "felt", (70, 105, 30))
    draw_cards(image, cards)
    return cv2.GaussianBlur(image, (3, 3), 0.7)


def under_a_lid(frame):
    return cv2.rectangle(frame.copy(), (130, 60), (370, 340), (120, 60, 50), -1)


class Watched:
    def __init__(self, *cards):
        self.tracker, self.t = Tracker(), 0
        self.first = self.see(table(*cards), 1.5)[-1]

    def see(self, frame, seconds):
        """For each frame, the names of the sure cards by their ids, covered or not."""
        beliefs = []
        for _ in range(round(seconds * 10)):
            self.t += 0.1
            self.scene = self.tracker.look(frame, self.t)
            beliefs.append({p.id: p.card for p in self.scene.pieces + self.scene.hidden_pieces if p.confidence >= SURE})
        return beliefs

    def card(self, name):
        return next(piece for piece in self.scene.pieces if piece.card == name)


@pytest.mark.parametrize(
    "spoil",
    [under_a_lid, np.zeros_like, lambda frame: np.full_like(frame, 128), lambda f: cv2.GaussianBlur(f, (0, 0), 5)],
    ids=["a lid", "darkness", "a covered lens", "blur"],
)
def test_a_card_that_cannot_be_seen_stays_and_is_the_same_when_it_shows_again(spoil):
    watched = Watched(*ALL)
    before = watched.card("QD")
    beliefs = watched.see(spoil(table(*ALL)), 5) + watched.see(table(*ALL), 1)
    assert sorted(watched.first.values()) == ["10H", "6C", "QD"]
    assert all(belief == watched.first for belief in beliefs)
    assert (watched.card("QD").landed, watched.card("QD").arrived) == (before.landed, False)


def test_a_card_that_was_taken_under_cover_goes_when_its_place_shows():
    watched = Watched(*ALL)
    assert watched.see(under_a_lid(table(TEN, SIX)), 2)[-1] == watched.first
    assert sorted(watched.see(table(TEN, SIX), 1)[-1].values()) == ["10H", "6C"]


def test_cards_that_touch_go_together():
    row = [Card(name, complex(300 + 120 * n, 270)) for n, name in enumerate(("2S", "9D", "KC"))]
    watched = Watched(*row)
    assert (len(watched.first), watched.see(table(), 1)[-1]) == (3, {})


@pytest.mark.parametrize("cards", [(*ALL, Card("9S", 700 + 420j, 90)), (QUEEN, replace(TEN, name="8H"), SIX)])
def test_one_frame_neither_invents_nor_renames_a_card(cards):
    watched = Watched(*ALL)
    assert all(belief == watched.first for belief in watched.see(table(*cards), 0.1) + watched.see(table(*ALL), 1))


def test_a_card_that_is_swapped_for_its_like_in_the_very_same_place_is_read_again():
    watched = Watched(*ALL)
    watched.see(np.zeros_like(table()), 0.5)
    swapped = watched.see(table(QUEEN, TEN, replace(SIX, name="6S")), 1.5)[-1]
    assert sorted(swapped.values()) == ["10H", "6S", "QD"]


def test_a_moved_card_keeps_its_id_and_never_counts_twice():
    watched = Watched(*ALL)
    beliefs = watched.see(under_a_lid(table(replace(QUEEN, at=720 + 430j, degrees=90), TEN, SIX)), 2)
    assert all(belief == watched.first for belief in beliefs)
    assert watched.card("QD").at == pytest.approx(720 + 430j, abs=15)


def test_a_card_has_arrived_only_if_its_place_was_seen_without_it():
    watched = Watched(QUEEN, SIX)
    watched.see(table(*ALL), 1)
    assert [watched.card(name).arrived for name in ("QD", "10H")] == [False, True]


def test_a_knock_moves_the_picture_and_no_card():
    watched = Watched(*ALL)
    before = watched.scene.pieces
    watched.see(np.roll(table(*ALL), (31, -57), (0, 1)), 1)
    assert [(p.id, p.landed) for p in watched.scene.pieces] == [(p.id, p.landed) for p in before]
    assert watched.scene.motion(480 + 270j) == pytest.approx(423 + 301j, abs=1)


def test_a_card_at_the_edge_of_the_picture_may_be_held_from_beyond_it():
    six = Watched(*ALL).card("6C")
    edge = round(six.at.real + sum(abs(side.real) for side in six.sides) / 2 + 8)
    watched = Watched()
    watched.see(table(QUEEN)[:, :edge].copy(), 3)
    assert "6C" not in watched.see(table(QUEEN, SIX)[:, :edge].copy(), 0.6)[-1].values()
    assert "6C" in watched.see(table(QUEEN, SIX)[:, :edge].copy(), 0.6)[-1].values()


def test_nothing_is_sure_that_was_first_seen_through_a_heavy_blur():
    watched = Watched(QUEEN, SIX)
    assert watched.see(cv2.GaussianBlur(table(*ALL), (0, 0), 3.2), 4)[-1] == watched.first
    assert "10H" in watched.see(table(*ALL), 0.6)[-1].values()


@pytest.mark.parametrize(
    ("trouble", "spoil"),
    [
        ("darkness", lambda frame, rng: frame // 30),
        ("blur", lambda frame, rng: cv2.GaussianBlur(frame, (0, 0), 5)),
        ("glare", lambda frame, rng: cv2.circle(frame.copy(), (400, 270), 260, (255, 255, 255), -1)),
        ("flicker", lambda frame, rng: cv2.convertScaleAbs(frame, alpha=rng.choice([0.03, 0.06, 1, 7]))),
        ("shaking", lambda frame, rng: cv2.blur(np.roll(frame, rng.integers(-40, 40, 2), (0, 1)), (15, 1))),
    ],
)
def test_what_blinds_the_camera_is_told_until_it_is_over(trouble, spoil):
    watched, rng = Watched(*ALL), np.random.default_rng(1)
    assert watched.scene.troubles == ()
    for _ in range(40):
        watched.see(spoil(table(*ALL), rng), 0.1)
    assert trouble in watched.scene.troubles
    watched.see(table(*ALL), 3.5)
    assert watched.scene.troubles == ()


def test_follow_prints_each_change_and_draws_the_tracks(tmp_path):
    path, drawn = tmp_path / "film.avi", tmp_path / "drawn.mp4"
    writer = cv2.VideoWriter(str(path), cv2.VideoWriter.fourcc(*"MJPG"), 10, (960, 540))
    back = replace(SIX, face_up=False)
    for frame in [table(QUEEN, back)] * 10 + [under_a_lid(table(QUEEN, back))] * 10 + [table(back)] * 10:
        writer.write(frame)
    writer.release()
    command = [*COMMAND, "follow", path, "--json", "--annotate", drawn]
    lines = [json.loads(line) for line in subprocess.check_output(command).splitlines()]
    told = [([card["card"] for card in line["cards"]], line["backs"], line["dice"]) for line in lines]
    assert told == [([], 0, []), (["QD"], 1, []), ([], 1, [])]
    assert (lines[1]["t"] < 0.5, 2 < lines[2]["t"] < 3) == (True, True)
    assert len(list(film(drawn))) == 30
    again = subprocess.run(command, capture_output=True, text=True)
    assert (again.returncode, again.stderr) == (1, f"companion: cannot write {drawn}: File exists\n")
