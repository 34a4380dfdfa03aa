"""Tiles and tokens through the real recogniser. Whole missions are in `make accept`."""

import subprocess
from collections import Counter
from dataclasses import replace

import cv2
import pytest
from playwright.sync_api import expect

from companion.games.bomb_busters.extras import printing
from companion.games.bomb_busters.extras.printing import tiles_pdf
from companion.storage.taught import Taught
from companion.tools.teacher import Teacher
from tests.support.bomb_busters.acting import Mission
from tests.support.bomb_busters.filming import PRINTED, RETAIL, Camera, gist, watch
from tests.support.bomb_busters.spreads import marks, spread
from tests.support.pages import render
from tests.support.room import Projector
from tests.support.throws import laid_out
from vision.pixels import Pyramid
from vision.read.photos import read_tiles_photo
from vision.read.tiles import guess_tiles, read_tiles
from vision.render import art
from vision.render.dice import plain_make
from vision.scene import LATER_TOKENS, OTHER_TOKEN, SURE, TILES, TOKENS, Scene


@pytest.mark.parametrize("design", [PRINTED, RETAIL], ids=["printed", "retail"])
@pytest.mark.parametrize(("width", "degrees"), [(26, 3), (30, 95), (40, 200)])
def test_every_tile_and_token_is_read_when_they_touch(design, width, degrees):
    names = TILES + TOKENS
    frame, places = spread(design, names, width, width, 14, degrees, pitch=1.06)
    assert marks(frame, names, places) == (27, 0)


def test_the_first_turns_of_a_mission():
    mission = Mission(8, 3, turns=7, misses=0.4)
    referee, calls = watch(Camera(mission, RETAIL), fps=4)
    assert (gist(referee.match.steps), calls) == (gist(mission.match.steps), [])
    assert all(gist(mission.match.steps)[:2])


@pytest.mark.parametrize("paper", ["a4", "letter"])
def test_the_printed_set_is_whole_and_the_camera_reads_it_and_none_of_its_backs(tmp_path, paper):
    (tmp_path / "set.pdf").write_bytes(tiles_pdf(paper))
    subprocess.run(["pdftoppm", "-r", "50", "-png", "set.pdf", "page"], cwd=tmp_path, check=True)
    pages = [Pyramid(cv2.imread(str(path))) for path in sorted(tmp_path.glob("*.png"))]
    read = Counter(p.card for page in pages for p in read_tiles(page, guess_tiles(page, 1920)) if p.confidence >= SURE)
    later = {f"token {sign}": count for sign, count in printing.LATER_TOKENS.items()}
    assert len(pages) == 17
    assert read == dict.fromkeys(TILES, 4) | dict.fromkeys(TOKENS, 2) | {"tile red": 11, "tile yellow": 11} | later


def test_teaching_adapts_it_to_other_numerals(monkeypatch):
    letters = dict(zip(map(str, range(1, 13)), "ABCDEFGJKLPR", strict=True))
    monkeypatch.setattr(
        art,
        "glyph",
        lambda text, font=None, weight=2, glyph=art.glyph: glyph(
            letters.get(text, text) if weight == 1 else text, font, weight
        ),
    )
    design, taught, names = replace(RETAIL, weight=1), Taught(), TILES + TOKENS
    frame, places = spread(design, names, seed=5, across=9, degrees=40)
    before, _ = marks(frame, names, places)
    for lesson, laid, degrees in ("tiles", TILES, 4), ("tokens", TOKENS, 185):
        shown = spread(design, laid, degrees=degrees)[0], Scene(0, (960, 720), ())
        assert Teacher(taught, lambda shown=shown: shown).learn(lesson) is None
    right, wrong = marks(frame, names, places, taught.memory)
    assert (right > 3 * before, wrong) == (True, 0)


@pytest.mark.parametrize(("laid", "words"), [(TILES, "Known already: 14."), (TILES[:-1], "Pieces in view: 13 of 14.")])
def test_the_lesson_says_what_it_sees(laid, words):
    shown = spread(RETAIL, laid)[0], Scene(0, (960, 720), ())
    assert words in render("lesson.html", "en", **Teacher(Taught(), lambda: shown).view("tiles"))


@pytest.mark.parametrize("design", [PRINTED, RETAIL], ids=["printed", "retail"])
def test_the_later_missions_tokens_are_read(design):
    for shape in design, replace(design, token_notch=0.2, hatched=True):
        frame, places = spread(shape, LATER_TOKENS * 2, degrees=200)
        assert marks(frame, LATER_TOKENS * 2, places) == (12, 0)


@pytest.mark.parametrize("design", [PRINTED, RETAIL], ids=["printed", "retail"])
def test_tokens_of_other_kinds_are_never_numbers_and_nearly_all_are_found(design):
    signs = "x4 ! K % ? 2x 1/3 +1".split()
    frame, _ = spread(design, [f"token {sign}" for sign in signs], degrees=20)
    read = [token.card for token in read_tiles_photo(frame).cards]
    assert (set(read), len(read) >= len(signs) - 1) == ({OTHER_TOKEN}, True)


def test_between_games_the_cameras_page_names_tiles_and_tokens_and_then_dice_again(room):
    camera = Projector()
    camera.show(spread(RETAIL, ["tile 7", "tile red", "token 3"])[0])
    room.serve("auto", camera)
    page = room.open("/camera")
    expect(page.locator("[data-card]")).to_have_text(["7", "●", "3"])
    expect(page.locator("[data-die]")).to_have_count(0)
    camera.show(laid_out([(4, plain_make("red"))], seed=1))
    expect(page.locator("[data-die]")).to_have_text(["4"])
    expect(page.locator("[data-card]")).to_have_count(0)
