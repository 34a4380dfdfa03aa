"""Bomb Busters on the simulated table, through the real recogniser."""

import pytest

from companion.games.bomb_busters.camera.simulated import STANDS
from companion.games.bomb_busters.rules import moves as m
from companion.games.bomb_busters.rules.setup import FIRST_GAME
from tests.support.mouse import Mouse


def hand(mouse, player):
    owners = mouse.state.setup.owners
    middles = dict(zip(STANDS[len(owners)], owners, strict=True))
    standing = (tile for tile in mouse.pieces("tile") if tile["is_standing"] and "." not in tile["name"])
    return [tile for tile in standing if middles[min(middles, key=lambda at: abs(at - tile["at"]))] == player]


def in_front(tile):
    return tile["at"] + (-165j if tile["y"] > 540 else 165j)


def mark(mouse, tile):
    name = tile["name"].replace("tile", "token")
    mouse.drag(
        min((t for t in mouse.pieces() if t["name"] == name), key=lambda t: abs(t["y"] - 540)), in_front(tile), 2
    )


@pytest.mark.parametrize("players", [2, 5])
def test_the_opening_a_cut_and_a_miss(players):
    mouse = Mouse("bomb-busters", {"way": "box", "number": 8, "captain": 1}, players, seed=players)
    assert len(mouse.pieces("tile")) == sum(mouse.state.setup.counts)
    mouse.tap(m.Begin(counts=mouse.state.setup.counts))
    for player in mouse.state.setup.players:
        mark(mouse, hand(mouse, player)[player])
    assert not mouse.state.opening

    pairs = ((own, other) for own in hand(mouse, 1)[2:] for other in hand(mouse, 2)[3:] if own["name"] == other["name"])
    for tile in (pair := next(pairs))[::-1]:
        mouse.drag(tile, in_front(tile), face_up=False)
    mouse.wait(1.2)  # for a second stand, whose place is only presumed
    value = pair[0]["name"].split()[1]
    assert [(cut.player, cut.value) for cut in mouse.told(m.Cut)] == [(1, value), (2, value)]

    mark(mouse, hand(mouse, 1)[-1])
    assert [miss.player for miss in mouse.told(m.Missed)] == [2]

    mouse.lay_out(seed=9)  # as after a restart
    assert sum(tile["is_standing"] for tile in mouse.pieces("tile")) == sum(mouse.state.left.values())
    assert (len(mouse.state.cut), mouse.state.misses, mouse.referee.question) == (2, 1, None)


@pytest.mark.accept
@pytest.mark.parametrize("players", [2, 3, 4, 5])
def test_the_first_game_with_its_short_stands(players):
    mouse = Mouse("bomb-busters", {"way": "box", "number": FIRST_GAME, "captain": 1}, players, seed=players)
    mouse.tap(m.Begin(counts=mouse.state.setup.counts))
    for player in mouse.state.setup.players:
        mark(mouse, hand(mouse, player)[0])
    mouse.wait(1.2)
    mark(mouse, hand(mouse, 2)[-1])
    mouse.wait(1.2)
    assert [miss.player for miss in mouse.told(m.Missed)] == [1]
    while not (bomb := mouse.state).outcome:
        own = hand(mouse, bomb.active)
        theirs = (tile for mate in bomb.mates(bomb.active) for tile in hand(mouse, mate))
        twins = (tile for tile in theirs if tile["name"] == own[0]["name"])
        twin = next(twins, None)
        cut = [twin, own[0]] if twin else [tile for tile in own if tile["name"] == own[0]["name"]]
        for tile in cut:
            mouse.drag(tile, in_front(tile), face_up=False)
        mouse.wait(1.2)
        assert len(mouse.state.cut) == len(bomb.cut) + len(cut)
        assert mouse.state.left == {player: len(hand(mouse, player)) for player in bomb.left}
    assert (bomb.outcome, bomb.misses) == ("defused", 1)
