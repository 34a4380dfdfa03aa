"""What is agreed before a match: who plays which colour, with which cards, and for how long."""

from typing import Annotated, Literal, get_args

from pydantic import Field

from companion.core.records import Record

Suit = Literal["H", "S", "D", "C"]  # stands for a colour with any deck; hearts are red
Deck = Literal["ordinary", "printed", "box"]
Variant = Literal["longest_line"]
Strength = Literal["easy", "fair", "hard"]
Plus = Annotated[int, Field(ge=1, le=8)]
FEWEST_PLAYERS, MOST_PLAYERS = 2, 4
MOST_GAMES = 5
RANKS = "A2345678"
FIRST_RANKS = "45678"  # so that four beginners are through their first game in minutes


class Options(Record):
    suits: tuple[Suit | Literal["out"], ...]  # for everyone at the table, clockwise
    starter: Suit = "H"
    deck: Deck = "ordinary"
    games: int = Field(1, ge=1, le=MOST_GAMES)
    variants: tuple[Variant, ...] = Field((), max_length=len(get_args(Variant)))
    bots: int = Field(0, ge=0, lt=MOST_PLAYERS)  # they take the colours that are left, and the seats after the last
    strength: Strength = "fair"
    first: bool = False


class Setup(Record):
    """Holds the pile itself, so that a stored match outlives a change to it."""

    players: tuple[int, ...]  # clockwise from the first starter
    suits: tuple[Suit, ...]  # theirs
    deck: Deck
    games: int
    variants: tuple[Variant, ...]
    explosives: tuple[Plus, ...]
    strength: Strength = "fair"  # of the bots
    first: bool = False  # the guided first game: one short round

    @property
    def ranks(self) -> str:
        """Of each player's cards."""
        return FIRST_RANKS if self.first else RANKS

    @property
    def turns(self) -> int:
        """In each round."""
        return len(self.ranks) * len(self.players)

    @property
    def explodes_on(self) -> int:
        """Cards in a line."""
        return len(self.ranks)

    @property
    def lines(self) -> int:
        return len(self.players) + 1

    @property
    def rounds(self) -> int:
        """In each game."""
        return 1 if self.first else len(self.explosives) // self.lines

    @property
    def longest_line(self) -> bool:
        """Whether the longest line explodes at scoring, instead of any line at its eighth card."""
        return len(self.players) == 2 or "longest_line" in self.variants

    @property
    def pi_deals(self) -> bool:
        return self.deck == "ordinary"
