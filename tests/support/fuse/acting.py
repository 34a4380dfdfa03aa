"""People play a game of FUSE: where every card, die and hand is at each moment, in millimetres from the middle."""

import cmath
import math
from bisect import bisect_left
from dataclasses import dataclass, field
from operator import itemgetter
from random import Random

from companion.games.fuse.bots import team
from companion.games.fuse.camera import prints
from companion.games.fuse.files.deck import load_deck
from companion.games.fuse.rules import dealing
from companion.games.fuse.rules import moves as m
from companion.games.fuse.rules import rulebook as decide
from companion.games.fuse.rules.bomb import with_die
from companion.games.fuse.rules.dice import FACES
from companion.games.fuse.rules.setup import Setup
from companion.games.fuse.rules.state import evolve, start
from vision.render.fuse import SIZE

BEGIN = 2  # seconds of film before the clock starts
REACH_S = 0.35
BACK = "back"
# Clockwise from the near side: where a player's cards lie, and the way to the player.
SEATS = {
    1: [(175j, 1j)],
    2: [(185j, 1j), (-190j, -1j)],
    3: [(185j, 1j), (-250 - 185j, -1j), (250 - 185j, -1j)],
    4: [(185j, 1j), (-400, -1), (-190j, -1j), (400, 1)],
    5: [(185j, 1j), (-405 + 70j, -1), (-230 - 185j, -1j), (230 - 185j, -1j), (405 + 70j, 1)],
}
CENTRE, ROLLING, DECK, FUSES = -55j, 55j, -320 - 65j, 320 - 65j


@dataclass(eq=False)
class Die:
    face: str
    foot: complex
    degrees: float
    since: float
    storey: int = 1
    until: float = math.inf
    thrown_from: complex | None = None  # then it tumbles for a while before `since`


def along(path, t):
    """Where a path of (time, value) is, easing from stop to stop."""
    stop = max(1, bisect_left(path, t, key=itemgetter(0)))
    (t0, a), (t1, b) = path[stop - 1 : stop + 1] if stop < len(path) else (path[-1],) * 2
    share = min(1, max(0, (t - t0) / (t1 - t0))) if t1 > t0 else 1
    return a + (b - a) * share * share * (3 - 2 * share)


@dataclass(eq=False)
class Card:
    name: str
    places: list
    turns: list  # of length 1
    since: float = 0
    until: float = math.inf

    def pose(self, t):
        turn = along(self.turns, t)
        return along(self.places, t), turn / (abs(turn) or 1) or 1

    def carry(self, start, end, to, turn):
        at, was = self.pose(start)
        self.places += [(start, at), (end, to)]
        self.turns += [(start, was), (end, turn)]


@dataclass(eq=False)
class Hand:
    player: int
    path: list
    way: complex  # along the arm
    holds: tuple = ()  # a die's face, from when, and until when

    @property
    def since(self):
        return self.path[0][0]

    @property
    def until(self):
        return self.path[-1][0]

    def at(self, t):
        return along(self.path, t)


def resting_hand(rng, player, way, places, until):
    """One that never leaves the table. It fidgets, and every so often moves on to another of the `places`."""
    path, t = [], -10
    while t < until:
        at = places(t, leaves := t + rng.uniform(4, 25))
        while t < leaves:
            path.append((t, at + complex(rng.gauss(0, 1.5), rng.gauss(0, 1.5))))
            t += rng.uniform(0.4, 3)
            path.append((t, path[-1][1]))
            t += rng.uniform(0.2, 0.5)
        t += 0.4
    return Hand(player, path, way * cmath.rect(1, rng.uniform(-0.4, 0.4)))


@dataclass
class Planted:
    card: int
    die: Die
    lying: Card


@dataclass
class Game:
    """`think` scales the pauses. `slips` scales the wrong dice and the falling stacks.

    After a defusal or a wrong die, nobody takes another die for `apart` seconds.
    With `rests`, one hand of each player never leaves the table, and people push rolled dice about.
    """

    seed: int
    players: int
    level: str = "elite"
    think: float = 4
    slips: float = 1
    until: float = BEGIN + 605
    apart: float = 0
    rests: bool = False
    bombs: dict = field(default_factory=lambda: load_deck(None))
    feet: object = lambda number, card: prints.bomb_card(number, card, 1)[1]

    def __post_init__(self):
        # Three, so that the same game is played whatever its pace.
        self.rng, self.chance, self.luck = (Random(f"{self.seed} {use}") for use in ("pace", "chance", "slips"))
        ids = tuple(range(1, self.players + 1))
        self.setup = Setup(way="referee", level=self.level, variants=("six_pointers",), players=ids, bombs=self.bombs)
        self.ship, self.seats = start(self.setup), dict(zip(ids, SEATS[self.players], strict=True))
        self.cards, self.dice, self.hands = [Card(BACK, [(0, DECK)], [(0, 1)])], [], []
        self.planted, self.defusals, self.fuses, self.rolls, self.ended = [], [], [], [], math.inf
        self._lying, self._on, self._free, self._gaps, self._roll, self._due = {}, {}, {}, {p: [] for p in ids}, [], []
        self._offered, self.t, self._busy, self.taken_at = [], BEGIN + 0.5, 0, 0
        self._scooped, self.unused = [], []
        self.deal = dealing.deal(self.setup, self.chance)[1]
        self._lay_out()
        while not self.ship.outcome and self.t < self.until:
            self._act(team.move(self.ship, self.chance, math.inf))
        self.hands[:0] = map(self._resting, ids) if self.rests else ()

    def _resting(self, player):
        """Beside that player's cards or below them, and now and then with its fingers on one."""
        rng, (seat, way) = Random(f"{self.seed} rest {player}"), self.seats[player]
        reach = 58 * self.setup.cards_each

        def place(t, _):
            if rng.random() < 0.5:
                return seat + way / 1j * complex(
                    rng.choice([-1, 1]) * (reach + rng.uniform(35, 60)), rng.uniform(-40, 30)
                )
            clear = 60 if t < BEGIN or rng.random() < 0.7 else 30
            return seat + way / 1j * complex(rng.uniform(-reach, reach), clear + rng.uniform(0, 25))

        return resting_hand(rng, player, way, place, self.t + 20)

    def _play(self, move):
        events = decide.decide(self.ship, move)
        for event in events:
            self.ship = evolve(self.ship, event)
        return events

    def _near(self, at, by):
        return at + complex(self.rng.uniform(-by, by), self.rng.uniform(-by, by))

    def _askew(self, turn=1, degrees=7):
        return turn * cmath.rect(1, math.radians(self.rng.uniform(-degrees, degrees)))

    def _lay(self, name, at, turn, since=0):
        self.cards.append(card := Card(name, [(since, at)], [(since, turn)], since))
        return card

    def _lay_out(self):
        for (at, way), hand in zip(self.seats.values(), self.deal.hands, strict=True):
            for n, card in enumerate(hand):
                place = self._near(at + way / 1j * 116 * (n - (len(hand) - 1) / 2), 4)
                self._lying[card] = self._lay(prints.bomb_name(card), place, self._askew(way / 1j))
        for n, card in enumerate(self.deal.centre):
            self._lying[card] = self._lay(
                prints.bomb_name(card), self._near(CENTRE + 106 * (n - 2), 2), self._askew(1, 4)
            )
        self._play(self.deal)
        self._play(m.Begin())

    def _reach(self, player, stops, holds=()):
        seat, way = self.seats[player]
        shoulder = self._near(seat + way * 420, 130)
        path = [(stops[0][0] - REACH_S, shoulder), *stops, (stops[-1][0] + REACH_S, shoulder)]
        arm = shoulder - stops[-1][1]
        self.hands.append(Hand(player, path, arm / abs(arm), holds))
        self._busy = max(self._busy, stops[-1][0])

    def _fidget(self, seconds):
        """People point, hover and rest a hand on their cards while they talk."""
        rng, t = self.rng, self.t
        while (t := t + rng.expovariate(0.25 + 0.15 * self.players)) < self.t + seconds:
            player = rng.choice(self.setup.players)
            own = [self._lying[card].pose(t)[0] for card in self.ship.cards(player)]
            at = self._near(rng.choice([ROLLING, CENTRE, *own, *own]), 70)
            self._reach(player, [(t, at), (t + rng.uniform(0.4, 2.5), self._near(at, rng.choice([0, 3, 50])))])
        self.t += seconds

    def _free_spot(self):
        taken = [die.foot for die in self._roll]
        spots = (ROLLING + complex(self.rng.uniform(-140, 140), self.rng.uniform(-45, 45)) for _ in range(999))
        return next(spot for spot in spots if all(abs(spot - other) > 23 for other in taken))

    def _throw(self, player, face, t):
        foot = self._free_spot()
        start_ = ROLLING + self.seats[player][1] * 60
        die = Die(face, foot, self.rng.uniform(0, 360), t + self.rng.uniform(0.5, 0.8), thrown_from=start_)
        self.dice.append(die)
        self._roll.append(die)
        return die

    def _draw(self, move):
        player, rng = self.ship.turn.player, self.rng
        self.t = max(self.t, self._busy) + rng.uniform(0.3, 1) + self.think * rng.uniform(0, 0.3)
        first = rng.randrange(1, len(move.dice)) if len(move.dice) > 1 and rng.random() < 0.25 else len(move.dice)
        self.rolls.append((self.t, player, move.dice))
        for batch in filter(None, (move.dice[:first], move.dice[first:])):
            self._reach(player, [(self.t, ROLLING + self.seats[player][1] * 70), (self.t + 0.15, ROLLING + 50j)])
            settled = max(self._throw(player, face, self.t).since for face in batch)
            self.t = settled + 0.4
        if rng.random() < 0.2:  # grabbed as they settle
            self.t = settled - 0.1
        else:
            self._fidget(self.think * rng.uniform(0.3, 1.7))
            if self.rests and rng.random() < 0.25:
                self._push(rng.choice(self._roll), rng.choice(self.setup.players))

    def _push(self, die, player):
        """Towards a teammate, say. It is no roll."""
        foot, t = self._free_spot(), self.t
        self._reach(player, [(t, die.foot), (t + 0.5, foot), (t + 0.6, foot)], (die.face, t, t + 0.5))
        self._roll.remove(die)
        die.until = t
        self._roll.append(pushed := Die(die.face, foot, die.degrees + self.rng.gauss(0, 20), t + 0.5))
        self.dice.append(pushed)
        self.t += self.rng.uniform(1.5, 3)

    def _pick(self, face):
        die = next(die for die in self._roll if die.face == face)
        self._roll.remove(die)
        die.until = self.t
        return die

    def _foot(self, card, space):
        bomb = self.ship.bomb(card)
        if under := bomb.under[space]:
            return sum(self._on[card, below].foot for below in under) / len(under) + self._near(0, 1.2)
        at, turn = self._lying[card].pose(math.inf)
        foot = self.feet(card, self.bombs[card])[bomb.ground.index(space)]
        return at + turn * (foot - SIZE / 2) + self._near(0, 0.7 if bomb.shape == "pyramid" else 2)

    def _place(self, card, space, face):
        rng, bomb, player = self.rng, self.ship.bomb(card), self.ship.owner(card)
        self.t += rng.uniform(0, 0.6)
        rolled, foot = self._pick(face), self._foot(card, space)
        down = max(self.t + rng.uniform(0.5, 0.9), self._free.get(card, 0) + 0.25)
        degrees = math.degrees(cmath.phase(self._lying[card].pose(math.inf)[1])) + 90 * rng.randrange(4)
        die = Die(face, foot, degrees + rng.gauss(0, 3 if bomb.shape == "pyramid" else 8), down, bomb.storey(space))
        self._on[card, space], self._free[card] = die, down + 0.2
        self.dice.append(die)
        self._reach(player, [(self.t, rolled.foot), (down, foot), (down + 0.2, foot)], (face, self.t, down))
        return die

    def _scoop(self, card, player, t):
        at = self._lying[card].pose(math.inf)[0]
        grip = at - self.seats[player][1] * 35
        self._reach(player, [(t, grip), (t + 0.4, grip)])
        for place in [place for place in self._on if place[0] == card]:
            self._on.pop(place).until = t + 0.2
        self._free[card] = t + 0.5
        self._scooped.append((t, card))

    def _put_aside(self, card, player):
        rng, lying, done = self.rng, self._lying[card], self._free[card]
        self.defusals.append((done - 0.2, card, player))
        unseen = rng.random() < 0.3  # the hand stays over the last die
        self._scoop(card, player, done + (0 if unseen else rng.uniform(0.9, 2.2)))
        t, (at, turn) = self._free[card] + (0 if unseen else rng.uniform(0, 1)), lying.pose(math.inf)
        away = at + self.seats[player][1] * 330
        self._reach(player, [(t, at), (t + 0.4, away)])
        lying.carry(t, t + 0.4, away, turn)
        lying.until = t + 0.4
        self._gaps[player].append((t + 0.4, at))
        self._pause(done)

    def _pause(self, since):
        if self.apart:
            self.t = max(self.t, since + self.apart)

    def _sight(self, move):
        load, rng, player = self.ship.loads[move.card], self.rng, self.ship.owner(move.card)
        (space,) = (i for i, die in enumerate(move.dice) if die != load[i])
        if load[space]:
            self.t += rng.uniform(0.1, 0.6)
            die, t = self._on.pop((move.card, space)), max(self.t, self._free[move.card] + 0.3)
            self._reach(player, [(t, die.foot), (t + 0.15, die.foot)])
            die.until, self._free[move.card] = t + 0.1, t + 0.4
            self._play(move)
        elif not (self.luck.random() < 0.05 * self.slips and self._plant(player, move.dice[space])):
            self._place(move.card, space, move.dice[space])
            if any(isinstance(event, m.Defused) for event in self._play(move)):
                self._put_aside(move.card, player)
            elif self.ship.bomb(move.card).storey(space) > 1 and self.luck.random() < 0.1 * self.slips:
                self._topple(move.card, player)

    def _plant(self, player, face):
        """A wrong die, which people notice some seconds later."""
        ship = self.ship
        places = [
            (card, space) for card in ship.cards(player) for space in ship.bomb(card).open_spaces(ship.loads[card])
        ]
        if not (wrong := [(c, s) for c, s in places if not ship.bomb(c).fits(ship.loads[c], s, face)]):
            return False
        card, space = self.luck.choice(wrong)
        self.planted.append(Planted(card, die := self._place(card, space, face), self._lying[card]))
        self._play(m.Sight(card=card, dice=with_die(ship.loads[card], space, face)))
        self._scoop(card, player, die.since + self.rng.uniform(4, 6))
        self._play(m.Clear(card=card))
        self._pause(die.since)
        return True

    def _topple(self, card, player):
        t, fallen = self._free[card] + self.rng.uniform(0.6, 2), []
        way = cmath.rect(1, self.rng.uniform(0, 7))
        for place, die in [item for item in self._on.items() if item[0][0] == card and item[1].storey > 1]:
            die.until = t
            others = [other.foot for (number, _), other in self._on.items() if number == card]
            spots = (self._near(die.foot + way * 22 * die.storey, 12 + n) for n in range(99))
            foot = next(spot for spot in spots if all(abs(spot - other) > 21 for other in others))
            face = f"{die.face[:-1]}{self.rng.randint(1, 6)}"
            fallen.append(Die(face, foot, self.rng.uniform(0, 360), t + 0.4, thrown_from=die.foot))
            self._on[place] = fallen[-1]
        self.dice += fallen
        self._scoop(card, player, t + self.rng.uniform(1.2, 2.5))
        self._play(m.Clear(card=card))

    def _take(self, move):
        (freed, gap), lying = self._gaps[move.player].pop(0), self._lying[move.card]
        t = max(freed, self._free.get(move.card, 0)) + self.rng.uniform(0.1, 1) + self.think * self.rng.uniform(0, 0.2)
        at, to = lying.pose(math.inf)[0], self._near(gap, 3)
        self._reach(move.player, [(t, at), (t + 0.7, to)])
        lying.carry(t, t + 0.7, to, self._askew(self.seats[move.player][1] / 1j))
        self._free[move.card] = t + 0.7
        self._offered.append((t + 0.3, at, move.player))
        self.taken_at = max(self.taken_at, t)

    def _turn_up(self, name, to):
        t, gap, player = self._offered[0]
        t += self.rng.uniform(0.5, 1)
        to = self._near(to or gap, 2)
        card = self._lay(name, DECK, 1, t)
        card.carry(t, t + 0.6, to, self._askew(1, 4))
        self._reach(player, [(t, DECK), (t + 0.6, to)])
        self._offered[0] = t + 0.9, gap, player
        return card, t + 0.6

    def _act(self, move):
        match move:
            case m.Sight():
                return self._sight(move)
            case m.Roll():
                self._draw(move)
            case m.Take():
                self._take(move)
            case m.Reveal():
                self._lying[move.card], self._free[move.card] = self._turn_up(prints.bomb_name(move.card), None)
                self._offered.pop(0)
            case m.Fuse():
                _, laid = self._turn_up(prints.fuse_name(move.sign), FUSES)
                self.fuses.append(laid)
                self.t = max(self.t, laid + 1.2)
            case m.Reroll():
                player, self.t = self.ship.turn.player, self.t + 1 + self.think * self.rng.uniform(0, 0.3)
                picked = self._pick(move.was)
                self._reach(player, [(self.t, picked.foot), (self.t + 0.3, ROLLING + 50j)])
                die = self._throw(player, f"{move.was[:-1]}{move.number}", self.t + 0.3)
                self.unused.append((die.since, die.face))
                self.t = die.since + self.rng.uniform(0.8, 2)
                self._reach(player, [(self.t, self._pick(die.face).foot)])
        self._play(move)
        if self.ship.outcome == "empty_bag":
            self.ended = self._busy + 2
        return None

    @property
    def over(self):
        """When the clock should stop."""
        if self.ship.outcome == "won":
            return min(BEGIN + 600, max(self.defusals)[0] if self.level == "insane" else self.taken_at)
        return min(BEGIN + 600, self.ended)

    @property
    def defused(self):
        return sorted((card, player) for t, card, player in self.defusals if t <= self.over)

    @property
    def score(self):
        """By the rulebook, from what was acted."""
        left = math.ceil(BEGIN + 600 - self.over)  # as the clock shows it
        points = sum(self.bombs[card].points for card, _ in self.defused) + 2 * sum(t <= self.over for t in self.fuses)
        return points + (10 + int(left // 10) if self.ship.outcome == "won" and left else 0)

    def is_cleared(self, card, t):
        """Whether all its dice go back at about this time."""
        return any(number == card and -3 < t - when < 8 for when, number in self._scooped)

    def at(self, t):
        """Cards from the bottom up, dice, and hands."""
        cards = [card for card in self.cards if card.since <= t < card.until]
        cards.sort(key=lambda card: max(when for when, _ in card.places if when <= t))
        dice = [die for die in self.dice if die.since - 0.6 * (die.thrown_from is not None) <= t < die.until]
        return cards, dice, [hand for hand in self.hands if hand.since < t < hand.until]


def tumbling(die, t):
    """A die on its way to where it will lie."""
    left = (die.since - t) / 0.6
    face = Random(int(t * 30)).choice([face for face in FACES if face[:-1] == die.face[:-1]])
    return face, die.foot + (die.thrown_from - die.foot) * left**2, die.degrees + 500 * left**2


def lasting(seconds, seed, players, level="elite", **more):
    """The same game, played as slowly as it takes to end after about so long. Past 600, the time runs out."""
    quick, slow = (Game(seed, players, level, think, until=math.inf, **more) for think in (1, 9))
    think = max(0.5, 1 + 8 * (seconds - quick.t) / (slow.t - quick.t))
    return Game(seed, players, level, think, **more)
