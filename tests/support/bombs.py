"""Bombs acted out on a table, each with the moves that a referee must report."""

from dataclasses import replace
from random import Random

from companion.games.defuse.camera.simulated import FUSE_AT, hand_at, wire_at
from companion.games.defuse.rules.rulebook import LAYS, SUITS
from companion.games.defuse.rules.state import TOOLS
from companion.games.registry import GAMES
from vision.render.film import FAR, NEAR, Film
from vision.render.layout import Card

DISTURBANCES = "hands", "nudge", "bump", "dim", "at_once", "peek", "late_draws"
HABITS = "resting", "fidgeting", "hovering", "sliding"  # more disturbances, all by hands
MOST_IN_VIEW = 13  # cards of the open hands
LENGTH = 170  # of a card


class Players:
    """Each method acts out one thing after the last, and notes the move that it makes."""

    def __init__(self, code, hands, fuse, level, seed=0):
        self.rng, self.code, self.level = Random(seed), code, level
        self.wires = [("2" if suit in code[:i] else "A") + suit for i, suit in enumerate(code)]
        self.hands, self.fuse, self.places = dict(enumerate(hands)), list(fuse), len(hands)
        self.wire, self.t, self.moves, self.kings, self.sparks = 1, 2.0, [], [], []
        self.habits, self.slides = Random(f"habits {seed}"), 0  # the share of moves that are slid
        self.film = Film(
            [
                *(self._laid(name, self.at(wire), face_up=False) for wire, name in enumerate(self.wires, 1)),
                *(self._laid(name, hand_at(place)) for place, name in self.hands.items()),
                *(self._laid(name, FUSE_AT, face_up=False) for name in reversed(fuse)),
                *(Card(f"K{suit}", complex(900, -900)) for suit in SUITS),
            ],
            end=self.t,
        )

    def _laid(self, name, at, degrees=0, face_up=True):
        slip = complex(self.rng.uniform(-7, 7), self.rng.uniform(-7, 7))
        return Card(name, at + slip, degrees + self.rng.uniform(-5, 5), face_up)

    def at(self, wire):
        return wire_at(wire, len(self.code))

    def carry(self, side, *stops, linger=0, move=None, alone=True):
        # A slid King would land long after the cut that is played at once with it, and so in the next turn.
        if move and self.habits.random() < self.slides and alone:
            short = replace(stops[-1], at=stops[-1].at + complex(self.habits.uniform(-90, 90), 170 * side.imag))
            landed = self.film.slide(self.t, side, short, stops[-1])
        else:
            landed = self.film.carry(self.t, side, *stops, linger=linger)
        if move:
            self.moves.append(move | {"t": round(landed, 2)})
        if alone:
            self.t = landed + self.rng.uniform(0.9, 1.3)

    def put(self, name, at, degrees=0, face_up=True):
        self.carry(NEAR, self._laid(name, at, degrees, face_up))

    def rest(self, seconds):
        self.t += seconds
        self.film.end = max(self.film.end, self.t)

    def hint(self, card, wire, lay, alone=True):
        depth = 1.1 + 1.05 * sum(earlier == wire for _, earlier in self.kings)
        self.kings.append((card, wire))
        king = self._laid(card, self.at(wire) + depth * LENGTH * 1j, 90 * (lay == "crosswise"))
        self.carry(FAR, king, move={"move": "hint", "card": card, "wire": wire, "lay": lay}, alone=alone)

    def cut(self, card, turn_up=True, tidy=True):
        wire, right = self.wire, card == "JOKER" or card[-1] == self.code[self.wire - 1]
        self.hands = {place: name for place, name in self.hands.items() if name != card}
        move = {"move": "cut", "card": card, "wire": wire, "result": "cut" if right else "spark"}
        self.carry(NEAR, self._laid(card, self.at(wire) + 8j), move=move)
        self.wire += right
        if not right:
            self.sparks.append(wire)
        if tidy and not right:
            self.carry(FAR, self._laid(card, self.at(wire) - LENGTH * 1.12j + 30 * (self.sparks.count(wire) - 1)))
        elif tidy and turn_up:
            self.carry(FAR, self._laid(self.wires[wire - 1], self.at(wire) - 14 - 12j), alone=False)
            self.t += 0.05
            self.carry(NEAR, self._laid(card, self.at(wire) + 22 + 22j))

    def draw(self, move=None):
        place = next(place for place in range(20) if place not in self.hands)
        self.hands[place] = self.fuse.pop(0)
        self.places = max(self.places, place + 1)
        self.carry(NEAR, self._laid(self.hands[place], hand_at(place)), move=move)

    def wait(self):
        self.draw({"move": "wait"})

    def hands_over_the_table(self):
        """Someone points at a wire, then holds a card over it and thinks better of it."""
        self.t = self.film.hover(self.t, NEAR, self.at(self.wire), 1.2) + 0.5
        card = self.film.card(self.rng.choice(list(self.hands.values())))
        self.carry(NEAR, replace(card, at=self.at(self.wire)), card, linger=1.5)

    def hover(self):
        """A hand wavers over the wires, then over the tools."""
        for at in self.at(self.wire), hand_at(self.habits.randrange(8)):
            self.t = self.film.hover(self.t, NEAR, at - 40j, self.habits.uniform(1, 2.5), fidget=70) + 0.5

    def toy(self):
        """Someone pushes a tool a little way forward, and pulls it back."""
        card = self.film.card(self.habits.choice(list(self.hands.values())))
        self.t = self.film.slide(self.t, NEAR, replace(card, at=card.at - 70j, degrees=card.degrees + 6)) + 0.8
        self.t = self.film.slide(self.t, NEAR, card) + 1

    def rest_hands(self, fidget=0):
        """For the whole film so far: on the end of a tool, beside the tools, and at the fuse."""
        self.film.rest(NEAR, hand_at(self.habits.randrange(8)) + 25 + 55j, fidget / 2)
        self.film.rest(NEAR, hand_at(self.places) + self.habits.uniform(20, 90) - 110j, fidget)
        self.film.rest(FAR, FUSE_AT - self.habits.uniform(0, 60) - 65j, fidget)

    def nudge(self):
        uncut = self.wires[self.wire - 1 :]
        for name in self.rng.choice(uncut), self.rng.choice(list(self.hands.values())), *dict(self.kings[-1:]):
            card = self.film.card(name)
            self.carry(NEAR, replace(card, at=card.at + self.rng.choice([18, -18]) + 8j, degrees=card.degrees + 9))

    def peek(self):
        card = self.film.card(self.rng.choice(self.wires[self.wire - 1 :][:2]))
        self.carry(FAR, replace(card, at=card.at - 30j, face_up=True), card, linger=1.2)

    def bump(self, shift=None):
        shift = shift or complex(self.rng.choice([-1, 1]) * self.rng.uniform(30, 60), self.rng.uniform(-25, 25))
        self.film.bumps.append((self.t, shift, self.rng.uniform(-2.5, 2.5)))
        self.rest(1.5)

    def dim(self):
        self.film.lamps += [(self.t, self.film.lamps[-1][1]), (self.t + 0.4, 0.42)]
        self.rest(1.5)


def worked_example():
    hands = ["4H", "7S", "9D", "JC", "3S", "5C", "8H", "QD"]
    players = Players("DSHC", hands, ["6D", "5H", "10S", "9C", "3D", "4C", "QS", "7H"], level=1)
    players.hint("KS", 2, "upright")
    players.cut("4H")
    players.draw()
    players.hint("KD", 1, "crosswise")
    for card in "QD", "3S":
        players.cut(card)
        players.draw()
    players.hint("KC", 4, "upright")
    players.cut("8H")
    players.draw()
    players.cut("JC")
    players.ending = {"outcome": "defused"}
    return players


def _true_hint(players):
    used = dict(players.kings)
    hints = [
        (f"K{suit}", wire, lay)
        for wire in range(players.wire, len(players.code) + 1)
        for suit in SUITS
        for lay in LAYS
        if f"K{suit}" not in used
        and (suit == players.code[wire - 1] if lay == "upright" else (suit in "HD") == (players.code[wire - 1] in "HD"))
        and list(used.values()).count(wire) < 2
    ]
    return players.rng.choice(hints) if hints else None


def random_bomb(seed, level=4, disturbances=()):
    rng, rules = Random(seed), GAMES["defuse"].load(None).lobby.levels[level - 1]
    tools = rng.sample(TOOLS, 8 + rules.fuse)
    players = Players("".join(rng.sample(SUITS * rules.copies, rules.wires)), tools[:8], tools[8:], level, seed)
    turn_up, owed = rng.random() < 0.6, 0
    acts = {
        "hands": players.hands_over_the_table,
        "nudge": players.nudge,
        "bump": players.bump,
        "dim": players.dim,
        "peek": players.peek,
        "hovering": players.hover,
        "sliding": players.toy,
    }
    players.slides = 0.4 * ("sliding" in disturbances)
    for turn in range(rules.fuse):
        for place, name in enumerate(disturbances):
            if name in acts and turn in (1 + place % 3, 5 + place % 3):
                acts[name]()
        suit = players.code[players.wire - 1]
        right = [card for card in players.hands.values() if card[-1] == suit]
        has_room = len(players.hands) + owed < MOST_IN_VIEW
        waits = ((not right and rng.random() < 0.7) or turn == 2) and has_room
        card = rng.choice(right if right and rng.random() < 0.8 else list(players.hands.values()))
        for _ in range(owed if waits or owed > 1 else 0):
            players.draw()
            owed -= 1
        if rng.random() < 0.5 and (hint := _true_hint(players)):
            players.hint(*hint, alone=waits or "at_once" not in disturbances)
        last_wire = players.wire == rules.wires and card[-1] == suit
        last_spark = len(players.sparks) + 1 == rules.explodes_on and card[-1] != suit
        if waits:
            players.wait()
        else:
            players.cut(card, turn_up)
            if last_wire or last_spark:
                break
            if "late_draws" in disturbances and rng.random() < 0.6:
                owed += 1
            else:
                players.draw()
    if {"resting", "fidgeting"} & {*disturbances}:
        players.rest_hands(fidget=30 * ("fidgeting" in disturbances))
    players.ending = {"outcome": "defused" if players.wire > rules.wires else "exploded"}
    return players


def faults(players, lines):
    """How a referee's lines differ from what was played. A verdict is due within a second."""
    reported = [line for line in lines if "move" in line]
    found = [
        f"expected {want}, got {got}"
        for want, got in zip(players.moves, reported, strict=False)
        if any(got.get(key) != value for key, value in want.items() if key not in ("t", "covered_for"))
        or not -0.3 <= round(got["t"] - want["t"], 2) <= 1 + want.get("covered_for", 0)
    ]
    if len(reported) != len(players.moves):
        found.append(f"{len(reported)} moves for {len(players.moves)}")
    if not players.ending.items() <= lines[-1].items():
        found.append(f"expected {players.ending}, got {lines[-1]}")
    return found
