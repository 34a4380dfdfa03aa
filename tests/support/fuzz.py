"""Random requests to every route, from every kind of device, in the middle of random games."""

import re
from collections import Counter
from dataclasses import replace
from random import Random
from unittest import mock
from urllib.parse import quote

import numpy as np

from companion.games.defuse.rules.moves import Code
from companion.table import taps
from tests.companion.games.bomb_busters.test_secrecy import otherwise
from tests.companion.games.test_conformance import OPTIONS
from tests.support.site import Site
from vision.camera.framing import Framing
from vision.camera.simulated import SimulatedTable
from vision.scene import Scene
from vision.track.viewfinder import Shot

NUMBERS = [0, 1, 1, 2, 2, 3, 4, 5, 8, 12, -1, -2, 99, 2**31, 2**64, -(2**64)]
WORDS = ["", "1", "2", "S", "H", "5H", "KS", "AS", "red", "yellow", "red 3", "bomb 1", "prop", "defuse", "fuse", "back"]
WORDS += ["dice", "explosiv-H", "..", "%s", "{{ 1 }}", "<script>", "\0", "\n", "²", "ß" * 300, "9" * 5000, "\ud800"]
JUNK = [*NUMBERS, *WORDS, None, True, 0.5, 1e308, float("nan"), float("inf"), [], {}, [[]], {"type": {}}]
BOX_CHANGES = [
    {"type": "bomb", "dice": "red 3", "points": 1, "spaces": [[0, 0]]},
    {"type": "fuse", "sign": "red"},
    {"type": "remove", "name": "bomb 1"},
]
OWN_LEVEL = {"number": -1, "own": {"wires": 4, "copies": 1, "explodes_on": 3, "fuse": 9, "seconds": 60}}
LIKELY = {"build": "prop", "number": "1", "batches": "1"}  # chance alone would seldom find these
KEYS = "code", "game", "player", "before", "step", "dice", "picture"


def like(schema, rng, root=None):
    """A value of the right shape, which the rules must then judge."""
    root = root or schema
    if "$ref" in schema:
        return like(root["$defs"][schema["$ref"].split("/")[-1]], rng, root)
    if choices := schema.get("oneOf") or schema.get("anyOf"):
        return like(rng.choice(choices), rng, root)
    if "const" in schema or "enum" in schema:
        return rng.choice(schema.get("enum") or [schema["const"]])
    if fields := schema.get("properties"):
        wanted = [key for key in fields if key in (*schema.get("required", ()), "type") or rng.random() < 0.5]
        return {key: like(fields[key], rng, root) for key in wanted}
    if schema.get("type") == "array":
        items = schema.get("prefixItems") or [schema.get("items", {})] * rng.randrange(4)
        return [like(item, rng, root) for item in items]
    return rng.choice({"integer": NUMBERS, "string": WORDS, "boolean": [True, False]}.get(schema.get("type"), JUNK))


def spoilt(value, rng):
    if isinstance(value, dict) and value and rng.random() < 0.9:
        key = rng.choice(list(value))
        return value | {key: spoilt(value[key], rng)}
    if isinstance(value, list | tuple) and value and rng.random() < 0.8:
        at = rng.randrange(len(value))
        return [*value[:at], *[spoilt(value[at], rng)] * rng.randrange(3), *value[at + 1 :]]
    return rng.choice({int: NUMBERS, str: WORDS}.get(type(value), JUNK) if rng.random() < 0.7 else JUNK)


def other_code(match):
    bomb = match.state
    cut, rest = bomb.code[: bomb.wire - 1], bomb.code[bomb.wire - 1 :]
    code = Code(suits=(*cut, *rest[1:], *rest[:1]))
    steps = (replace(s, move=code, events=(code,)) if isinstance(s.move, Code) else s for s in match.steps)
    return replace(match, state=replace(bomb, code=code.suits), steps=tuple(steps))


class Fuzz:
    def __init__(self, data, name, seed):
        self.name, self.rng, self.site = name, Random(seed), Site(data=data)
        self.service, self.referee = self.site.service, self.site.party.table.referee
        self.site.app.config["DOCTOR"] = mock.Mock(wraps=self.site.diagnostics, shut_down=None)  # even on a Pi
        self.site.app.testing = True  # so that a failure shows its cause
        self.service._may_simulate = SimulatedTable() if seed % 2 else None
        self.service.feed = None if seed % 2 else self
        self.clients = [self.site.kiosk, self.site.anna, self.site.ben, self.site.phone(), self.site.stranger()]
        self.routes = sorted(self.site.app.url_map.iter_rules(), key=str)
        self.moves = self.referee.games[name].rules.moves.validate_python.__self__.json_schema()
        self.taps = taps.TAPS.json_schema()
        self.reached, self.compared = Counter(), 0

    shot = Shot(np.zeros((90, 160, 3), np.uint8), Scene(0, (160, 90), ()), Framing())

    def picture(self):
        return repr(self.referee.match and self.referee.match.state).encode()  # a camera may see anything

    def _offered(self):
        return self.service.view(None)["offers"][self.name]["options"]

    def _options(self):
        return self._offered() | self.rng.choice([{}, *(o for o in OPTIONS[self.name] if not o.get("bots"))])

    def play_on(self):
        rng, match = self.rng, self.referee.match
        self.site.app.config["RATE_LIMIT"]._wrong.clear()
        if self.service.feed:
            self.service.see(Scene(self.site.party.now, (160, 90), ()))
        if not match:
            # The first is played in the usual way, which has the secrets.
            options = self._options() if self.referee.last else self._offered()
            self.site.tap(self.site.kiosk, "start", game=self.name, options=options)
        elif not match.status.is_over:
            self.service._unasked(lambda: self.referee.play(match.game.bots.random_move(match.state, rng), "test"))
        elif rng.random() < 0.3:
            self.site.tap(self.site.kiosk, "lobby")

    def _tap(self):
        rng, match, view = self.rng, self.referee.match, self.service.view(None)
        move = like(self.moves, rng)
        if match and not match.status.is_over and rng.random() < 0.4:
            move = spoilt(match.game.bots.random_move(match.state, rng).model_dump(), rng)
        step = rng.randint(0, match.made) if match else 0
        plays = [{"type": "play", "move": move}] * 4 + [
            {"type": "revise", "step": step, "move": m} for m in (move, None)
        ]
        start = {"type": "start", "game": self.name, "options": spoilt(self._options(), rng)}
        tap = rng.choice([*(plays if match else [start] * 4), like(self.taps, rng)])
        tap |= {"id": str(rng.random()), "match": view["match"], "turn": view["turn"]}
        return spoilt(tap, rng) if rng.random() < 0.1 else tap

    def _request(self, route):
        rng = self.rng

        def part(found):
            if names := re.match(r"<any\((.*)\)", found[0]):
                return rng.choice(names[1].split(", "))
            if (likely := LIKELY.get(found[0].strip("<>").rpartition(":")[2])) and rng.random() < 0.8:
                return likely
            return quote(str(rng.choice(NUMBERS if found[0].startswith("<int") else WORDS)), errors="replace")

        query = {key: str(rng.choice(JUNK)).encode(errors="replace") for key in rng.sample(KEYS, rng.randrange(3))}
        headers = {"Accept-Language": rng.choice(["de", "en", "*", ";q=x", "de;q=9,,"])}
        request = {"path": re.sub(r"<.*?>", part, route.rule), "query_string": query, "headers": headers}
        if "POST" not in route.methods:
            return request
        bodies = {
            "screens.tap": self._tap,
            "defuse.forecast": lambda: spoilt(self._options() | OWN_LEVEL, rng),
            "camera.cards": lambda: spoilt({"card": 1, "x": 9, "y": 9, "degrees": 0, "face_up": True}, rng),
            "fuse.change": lambda: spoilt(rng.choice(BOX_CHANGES), rng),
        }
        return request | {"method": "POST", "json": bodies.get(route.endpoint, lambda: rng.choice(JUNK))()}

    def _answer(self, client, request):
        with client.open(**request) as response:
            is_stream = response.mimetype == "text/event-stream"
            return response.status_code, next(response.iter_encoded()) if is_stream else response.data

    def _twin(self, client):
        """The game with other secrets, if there are some that this device must not see."""
        match, cookie = self.referee.match, client.get_cookie("seat")
        seat, keepers = self.service.view(cookie and cookie.value)["me"], self.referee.keepers()
        if keepers and self.name == "defuse" and seat not in keepers and match.state.code:
            return other_code(match)
        if keepers and self.name == "bomb-busters" and match.setup.pi_deals and not match.state.assist:
            return otherwise(match, seat, self.rng)
        return None

    def attempt(self):
        tap = next(route for route in self.routes if route.endpoint == "screens.tap")
        route, client = self.rng.choice([tap, self.rng.choice(self.routes)]), self.rng.choice(self.clients)
        request, match = self._request(route), self.referee.last
        status, body = self._answer(client, request)
        assert status < 500, request
        self.reached[route.endpoint] += status < 400
        # What a move reveals is the rules' affair. The checks' page tells of the disk, which changes by itself.
        if not (request.get("method") and status == 200) and (twin := self._twin(client)):
            self.service.queue.change(lambda: setattr(self.referee, "last", twin))
            self.site.party.table._outcomes.clear()
            again = self._answer(client, request)
            assert self.referee.last is twin, request
            self.service.queue.change(lambda: setattr(self.referee, "last", match))
            assert again == (status, body) or (again[0] == status and "doctor" in route.endpoint), request
            self.compared += 1

    def run(self, requests):
        for _ in range(requests // 3):
            self.play_on()
            for _ in range(3):
                self.attempt()
        return self
