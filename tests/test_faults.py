"""The faults of docs/develop/faults.md that no game's or part's own tests try."""

import cmath
import re
import subprocess
from contextlib import ExitStack
from dataclasses import replace
from functools import cache, partial
from itertools import islice
from pathlib import Path
from random import Random

import cv2
import numpy as np
import pytest
from playwright.sync_api import expect

from companion.games.fuse.rules import moves as fuse_moves
from companion.games.registry import GAMES
from companion.table.referee import Referee
from companion.table.views import camera_view
from errors import UnreadableError
from hardware.panel import Panel
from tests.companion.games.bomb_busters import test_follower as busters
from tests.companion.games.explosiv.test_follower import Watched
from tests.companion.games.test_conformance import OPTIONS, parties, random_play
from tests.support.bomb_busters.filming import PRINTED
from tests.support.bomb_busters.team import begun, play_on
from tests.support.filmed import Filmed
from tests.support.fuse import bench as fuse
from tests.support.party import ANNA, BEN, KIOSK, Party
from tests.support.places import ROOT
from tests.support.room import Room
from vision.camera.sources import camera
from vision.render import tiles
from vision.render.cloth import cloth
from vision.render.layout import Card
from vision.render.stage import centre_of, lay, placing
from vision.render.table import draw_cards
from vision.scene import SURE
from vision.track.request import WIRE_TILES
from vision.track.tracker import Tracker

each_game = pytest.mark.parametrize("name", GAMES)


def test_the_manual_has_twenty_faults_and_each_of_their_tests_exists():
    rows = re.findall(r"(?m)^\| \d+ \|.*", (ROOT / "docs/develop/faults.md").read_text("utf-8"))
    written = "".join(path.read_text("utf-8") for path in (ROOT / "tests").rglob("test_*.py"))
    named = [set(re.findall(r"`(test_\w+)`", row)) for row in rows]
    assert (len(named), all(named)) == (20, True)
    assert set().union(*named) - set(re.findall(r"(?m)^def (test_\w+)", written)) == set()


# Whatever the game, a first move is made, then the camera is disturbed, and then a second move is made.
def two_moves_of_defuse():
    table = Filmed()
    table.players.cut("QD"), table.on()
    yield
    table.players.draw(), table.on(3), table.players.cut("3S")
    assert (table.on()["camera"], table.log) == ("ready", ["cut", "cut"])


def two_moves_of_explosiv():
    party = Watched()
    party.plays(("3H", 1))
    yield
    party.on(3), party.plays(("4S", 2))
    assert (party.calls, party.lines) == ([], ["3H", "4S", "", ""])


def two_moves_of_fuse():
    bench = fuse.Bench().throw("red 1", "blue 2", "black 3", "yellow 4").put(31, 0, "red 1").wait()
    yield
    bench.wait(3).put(31, 1, "blue 2").wait()
    assert (bench.ship.loads[31], bench.ship.rolled) == (("red 1", "blue 2", None, None), 4)
    assert (bench.notices, bench.ship.defused, bench.told(fuse_moves.Unused)) == ([], (), [])


def two_moves_of_bomb_busters():
    bench = busters.Bench()
    bench.tiles(7, 1, 4)
    yield
    bench.wait(20), bench.tiles(3, 2, 3), bench.wait(3)
    assert (bench.bomb.left, bench.bomb.misses, bench.calls) == ({1: 12, 2: 12, 3: 12, 4: 11}, 0, [])


TWO_MOVES = two_moves_of_defuse, two_moves_of_explosiv, two_moves_of_fuse, two_moves_of_bomb_busters


def disturbed(monkeypatch, moves, pose):
    """`pose` gives the turn and the shift with which the camera sees a piece."""
    see, playing = Referee.see, moves()

    def posed(piece, middle, way):
        turn, shift = pose()
        at, *marks = ((at - middle) * turn + middle + shift for at in (piece.at, *getattr(piece, "marks", ())))
        return replace(piece, at=at, **{way: getattr(piece, way) * turn}, **{"marks": tuple(marks)} if marks else {})

    def see_disturbed(referee, scene):
        middle = complex(*scene.size) / 2
        pieces = tuple(posed(piece, middle, "axis") for piece in scene.pieces)
        see(referee, replace(scene, pieces=pieces, dice=tuple(posed(die, middle, "edge") for die in scene.dice)))

    next(playing)
    monkeypatch.setattr(Referee, "see", see_disturbed)
    return list(playing)


@pytest.mark.parametrize("moves", TWO_MOVES)
def test_outlines_that_wobble_make_no_move_and_lose_none(monkeypatch, moves):
    rng = Random(0)
    disturbed(monkeypatch, moves, lambda: (1, complex(rng.uniform(-2, 2), rng.uniform(-2, 2))))


@pytest.mark.parametrize("moves", TWO_MOVES)
def test_play_goes_on_under_a_camera_that_was_knocked_askew(monkeypatch, moves):
    disturbed(monkeypatch, moves, lambda: (cmath.rect(1, 0.04), 60 - 30j))


@cache
def bare_table():
    return cloth(np.random.default_rng(5), 960, 720, "wood")


def a_card(shift=0):
    frame = bare_table().copy()
    draw_cards(frame, [Card("QD", 300 + 360j + shift)])
    return cv2.GaussianBlur(frame, (3, 3), 0.7)


def a_tile(shift=0):
    frame, tile = bare_table().copy(), tiles.named(PRINTED, "tile 7", 7)
    lay(frame, tile, placing(centre_of(tile), (300 + shift, 360), 0, 30 / PRINTED.width), 1.5)
    return cv2.GaussianBlur(frame, (3, 3), 0.7)


SIGHTS = pytest.mark.parametrize(
    ("tracker", "draw", "name"),
    [(Tracker, a_card, "QD"), (partial(Tracker, sought=lambda: WIRE_TILES), a_tile, "tile 7")],
)


@SIGHTS
def test_a_piece_that_is_slid_slowly_counts_only_where_it_stops(tracker, draw, name):
    tracker, shifts = tracker(), [0] * 5 + list(range(0, 120, 10)) + [120] * 6  # 50 pixels a second
    frames = {shift: draw(shift) for shift in set(shifts)}
    scenes = [tracker.look(frames[shift], number / 5) for number, shift in enumerate(shifts)]
    first, *places = (piece.at.real for scene in scenes for piece in scene.pieces if piece.card == name)
    assert {round((place - first) / 20) for place in places} == {0, 6}


@SIGHTS
def test_pieces_are_still_read_when_daylight_gives_way_to_a_warm_lamp(tracker, draw, name):
    tracker, day = tracker(), draw()
    lamp = (day * (0.35, 0.55, 0.75) * np.linspace(0.7, 1, 960)[:, None]).astype(np.uint8)
    scenes = [tracker.look(frame, number / 5) for number, frame in enumerate([day] * 6 + [lamp] * 8)]
    for scene in scenes[5], scenes[-1]:
        assert [piece.card for piece in scene.pieces if piece.confidence >= SURE] == [name]


def test_the_cameras_page_warns_of_darkness_and_glare():
    table, day, advice = Party().table, a_card(), []
    for frame in day, day // 5, cv2.circle(day.copy(), (700, 360), 130, (255, 255, 255), -1):
        table.referee.see(Tracker().look(frame, 0))
        advice.append({"too_dark", "glare"} & set(camera_view(table)["advice"]))
    assert advice == [set(), {"too_dark"}, {"glare"}]


def test_two_cuts_of_bomb_busters_that_show_at_once_both_count():
    bench = busters.Bench()
    watching, bench.referee = bench.referee, busters.Bench().referee
    bench.tiles(7, 1, 4), bench.tiles(3, 2, 3)
    bench.referee = watching
    bench.wait(2)
    assert (bench.bomb.cut, bench.bomb.active, bench.calls) == (("7", "7", "3", "3"), 3, [])


def test_a_correction_stands_while_the_camera_goes_on_misreading_a_tool():
    table = Filmed(readings={"QD": (("QH", 1),)})
    table.players.cut("QD", tidy=False), table.on()
    assert table.log == ["spark"]
    table.do(BEN, "revise", step=table.last_step(), move={"type": "cut", "wire": 1, "tool": "D"})
    table.players.draw(), table.players.cut("3S"), table.on(3)
    assert table.log == ["cut", "cut"]


def test_a_correction_stands_while_the_camera_goes_on_misreading_a_card_in_a_line():
    party = Watched(readings={"3H": (("8H", 1),)})
    party.plays(("3H", 1))
    assert party.lines[0] == "8H"
    party.do(BEN, "revise", step=party.last_step(), move={"type": "play", "card": "3H", "line": 1})
    party.on(3), party.plays(("4S", 1), ("5D", 2)), party.on(3)
    assert party.lines == ["3H 4S", "5D", "", ""]


def test_a_correction_stands_while_the_camera_goes_on_misreading_two_tiles():
    bench = busters.Bench()
    bench.tiles(7, 1, 4)
    bench.undo()
    bench.party.move(KIOSK, "dual_cut", value="1", mate=4)
    bench.wait(20), bench.tiles(3, 2, 3)
    assert bench.bomb.cut == ("1", "1", "3", "3")


@each_game
def test_an_undo_or_a_correction_plays_no_sound(name):
    party, rng = next(parties(name))
    referee, sounded = party.table.referee, 0
    for match in islice(random_play(party, rng), 25):
        if match.steps and match.is_a_new_turn(step := match.steps[-1]):
            cue = referee.panel().cue
            referee.revise(step.id, step.move, "test")
            referee.revise(next(filter(match.is_a_new_turn, reversed(referee.match.steps))).id, None, "test")
            assert referee.panel().cue == cue
            referee.play(step.move, "test")
            sounded += referee.panel().cue != cue
    assert sounded > 1


def test_an_undo_in_a_timed_mission_gives_the_time_back_and_play_goes_on():
    party = begun(Party(), number=0, minutes=5)
    play_on(party, 3).after(10)
    play_on(party, 1).after(40)
    party.do(ANNA, "revise", step=party.table.referee.match.steps[-1].id)
    party.after(30)
    assert party.view()["clock"] == {"seconds": 290, "paused": True}
    play_on(party, 1).after(5)
    assert party.view()["clock"] == {"seconds": 285, "paused": False}


@each_game
def test_in_every_way_to_play_the_lights_change_and_go_out_in_the_lobby(name):
    for party, rng in islice(parties(name), 1 + len(OPTIONS.get(name, ()))):
        moods = [party.table.referee.panel().mood for _ in random_play(party, rng)]
        assert moods[-1] in ("defused", "exploded", "idle")
        assert {"burning", "urgent"} & set(moods)
        party.do(KIOSK, "lobby")
        assert party.table.referee.panel() == Panel()


@pytest.mark.accept
def test_a_page_whose_line_died_unnoticed_says_so_and_catches_up_by_itself(browser, tmp_path):
    with ExitStack() as stack:
        room = Room(browser, tmp_path, stack)
        room.serve()
        kiosk = room.open("/kiosk")
        kiosk.add_init_script(
            "const Real = EventSource; EventSource = function (url) { return (window.line = new Real(url)); }"
        )
        kiosk.clock.install(time=0)
        kiosk.reload()
        kiosk.wait_for_function("line.readyState === 1")
        kiosk.clock.pause_at(3600)
        expect(kiosk.locator("#offline")).to_be_hidden()
        kiosk.evaluate("line.close()")  # which raises no event
        room.phone("Anna")
        assert kiosk.locator(".players > li").count() == 0
        kiosk.route("**/stream", (held := []).append)
        kiosk.clock.run_for(6000)
        expect(kiosk.locator("#offline")).to_be_visible()
        kiosk.unroute("**/stream")
        kiosk.clock.run_for(6000)
        expect(kiosk.locator(".players > li")).to_have_count(1)
        expect(kiosk.locator("#offline")).to_be_hidden()
        assert held


@each_game
def test_a_torn_last_write_costs_that_move_alone(tmp_path, name):
    party, rng = Party(tmp_path / "live"), Random(1)
    party.journal.flush = lambda: None  # the power fails before the log is moved into the main file
    party.do(KIOSK, "start", game=name, options=party.view()["offers"][name]["options"])
    log, playing = tmp_path / "live-wal", random_play(party, rng)
    *_, before = (next(playing) for _ in range(3))
    kept, after = log.stat().st_size, next(playing)
    database, whole = (tmp_path / "live").read_bytes(), log.read_bytes()
    assert party.journal._db.execute("PRAGMA synchronous").fetchone() == (2,)  # so earlier writes have reached the card

    def after_a_power_cut(left):
        (path := tmp_path / str(rng.random())).write_bytes(database)
        Path(f"{path}-wal").write_bytes(left)
        referee = Party(path).table.referee
        steps = referee.match.steps
        referee.play(referee.match.game.bots.random_move(referee.match.state, rng), "test")
        return steps

    assert after_a_power_cut(whole) == after.steps != before.steps
    for at in kept, kept + 10, (kept + len(whole)) // 2, len(whole) - 30:
        rest = len(whole) - at
        for left in whole[:at], whole[:at] + rng.randbytes(rest), whole[:at] + b"\xff" * 20 + whole[at + 20 :]:
            assert after_a_power_cut(left) == before.steps


def test_on_a_pi_the_venv_sees_the_systems_packages(tmp_path):
    for on_a_pi in "yes", "":
        command = "make", "--dry-run", "--file", ROOT / "Makefile", ".venv/bin/pip", f"ON_A_PI={on_a_pi}"
        steps = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, check=True).stdout
        assert ("venv --system-site-packages" in steps, "python3-lgpio" in steps) == (bool(on_a_pi),) * 2


def test_a_ribbon_camera_without_its_program_names_the_package(monkeypatch, tmp_path):
    monkeypatch.setenv("PATH", str(tmp_path))
    with pytest.raises(UnreadableError, match="apt install rpicam-apps"):
        next(camera("ribbon")())
