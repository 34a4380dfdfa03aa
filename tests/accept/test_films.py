"""Whole level 4 bombs, filmed with decks that training never saw."""

import json
import subprocess
from functools import cache

import pytest

from tests.support.bombs import DISTURBANCES, faults, random_bomb
from tests.support.server import COMMAND
from vision.render.film import Look, save
from vision.training import sheets

pytestmark = pytest.mark.accept

# seed, deck, surface, the camera's turn, disturbances
FILMS = [
    (101, "anglo_poker", "felt", 0, ()),
    (102, "rheinland", "wood", 180, ("hands",)),
    (103, "tigullio", "stone", 90, ("nudge",)),
    (104, "anglo_poker", "wood", 270, ("bump",)),
    (105, "rheinland", "felt", 12, ("dim",)),
    (106, "tigullio", "checks", 172, ("at_once",)),
    (107, "anglo_poker", "print", 200, ("peek", "late_draws")),
    (108, "rheinland", "stripes", 90, DISTURBANCES),
    (109, "tigullio", "wood", 185, DISTURBANCES),
]


def shoot(seed, deck, surface, degrees, disturbances, path):
    players = random_bomb(seed, 4, disturbances)
    size = (1080, 1920) if degrees % 180 == 90 else (1920, 1080)
    zoom = 0.92 if degrees % 90 == 0 else 0.8
    save(
        players.film,
        Look(seed, cache(lambda card: sheets.side(deck, card).image), surface, degrees, zoom, size=size),
        path,
    )
    return players


@pytest.mark.parametrize("film", FILMS, ids=lambda film: "-".join(map(str, (*film[:4], *film[4]))))
def test_every_move_and_no_other_within_a_second(film, tmp_path):
    assert film[1] in sheets.HELD_OUT
    players = shoot(*film, tmp_path / "film.mp4")
    command = [*COMMAND, "watch", tmp_path / "film.mp4", "--game", "defuse", "--level", "4", "--code", players.code]
    lines = [json.loads(line) for line in subprocess.check_output([*command, "--json"]).splitlines()]
    (tmp_path / "film.mp4").unlink()
    assert faults(players, lines) == []
    delays = [got["t"] - want["t"] for want, got in zip(players.moves, (x for x in lines if "move" in x), strict=True)]
    print(f"{len(delays)} moves, {players.ending['outcome']}, verdicts after {min(delays):.1f} to {max(delays):.1f} s")
