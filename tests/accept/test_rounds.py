"""Whole rounds of Explosiv on film, each with an illegal card and a forced discard."""

import json
import subprocess
from contextlib import closing
from functools import cache

import pytest

from companion.storage.taught import TAUGHT_FILE, Taught
from tests.support.bombs import faults
from tests.support.boxes import BOXES, printed, teach_box
from tests.support.rounds import DISTURBANCES, random_round
from tests.support.server import COMMAND
from vision.render.film import Look, save
from vision.training import sheets

pytestmark = pytest.mark.accept

# seed, suits, cards, surface, the camera's turn, disturbances
FILMS = [
    (201, "HS", "anglo_poker", "felt", 0, DISTURBANCES),
    (202, "HSDC", "rheinland", "wood", 180, DISTURBANCES),
    (203, "HD", "printed", "stone", 90, ()),
    (204, "HCSD", "printed", "wood", 0, DISTURBANCES),
    (205, "HS", "full_bleed", "felt", 180, ()),
    (206, "HDC", "banded", "wood", 0, ()),
    (207, "HSDC", "noir", "stone", 0, DISTURBANCES),
]


def shoot(seed, suits, cards, surface, degrees, disturbances, folder):
    """Returns the round, and the flags that it is watched with. Real explosive cards are left to the camera."""
    acted = random_round(seed, suits, disturbances, real_heads=cards not in sheets.HELD_OUT)
    if cards in sheets.HELD_OUT:
        deck, flags = cache(lambda card: sheets.side(cards, card).image), ["--explosives", str(acted.pluses)[1:-1]]
    elif cards in BOXES:
        deck, flags = BOXES[cards], ["--deck", "box", "--data", folder]
        with closing(Taught(folder / TAUGHT_FILE)) as taught:
            teach_box(taught, deck)
    else:
        deck, flags = printed, ["--deck", "printed"]
    size = (1080, 1920) if degrees % 180 == 90 else (1920, 1080)
    save(acted.film, Look(seed, deck, surface, degrees, 0.92, size=size), folder / "film.mp4")
    return acted, ["--game", "explosiv", "--suits", suits, *flags]


@pytest.mark.parametrize("film", FILMS, ids=lambda film: "-".join(map(str, film[:5])))
def test_every_card_and_no_other_within_a_second(film, tmp_path):
    acted, flags = shoot(*film, tmp_path)
    watched = subprocess.check_output([*COMMAND, "watch", tmp_path / "film.mp4", *flags, "--json"])
    lines = [json.loads(line) for line in watched.splitlines()]
    (tmp_path / "film.mp4").unlink()
    assert faults(acted, lines) == []
    assert not any("question" in line for line in lines)
    delays = [got["t"] - want["t"] for want, got in zip(acted.moves, (x for x in lines if "move" in x), strict=True)]
    print(f"{len(delays)} moves, verdicts after {min(delays):.1f} to {max(delays):.1f} s")
