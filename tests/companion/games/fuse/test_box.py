"""The cards of an owner's box: entering them, keeping them, and knowing them under dice."""

import sqlite3
from contextlib import closing

import numpy as np
import pytest

from companion.games.fuse.camera import prints
from companion.games.fuse.extras.editor import Editor
from companion.games.fuse.files.box import BOX_FILE, Box
from companion.games.registry import GAMES
from errors import DamagedError, InputError, RefusalError
from tests.support.fuse import retail
from tests.support.fuse.acting import Game
from tests.support.fuse.filming import Camera
from tests.support.fuse.watching import settled
from tests.support.places import FIXTURES
from tests.support.refusals import refused

RED_BLUE = {"type": "bomb", "points": 2, "dice": "red, blue", "spaces": [(0.38, 0.5), (0.62, 0.5)]}


class Desk:
    def __init__(self, data):
        self.data, self.frame = data, retail.shown("bomb 18")
        self.editor = Editor(Box(data), lambda: (self.frame, None))

    def lay(self, frame):
        self.frame = frame


@pytest.fixture
def desk(tmp_path):
    return Desk(tmp_path)


def test_cards_that_were_shown_once_are_known_under_dice_on_another_table(desk):
    game = Game(41, 3, think=1, until=25, feet=retail.feet)
    game.hands, ship = [], game.ship
    numbers = list(dict.fromkeys([*ship.loads, *ship.on_offer, 18, 29, 27, 30, 13, 16]))  # with some lookalikes
    retail.enter(desk.editor, desk.lay, numbers, ship.fuses)
    box, frame = Box(desk.data), Camera(game, 41, "segments", picture=retail.picture).frame(game.t + 9)
    found, _ = prints.named(settled(prints.pictured(box.cards(), box.bombs()), frame).pieces)
    taken = {
        c: tuple(bool(ship.loads.get(c, [0] * 6)[s]) for s in ship.bomb(c).ground)
        for c in (*ship.loads, *ship.on_offer)
    }
    assert sum(map(sum, taken.values())) > 3
    assert {numbers[own - 1]: piece.taken for own, piece in found.items()} == taken


@pytest.mark.parametrize(
    ("change", "rule"),
    [
        ({"dice": "red, bleu"}, "not_understood"),
        ({"points": 5}, "not_understood"),
        ({"spaces": [(2, 0), (0, 0)]}, "not_understood"),
        ({"dice": "# + # = 13"}, "cannot_be_defused"),
        ({"spaces": [(0.5, 0.5)]}, "tap_the_spaces"),
    ],
)
def test_a_card_that_is_not_right_is_refused(desk, change, rule):
    assert (refused(desk.editor.change, RED_BLUE | change), desk.editor.cards()) == (rule, [])


def test_it_takes_one_card_under_the_camera(desk):
    desk.lay(np.full_like(desk.frame, 90))
    assert refused(desk.editor.change, RED_BLUE) == refused(desk.editor.shown) == "one_card"


def test_a_card_is_forgotten_and_its_number_is_free_again(desk):
    assert [desk.editor.change(RED_BLUE) for _ in range(2)] == [None, None]
    desk.editor.change({"type": "remove", "name": "bomb 1"})
    desk.editor.change(RED_BLUE | {"points": 3})
    assert {number: card.points for number, card in Box(desk.data).bombs().items()} == {2: 2, 1: 3}


def test_a_game_takes_enough_cards(desk):
    desk.editor.change(RED_BLUE)
    with pytest.raises(RefusalError, match="deck_too_small"):
        GAMES["fuse"].load(desk.data).lobby.setup({"way": "referee", "deck": "box"}, [1])


def test_format_1_opens_whole(tmp_path):
    with closing(sqlite3.connect(tmp_path / BOX_FILE)) as db:
        db.executescript((FIXTURES / "fuse-box-1.sql").read_text())
    bomb, fuse = Box(tmp_path).cards()
    assert (bomb.card.dice, bomb.spaces, bomb.picture.shape) == ("red, blue", (0.4 + 0.3j, 0.6 + 0.3j), (2, 3, 3))
    assert (fuse.name, fuse.card) == ("fuse red", None)


@pytest.mark.parametrize(
    ("damage", "cause"), [("PRAGMA user_version = 9", "newer"), ("UPDATE cards SET png = x'00'", "damaged")]
)
def test_a_file_that_cannot_be_used_is_named_and_kept(desk, damage, cause):
    desk.editor.change(RED_BLUE)
    with closing(sqlite3.connect(desk.data / BOX_FILE)) as db, db:
        db.execute(damage)
    before = (desk.data / BOX_FILE).read_bytes()
    with pytest.raises(InputError, match=f"{BOX_FILE}.*{cause}") as raised:
        Box(desk.data).cards()
    assert isinstance(raised.value, DamagedError) == (cause == "damaged")  # only that one may be put aside
    assert (desk.data / BOX_FILE).read_bytes() == before
