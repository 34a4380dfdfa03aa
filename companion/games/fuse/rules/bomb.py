"""What a bomb card asks for: its spaces, the links between them, and which dice rest on which."""

from dataclasses import dataclass
from functools import cached_property
from typing import Literal

from companion.games.fuse.rules.dice import FACES, UNSEEN, colour_of, number_of

NUMBER, WHEEL = "#", "C"  # any die; the links beside it compare numbers, or colours
Shape = Literal["row", "stack", "pyramid"]
Load = tuple[str | None, ...]  # the die on each space


def with_die(load: Load, space: int, die: str | None) -> Load:
    return (*load[:space], die, *load[space + 1 :])


@dataclass(frozen=True)
class Space:
    signs: tuple[str, ...] = ()
    either: bool = False  # split diagonally

    @cached_property
    def faces(self) -> tuple[str, ...]:
        """The dice that it accepts."""
        named = [sign for sign in self.signs if sign not in (NUMBER, WHEEL)]
        enough = any if self.either and named else all
        return tuple(face for face in FACES if enough(sign in face.split() for sign in named))

    @cached_property
    def numbers(self) -> frozenset[int]:
        return frozenset(map(number_of, self.faces))


@dataclass(frozen=True)
class Likeness:
    """Two neighbours match, or must not."""

    spaces: tuple[int, ...]
    traits: frozenset[str]
    in_both: bool
    wanted: bool

    def holds(self, dice: list[str]) -> bool:
        alike = {NUMBER: number_of(dice[0]) == number_of(dice[1]), WHEEL: colour_of(dice[0]) == colour_of(dice[1])}
        return (all if self.in_both else any)(alike[trait] for trait in self.traits) == self.wanted

    def factor_of(self, space: int) -> int:
        return 1

    @property
    def rule(self) -> str:
        if not self.wanted:
            return "must_differ"
        return "must_match" if len(self.traits) > 1 else "same_number" if NUMBER in self.traits else "same_colour"

    def so_far(self, load: Load) -> object:
        return tuple(load[space] for space in self.spaces)


@dataclass(frozen=True)
class Sum:
    """Any link that reckons, with its dice brought to the left: `a < b` is a - b < 0."""

    spaces: tuple[int, ...]
    factors: tuple[int, ...]
    relation: str
    total: int
    traits = frozenset(NUMBER)

    def holds(self, dice: list[str]) -> bool:
        return self.is_met_by(sum(factor * number_of(die) for factor, die in zip(self.factors, dice, strict=True)))

    def factor_of(self, space: int) -> int:
        return self.factors[self.spaces.index(space)]

    @property
    def rule(self) -> str:
        return "wrong_order" if len(self.spaces) == 2 and not self.total and self.relation in "<>" else "wrong_sum"

    def is_met_by(self, reckoned: int) -> bool:
        over = reckoned - self.total
        return {"=": over == 0, "≠": over != 0, "<": over < 0, ">": over > 0}[self.relation]

    def so_far(self, load: Load) -> object:
        return sum(
            factor * number_of(die) for factor, i in zip(self.factors, self.spaces, strict=True) if (die := load[i])
        )


@dataclass(frozen=True, eq=False)
class Bomb:
    shape: Shape
    spaces: tuple[Space, ...]
    links: tuple[Likeness | Sum, ...]
    under: tuple[tuple[int, ...], ...]  # for each space, those that its die rests on
    lines: tuple[tuple[int | str, ...], ...]  # as printed: each stack or storey, with spaces as their numbers

    @property
    def bare(self) -> Load:
        return (None,) * len(self.spaces)

    @property
    def ground(self) -> list[int]:
        return [space for space, under in enumerate(self.under) if not under]

    def storey(self, space: int) -> int:
        """1 for a die that lies on the card itself."""
        return 1 + max(map(self.storey, self.under[space]), default=0)

    def stands(self, load: Load) -> bool:
        return all(load[below] for die, under in zip(load, self.under, strict=True) if die for below in under)

    def open_spaces(self, load: Load) -> list[int]:
        return [space for space, under in enumerate(self.under) if not load[space] and all(load[i] for i in under)]

    def exposed(self, load: Load) -> list[int]:
        """The spaces whose dice are not safe."""
        safe = {below for die, under in zip(load, self.under, strict=True) if die for below in under}
        return [space for space, die in enumerate(load) if die and space not in safe]

    def misfits(self, load: Load) -> set[int]:
        """The dice that break their space or, failing that, a link. A link is judged once all its dice are down."""
        known = {space: die for space, die in enumerate(load) if die and die != UNSEEN}
        down = (link for link in self.links if all(space in known for space in link.spaces))
        return (
            {space for space, die in known.items() if die not in self.spaces[space].faces}
            or {space for link in down if not link.holds([known[i] for i in link.spaces]) for space in link.spaces}
            or {space for buried, die in enumerate(load) if die == UNSEEN for space in self._around(load, buried)}
        )

    def _around(self, load: Load, buried: int) -> set[int]:
        """The links' spaces, if no die at all could satisfy those that meet an unseen one."""
        links = [link for link in self.links if [i for i in link.spaces if load[i] in (None, UNSEEN)] == [buried]]
        tries = (with_die(load, buried, face) for face in self.spaces[buried].faces)
        fits = any(all(link.holds([str(tried[i]) for i in link.spaces]) for link in links) for tried in tries)
        return set() if fits else {space for link in links for space in link.spaces}

    def broken_rule(self, load: Load) -> str | None:
        """Why the dice of `misfits` are wrong."""
        if not (wrong := self.misfits(load)):
            return None
        if any(load[space] not in (UNSEEN, *self.spaces[space].faces) for space in wrong):
            return "does_not_fit"
        links = [link for link in self.links if wrong.issuperset(link.spaces)]
        return links[0].rule

    def are_alike(self, one: int, other: int) -> bool:
        """Whether it plainly makes no difference on which of the two a die goes."""

        def role(space: int) -> object:
            links = [(link, link.factor_of(space)) for link in self.links if space in link.spaces]
            return self.spaces[space], links, self.under[space], [space in under for under in self.under]

        return role(one) == role(other)

    def fits(self, load: Load, space: int, die: str) -> bool:
        return space in self.open_spaces(load) and not self.misfits(with_die(load, space, die))

    def is_defused(self, load: Load) -> bool:
        return all(load) and not self.misfits(load)
