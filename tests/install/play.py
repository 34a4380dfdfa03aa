#!/usr/bin/env python3
"""`play PORT` joins the table on this machine, waits a bomb's fuse out, and prints what the pages said.

With `--look`, it only prints the history. It runs where only the product is installed.
"""

import json
import re
import sys
import time
import uuid
from contextlib import suppress
from urllib.request import HTTPCookieProcessor, ProxyHandler, Request, build_opener

phone = build_opener(ProxyHandler({}), HTTPCookieProcessor())


def get(path, body=None, language="en"):
    headers = {"Content-Type": "application/json", "Accept-Language": language}
    request = Request(f"http://127.0.0.1:{sys.argv[1]}{path}", body and json.dumps(body).encode(), headers)
    with phone.open(request, timeout=60) as response:
        return response.read().decode(errors="replace")


def tap(kind, **fields):
    get("/phone/tap", {"id": uuid.uuid4().hex, "type": kind, **fields})


def wait_for_the_table():
    for _ in range(240):
        with suppress(OSError):
            return get("/healthz")
        time.sleep(0.5)
    sys.exit("the table does not answer")


def play():
    lobby = {language: get("/kiosk", language=language) for language in ("en", "de")}
    files = {path: len(get(path)) for path in re.findall(r'"(/static/[^"]+)"', lobby["en"])}
    get("/join?code=" + "".join(re.search(r'"join-code">(\w{4}) (\w{4})<', lobby["en"]).groups()))
    tap("arrive", name="Anna", sit=True)
    tap("arrive", name="Ben")
    tap("start", game="defuse", options={"expert": 1})
    tap("play", match=1, move={"type": "begin"})
    turn = 0
    while "data-outcome" not in get("/kiosk"):
        tap("play", match=1, turn=turn, move={"type": "wait"})
        turn += 1
    return {"lobby": lobby, "files": files}


wait_for_the_table()
said = {} if "--look" in sys.argv else play()
print(json.dumps(said | {"games": json.loads(get("/history/games.json"))["games"]}))
