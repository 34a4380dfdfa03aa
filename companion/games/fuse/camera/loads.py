"""Reads what lies on one card.

From above, a stack shows its top die, a little further out for each storey, and a sliver of its side. So each way in
which the card could be filled is weighed: by what shows, by what lay there before, and by what was rolled and is owed.
The weights are surprises, the negative logarithms of rough chances.
"""

import math
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache
from itertools import product

from companion.games.fuse.camera import faces
from companion.games.fuse.rules.bomb import Bomb, Load
from companion.games.fuse.rules.dice import UNSEEN, colour_of, shows
from companion.games.fuse.rules.state import State
from vision.read.mats.mat import EDGE, LENGTH
from vision.read.mats.parallax import Parallax, off_line
from vision.read.mats.stacks import heights
from vision.scene import COLOURS, SURE, Die, Piece, Side

ROLLED, NOT_ROLLED, WRONG = 0.5, 3, 3  # a new die
BURIED, BURIED_MISSED, BURIED_UNROLLED = 2, 3.5, 5.5  # one that was put down and built on under one hand
GLIMPSED, GLIMPSED_GONE = 0.5, 3  # one that showed before it was built on; and one that has left again
PLACED_TWICE = 4  # one that was rolled once
ON_A_GUESS = 0.5  # and one that is wrong only beside such a die
OWED, NOT_OWED = 1, 5  # one that has gone
CLEARED = 5  # all of them
NUDGED, MISREAD, OVERLOOKED = 2.5, 3.5, 4  # one that has stayed
FOOT_SHOWS, FOOT_COVERED = 15, 4  # a space that does not look as it should
SIDE, STRAY = 2.5, 9  # a die that shows where there should be the side of a stack, or nothing
LEAST_CHANCE = 0.002
LEAST_HEIGHT, LEAST_BENEATH = 0.002, 0.05  # however sure the reader of a stack's side is
REACH, STILL = 0.8, 0.1  # in edges: how far off its place a die may lie, and how far it may seem to move
STACKED = 0.7  # people lay a die on dice more exactly than on a card

Options = list[tuple[float, str]]


@dataclass(frozen=True)
class Reading:
    surprise: float
    load: Load
    tops: Mapping[int, Die]  # the die that shows for each space
    strays: tuple[Die, ...]


@lru_cache(128)
def _patterns(bomb: Bomb) -> list[Load]:
    return [load for load in product((None, UNSEEN), repeat=len(bomb.spaces)) if bomb.stands(load)]


def foot(bomb: Bomb, marks: Sequence[complex], space: int) -> complex:
    """`marks` are where dice touch the card."""
    if under := bomb.under[space]:
        return sum(foot(bomb, marks, below) for below in under) / len(under)
    return marks[bomb.ground.index(space)]


@dataclass
class Evidence:
    state: State
    card: int
    piece: Piece
    dice: Sequence[Die]
    lay: Mapping[int, Die]  # as the dice of its load were last seen, from the card's middle
    in_hand: Sequence[str]
    parallax: Parallax
    load: Load  # that it had
    glimpsed: Sequence[Die] = ()  # they have rested on it since, while a hand lay on some other part

    def __post_init__(self) -> None:
        self.bomb = self.state.bomb(self.card)
        self._flagged = self.bomb.misfits(self.load)
        self.edge = self.piece.length * EDGE / LENGTH
        self._chances = {die: faces.chances(die) for die in self.dice}
        self._lay = {
            space: replace(die, at=die.at + self.piece.at) for space, die in self.lay.items() if self.load[space]
        }
        self._feet = [foot(self.bomb, self.piece.marks, space) for space in range(len(self.load))]
        self._ideal = [at + self.parallax.shift(at, self.bomb.storey(space)) for space, at in enumerate(self._feet)]
        self._owed = [sign for signs in self.state.owes.get(self.state.owner(self.card), ()) for sign in signs]

    @cached_property
    def _built_on(self) -> list[str]:
        """The faces of the dice that were glimpsed where another may rest on them, and that no longer show."""
        below = [self._ideal[space] for under in self.bomb.under for space in under]
        known = (*self.dice, *self._lay.values())
        others = (die for die in self.glimpsed if all(die.id != other.id for other in known))
        placed = (die for die in others if any(abs(die.at - at) < REACH / 2 * self.edge for at in below))
        return [faces.likeliest(die)[0] for die in placed]

    def _miscounted(self, load: Load) -> float:
        """Each rolled die is placed once, and each one that was glimpsed is still there."""
        new = Counter(die for die, was in zip(load, self.load, strict=True) if die != was and die in self.in_hand)
        twice = (new - Counter(self.in_hand)).total()
        return PLACED_TWICE * twice + GLIMPSED_GONE * len({*self._built_on} - {*load})

    def _off(self, space: int) -> complex:
        """How far from its ideal place a new die is to be expected, since it follows those that it rests on."""
        under = self.bomb.under[space]
        offs = (self._lay[below].at - self._ideal[below] if below in self._lay else self._off(below) for below in under)
        return sum(offs) / len(under) if under else 0

    def _gone(self, space: int) -> float:
        die = self.load[space]
        return 0 if not die else OWED if shows(die, self._owed) or space in self._flagged else NOT_OWED

    def _side(self, space: int, die: Die) -> Side | None:
        """Of a stack whose top has not been seen there before."""
        stayed = space in self._lay and die.is_posed_as(self._lay[space], STILL)
        return die.side if self.bomb.shape == "stack" and not stayed else None

    def _as_high_as(self, space: int, die: Die) -> float:
        if not (side := self._side(space, die)):
            return 0
        fits = heights(side, abs(self.parallax.shift(self._feet[space], 1)) / self.edge)
        return -math.log(max(fits[min(self.bomb.storey(space), len(fits)) - 1], LEAST_HEIGHT))

    def _beneath(self, space: int, tops: Mapping[int, Die], options: Options) -> Options:
        """Weighed by the colour that shows below the top die."""
        sides = (self._side(top, die) for top, die in tops.items() if space in self.bomb.under[top])
        if not (side := next(sides, None)):
            return options
        fits = dict(zip(COLOURS, (side.beneath / side.beneath.max()).tolist(), strict=True))
        return [
            (cost if face == UNSEEN else cost - math.log(max(fits[colour_of(face)], LEAST_BENEATH)), face)
            for cost, face in options
        ]

    def _as_shown(self, space: int, die: Die) -> Options:
        under = self.bomb.under[space]
        was = self.load[space]
        chances = self._chances[die]
        slip = self.parallax.slip * (STACKED if under and all(below in self._lay for below in under) else 1)
        off = 4 * math.log1p(abs(die.at - self._ideal[space] - self._off(space)) ** 2 / (6 * slip**2))
        lay = self._lay.get(space)
        stayed = was and (die.is_posed_as(lay, STILL) if lay else True)
        if stayed and (self.card, space) in self.state.tapped:
            return [(0 if lay else off, str(was))]
        options = []
        for face in {*sorted(chances, key=lambda face: -chances[face])[:3], *self.in_hand, str(was)} & chances.keys():
            # It may be misread in its colour or its number, but hardly in both.
            least = LEAST_CHANCE if shows(face, faces.likeliest(die)[0].split()) else LEAST_CHANCE**2
            new = off + (
                NUDGED if face == was else self._gone(space) + (ROLLED if face in self.in_hand else NOT_ROLLED)
            )
            old = (0 if was in (face, UNSEEN) else MISREAD) + (0 if lay else off) if stayed else math.inf
            options.append((min(new, old) - math.log(max(chances[face], least)), face))
        return sorted(options)[:3]

    def _as_hidden(self, space: int, buried: bool) -> Options:
        if was := self.load[space]:
            return [(0 if buried else OVERLOOKED, was)]
        if not buried:
            return []
        guesses: Options = [(BURIED, face) for face in sorted({*self.in_hand} & {*self.bomb.spaces[space].faces})]
        guesses += [(GLIMPSED, face) for face in sorted({*self._built_on})]
        # A roll that was partly missed leaves dice unaccounted for, and a false alarm is likeliest a miscounted stack.
        missed = self.state.to_draw and self.state.setup.dice_each > 1
        likely = missed or self._flagged or UNSEEN in self.load
        return [*guesses, (BURIED_MISSED if likely else BURIED_UNROLLED, UNSEEN)]

    def _matched(self, spaces: list[int]) -> dict[int, Die]:
        tops: dict[int, Die] = {}
        places = {s: self._lay[s].at if s in self._lay else self._ideal[s] + self._off(s) for s in spaces}
        for space, die in sorted(product(spaces, self.dice), key=lambda pair: abs(places[pair[0]] - pair[1].at)):
            if abs(places[space] - die.at) < REACH * self.edge and space not in tops and die not in tops.values():
                tops[space] = die
        return tops

    def _readings(self, pattern: Load, to_beat: float) -> Iterator[Reading]:
        bomb = self.bomb
        filled = [space for space, die in enumerate(pattern) if die]
        tops = self._matched(exposed := bomb.exposed(pattern))

        def leans_over(at: complex) -> bool:
            return any(off_line(at, self._feet[space], self._ideal[space]) < REACH * self.edge for space in filled)

        others = [die for die in self.dice if die not in tops.values()]
        strays = tuple(die for die in others if not leans_over(die.at))
        # What shows of a die that another rests on is no surprise, and no guide to its number.
        sides = [
            d
            for d in others
            if d not in strays and not any(d.is_posed_as(self._lay[s]) for s in self._lay if pattern[s])
        ]
        gone = [self._gone(space) for space, die in enumerate(pattern) if not die]
        surprise = STRAY * len(strays) + sum(SIDE + STRAY / 2 * die.confidence**4 for die in sides)
        surprise += sum(gone) if filled else max(gone)
        for space, taken in zip(bomb.ground, self.piece.taken or (), strict=True):
            if bool(pattern[space]) != taken:
                excused = leans_over(self._feet[space]) if taken else space in tops
                surprise += (FOOT_COVERED if taken else FOOT_SHOWS) * (0.2 if excused else 1)
        if surprise > to_beat or (surprise := surprise + sum(map(self._as_high_as, tops, tops.values()))) > to_beat:
            return
        options = [
            self._as_shown(s, tops[s]) if s in tops else self._beneath(s, tops, self._as_hidden(s, s not in exposed))
            for s in filled
        ]
        guessed = {space for space in filled if space not in tops and not self.load[space]}
        for choice in product(*options):
            if (total := surprise + sum(cost for cost, _ in choice)) > to_beat + 1e-9:
                continue
            dice = dict(zip(filled, (face for _, face in choice), strict=True))
            load = tuple(dice.get(space) for space in range(len(pattern)))
            wrong = bomb.misfits(load) - self._flagged
            blame = WRONG * bool(wrong) + ON_A_GUESS * bool(wrong & guessed)
            yield Reading(total + blame + self._miscounted(load), load, tops, strays)

    def was_cleared(self, reading: Reading) -> bool:
        """Whether these are likelier new dice on a card that nobody saw bare."""
        cleared = OWED if self._flagged else CLEARED
        # A lone die that is swapped needs no clearing, and a doubtful one may be half under a finger.
        is_plain = any(reading.load) and all(die.confidence >= SURE for die in self.dice)
        if reading.surprise < cleared or not is_plain or (sum(map(bool, self.load)) < 2 and not self._flagged):
            return False
        return replace(self, load=self.bomb.bare).reading().surprise + cleared < reading.surprise

    def reading(self) -> Reading:
        best = [Reading(math.inf, self.load, {}, ())]
        for pattern in sorted(
            _patterns(self.bomb), key=lambda p: sum(bool(a) != bool(b) for a, b in zip(p, self.load, strict=True))
        ):
            best = sorted([*best, *self._readings(pattern, best[0].surprise)], key=lambda reading: reading.surprise)[:2]
        first = best[0]
        second = best[-1]
        if abs(first.surprise - second.surprise) > 1e-9 or list(map(bool, first.load)) != list(map(bool, second.load)):
            return first
        # Either of two rolled dice may be the buried one.
        pairs = enumerate(zip(first.load, second.load, strict=True))
        return replace(
            first, load=tuple(one if one == other or s in first.tops else UNSEEN for s, (one, other) in pairs)
        )
