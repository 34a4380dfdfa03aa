"""Plays all four games on the real server as fast as it can, and kills it at random moments."""

import http.client
import re
import threading
from collections import Counter
from contextlib import suppress
from itertools import cycle
from random import Random

from companion.core.match import Match
from companion.games.registry import GAMES
from companion.storage import database
from companion.storage.journal import FORMAT, game_ids, read_game
from companion.tools.data_check import check
from tests.support.server import Server

OPTIONS = {
    "defuse": {"expert": 1, "number": 4, "variants": ["sand_timer"]},
    "explosiv": {"suits": ["H", "S"], "games": 3},
    "fuse": {},
    "bomb-busters": {"number": 8, "captain": 1},
}


def stored(data, id_=None):
    games = database.read(data, FORMAT, lambda db: [read_game(db, id_) for id_ in ([id_] if id_ else game_ids(db, 1))])
    return next((Match.restore(game, GAMES[game.game].load(None)) for game in games), None)


def moves_of(match):
    return [step.move for step in match.steps]


class Players:
    """`match` is the game as far as the server has acknowledged it."""

    def __init__(self, data, seed):
        self.data, self.rng, self.match, self.acknowledged = data, Random(seed), None, Counter()
        with Server(data, "--camera", "none") as server:
            self.cookies = {1: server.join(), 2: server.join()}
            for player, name in (1, "Anna"), (2, "Ben"):
                assert server.tap(self.cookies[player], "arrive", name=name, sit=True) == 200

    def _tap(self, server, kind, player=1, **fields):
        match = self.match
        shown = {"match": match.id, "turn": match.status.turn} if match else {}
        return server.tap(self.cookies[player], kind, **shown, **fields)

    def _start(self, server, name):
        if self.match:
            self._tap(server, "play", move=self.match.game.rules.abandon().model_dump())
            self._tap(server, "lobby")
        assert self._tap(server, "start", game=name, options=OPTIONS[name]) == 200
        self.match = stored(self.data)

    def play(self, server, name):
        """Until the server dies."""
        while True:
            if not self.match or self.match.name != name or self.match.status.is_over:
                self._start(server, name)
            game, state = self.match.game, self.match.state
            move = game.bots.random_move(state, self.rng)
            for player in [player for player in self.cookies if game.controls.may_tap(state, move, player)][:1]:
                assert self._tap(server, "play", player, move=move.model_dump()) == 200
                self.match = self.match.play(move)
                self.acknowledged[name] += 1

    def check(self, server):
        """Only what was under way at the kill may have been added: one move, or the step to the next game."""
        before, now = self.match, stored(self.data)
        if before and before.id == now.id:
            assert moves_of(now)[: len(before.steps)] == moves_of(before)
            assert len(now.steps) <= len(before.steps) + 1
        elif before:
            old = stored(self.data, before.id)
            assert (now.id, moves_of(old)[: len(before.steps)]) == (before.id + 1, moves_of(before))
        page = server.request("/phone", cookie=self.cookies[2])[1]
        assert (int(re.search(r'data-match="(\d+)"', page)[1]), 'id="arrive"' in page) == (now.id if now else 0, False)
        if now and 'id="lobby"' not in page:
            assert f'data-turn="{now.status.turn}"' in page
        self.match = now


def survives_kills(data, kills, seed):
    """Returns the acknowledged moves of each game. A game lasts for two kills, so that it goes on after one."""
    players, names = Players(data, seed), cycle(name for name in GAMES for _ in range(1 + (kills > 4)))
    for kill in range(kills + 1):
        with Server(data, "--camera", "none") as server:
            players.check(server)
            if kill < kills:
                threading.Timer(players.rng.uniform(0.05, 2), server.process.kill).start()
                with suppress(OSError, http.client.HTTPException):
                    players.play(server, next(names))
    assert check(data).is_whole
    return players.acknowledged
