"""Bomb Busters' later missions: against the sheet, in a real browser, and played by bots."""

import json
import os
import subprocess
from pathlib import Path
from random import Random

import pytest
from playwright.sync_api import expect

from companion.games.bomb_busters.bots import random_play
from companion.games.bomb_busters.files.missions import shipped
from companion.games.bomb_busters.rules import limits
from companion.games.bomb_busters.rules import moves as m
from tests.accept.given import COMPANION, SHARED
from tests.companion.games.bomb_busters.test_every_mission import LATER, ONE_OF_EACH
from tests.support.bomb_busters import fingers
from tests.support.room import outside

pytestmark = pytest.mark.accept

NAMES = "Maximiliane", "Ben", "Carla", "Dan", "Eve"
PICTURES = Path(os.environ.get("PICTURES", "build/campaign"))


def test_the_missions_are_those_of_the_sheet():
    sheet = json.loads((SHARED / "rules/later-missions.json").read_text())
    assert [row["mission"] for row in sheet] == list(LATER)
    for row in sheet:
        number = row["mission"]
        assert shipped()[number].fewest_players == row["min_players"]
        for players, wires in (4, row), (2, row["two_players"] or row):
            mission = shipped()[number].played_by(players)
            red = [0, 0] if number == 54 else wires["red"]  # its script has the reds
            assert ([mission.red.used, mission.red.shown], [mission.yellow.used, mission.yellow.shown]) == (
                red,
                wires["yellow"],
            )
            assert all(any(name.startswith(kind) for name in mission.mechanisms) for kind in row["mechanisms"])


def next_move(bomb, rng):
    move = random_play.move(bomb, rng)
    if isinstance(move, m.CutAlone) and not move.is_a_pair:  # its button stands for the first of those wires
        wires = limits.solos(bomb, move.player)[bomb.tile(move.own).value]
        return move.model_copy(update={"own": wires[0]})
    return move


@pytest.mark.parametrize("way", ["phones", "box"])
@pytest.mark.parametrize("number", ONE_OF_EACH)
def test_a_mission_of_each_mechanism_is_played_by_touch(room, monkeypatch, number, way):
    """It leaves a picture of each kind of screen."""
    monkeypatch.setattr(random_play, "_equipment", lambda bomb, rng: ())
    room.serve()
    service, rng, pictured = room.table.service, Random(number), set()
    service._table._rng, referee = Random(number), service._table.referee
    kiosk = room.open("/kiosk", locale="de")
    phones = {n: room.phone(name, locale="de") for n, name in enumerate(NAMES[: 3 if way == "phones" else 5], 1)}
    kiosk.click("[name=game][value=bomb-busters]")
    kiosk.click(f".squad [name=way][value={way}]")
    kiosk.click("[data-open=campaign]")
    kiosk.click(f"#campaign [value='{number}']")
    kiosk.click("#campaign .main")
    expect(kiosk.locator("#briefing, .fetching, .rack").first).to_be_visible()
    while not (bomb := referee.match.state).outcome:
        move = next_move(bomb, rng)
        if isinstance(move, m.Chime):
            service.queue.ask(lambda move=move: referee.play(move, "clock"))
            continue
        player = getattr(move, "player", None) or bomb.active
        needs_a_phone = way == "phones" or any(each.has_secrets for each in bomb.mechanisms)
        page = phones[player] if needs_a_phone else kiosk
        for screen in kiosk, page:
            expect(screen.locator(".screen")).to_have_attribute("data-turn", str(bomb.actions))
        if (kind := getattr(move, "about", move.type)) not in pictured:
            pictured.add(kind)
            name = f"{number}-{way}-{len(pictured):02}-{kind}"
            kiosk.screenshot(path=PICTURES / f"{name}-kiosk.png")
            if page is not kiosk:
                page.screenshot(path=PICTURES / f"{name}-phone.png", full_page=True)
            assert (outside(kiosk), page.evaluate("document.documentElement.scrollWidth <= innerWidth")) == ([], True)
        fingers.make(page, move, bomb)
    expect(kiosk.locator("#ending")).to_have_attribute("data-outcome", bomb.outcome)
    kiosk.screenshot(path=PICTURES / f"{number}-{way}-ending-kiosk.png")


def test_four_bots_win_half_of_their_games():
    rates = []
    for number in LATER:
        options = "--mission", str(number), "--players", "4", "--games", "20", "--seed", "2026", "--json"
        line = subprocess.check_output([COMPANION, "simulate", "bomb-busters", *options])
        rates.append(json.loads(line)["rate"])
        print(number, rates[-1])
    assert sum(rates) / len(rates) >= 0.5
