"""Reads and writes a bomb card as a line such as `green/yellow + red/blue = 7`. See docs/play/fuse-cards.md."""

import difflib
import re
from collections.abc import Sequence
from functools import lru_cache
from itertools import chain, pairwise
from typing import NoReturn

from companion.games.fuse.rules.bomb import NUMBER, WHEEL, Bomb, Likeness, Shape, Space, Sum
from companion.games.fuse.rules.dice import COLOURS, NUMBERS, SIGNS

LONGEST = 200  # characters
MOST_DICE = 6
RELATIONS = "=", "≠", "<", ">"
FACTORS = {"+": 1, "-": -1}
WORDS = *COLOURS, "stack", "pyramid", "then", "and"
SPELLINGS = {"!=": "≠", "\N{MINUS SIGN}": "-", "\N{EN DASH}": "-", "and": "&", "c": WHEEL}
END = ""

Term = list[tuple[int, int]]  # factors and spaces


class NotationError(ValueError):
    """`cause` is a key of `CAUSES`, so that pages can put it into their own words."""

    def __init__(self, column: int, cause: str, word: str = "") -> None:
        close = difflib.get_close_matches(word, WORDS, 1) if cause == "unknown" else []
        hint = f"; did you mean {close[0]!r}?" if close else ""
        super().__init__(f"at character {column}, {CAUSES[cause].format(word=word)}{hint}")
        self.column = column
        self.cause = cause


CAUSES = {
    "too_long": f"the card is longer than {LONGEST} characters",
    "unknown": "{word!r} is no colour, number from 1 to 6 or sign",
    "space": "a space is missing: a colour, a number, #, C or _",
    "halves": "a split space has two different colours or numbers, or is #/C",
    "both": "only C and # go together like that",
    "stray": "{word!r} does not belong here; is a comma missing?",
    "relation": "a sum needs =, < or > and something to compare it with",
    "trait": "these neighbours show nothing to compare; give both # or both C",
    "storeys": "a pyramid is 2 then 1, or 3 then 2 then 1",
    "stack": "a stack has at least two dice, and a card at most two stacks",
    "too_many": f"a card takes at most {MOST_DICE} dice",
}


def _traits(space: Space) -> set[str]:
    """What `=` compares. A coloured # compares numbers only, and a blank space whatever its neighbour does."""
    shown = {NUMBER if sign in NUMBERS else WHEEL for sign in space.signs}
    return {NUMBER, WHEEL} & set(space.signs) or shown or {NUMBER, WHEEL}


class _Reader:
    def __init__(self, text: str) -> None:
        words = re.finditer(r"[^\W\d_]+|\d+|!=|\S", text)
        self._words = [(SPELLINGS.get(word[0].lower(), word[0].lower()), word.start() + 1) for word in words]
        self._words.append((END, len(text.rstrip()) + 1))
        self.spaces: list[Space] = []
        self.links: list[Likeness | Sum] = []
        self._line: list[int | str] = []

    @property
    def next(self) -> str:
        return self._words[0][0]

    @property
    def column(self) -> int:
        return self._words[0][1]

    def fail(self, cause: str) -> NoReturn:
        known = not self.next.isalnum() or self.next in (*WORDS, *NUMBERS, WHEEL)
        raise NotationError(self.column, cause if known else "unknown", self.next)

    def take(self, *words: str) -> str:
        return self._words.pop(0)[0] if self.next in words else END

    def _space(self) -> int:
        if len(self.spaces) == MOST_DICE:
            self.fail("too_many")
        first = self.take(*SIGNS, NUMBER, WHEEL, "_") or self.fail("space")
        partners = {NUMBER: [WHEEL], WHEEL: [NUMBER], "_": []}.get(first, [sign for sign in SIGNS if sign != first])
        if self.take("/"):
            space = Space((first, self.take(*partners) or self.fail("halves")), either=True)
        elif self.take("&"):
            space = Space((first, self.take(*{NUMBER, WHEEL} & set(partners)) or self.fail("both")))
        elif first in COLOURS and (second := self.take(*NUMBERS, NUMBER)):
            space = Space((first, second))
        else:
            space = Space(() if first == "_" else (first,))
        self._line.append(len(self.spaces))
        self.spaces.append(space)
        return len(self.spaces) - 1

    def _term(self) -> Term:
        term = [(1, self._space())]
        while sign := self.take(*FACTORS):
            self._line.append(sign)
            term.append((FACTORS[sign], self._space()))
        return term

    def _link(self, left: Term, relation: str, right: Term, total: int, column: int) -> Likeness | Sum:
        factors, spaces = zip(*left, *((-factor, space) for factor, space in right), strict=True)
        if relation in "<>" or len(left) != 1 or len(right) != 1:
            return Sum(spaces, factors, relation, total)
        pair = [self.spaces[space] for space in spaces]
        traits = _traits(pair[0]) & _traits(pair[1])
        if not traits or not any(space.signs for space in pair):
            raise NotationError(column, "trait")
        return Likeness(spaces, frozenset(traits), not any(space.either for space in pair), relation == "=")

    def _clause(self) -> None:
        left = self._term()
        if len(left) > 1 and self.next not in RELATIONS:
            self.fail("relation")
        while self.next in RELATIONS:
            column = self.column
            relation = self.take(*RELATIONS)
            self._line.append(relation)
            # After a sum, a lone number is its total and no space.
            if len(left) > 1 and re.fullmatch("[0-9]{1,2}", self.next) and self._words[1][0] not in ("/", *FACTORS):
                self._line.append(total := self.take(self.next))
                self.links.append(self._link(left, relation, [], int(total), column))
                return
            right = self._term()
            self.links.append(self._link(left, relation, right, 0, column))
            left = right

    def line(self) -> tuple[int | str, ...]:
        self._line = []
        self._clause()
        while self.take(","):
            self._line.append(",")
            self._clause()
        return tuple(self._line)


def _spaces(line: tuple[int | str, ...]) -> list[int]:
    return [part for part in line if isinstance(part, int)]


@lru_cache(512)
def read(text: str) -> Bomb:
    if len(text) > LONGEST:
        raise NotationError(LONGEST + 1, "too_long")
    reader = _Reader(text)
    shape: Shape = "stack" if reader.take("stack") else "pyramid" if reader.take("pyramid") else "row"
    starts = [reader.column]
    lines = [reader.line()]
    while shape != "row" and reader.take(";" if shape == "stack" else "then"):
        if shape == "stack":
            reader.take("stack")
        starts.append(reader.column)
        lines.append(reader.line())
    if reader.next != END:
        reader.fail("stray")

    groups = list(map(_spaces, lines))
    under = dict[int, tuple[int, ...]]()
    for number, (group, start) in enumerate(zip(groups, starts, strict=True)):
        if shape == "stack":
            if len(group) < 2 or number > 1:
                raise NotationError(start, "stack")
            under |= {above: (below,) for below, above in pairwise(group)}
        elif shape == "pyramid":
            if len(group) != len(groups) - number or len(groups) < 2:
                raise NotationError(start, "storeys")
            under |= zip(group, pairwise(groups[number - 1]), strict=True) if number else ()
    supports = tuple(under.get(space, ()) for space in range(len(reader.spaces)))
    return Bomb(shape, tuple(reader.spaces), tuple(reader.links), supports, tuple(lines))


def _word(space: Space) -> str:
    """The same, in whichever order its halves were given."""
    signs = sorted(space.signs, key=(*SIGNS, NUMBER, WHEEL).index)
    return "/".join(signs) if space.either else "C & #" if signs == [NUMBER, WHEEL] else " ".join(signs) or "_"


def words(bomb: Bomb) -> list[list[str]]:
    """Of each line, one for each space, link and total."""
    return [[_word(bomb.spaces[part]) if isinstance(part, int) else part for part in line] for line in bomb.lines]


def written(shape: str, lines: Sequence[Sequence[str]]) -> str:
    texts = [" ".join(line).replace(" ,", ",") for line in lines]
    if shape == "stack":
        return "; ".join(f"stack {text}" for text in texts)
    return f"pyramid {' then '.join(texts)}" if shape == "pyramid" else texts[0]


def spans(text: str) -> list[tuple[int, int]]:
    """Where each of its words lies in its plain spelling."""
    found = [(0, 0)]
    for word in chain(*words(read(text))):
        start = plain(text).index(word, found[-1][1])
        found.append((start, start + len(word)))
    return found[1:]


def plain(text: str) -> str:
    """One spelling for all that mean the same card."""
    bomb = read(text)
    return written(bomb.shape, words(bomb))
