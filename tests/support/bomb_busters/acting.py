"""People play a mission with real tiles: where each piece and hand is at each moment, in millimetres."""

import cmath
import math
from dataclasses import dataclass
from random import Random

from companion.core import simulation
from companion.games.bomb_busters.rules import dealt, rulebook
from companion.games.bomb_busters.rules import equipment as e
from companion.games.bomb_busters.rules import moves as m
from companion.games.registry import GAMES
from tests.support.bomb_busters.team import peeking
from tests.support.fuse.acting import REACH_S, Hand, resting_hand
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
    """A piece as the camera names it, a standing tile's "back", a "label", a "check" on the board, or a "card"."""

    name: str
    at: complex
    down: complex
    since: float = -1
    until: float = math.inf
    wire: str = "7"


def track_at(number):
    return complex(22 * (number - 6.5), -72)


def report(told):
    first, last = told[0], told[-1]
    if first["move"] == "miss":
        return m.Miss()
    is_solo = first["player"] == last["player"]
    return m.SoloCut(value=first["value"]) if is_solo else m.DualCut(value=first["value"], mate=last["player"])


class Mission:
    """`reports` are what people would tap, each with its time and the player whose turn it is."""

    def __init__(self, seed, players, number=8, turns=math.inf, misses=0.15, equipment=False, rests=False):
        self.seed, self.rng, self.t = seed, Random(seed), CONFIRMED + 1
        self.match = simulation.dealt(GAMES["bomb-busters"].load(None), players, self.rng, {"number": number})
        self.things, self.hands, self.actions, self.moves = [], [], [], []
        self.reports, self._swapped = [], False
        self._lay_out()
        while not self.match.state.outcome and len(self.actions) < turns:
            if equipment and not self.match.state.opening and self.rng.random() < 0.5:
                self._use_equipment()
            if not self.match.state.outcome:
                move = peeking(self.match.state, self.rng, misses)
                self._act(self._with_a_detector(move) if equipment else move)
        self.hands[:0] = map(self._resting, range(len(self.stands))) if rests else ()

    def _resting(self, stand):
        """At an end of the stand, behind it, or on the tiles in front of it. It is never in the way of a new piece."""
        rng, (middle, way) = Random(f"{self.seed} rest {stand}"), self.stands[stand]
        new = [thing for thing in self.things if thing.since > 0 and abs(thing.at - middle) < 150]

        def place(since, until):
            coming = [((thing.at - middle) / way).imag for thing in new if since - 4 < thing.since < until + 1]
            along = rng.uniform(-150, 150)
            is_in_the_way = any(abs(along - other) < 75 for other in coming)
            return middle + way * complex(45 if is_in_the_way else rng.uniform(-50, 30), along)

        return resting_hand(rng, stand, way, place, self.t + 30)

    def _tap(self, card, **more):
        """Before it is used. Its card is then turned over."""
        self.t += self.rng.uniform(2, 4)
        self.reports.append((self.t, self.match.state.active, m.Use(card=card, **more)))
        if thing := self._cards.get(card):
            thing.until, laid = self._carry(self.rng.randrange(len(self.stands)), thing.at, thing.at)
            self._add("card back", thing.at, thing.down, laid)

    def _use_equipment(self):
        rng, state = self.rng, self.match.state
        player = rng.choice([player for player in state.setup.players if state.hand(player)])
        own, mates = rng.choice(state.hand(player)), state.mates(state.active)
        uses = {
            e.POST_IT: m.Point(player=player, own=own),
            e.LABEL_EQUAL: m.Label(player=player, own=own, equal=True),
            e.LABEL_UNEQUAL: m.Label(player=player, own=own, equal=False),
            e.RADAR: m.Use(card=e.RADAR, number=rng.randint(1, state.setup.mission.blue)),
            e.BATTERIES: m.Use(card=e.BATTERIES, players=tuple(state.flat)[:1]),
            e.COFFEE_MUG: m.Use(card=e.COFFEE_MUG, players=tuple(mates[-1:])),
        } | {card: m.Use(card=card) for card in (e.REWINDER, e.STABILIZER)}
        if state.is_ready(e.WALKIE_TALKIES) and not self._swapped:  # two backs change places, which leaves no trace
            self._swapped = True
            self._tap(e.WALKIE_TALKIES)
            self._carry(own[0], self._slot(own), self._slot((own[0] - 1, 3)))
        elif legal := [(card, move) for card, move in uses.items() if not rulebook.refusal(state, move)]:
            card, move = rng.choice(legal)
            self._tap(card, players=getattr(move, "players", ()))
            self._play(move)

    def _with_a_detector(self, move):
        if not isinstance(move, m.Aim) or self.rng.random() > 0.25:
            return move
        state, (target,) = self.match.state, move.targets
        beside = [at for at in state.hand(state.owner(target)) if at[0] == target[0] and at != target]
        for card, more in (e.SUPER_DETECTOR, 0), (e.TRIPLE_DETECTOR, 2), (e.DOUBLE_DETECTOR, 1):
            wider = move.model_copy(update={"targets": (target, *beside[:more]), "detector": card})
            if not rulebook.refusal(state, wider):
                self._tap(card)
                return wider
        return move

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
        cards = enumerate(bomb.kit.equipment)
        self._cards = {card: self._add(f"card {card}", complex(68 * n - 136, 112), 1j) for n, card in cards}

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

    def _label(self, event):
        way = self.stands[event.own[0]][1]
        at = self._in_front(event.own, 85) - way * 1j * PITCH / 2
        self._add(f"label {'=' if event.equal else '≠'}", at, way, self._carry(event.own[0], 80, at)[1])

    def _check(self, value):
        """A validation token goes on the board's number."""
        at = track_at(int(value))
        self._add("check", at, 1j, self._carry(0, at + 30j, at)[1])

    def _play(self, move):
        self.match = self.match.play(move)
        if chooser := self.match.state.chooser:
            free = (at for at in dealt.choices(self.match.state) if at not in self._marks)
            self.match = self.match.play(m.Choose(player=chooser, own=next(free, dealt.choices(self.match.state)[0])))
        events = self.match.steps[-1].events
        for event in events:
            if isinstance(event, m.Token) and event.place not in self._marks:
                self._token(event.place, event.value)
            elif isinstance(event, m.Label):
                self._label(event)
            elif isinstance(event, m.Cut):
                self._cut(event.place, event.value)
        return events

    def _act(self, move):
        self.t += self.rng.uniform(1, 3)
        if isinstance(move, m.Aim):  # a finger rests at the wire
            at, stand = self._in_front(move.targets[0], 25), move.own[0][0]
            self._carry(stand, at, at)
        told = self._told(move, self._play(move))
        self.moves += told
        self.reports += [(told[0]["t"], move.player, report(told))] if told else []
        value = told[0].get("value", "") if told else ""
        if value.isdecimal() and not self.match.state.uncut(value):
            self._check(value)
        self.actions.append(self.t)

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
