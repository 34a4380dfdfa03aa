"""The cards of an owner's box: entering them, keeping them, and knowing them under dice."""

import base64
import re
import sqlite3
from collections import Counter
from contextlib import closing
from random import Random
from types import SimpleNamespace

import numpy as np
import pytest

from companion.core import simulation
from companion.games.fuse.camera import prints
from companion.games.fuse.extras.editor import Editor
from companion.games.fuse.files import deck
from companion.games.fuse.files.box import BOX_FILE, Box
from companion.games.fuse.rules import notation
from companion.games.fuse.rules.deck import Card
from companion.games.fuse.rules.known_cards import KNOWN
from companion.games.registry import GAMES
from errors import DamagedError, InputError, RefusalError
from tests.support.fuse import acting, retail
from tests.support.fuse.acting import Game
from tests.support.fuse.filming import Camera
from tests.support.fuse.watching import settled
from tests.support.places import FIXTURES
from tests.support.refusals import refused
from tests.support.site import Site
from vision.track.tracker import Tracker

RED_BLUE = {"type": "bomb", "points": 2, "dice": "red, blue", "spaces": [(0.38, 0.5), (0.62, 0.5)]}


class Desk:
    def __init__(self, data):
        self.data, self.frame = data, retail.shown("bomb 18")
        self.editor = Editor(Box(data), lambda: (self.frame, None))

    def lay(self, frame):
        self.frame = frame

    def save(self, **changes):
        """What lies there, as a red and a blue space."""
        self.editor.change(RED_BLUE | {"shot": self.editor.shown()["shot"]} | changes)

    def type(self, dice, **changes):
        self.editor.change({"type": "bomb", "points": 2, "dice": dice} | changes)

    @property
    def stored(self):
        return {e.number: (e.card.dice, e.card.points, bool(e.png)) for e in Box(self.data).entries() if e.card}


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


@pytest.mark.accept
def test_two_copies_of_a_card_are_both_found_and_the_later_one_is_not_taken_for_the_first(desk):
    retail.enter(desk.editor, desk.lay, [29, 18], [])
    desk.lay(retail.shown("bomb 18", seed=5))
    desk.save(is_a_copy=True, spaces=desk.editor.contents()["bombs"][1]["spaces"])
    box = Box(desk.data)

    def laid(*places):
        cards = [acting.Card("bomb 18", [(0, at)], [(0, 1)]) for at in places]
        table = SimpleNamespace(players=1, at=lambda t: (cards, [], []))
        return Camera(table, 41, picture=retail.picture).frame(0)

    both = settled(prints.pictured(box.cards(), box.bombs()), laid(-90, 90 + 40j))
    assert set(prints.named(both.pieces)[0]) == {2, 3}
    pictured = prints.pictured(box.cards(), box.bombs())
    tracker, named = Tracker(sought=lambda: pictured), []
    for start, frame in (0, laid(-90)), (10, laid()), (40, laid(90 + 40j)):
        scenes = [tracker.look(frame, start + look / 10) for look in range(30)]
        named += prints.named(scenes[-1].pieces)[0]
    assert named == [2, 3]


@pytest.mark.parametrize(
    ("change", "rule"),
    [
        ({"dice": "red, bleu"}, "not_understood"),
        ({"points": 5}, "not_understood"),
        ({"spaces": [(2, 0), (0, 0)]}, "not_understood"),
        ({"dice": "# + # = 13"}, "cannot_be_defused"),
        ({"spaces": [(0.5, 0.5)]}, "tap_the_spaces"),
        ({"shot": "forgotten"}, "show_it_again"),
        ({"number": 7}, "stale"),
    ],
)
def test_a_card_that_is_not_right_is_refused(desk, change, rule):
    assert (refused(lambda: desk.save(**change)), desk.stored) == (rule, {})


def test_it_takes_one_card_under_the_camera(desk):
    desk.lay(np.full_like(desk.frame, 90))
    assert refused(desk.editor.change, {"type": "fuse", "sign": "red"}) == refused(desk.editor.shown) == "one_card"


def test_the_picture_that_was_checked_is_saved_though_the_next_card_lies_there(desk):
    checked = desk.editor.shown()
    assert desk.editor.shown(checked["shot"]) == {"shot": checked["shot"]}
    desk.lay(retail.shown("bomb 29"))
    assert desk.editor.shown()["shot"] != checked["shot"]
    desk.editor.change(RED_BLUE | {"shot": checked["shot"]})
    assert desk.editor.picture("bomb 1") == base64.b64decode(checked["picture"].partition(",")[2])


def test_a_card_is_forgotten_and_its_number_is_free_again(desk):
    desk.type("red, blue")
    desk.type("1, 2")
    desk.editor.change({"type": "remove", "names": ["bomb 1"]})
    desk.type("C = C")
    assert desk.stored == {1: ("C = C", 2, False), 2: ("1, 2", 2, False)}


def test_a_duplicate_is_noticed_in_any_spelling_and_taken_as_a_copy(desk):
    desk.type("red/4 != C and #")
    assert desk.editor.preview("4/RED ≠ # & c")["twin"] == 1
    assert desk.editor.preview("4/red ≠ # & C", number=1)["twin"] is None
    assert desk.editor.preview("4/red = # & C")["twin"] is None
    assert refused(desk.type, "4/RED ≠ # & c") == "duplicate"
    desk.type("4/RED ≠ # & c", is_a_copy=True)
    desk.type("red/4 ≠ C & #", number=2, points=3)  # one of two copies can be edited without being asked again
    assert desk.stored == {1: ("red/4 != C and #", 2, False), 2: ("red/4 ≠ C & #", 3, False)}


def test_an_edit_keeps_the_number_and_the_picture(desk):
    desk.save()
    desk.type("1, 2")
    (before,), spaces = Box(desk.data).cards(), desk.editor.contents()["bombs"][0]["spaces"]
    assert refused(lambda: desk.type("red, blue, 3", number=1, spaces=spaces)) == "tap_the_spaces"
    assert refused(lambda: desk.type("1, 2", number=1, spaces=spaces)) == "duplicate"
    desk.type("red, green", number=1, points=4, spaces=spaces)
    (after,) = Box(desk.data).cards()
    assert (after.png, after.spaces) == (before.png, pytest.approx(before.spaces))
    assert desk.stored == {1: ("red, green", 4, True), 2: ("1, 2", 2, False)}


def test_cards_that_were_typed_are_given_their_pictures_later_copy_by_copy(desk):
    desk.editor.add([Card(points=2, dice=dice) for dice in ("1, 2", "red, blue", "red, blue")])
    desk.save()
    assert [shown for *_, shown in map(desk.stored.get, (1, 2, 3))] == [False, True, False]
    desk.save()
    assert [shown for *_, shown in map(desk.stored.get, (1, 2, 3))] == [False, True, True]
    assert refused(desk.save) == "duplicate"


def test_the_known_cards_are_25_different_ones_that_can_be_defused():
    assert len({notation.plain(deck.defusable(card.dice)) for card in KNOWN}) == 25
    assert Counter(len(card.bomb.spaces) for card in KNOWN) == {2: 3, 3: 11, 4: 7, 6: 4}


def test_the_plain_spelling_is_the_same_card_and_its_spans_are_its_words():
    for card in (*KNOWN, *deck.load_deck(None).values()):
        plain = notation.plain(card.dice)
        assert [space.faces for space in notation.read(plain).spaces] == [space.faces for space in card.bomb.spaces]
        assert (notation.read(plain).links, notation.read(plain).lines) == (card.bomb.links, card.bomb.lines)
    assert notation.spans("pyramid 4/red,red then C") == [(8, 13), (13, 14), (15, 18), (24, 25)]


@pytest.mark.parametrize("way", ["no_cards", "referee"])
def test_a_box_without_pictures_is_played(desk, way):
    desk.editor.add([*KNOWN, Card(points=4, dice="1, 2, 3, 4, 5")])
    game = GAMES["fuse"].load(desk.data)
    match = simulation.dealt(game, 1, Random(1), {"way": way, "deck": "box"})
    setup = match.state.setup
    assert setup.bombs == Box(desk.data).bombs()
    assert all(game.camera.pictures(setup)(f"bomb {number}") is not None for number in (1, 9, 22, 26))
    laid = {card.name for card in game.camera.lay_out(match.state, Random(1)) if card.face_up}
    assert len(laid) == {"no_cards": 0, "referee": 9}[way]


def test_an_exported_deck_is_imported_whole_and_only_once(desk, tmp_path_factory):
    desk.editor.add([*KNOWN, KNOWN[0], Card(points=4, dice="1, 2, 3,\n4, 5")])
    other, bombs = Desk(tmp_path_factory.mktemp("other")), Box(desk.data).bombs()
    other.save(dice=KNOWN[20].dice)
    cards = deck.imported(deck.exported(bombs).encode()).values()
    assert (other.editor.add(cards), other.editor.add(cards)) == (26, 0)
    assert Counter(notation.plain(dice) for dice, *_ in other.stored.values()) == Counter(
        notation.plain(card.dice) for card in bombs.values()
    )
    assert other.stored[1] == (KNOWN[20].dice, 2, True)
    assert [card.points for card in cards] == [card.points for card in bombs.values()]


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_deck_is_read_as_windows_saves_it(encoding):
    text = deck.exported({1: KNOWN[0]}).replace("\n", "\r\n")
    assert deck.imported(text.encode(encoding)) == {1: KNOWN[0]}


GOOD = b'[bombs]\n1 = { points = 1, dice = "1, 2" }\n'


@pytest.mark.parametrize(
    ("file", "cause"),
    [
        (GOOD + b'2 = { points = 1, dice = "red, bleu" }', "line 3: .*did you mean"),
        (GOOD + b'2 = { points = 5, dice = "red" }', "line 3: points = 5"),
        (GOOD + b'2 = { points = 1, dice = "# + # = 13" }', "line 3: .*cannot defuse"),
        (GOOD + b'2 = { points = 1, dice = "<b>" }', "line 3: dice = &#39;&lt;b&gt;"),
        (b"version = 2\n" + GOOD, "line 1: .*newer"),
        (b"", "bombs is missing"),
        (b"\x89PNG\r\n\x1a\n\0\0", "line 1"),
        (GOOD + b"#" * 70_000, ">the file is larger than 64 kB"),
        (b"[bombs]\n" + b"".join(b"%d = {}\n" % n for n in range(100)), "1 to 99 bombs, not 100"),
    ],
    ids=range(9),
)
def test_a_bad_deck_is_named_and_changes_nothing(desk, file, cause):
    desk.type("red, blue")
    answer = Site(data=desk.data).kiosk.post("/fuse/box/deck.toml", data=file, content_type="application/octet-stream")
    assert answer.status_code == 400
    assert re.search(cause, answer.json["html"])
    assert desk.stored == {1: ("red, blue", 2, False)}


def test_a_deck_that_does_not_fit_adds_nothing(desk):
    desk.editor.add([KNOWN[0]] * 80)
    assert (refused(desk.editor.add, KNOWN), len(desk.stored)) == ("box_full", 80)


def test_a_game_takes_enough_cards(desk):
    desk.save()
    with pytest.raises(RefusalError, match="deck_too_small"):
        GAMES["fuse"].load(desk.data).lobby.setup({"way": "referee", "deck": "box"}, [1])


def test_format_1_opens_whole(tmp_path):
    with closing(sqlite3.connect(tmp_path / BOX_FILE)) as db:
        db.executescript((FIXTURES / "fuse-box-1.sql").read_text())
    bomb, fuse = Box(tmp_path).cards()
    assert (bomb.card.dice, bomb.spaces, bomb.picture.shape) == ("red, blue", (0.4 + 0.3j, 0.6 + 0.3j), (2, 3, 3))
    assert (fuse.name, fuse.card) == ("fuse red", None)
    desk = Desk(tmp_path)
    assert desk.editor.contents()["bombs"][0]["spaces"] == [(0.4, pytest.approx(0.45)), (0.6, pytest.approx(0.45))]
    assert desk.editor.add(KNOWN) == 25  # which migrates it
    assert Box(tmp_path).cards() == [bomb, fuse]


@pytest.mark.parametrize(
    ("damage", "cause"), [("PRAGMA user_version = 9", "newer"), ("UPDATE cards SET png = x'00'", "damaged")]
)
def test_a_file_that_cannot_be_used_is_named_and_kept(desk, damage, cause):
    desk.save()
    with closing(sqlite3.connect(desk.data / BOX_FILE)) as db, db:
        db.execute(damage)
    before = (desk.data / BOX_FILE).read_bytes()
    with pytest.raises(InputError, match=f"{BOX_FILE}.*{cause}") as raised:
        Box(desk.data).cards()
    assert isinstance(raised.value, DamagedError) == (cause == "damaged")  # only that one may be put aside
    assert (desk.data / BOX_FILE).read_bytes() == before
