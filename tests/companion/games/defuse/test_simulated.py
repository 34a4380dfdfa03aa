"""The simulated wires are the code, for those who may see it."""

import numpy as np
import pytest

from tests.support.site import Site
from vision.camera.simulated import SimulatedTable


def simulated(code):
    site = Site()
    site.service.expect(False, SimulatedTable())
    site.make_host(1)
    site.make_host(2)
    return site.build(code, number=2)


def wires(client):
    return sorted(client.get("/simulator/cards").json["cards"], key=lambda card: card["id"])[:5]


def names(client):
    return [wire["name"] for wire in wires(client)]


def turn_up(client):
    for wire in wires(client):
        drop = {"card": wire["id"], "face_up": True} | {key: wire[key] for key in ("x", "y", "degrees")}
        assert client.post("/simulator/cards", json=drop).status_code == 200


def test_only_the_expert_sees_an_uncut_wire_and_the_referee_sees_no_change():
    site = simulated("DSDCH")
    before = site.service.simulated.frame().copy(), wires(site.kiosk), wires(site.ben)
    assert names(site.anna) == ["BACK"] * 5
    turn_up(site.anna)
    assert names(site.anna) == ["AD", "AS", "2D", "AC", "AH"]
    assert np.array_equal(site.service.simulated.frame(), before[0])
    assert (wires(site.kiosk), wires(site.ben)) == before[1:]


@pytest.mark.parametrize("who", ["kiosk", "ben"])
def test_a_host_who_turns_them_over_learns_nothing(who):
    seen = []
    for code in "DSDCH", "HHCSS":
        client = getattr(simulated(code), who)
        turn_up(client)
        seen.append(wires(client))
    assert seen[0] == seen[1]
    assert {(wire["name"], wire["is_locked"]) for wire in seen[0]} == {("BACK", True)}


def test_a_wire_turns_up_for_all_when_it_is_cut_and_the_rest_when_the_code_is_shown():
    site = simulated("DSDCH")
    site.move(site.kiosk, "cut", wire=1, tool="D")
    site.move(site.kiosk, "cut", wire=2, tool="H")
    site.move(site.kiosk, "abandon")
    assert names(site.kiosk) == ["AD", "BACK", "BACK", "BACK", "BACK"]
    site.move(site.kiosk, "disclose")
    assert names(site.ben) == ["AD", "AS", "2D", "AC", "AH"]
