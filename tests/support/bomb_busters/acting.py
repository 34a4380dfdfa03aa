"""People play a mission with real tiles: where each piece and hand is at each moment, in millimetres."""

import cmath
import math
from dataclasses import dataclass
from random import Random

from companion.core import simulation
from companion.games.bomb_busters.rules import moves as m
from companion.games.registry import GAMES
from tests.support.bomb_busters.team import peeking
from tests.support.fuse.acting import REACH_S, Hand
from vision.scene import TOKENS

CONFIRMED = 1  # seconds of film
WIDTH, PITCH, IN_FRONT = 15, 16.5, 44
# Clockwise: the middle of each stand, and the way to its owner.
NEAR, FAR = [(135 + 240j, 1j), (-135 + 240j, 1j)], [(-135 - 240j, -1j), (135 - 240j, -1j)]
SEATINGS = {
    4: [[*NEAR, *FAR], [(240j, 1j), (-430, -1), (-240j, -1j), (430, 1)]],
    5: [[(240j, 1j), (-430, -1), *FAR, (430, 1)], [*NEAR, (-430, -1), *FAR]],
}


@dataclass(eq=False)
class Thing:
    """A piece as the camera names it, or a standing tile's "back"."""

    name: str
    at: complex
    down: complex
    since: float = -1
    until: float = math.inf
    wire: str = "7"


class Mission:
    def __init__(self, seed, players, number=8, turns=math.inf, misses=0.15):
        self.seed, self.rng, self.t = seed, Random(seed), CONFIRMED + 1
        self.match = simulation.dealt(GAMES["bomb-busters"].load(None), players, self.rng, {"number": number})
        self.things, self.hands, self.actions, self.moves = [], [], [], []
        self._lay_out()
        while not self.match.state.outcome and len(self.actions) < turns:
            self._act(peeking(self.match.state, self.rng, misses))

    def _near(self, at, by):
        return at + complex(self.rng.gauss(0, by), self.rng.gauss(0, by))

    def _askew(self, way, degrees):
        return way * cmath.rect(1, math.radians(self.rng.gauss(0, degrees)))

    def _lay_out(self):
        rng, bomb = self.rng, self.match.state
        seating = (
            SEATINGS[len(bomb.stands)][0] if len(bomb.setup.players) < 4 else rng.choice(SEATINGS[len(bomb.stands)])
        )
        first = rng.choice([0, 2]) if len(bomb.setup.players) < 4 else rng.randrange(len(seating))
        self.stands = [(self._near(at, 6), self._askew(way, 4)) for at, way in seating[first:] + seating[:first]]
        self._standing = {at: self._add("back", self._slot(at), self.stands[at[0]][1]) for at in bomb.places()}
        heap = [complex(19 * (n % 7 - 3), 26 * (n // 7 - 1.5)) for n in range(26)]
        self._spare = [
            self._add(name, self._near(at, 1), self._askew(1j, 8)) for name, at in zip(TOKENS * 2, heap, strict=True)
        ]
        self._marks = {}

    def _slot(self, place):
        (middle, way), count = self.stands[place[0]], len(self.match.state.stands[place[0]])
        return middle + way * -1j * PITCH * (place[1] - (count - 1) / 2)

    def _add(self, name, at, down, since=-1, wire="7"):
        self.things.append(thing := Thing(name, at, down, since, wire=wire))
        return thing

    def _carry(self, stand, start, end):
        """Returns when it is lifted, and when it is laid."""
        lifted, (middle, way) = self.t + REACH_S, self.stands[stand]
        laid, shoulder = lifted + self.rng.uniform(0.4, 0.9), self._near(middle + way * 380, 50)
        path = [(self.t, shoulder), (lifted, start), (laid, end), (laid + 0.2, end), (laid + 0.2 + REACH_S, shoulder)]
        self.hands.append(Hand(stand, path, (shoulder - end) / abs(shoulder - end)))
        self.t = laid + self.rng.uniform(0.1, 0.8)
        return lifted, laid

    def _in_front(self, place, by):
        return self._near(self._slot(place), 1.0) - self.stands[place[0]][1] * by

    def _token(self, place, value):
        at, way = self._in_front(place, self.rng.uniform(28, 45)), self.stands[place[0]][1]
        spare = next((token for token in self._spare if token.name == f"token {value}"), None)
        lifted, laid = self._carry(place[0], spare.at if spare else 0, at)
        if spare:
            self._spare.remove(spare)
            spare.until = lifted
        self._marks[place] = self._add(f"token {value}", at, self._askew(way, 10), laid), spare

    def _cut(self, place, value):
        way = self.stands[place[0]][1]
        if place in self._marks:  # its token goes back to the heap, or is pushed out of the way
            (token, spare), back = self._marks.pop(place), self.rng.random() < 0.6
            at = spare.at if back and spare else self._in_front(place, IN_FRONT + 39)
            token.until, laid = self._carry(place[0], token.at, at)
            self._spare += [self._add(token.name, at, self._askew(token.down, 10), laid)] * bool(back and spare)
        at = self._in_front(place, self.rng.gauss(IN_FRONT, 2))
        self._standing[place].until, laid = self._carry(place[0], self._slot(place), at)
        self._add(f"tile {value}", at, self._askew(way, 1.5), laid, self.match.state.tile(place).wire)

    def _act(self, move):
        self.t += self.rng.uniform(1, 3)
        if isinstance(move, m.Aim):  # a finger rests at the wire
            at, stand = self._in_front(move.targets[0], 25), move.own[0][0]
            self._carry(stand, at, at)
        self.match = self.match.play(move)
        for event in self.match.steps[-1].events:
            if isinstance(event, m.Token):
                self._token(event.place, event.value)
            elif isinstance(event, m.Cut):
                self._cut(event.place, event.value)
        self.actions.append(self.t)
        self.moves += self._told(move, self.match.steps[-1].events)

    def _told(self, move, events):
        """As `companion watch` tells it, once the last hand has let go."""
        cuts = [event for event in events if isinstance(event, m.Cut) and event.value != "red"]
        cuts.sort(key=lambda cut: cut.player != move.player)
        lines = [{"move": "cut", "value": cut.value, "player": cut.player} for cut in cuts]
        lines += [{"move": "miss", "player": event.player} for event in events if isinstance(event, m.Missed)]
        laid = max(thing.since for thing in self.things if thing.name != "tile red")
        return [line | {"t": round(laid + 0.2, 2)} for line in lines]

    def at(self, t):
        things = [thing for thing in self.things if thing.since <= t < thing.until]
        return things, [hand for hand in self.hands if hand.since < t < hand.until]
