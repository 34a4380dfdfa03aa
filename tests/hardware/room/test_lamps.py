import errno
import socket
from contextlib import ExitStack
from copy import deepcopy
from itertools import pairwise
from random import Random

import pytest

from companion.storage.room import LOANS_FILE, Loans
from hardware.panel import FLASH_S, TUNES, Cue, Panel
from hardware.room import lighting
from hardware.room.lamp import REPAINT_S, Lamp
from hardware.room.lighting import AMBER, BLUE, EMBERS, GREEN, RED, WHITE, Lighting
from hardware.room.moment import Moment
from hardware.room.receiver import RETRY_S
from tests.support.parlour import Parlour
from tests.support.receivers import EVENING, FakeWled, closed_port, silent_port

BUSY = 503, {}, b'{"error": 3}'


@pytest.fixture
def lit(parlour):
    """With a lamp entered and tested, and a fuse burning."""
    parlour.enter_lamps()
    parlour.after(6, 0.5)
    parlour.build("DSHC").after(2, 0.5)
    parlour.lamp.requests.clear()
    return parlour


def colours(lamp):
    return [tuple(change["seg"][0]["col"][0]) for _, change in lamp.changes if change["seg"][0]["fx"] == 0]


def explode(parlour):
    while not parlour.party.bomb.ending:
        parlour.move(parlour.kiosk, "wait")


def test_the_test_shows_four_colours_and_leaves_the_lamp_as_it_was(parlour):
    parlour.enter_lamps(f" HTTP://{parlour.lamp.address}/#Colors ,")
    assert parlour.statuses("wled") == ["testing"]
    parlour.after(6)
    assert (colours(parlour.lamp), parlour.statuses("wled")) == ([BLUE, AMBER, RED, GREEN], ["passed"])
    assert (parlour.lamp.state, parlour.lamp.broadcasts) == (EVENING, 0)
    parlour.lamp.requests.clear()
    parlour.after(60, 5)
    assert parlour.lamp.requests == []


def test_the_room_reddens_as_the_fuse_burns_explodes_and_returns(lit):
    greens = []
    while lit.party.bomb.fuse > 1:
        red, green, _ = lit.lamp.colour
        assert red == 255
        greens.append(green)
        lit.move(lit.kiosk, "wait")
        lit.after(0.5, 0.5)
    assert (greens[0], greens[-1] < 60, greens) == (AMBER[1], True, sorted({*greens}, reverse=True))
    lit.lamp.requests.clear()
    lit.after(3)
    assert set(colours(lit.lamp)) == {RED, EMBERS}
    lit.lamp.requests.clear()
    explode(lit)
    lit.after(9)
    assert (colours(lit.lamp)[0], colours(lit.lamp)[-2:], lit.lamp.state) == (WHITE, [RED, EMBERS], EVENING)


def test_a_win_is_a_party_and_quiet_mode_only_fades(lit):
    def win():
        for wire, tool in enumerate("DSHC", 1):
            assert lit.move(lit.kiosk, "cut", wire=wire, tool=tool).status_code == 200
            lit.after(0.5, 0.5)
        lit.after(9, 0.25)
        assert lit.lamp.state == EVENING

    win()
    assert len(set(colours(lit.lamp))) == 4
    lit.tap(lit.kiosk, "quiet", on=True)
    lit.tap(lit.kiosk, "lobby")
    lit.lamp.requests.clear()
    lit.build("DSHC")
    win()
    assert [colour for colour in colours(lit.lamp) if colour[0] < 255] == [GREEN] == colours(lit.lamp)[-1:]
    assert min(change["tt"] for _, change in lit.lamp.changes) >= 15


@pytest.mark.parametrize("slowness", [0, 0.3])
def test_no_second_holds_more_than_three_changes_whatever_happens(tmp_path, slowness):
    rng, now, shown = Random(1), [0.0], Lighting()
    with FakeWled(lambda: now[0]) as fake:
        fake.before_a_change = lambda: now.append(now.pop() + rng.choice([0, slowness]))
        lamp = Lamp(fake.address, lambda t: shown.look(t), Loans(tmp_path), lambda: now[0])
        for number in range(300):
            now[0] += 0.05
            mood = rng.choice(["idle", "burning", "urgent", "exploded"])
            cue = Cue(rng.choice(list(TUNES)), number)
            shown = shown.after(Moment(Panel(mood, rng.random(), cue=cue), "a game", 1), now[0])
            lamp.step()
    times = [t for t, _ in fake.changes]
    assert len(times) > 20
    assert min(later - earlier for earlier, later in pairwise(times)) >= FLASH_S > 1 / 3


def test_every_step_of_a_show_lasts_long_enough_to_be_sent():
    shows = *lighting.SHOWS.values(), *lighting.QUIET_SHOWS.values(), lighting.HEARTBEAT, lighting.TEST
    assert min(seconds for show in shows for _, seconds in show) > FLASH_S


@pytest.mark.parametrize(
    "end",
    [
        lambda lit: lit.move(lit.kiosk, "abandon"),
        lambda lit: lit.kiosk.post("/room/wled/off", json={}),
        lambda lit: lit.enter_lamps(""),
        lambda lit: lit.after(lighting.LEFT_ALONE_S, lighting.LEFT_ALONE_S),
        lambda lit: explode(lit) or lit.after() or (lit.move(lit.anna, "disclose") and lit.after(8, 4)),
    ],
    ids=["abandoned", "switched off", "removed", "left alone", "lost"],
)
def test_the_lamp_returns(lit, end):
    assert lit.lamp.colour == AMBER
    end(lit)
    lit.after(1, 0.5)
    assert (lit.lamp.state, Loans(lit.data).get(lit.lamp.address)) == (EVENING, None)


def test_a_pause_gives_the_light_back_and_an_undone_explosion_ends_its_show(parlour):
    parlour.enter_lamps()
    parlour.build("DSHC", variants=["sand_timer"]).after(6, 0.5)
    assert parlour.tap(parlour.kiosk, "pause").status_code == 200
    parlour.after(0.5)
    assert parlour.lamp.state == EVENING
    while not parlour.party.bomb.ending:
        parlour.move(parlour.kiosk, "cut", wire=1, tool="H")
    parlour.after(0.5)
    assert parlour.lamp.colour == WHITE
    assert parlour.tap(parlour.kiosk, "revise", step=parlour.party.last_step()).status_code == 200
    parlour.after(0.5)
    assert parlour.lamp.state == EVENING


@pytest.mark.parametrize("own", [{"on": False}, {"pl": 20, "ps": -1}, {"ps": -1}])
def test_a_lamp_that_was_off_or_in_a_playlist_is_so_again(parlour, own):
    parlour.lamp.state.update(own)
    parlour.enter_lamps()
    parlour.after()
    assert (parlour.lamp.colour, parlour.lamp.state["pl"]) == (BLUE, -1)
    parlour.after(6, 0.5)
    assert parlour.lamp.state == EVENING | own


def test_what_its_owner_dims_or_switches_off_in_a_game_stays_so(lit):
    lit.lamp.change({"on": False, "bri": 9})
    explode(lit)
    lit.after(9, 0.5)
    assert lit.lamp.state == EVENING | {"on": False, "bri": 9}


@pytest.mark.parametrize("is_changed", [False, True])
def test_after_a_pulled_plug_the_next_start_gives_it_back_unless_its_owner_has(lit, tmp_path_factory, step, is_changed):
    copy, painted = tmp_path_factory.mktemp("copy"), deepcopy(lit.lamp.state)
    for name in "room.toml", LOANS_FILE:
        (copy / name).write_bytes((lit.data / name).read_bytes())
    lit.enter_lamps("")
    lit.lamp.state = painted
    if is_changed:
        lit.lamp.change({"seg": [{"id": id_, "col": [[0, 0, 255]]} for id_ in (0, 2)]})
    expected = deepcopy(lit.lamp.state) if is_changed else EVENING
    with ExitStack() as stack:
        Parlour(copy, stack, step).after()
        assert (lit.lamp.state, Loans(copy).get(lit.lamp.address)) == (expected, None)


def test_a_lamp_that_was_away_catches_up_and_is_given_back_late(lit):
    lit.lamp.answer = BUSY
    lit.move(lit.kiosk, "wait")
    lit.after(RETRY_S - 1)
    assert (lit.statuses("wled"), len(lit.lamp.requests)) == (["busy"], 1)
    lit.lamp.answer = None
    lit.after(2)
    assert (lit.statuses("wled"), lit.lamp.colour[1] < AMBER[1]) == (["answers"], True)

    lit.lamp.state = deepcopy(EVENING) | {"ps": 1}  # it has restarted
    lit.after(REPAINT_S + 1, 1)
    assert lit.lamp.colour[0] == 255

    lit.lamp.answer = BUSY
    lit.move(lit.kiosk, "abandon")
    lit.after(20, 1)
    lit.lamp.answer = None
    lit.after(RETRY_S + 1, 1)
    assert lit.lamp.state == EVENING


def test_a_garbled_or_unwritable_note_of_loans_stops_nothing(tmp_path, stack, step, caplog):
    (tmp_path / LOANS_FILE).write_text("{")
    (tmp_path / f".{LOANS_FILE}.part").mkdir()
    parlour = Parlour(tmp_path, stack, step)
    parlour.enter_lamps()
    parlour.after(6, 0.5)
    assert (len(colours(parlour.lamp)), parlour.lamp.state) == (4, EVENING)
    assert ("cannot be read" in caplog.text, "cannot be written" in caplog.text) == (True, True)


def test_a_failed_test_names_its_cause_and_follows_no_redirect(parlour, stack, mosquitto, impatient):
    def lamp(*answer):
        fake = stack.enter_context(FakeWled())
        fake.answer = answer
        return fake.address

    causes = [
        (stack.enter_context(closed_port()), "refused"),
        (mosquitto.address, "hung_up"),
        (lamp(200, {}, b"<html>A printer</html>"), "not_wled"),
        (lamp(200, {}, b'{"on": true, "seg": []}'), "not_wled"),
        (lamp(302, {"Location": f"http://{parlour.lamp.address}/json/state"}, b""), "not_wled"),
        (lamp(*BUSY), "busy"),
    ]
    parlour.enter_lamps(" ".join(address for address, _ in causes))
    parlour.after()
    assert (parlour.statuses("wled"), parlour.lamp.requests) == ([cause for _, cause in causes], [])
    parlour.enter_lamps(stack.enter_context(silent_port())[0])
    with impatient():
        parlour.after()
    assert parlour.statuses("wled") == ["no_answer"]


@pytest.mark.parametrize(
    ("error", "cause"),
    [(socket.gaierror(socket.EAI_NONAME, "unknown"), "unknown_name"), (OSError(errno.EHOSTUNREACH, "far"), "no_route")],
)
def test_what_only_a_real_network_says_is_named_too(parlour, monkeypatch, error, cause):
    def fail(*_):
        raise error

    monkeypatch.setattr(socket, "getaddrinfo", fail)
    parlour.enter_lamps()
    parlour.enter_broker(parlour.lamp.address)
    parlour.after()
    assert parlour.statuses("wled") == parlour.statuses("mqtt") == [cause]
