"""What is agreed before a game, and the figures that follow from it."""

from collections.abc import Sequence
from typing import Literal, get_args

from pydantic import Field

from companion.core.records import Record
from companion.games.fuse.rules.deck import Card
from companion.games.fuse.rules.difficulty import LARGE

Way = Literal["referee", "no_cards", "screens", "clock"]
Level = Literal["training", "standard", "expert", "elite", "insane"]
Variant = Literal["six_pointers", "must_take", "short_draw"]
SOLO_DECK = {
    "first": 5,
    "training": 16,
    "standard": 19,
    "expert": 21,
    "elite": 23,
    "insane": 25,
}  # one more for each further player
MOST_PLAYERS = 5
SECONDS = 600
CENTRE = 5
FUSES = 6
EASY = 2  # the most points of a bomb in a first game
SIX_POINTERS = 5  # in the box. Nobody has published how many it has of the others


class Options(Record):
    way: Way = "no_cards"
    level: Level | Literal["first"] = "training"
    deck: Literal["printed", "box"] = "printed"
    variants: tuple[Variant, ...] = Field(default=(), max_length=len(get_args(Variant)))
    hints: bool = False  # in training games


class Setup(Options):
    """Holds the cards themselves, so that a stored game outlives a change to them."""

    players: tuple[int, ...]  # clockwise
    bombs: dict[int, Card]

    @property
    def to_defuse(self) -> int:
        """The cards in the centre and the bombs in the deck."""
        return SOLO_DECK[self.level] + len(self.players) - 1

    @property
    def to_win(self) -> int:
        """The bombs that have been defused by then."""
        return self.to_defuse + self.cards_each * len(self.players) * (self.level == "insane")

    @property
    def cards_each(self) -> int:
        return 4 if len(self.players) == 1 else 2

    @property
    def dice_each(self) -> int:
        return {1: 3, 2: 2}.get(len(self.players), 1)

    @property
    def in_play(self) -> list[int]:
        most = EASY if self.guided else LARGE if "six_pointers" in self.variants else LARGE - 1
        return [number for number, card in self.bombs.items() if card.points <= most]

    @property
    def fuse_cards(self) -> int:
        return 1 if self.guided else FUSES

    @property
    def guided(self) -> bool:
        return self.level == "first"

    @property
    def pi_deals(self) -> bool:
        return self.way in ("no_cards", "screens")

    @property
    def pi_rolls(self) -> bool:
        return self.way == "screens"

    @property
    def watches_dice(self) -> bool:
        return self.way in ("referee", "no_cards")

    @property
    def hinted(self) -> bool:
        return self.guided or (self.hints and self.level == "training" and self.way != "clock")

    def may_open_with(self, hand: Sequence[int]) -> bool:
        """Holds for the beginning of a hand too, as long as the rest can make it right."""
        points = [self.bombs[card].points for card in hand]
        if len(self.players) == 1 and not self.guided:
            return len(points) - len(set(points)) < 2
        return sum(worth > 2 for worth in points) < 2
