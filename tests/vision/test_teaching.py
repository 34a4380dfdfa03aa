import sqlite3
from contextlib import closing

import numpy as np
import pytest

from companion.storage.taught import MOST_FROM_PLAY, Taught
from companion.tools.data_check import check
from errors import InputError
from tests.support.places import FIXTURES
from tests.support.teaching import casino_deck, dutch_deck, photo, suit_laid_out, teach_deck, tried
from tests.support.throws import laid_out
from vision.read.corrections import NOTHING
from vision.read.photos import read_photo
from vision.render import marks, pips
from vision.render.dice import Make, plain_make
from vision.render.film import NEAR, Film, Look, frames
from vision.render.layout import CARD_WIDTH, Card
from vision.render.table import own_deck
from vision.scene import RANKS, SUITS, SURE
from vision.teach.examples import PLAY
from vision.teach.lessons import cards_shown, dice_shown
from vision.track.tracker import Tracker

COURTS = [rank + suit for rank in "JQK" for suit in SUITS]


@pytest.fixture(scope="module")
def dutch(tmp_path_factory):
    path = tmp_path_factory.mktemp("taught") / "taught.sqlite"
    with closing(Taught(path)) as taught:
        teach_deck(taught, dutch_deck)
    with closing(Taught(path)) as reopened:
        yield reopened


def test_a_taught_deck_is_read_on_other_tables(dutch):
    assert tried(dutch_deck, [1], cards=COURTS)["right"] <= 6
    assert tried(dutch_deck, [1], dutch.memory, COURTS) == {"cards": 12, "right": 12, "wrong": 0}


def test_another_deck_is_read_as_before(dutch):
    assert tried(own_deck, [2], dutch.memory) == {"cards": 32, "right": 32, "wrong": 0}


@pytest.mark.parametrize("degrees", [0, 180, 20])
def test_cards_are_named_by_their_order_from_any_side(degrees):
    shown = cards_shown(suit_laid_out("H", dutch_deck, degrees), "H", CARD_WIDTH, NOTHING)
    assert {card.name for card in shown if not card.known} == {"QH", "KH"}
    assert sorted(card.name for card in shown) == sorted(rank + "H" for rank in RANKS)


@pytest.mark.parametrize("ranks", [RANKS[:12], ("A", "3", "2", *RANKS[3:]), RANKS[1:] + RANKS[:1]], ids=str)
def test_a_suit_that_is_short_or_out_of_order_is_not_named(ranks):
    shown = cards_shown(suit_laid_out("S", own_deck, ranks=ranks), "S", CARD_WIDTH, NOTHING)
    assert [card.name for card in shown] == [None] * len(ranks)


def test_dice_with_an_emblem_for_their_six_are_taught():
    def mark(value):
        return marks.centred_mark(pips.star(), 0.7) if value == 6 else marks.pips(value)

    makes, taught = [plain_make(colour, mark) for colour in ("red", "black", "white")], Taught()
    sixes = laid_out([(6, make) for make in makes * 3], seed=2)
    assert sum(die.value == 6 for die in read_photo(sixes).dice) < 5
    for value in range(1, 7):
        shown = dice_shown(laid_out([(value, make) for make in makes * 2], seed=1), str(value), taught.memory)
        taught.learn(str(value), ((die.name, die.glimpses[0]) for die in shown))
    assert [die.value for die in read_photo(sixes, taught.memory).dice] == [6] * 9
    others = laid_out([(value, makes[value % 3]) for value in range(1, 6)], seed=3)
    assert sorted(die.value for die in read_photo(others, taught.memory).dice) == [1, 2, 3, 4, 5]


def test_yellow_dice_under_an_orange_lamp_are_taught():
    make, taught = Make((20, 120, 245), (20, 20, 20), marks.pips), Taught()
    throw = laid_out([(value, make) for value in range(1, 7)], seed=2)
    assert {die.colour for die in read_photo(throw).dice} == {"other"}
    shown = dice_shown(laid_out([(value, make) for value in range(1, 6)], seed=1), "yellow", taught.memory)
    taught.learn("yellow", ((die.name, die.glimpses[0]) for die in shown))
    assert [die.colour for die in read_photo(throw, taught.memory).dice] == ["yellow"] * 6


def test_corrections_in_play_sow_doubt_first_and_convince_later():
    taught, image = Taught(), suit_laid_out("S", dutch_deck, ranks=["Q"])
    chances = []
    for game in range(4):
        (card,) = read_photo(image, taught.memory).cards
        chances.append(dict(card.readings).get("QS", 0))
        taught.learn(f"{PLAY}{game}", (("QS", glimpse) for glimpse in card.glimpses))
    assert chances == sorted(chances)
    assert chances[0] < 0.1 < SURE < chances[-1]


def test_only_the_newest_corrections_are_kept_and_no_lesson_goes_for_them():
    taught, glimpse = Taught(), np.random.default_rng(1).integers(0, 255, (40, 32, 3), np.uint8)
    for lesson, count in ("JOKER", 1), (f"{PLAY}1", 1), (f"{PLAY}2", MOST_FROM_PLAY):
        taught.learn(lesson, [("JOKER", glimpse)] * count)
    assert taught.lessons == {"JOKER", f"{PLAY}2"}


def test_format_1_opens(tmp_path):
    with closing(sqlite3.connect(tmp_path / "taught.sqlite")) as db:
        db.executescript((FIXTURES / "taught-1.sql").read_text())
    with closing(Taught(tmp_path / "taught.sqlite")) as taught:
        assert taught.lessons == {"S", "red", "play 1.9"}
        assert [card.card for card in read_photo(suit_laid_out("S", dutch_deck, ranks=["Q"]), taught.memory).cards] == [
            "QS"
        ]


@pytest.mark.parametrize(
    ("damage", "cause"),
    [
        ("PRAGMA user_version = 3", "a newer Bomb Companion"),
        ("INSERT INTO examples VALUES (1, 'S', 'rank', 'A', x'00ff')", "garbled"),
        ("DROP TABLE examples", "no such table"),
    ],
)
def test_a_file_that_cannot_be_used_is_named_and_kept(tmp_path, damage, cause):
    Taught(path := tmp_path / "taught.sqlite").close()
    with closing(sqlite3.connect(path)) as db:
        db.executescript(damage)
    before = path.read_bytes()
    with pytest.raises(InputError, match=f"taught.sqlite is .*{cause}"):
        check(tmp_path)
    assert path.read_bytes() == before


def test_a_deck_without_indices_is_taught_by_its_pictures_and_then_followed_beside_an_ordinary_card():
    taught = Taught()
    teach_deck(taught, casino_deck, SUITS[:3])
    assert taught.memory.prints is None
    teach_deck(taught, casino_deck, SUITS[3:])
    names = ["3C", "3D", "8H", "6S", "10D", "QH", "KC"]
    film = Film([Card(name, complex(300 + 200 * n, 400), 40 * n) for n, name in enumerate(names)])
    film.carry(5, NEAR, Card("8H", 900 + 750j, 10))
    look = Look(4, lambda name: own_deck(name) if name == "KC" else casino_deck(name), "wood")
    tracker = Tracker(lambda: taught.memory)
    *_, last = (tracker.look(frame, t) for t, frame in zip(film.times(), frames(film, look), strict=True))
    for cards in last.pieces, read_photo(photo(film.cards, look), taught.memory).cards:
        assert sorted(card.card for card in cards if card.confidence >= SURE) == sorted(names)
