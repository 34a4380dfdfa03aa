"""Rounds of Explosiv acted out on a table, each with the moves and scores that a referee must report."""

from dataclasses import replace
from itertools import count, product
from random import Random

from companion.games.explosiv.camera.simulated import HEADS
from vision.render.film import FAR, NEAR, Film
from vision.render.layout import Card

DISTURBANCES = "hands", "nudge", "bump", "dim", "at_once", "out_of_turn"
RANKS = "A2345678"


def fits(line, card):
    """The placing rules, written apart from the product's."""
    return not (line and line[-1][1] == card[1]) and (card[0] == "8" or card[0] not in [other[0] for other in line])


def scores(suits, pluses, lines, longest_line):
    totals = dict.fromkeys(suits, 0)
    for plus, line in zip(pluses, lines, strict=True):
        claims = []
        for suit in {card[1] for card in line}:
            values = sorted((RANKS.index(card[0]) + 1 for card in line if card[1] == suit), reverse=True)
            claims.append(([sum(values) + 2 * (line[-1][1] == suit), *values[:2]], suit))
        claims.sort(reverse=True)
        exploded = len(line) == max(map(len, lines)) if longest_line else len(line) >= 8
        if claims and [claim for claim, _ in claims].count(claims[0][0]) == 1:
            totals[claims[0][1]] += plus - 9 * exploded
    return totals


class Round:
    """Each method acts out one thing after the last, and notes the move that it makes."""

    def __init__(self, suits, pluses, seed=0, real_heads=False, overlap=58):
        self.rng, self.suits, self.pluses, self.overlap = Random(seed), suits, pluses, overlap
        self.heads = [f"+{plus}{'abcde'[i]}" if real_heads else HEADS[i] for i, plus in enumerate(pluses)]
        self.lines, self.aside, self.moves, self.t = [[] for _ in pluses], [], [], 2.0
        self.habits, self.slides = Random(f"habits {seed}"), 0  # the share of moves that are slid
        heads = (self._laid(name, self.at(line, None), real_heads) for line, name in enumerate(self.heads, 1))
        hands = (Card(rank + suit, self._hand(suit)) for rank, suit in product(RANKS, suits))
        self.film = Film([*heads, *hands], end=self.t)

    def _side(self, suit):
        return FAR if self.suits.index(suit) == 1 else NEAR

    def _hand(self, suit):
        return 960 + 540j + self._side(suit) * 1400

    def _laid(self, name, at, face_up=True):
        slip = complex(self.rng.uniform(-8, 8), self.rng.uniform(-5, 5))
        return Card(name, at + slip, self.rng.uniform(-5, 5) + 180 * (face_up and self.rng.random() < 0.3), face_up)

    def at(self, line, place):
        """No place is the head's."""
        return complex(150 + 235 * line, 150 + (0 if place is None else 190 + self.overlap * place))

    def put(self, name, at, move=None, face_up=True, pause=1.0):
        side = self._side(name[1]) if name[0] in RANKS else FAR
        card = self._laid(name, at, face_up)
        if move and self.habits.random() < self.slides:
            short = replace(card, at=card.at + complex(self.habits.uniform(-60, 60), 170))
            landed = self.film.slide(self.t, side, short, card)
        else:
            landed = self.film.carry(self.t, side, card)
        if move:
            last = self.moves[-1] if self.moves else {"t": -1}
            if landed - last["t"] < 1 and last.get("line") == move.get("line"):  # this hand hid that card as it landed
                last["covered_for"] = round(landed - last["t"], 2)
            self.moves.append(move | {"card": name, "t": round(landed, 2)})
        self.t = landed + pause

    def rest(self, seconds):
        self.t += seconds
        self.film.end = max(self.film.end, self.t)

    def lay(self, card, line, move=None, pause=1.0):
        self.put(card, self.at(line, len(self.lines[line - 1])), move, pause=pause)

    def play(self, card, line, pause=1.0):
        self.lay(card, line, {"move": "play", "line": line}, pause)
        self.lines[line - 1].append(card)

    def set_aside(self, card, move=None):
        self.put(card, self.at(len(self.lines) + 1, None) + 45 * len(self.aside), move)
        self.aside.append(card)

    def foul(self, card, line):
        self.lay(card, line, {"move": "illegal", "line": line})
        self.set_aside(card)

    def take_back(self, card):
        self.put(card, self._hand(card[1]))

    def turn_over(self, line):
        head = self.film.card(self.heads[line - 1])
        self.put(head.name, head.at, face_up=not head.face_up)

    def hands(self):
        """Someone holds a card over a line, and thinks better of it."""
        card = self.film.card(self.rng.choice(self.hand(self.suits[0])))
        over = replace(card, at=self.at(1, len(self.lines[0])))
        self.t = self.film.carry(self.t, NEAR, over, card, linger=1.5) + 0.5

    def hover(self):
        """A hand wavers over one line, then over another."""
        for line in self.habits.sample(range(1, len(self.lines) + 1), 2):
            at = self.at(line, len(self.lines[line - 1]) - 1)
            self.t = self.film.hover(self.t, NEAR, at, self.habits.uniform(1, 2.5), fidget=70) + 0.5

    def rest_hands(self, fidget=0):
        """For the whole film so far: on the end of a head, and beside the first line and the last."""
        self.film.rest(FAR, self.at(self.habits.randint(1, len(self.lines)), None) - 55j, fidget / 2)
        self.film.rest(NEAR, self.at(0, self.habits.randrange(4, 8)) - 20, fidget)
        self.film.rest(NEAR, self.at(len(self.lines) + 1, self.habits.randrange(4, 8)) + 20, fidget)

    def nudge(self):
        for name in self.heads[0], *max(self.lines, key=len)[-1:]:
            card = self.film.card(name)
            self.t = self.film.carry(self.t, NEAR, replace(card, at=card.at + 16 + 5j, degrees=card.degrees + 7)) + 1

    def bump(self, shift=None):
        self.film.bumps.append((self.t, shift or complex(self.rng.uniform(40, 90), 20), self.rng.uniform(-2.5, 2.5)))
        self.rest(1.5)

    def dim(self):
        self.film.lamps += [(self.t, 1), (self.t + 0.4, 0.45)]
        self.rest(1.5)

    def hand(self, suit):
        played = {*self.aside, *(card for line in self.lines for card in line)}
        return [rank + suit for rank in RANKS if rank + suit not in played]

    def plays(self, suit, legal=True):
        tries = product(self.hand(suit), range(1, len(self.lines) + 1))
        return [(card, line) for card, line in tries if fits(self.lines[line - 1], card) == legal]

    def tidy(self):
        """All the value cards go back, a few at a time."""
        for card in *self.aside, *(card for line in self.lines for card in reversed(line)):
            self.put(card, self._hand(card[1]), pause=-0.8)
        self.lines, self.aside = [[] for _ in self.lines], []
        self.rest(1.5)

    @property
    def ending(self):
        return {"scores": scores(self.suits, self.pluses, self.lines, len(self.suits) == 2)}


def _acted(seed, suits, disturbances, **table):
    rng = Random(seed)
    acted = Round(suits, [rng.randint(1, 8) for _ in range(len(suits) + 1)], seed, **table)
    acted.slides = 0.4 * ("sliding" in disturbances)
    for turn, suit in enumerate(suits * 8):
        if "hovering" in disturbances and turn in (2, 10):
            acted.hover()
        for place, name in enumerate(("hands", "nudge", "bump", "dim")):
            if name in disturbances and turn == 3 + 2 * place:
                getattr(acted, name)()
        if "out_of_turn" in disturbances and turn == 4:
            early = acted.hand(suits[(turn + 1) % len(suits)])[0]
            acted.lay(early, 2, pause=2)
            acted.take_back(early)
        if turn == 6 and (fouls := acted.plays(suit, legal=False)):
            acted.foul(*rng.choice(fouls))
        elif not (plays := acted.plays(suit)):
            acted.set_aside(rng.choice(acted.hand(suit)), {"move": "discard"})
        else:
            card, line = max(rng.sample(plays, min(2, len(plays))), key=lambda play: len(acted.lines[play[1] - 1]))
            hurried = "at_once" in disturbances and turn % 5 == 2
            acted.play(card, line, -0.3 if hurried else rng.uniform(0.6, 1))
            if len(suits) > 2 and len(acted.lines[line - 1]) == 8:
                acted.turn_over(line)
    acted.rest(2)
    if {"resting", "fidgeting"} & {*disturbances}:
        acted.rest_hands(fidget=30 * ("fidgeting" in disturbances))
    return acted


def random_round(seed, suits, disturbances=(), **table):
    """With an illegal card and a forced discard. The disturbances may include `tests.support.bombs.HABITS`."""
    rounds = (_acted(seed * 10_000 + number, suits, disturbances, **table) for number in count())
    return next(acted for acted in rounds if {"illegal", "discard"} <= {move["move"] for move in acted.moves})
