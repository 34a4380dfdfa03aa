"""Fifty phones, and ten thousand games. Run it on a machine that is doing nothing else."""

import asyncio
import sys
import time
from bisect import bisect
from random import Random
from statistics import median, quantiles

import pytest

from companion.games.registry import GAMES
from companion.storage.journal import JOURNAL_FILE
from tests.accept.crowd import Screen
from tests.support.kills import OPTIONS, stored
from tests.support.server import Server
from tests.support.years import journal_of

pytestmark = pytest.mark.accept
SEATED, STEADY, STORMING, STALLED = 5, 20, 20, 5
MOVES, QUIET_S = 80, 0.25
LANGUAGES = "en", "de"


class Players:
    """Five, who play one game over and over."""

    def __init__(self, server, data, name):
        self.server, self.data, self.name, self.rng, self.match = server, data, name, Random(0), None
        self.seats = {seat: server.join() for seat in range(1, SEATED + 1)}
        for seat, cookie in self.seats.items():
            assert server.tap(cookie, "arrive", name=f"Player {seat}", sit=True) == 200

    def _start(self):
        shown, cookie = {"match": self.match.id if self.match else 0}, self.seats[1]
        options = OPTIONS[self.name] | ({"suits": [*"HSDC", "out"]} if self.name == "explosiv" else {})
        self.server.tap(cookie, "lobby", **shown)
        assert self.server.tap(cookie, "start", **shown, game=self.name, options=options) == 200
        self.match = stored(self.data)

    def move(self):
        """Returns when it was sent, unless a new game was due instead."""
        if not (match := self.match) or match.status.is_over:
            return self._start()
        game, state = match.game, match.state
        move = game.bots.random_move(state, self.rng)
        cookie = next(cookie for seat, cookie in self.seats.items() if game.controls.may_tap(state, move, seat))
        self.match, sent = match.play(move), time.perf_counter()
        assert (
            self.server.tap(cookie, "play", match=match.id, turn=game.rules.status(state).turn, move=move.model_dump())
            == 200
        )
        return sent


async def delays(players, screens, onlookers, count):
    """For each move, made at a quiet table, the seconds until the last screen has changed."""

    async def settled():
        match, deadline = players.match, time.perf_counter() + 10
        mark = f'data-match=\\"{match.id}\\" data-turn=\\"{match.status.turn}\\"'.encode()
        await asyncio.sleep(QUIET_S)
        while not (
            all(mark in screen.page[:200] for screen in screens)
            and len({screen.page for screen in onlookers}) <= len(LANGUAGES)
            and max(screen.changes[-1] for screen in screens) < time.perf_counter() - QUIET_S
        ):
            assert time.perf_counter() < deadline, "a screen was left behind"
            await asyncio.sleep(0.02)

    found = []
    while len(found) < count:
        if b'role=\\"timer' in screens[0].page:  # a clock redraws each second, so move just after that
            before, deadline = screens[0].page, time.perf_counter() + 1.1
            while screens[0].page == before and time.perf_counter() < deadline:
                await asyncio.sleep(0.02)
            await settled()
        sent = await asyncio.to_thread(players.move)
        await settled()
        if sent and (changed := [screen.changes for screen in screens if screen.changes[-1] > sent]):
            found.append(max(changes[bisect(changes, sent)] for changes in changed) - sent)
    return found


async def evening(players, server, data):
    """First with the kiosk alone, and then with the crowd."""

    async def played(screens, onlookers, count):
        began = time.perf_counter()
        found = await delays(players, screens, onlookers, count)
        scenes = [t for t in map(float, (data / "scenes.log").read_text().split()) if t > began]
        return found, len(scenes) / (time.perf_counter() - began)

    cookies = [*players.seats.values(), *(server.join() for _ in range(STEADY + STORMING + STALLED))]
    phones = [Screen(server.port, "/phone/stream", cookie, LANGUAGES[n % 2]) for n, cookie in enumerate(cookies)]
    kiosk, reading = Screen(server.port, "/kiosk/stream", "", "en"), phones[:-STALLED]
    async with asyncio.TaskGroup() as group:
        tasks = [group.create_task(kiosk.watch())]
        _, usual_pace = await played([kiosk], [], MOVES // 2)
        stalled, rng = [phone.stall() for phone in phones[-STALLED:]], Random(1)
        tasks += [group.create_task(phone.watch()) for phone in reading[:-STORMING]]
        tasks += [group.create_task(phone.storm(rng)) for phone in reading[-STORMING:]]
        found, pace = await played([kiosk, *reading], reading[SEATED:], MOVES)
        for task in tasks:
            task.cancel()
    for line in stalled:
        line.close()
    return found, usual_pace, pace, sum(phone.connections for phone in reading)


@pytest.mark.parametrize("name", GAMES)
def test_fifty_phones_see_a_move_within_100_ms_and_the_camera_keeps_its_pace(tmp_path, name):
    with Server(tmp_path, program=[sys.executable, "-m", "tests.accept.paced"]) as server:
        found, usual_pace, pace, connections = asyncio.run(evening(Players(server, tmp_path, name), server, tmp_path))
    p95 = 1000 * quantiles(found, n=20)[-1]
    print(f"{name}: median {1000 * median(found):.0f} ms, p95 {p95:.0f} ms, with {connections} connections made")
    print(f"{pace:.1f} scenes a second, and {usual_pace:.1f} with the kiosk alone")
    assert connections > 10 * STORMING
    assert p95 < 100
    assert pace > 0.9 * usual_pace


def test_ten_thousand_games_leave_start_up_and_history_as_quick_as_a_hundred(tmp_path):
    pages = "", "?game=fuse", "?player=Anna", "?game=explosiv&player=Ben", "/3", "/3/replay?step=2"
    starts, histories = ({100: [], 10_000: []} for _ in range(2))
    for games in starts:
        journal_of(tmp_path / str(games) / JOURNAL_FILE, games)
    for games in [*starts] * 9:  # in turns, so that both meet the same machine
        began = time.perf_counter()
        with Server(tmp_path / str(games), "--camera", "none") as server:
            assert server.request("/healthz")[0] == 200
            starts[games].append(time.perf_counter() - began)
            for _ in range(5):
                began = time.perf_counter()
                assert {server.request(f"/kiosk/history{page}")[0] for page in pages} == {200}
                histories[games].append((time.perf_counter() - began) / len(pages))
    ratios = []
    for what, times in ("start-up", starts), ("a page of history", histories):
        few, many = map(median, times.values())
        ratios.append(many / few)
        print(f"{what}: {1000 * few:.1f} ms with 100 games, {1000 * many:.1f} ms with 10,000")
    assert max(ratios) < 1.2
