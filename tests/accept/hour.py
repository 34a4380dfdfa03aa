"""Runs the whole server on one film of a bomb, again and again, on the film's clock. Prints its memory after each.

Memory is the sum of each process's resident set (RSS), so a library that they share counts twice.
"""

import json
import os
import sys
import threading
import time
import uuid
from contextlib import suppress
from http.client import HTTPConnection
from itertools import islice
from pathlib import Path
from queue import Queue

import companion.cli.main  # noqa: F401 (all that `companion serve` loads)
from companion.app.assembly import running
from companion.app.service import Service
from companion.core.records import PI
from companion.storage.settings import Settings
from vision.camera.films import film
from vision.camera.frames import Frame


def status(process):
    lines = (process / "status").read_text().splitlines()
    return {name: value.strip() for name, _, value in (line.partition(":") for line in lines)}


def family(pid):
    """The status of a process, and of all that it has started."""
    found = [status(Path(f"/proc/{pid}"))]
    for process in Path("/proc").glob("[0-9]*"):
        with suppress(OSError):  # it has ended meanwhile
            if status(process)["PPid"] == str(pid):
                found += family(process.name)
    return found


def memory():
    statuses = family(os.getpid())
    now, peak = (sum(int(each[name].split()[0]) for each in statuses) * 1024 / 10**6 for name in ("VmRSS", "VmHWM"))
    return {"now": now, "peak": peak, "processes": len(statuses)}


def watch_page(port, path, token):
    connection = HTTPConnection("127.0.0.1", port)
    connection.request("GET", path, headers={"Cookie": f"seat={token}"})
    stream = connection.getresponse()
    assert stream.status == 200
    threading.Thread(target=lambda: all(iter(stream.readline, b"")), daemon=True).start()


def play(path, data, seconds):
    now, frames, seen, see = [0.0], Queue(), threading.Semaphore(0), Service.see
    time.monotonic = lambda: now[0]
    Service.see = lambda *args: (see(*args), seen.release())

    def tap(token, kind, **fields):
        view = service.view(token)
        body = {"id": uuid.uuid4().hex, "match": view["match"], "turn": view["turn"], "type": kind} | fields
        assert service.tap(token, body) is None

    def camera():
        while (frame := frames.get()) is not None:
            yield Frame.of(frame)

    def roll(shots):
        began = now[0]
        for number, (t, frame) in enumerate(shots):
            now[0] = began + t + 0.1
            frames.put(frame)
            assert seen.acquire(timeout=60)
            if number == 10:
                tap(None, "play", move={"type": "begin"})

    with running(Settings(port=0), data, camera) as table:
        service = table.service
        tokens = [service.join(service.view(None)["code"]) for _ in range(4)]
        for number, token in enumerate(tokens):
            tap(token, "arrive", name=f"Player {number}", sit=True)
            watch_page(table.port, "/phone/stream", token)
        watch_page(table.port, "/kiosk/stream", "")
        # The film's code is a person's, so the bot sits for a bomb of its own. Its process then stays.
        tap(None, "start", game="defuse", options={"expert": PI})
        roll(islice(film(path, threads=1), 20))
        tap(None, "play", move={"type": "abandon"})
        tap(None, "lobby")
        while now[0] < seconds:
            tap(None, "start", game="defuse", options={"expert": 1, "dealer": "expert"})
            tap(tokens[0], "play", move={"type": "code", "suits": list("DSHC")})
            roll(film(path, threads=1))  # as `serve` plays it
            view = service.view(None)
            if not (ending := view["game"]["ending"]):
                print(view, file=sys.stderr)
                tap(None, "play", move={"type": "abandon"})
            print(json.dumps({"t": now[0], "outcome": ending and ending["outcome"]} | memory()), flush=True)
            tap(None, "lobby")
        frames.put(None)


if __name__ == "__main__":
    play(Path(sys.argv[1]), Path(sys.argv[2]), float(sys.argv[3]))
