"""FUSE on the simulated table, through the real recogniser."""

import pytest

from companion.games.fuse.bots import coach
from companion.games.fuse.camera import prints, simulated
from companion.games.fuse.camera.loads import foot
from companion.games.fuse.rules import moves as m
from tests.support.mouse import Mouse
from vision.render.layout import BAG_AT, FUSE_CARD, MILLIMETRE

ROLLING = 700 + 690j


def begun(players, seed=0, way="referee", level="training"):
    mouse = Mouse("fuse", {"way": way, "level": level}, players, seed)
    mouse.tap(m.Begin())
    return mouse


def draw(mouse):
    dice = [mouse.drag(mouse.pieces("bag")[0], ROLLING + 130 * n, 0.4) for n in range(mouse.state.to_draw)]
    mouse.wait(1.2)
    return dice


def place_of(mouse, card, space):
    at = next(piece["at"] for piece in mouse.pieces() if piece["name"] == prints.bomb_name(card))
    marks = [at + MILLIMETRE * (z - FUSE_CARD / 2) for z in prints.bomb_card(card, mouse.state.setup.bombs[card], 1)[1]]
    return foot(mouse.state.bomb(card), marks, space)


@pytest.mark.parametrize("players", [1, 3, 4, 5])
def test_the_deal_is_seen_as_it_lies(players):
    mouse = begun(players)
    places = {piece["name"]: piece["at"] for piece in mouse.pieces("bomb")}
    rows = [mouse.state.centre, *mouse.state.hands.values()]
    middles = [sum(places[prints.bomb_name(card)] for card in row) / len(row) for row in rows]
    assert middles[0] == simulated.CENTRE
    assert set(middles[1:]) == set(simulated.SEATS[players])


def test_dice_are_drawn_placed_and_thrown_again_until_a_bomb_is_defused_and_replaced():
    mouse = begun(2, seed=3)
    while not mouse.state.defused:
        dice = draw(mouse)
        assert sorted(mouse.state.turn.roll) == sorted(die["name"] for die in dice)
        for die in dice:
            if home := next(mouse.state.homes(die["name"]), None):
                mouse.drag(die, place_of(mouse, *home))
                assert mouse.told(m.Placed)[-1].die == die["name"]
            else:
                again = mouse.drag(die, die["at"], 2.4, face_up=False)
                assert mouse.told(m.Unused)[-1].die == again["name"]
                mouse.drag(again, BAG_AT, 0.6)
    (defused,) = mouse.state.defused
    (card,) = (piece for piece in mouse.pieces() if piece["name"] == prints.bomb_name(defused.card))
    in_the_bag = len(mouse.pieces("bag"))
    mouse.drag(card, BAG_AT + 300j)
    assert len(mouse.pieces("bag")) == in_the_bag + len(mouse.state.bomb(defused.card).spaces)
    taken = mouse.state.centre[0]
    mouse.drag(next(piece for piece in mouse.pieces() if piece["name"] == prints.bomb_name(taken)), card["at"])
    assert taken in mouse.state.hands[defused.player]
    assert not mouse.told(m.Flagged)

    loads = mouse.state.loads
    mouse.lay_out(seed=4)  # as after a restart
    assert mouse.state.loads == loads


def test_without_cards_there_is_only_the_bag():
    mouse = begun(2, way="no_cards")
    assert len(mouse.pieces()) == len(mouse.pieces("bag")) == 25
    dice = draw(mouse)
    assert sorted(mouse.state.turn.roll) == sorted(die["name"] for die in dice)


def test_a_first_game_is_laid_out_with_easy_bombs_and_one_fuse_card():
    mouse = begun(2, level="first")
    state = mouse.state
    assert {state.setup.bombs[card].points for card in (*state.loads, *state.centre)} == {1, 2}
    deck = [piece for piece in mouse.pieces() if piece["at"] == simulated.DECK]
    assert (len(deck), coach.lesson(state)) == (2, "roll")
    draw(mouse)
    assert coach.lesson(mouse.state) == "place"
