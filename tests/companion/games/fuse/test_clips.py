"""A few seconds of film, through the real recogniser. Whole games are in `make accept`."""

import cv2
import numpy as np
import pytest

from companion.games.fuse.camera import prints
from companion.games.fuse.rules import moves as m
from tests.support.fuse.acting import FUSES, Game
from tests.support.fuse.filming import Camera
from tests.support.fuse.watching import settled, watch
from vision.read.mats.mat import NoMats
from vision.track.tracker import Tracker


@pytest.mark.parametrize(("seed", "players", "style"), [(34, 2, "pips"), (36, 5, "numerals")])
def test_half_a_minute_of_play(seed, players, style):
    game = Game(seed, players, think=0.5, slips=3, until=28)
    camera = Camera(game, seed, style)
    watched = watch(game, camera, fps=4, until=game.t + 8)
    assert watched.defused == sorted((card, player) for _, card, player in game.defusals) != []
    assert watched.ship.loads == game.ship.loads
    assert (sorted(watched.ship.centre, key=str), watched.ship.fuses) == (
        sorted(game.ship.centre, key=str),
        game.ship.fuses,
    )
    assert max(watched.delays(camera)) <= 1
    assert watched.false_alarms == []
    assert [unused.die for _, unused in watched.told(m.Unused)] == [die for _, die in game.unused] != []


@pytest.fixture(scope="module")
def table():
    """Late in a game, with nobody's hand over it."""
    game = Game(33, 4, think=1, until=60)
    game.hands = []
    return game, Camera(game, 33).frame(game.t + 9)


def cards(scene):
    return {piece.card: piece.taken for piece in scene.pieces if piece.card.startswith("bomb")}


def test_every_card_is_known_under_its_dice_and_so_are_the_spaces_that_are_taken(table):
    game, frame = table
    ship = game.ship
    taken = {
        c: tuple(bool(ship.loads.get(c, [0] * 6)[s]) for s in ship.bomb(c).ground)
        for c in (*ship.loads, *ship.on_offer)
    }
    assert sum(map(sum, taken.values())) > 5
    assert cards(settled(prints.coded(game.bombs), frame)) == {
        prints.bomb_name(card): spaces for card, spaces in taken.items()
    }


@pytest.mark.parametrize(
    "change",
    [
        lambda frame: np.roll(frame, (9, -14), (0, 1)),
        lambda frame: cv2.convertScaleAbs(frame, alpha=0.55),
        lambda frame: (frame * np.interp(range(1920), (900, 960), (0.6, 1))[:, None]).astype(np.uint8),
    ],
    ids=["a bump", "a dimmer", "a shadow"],
)
def test_no_card_goes_and_no_die_comes_with(table, change):
    game, frame = table
    deck = prints.coded(game.bombs)
    tracker = Tracker(sought=lambda: deck)
    *_, before = (tracker.look(frame, look / 10) for look in range(8))
    *_, after = (tracker.look(change(frame), 1 + look / 10) for look in range(10))
    assert cards(after) == cards(before)
    assert sorted((die.colour, die.value) for die in after.dice) == sorted(
        (die.colour, die.value) for die in before.dice
    )


@pytest.mark.parametrize("signs", [("1", "2"), ("4", "5"), ("5", "6"), ("3", "6"), ("red", "green")])
def test_a_fuse_card_is_seen_on_top_of_the_last(signs):
    game = Game(33, 2, until=0)
    for sign, since in zip(signs, (0, 3), strict=True):
        game._lay(prints.fuse_name(sign), FUSES, 1, since)
    game._reach(1, [(2.95, FUSES), (3, FUSES)])  # too briefly to be searched
    deck = prints.coded(game.bombs)
    tracker, camera = Tracker(sought=lambda: deck), Camera(game, 33)
    *_, scene = (tracker.look(camera.frame(look / 10), look / 10) for look in range(40))
    assert list(prints.named(scene.pieces)[1]) == [signs[1]]


@pytest.mark.parametrize("bare_s", [0, 2.4])
@pytest.mark.parametrize(("old", "new"), [(14, 10), (32, 7), (1, 34)])
def test_a_card_is_not_taken_for_a_like_one_that_lay_exactly_there(old, new, bare_s):
    game = Game(33, 2, until=0)
    del game.cards[1:]
    game._lay(prints.bomb_name(old), FUSES, 1).until = 2
    game._lay(prints.bomb_name(new), FUSES, 1, 2 + bare_s)
    for t in 2, 2 + bare_s:
        game._reach(1, [(t - 0.2, FUSES - 30j), (t + 0.2, FUSES - 30j)])
    deck = prints.coded(game.bombs)
    tracker, camera = Tracker(sought=lambda: deck), Camera(game, 33)
    scenes = [tracker.look(camera.frame(look / 5), look / 5) for look in range(32)]
    assert list(prints.named(scenes[-1].pieces)[0]) == [new]
    assert not any(old in prints.named(scene.pieces)[0] for scene in scenes[16:])


def test_a_printed_numeral_that_was_taken_for_a_die_is_dropped_once_its_card_is_found(monkeypatch):
    monkeypatch.setattr("vision.read.dice.WARINESS", -4)  # or it is not taken for one
    game = Game(7001, 1, until=0)
    frame = Camera(game, 7001).frame(0)
    deck, late = prints.coded(game.bombs), NoMats()
    tracker = Tracker(sought=lambda: late)
    *_, before = (tracker.look(frame, look / 10) for look in range(8))
    late.find = deck.find
    *_, after = (tracker.look(frame, 1 + look) for look in range(40))  # nothing stirs, so the sweep must find them
    assert len(before.dice) > len(after.dice) == 0
    assert len(after.pieces) == 9
