"""A searching opponent. It plays the rest of the round out many times, and looks deeper where that goes well.

Everyone's cards follow from what lies open, so this is plain Monte Carlo tree search. A strength is a count of
play-outs, not a time, so that a slow machine plays the same cards.
"""

import math
from dataclasses import dataclass, field
from random import Random

from companion.games.explosiv.rules import moves as m
from companion.games.explosiv.rules.rulebook import MAY_REPEAT
from companion.games.explosiv.rules.setup import RANKS, Strength, Suit
from companion.games.explosiv.rules.state import BOTH_SIDES, LAST_CARD_BONUS, Board, Line, suit_of, value_of

PLAY_OUTS: dict[Strength, int] = {"easy": 60, "fair": 400, "hard": 2400}  # over the number of players
CURIOSITY = 8  # in points
ASIDE = -1  # where a line's place would stand
# A set of values is a number, with a bit for each.
VALUES = [[value for value in range(1, len(RANKS) + 1) if bits >> value & 1] for bits in range(2 << len(RANKS))]
TOTALS = list(map(sum, VALUES))
Turn = tuple[int, int]  # a line's place, and a value


@dataclass(frozen=True)
class Seat:
    """What lies open. The Pi's pile is not part of it."""

    suits: tuple[Suit, ...]  # from the one to move
    hands: tuple[tuple[str, ...], ...]
    lines: tuple[Line, ...]
    longest_line: bool
    strength: Strength
    explodes_on: int = field(repr=False)  # the search is seeded by the rest


def seat_of(board: Board, strength: Strength) -> Seat:
    suits = tuple(map(board.suit_after, range(len(board.setup.suits))))
    hands = tuple(tuple(board.hand(suit)) for suit in suits)
    return Seat(suits, hands, board.lines, board.setup.longest_line, strength, board.setup.explodes_on)


class Round:
    """The rules again, in a form that is quick to play out. A test holds the two together."""

    def __init__(self, seat: Seat) -> None:
        self._seat = seat
        self.player = 0
        self._hands = [sum(1 << value_of(card) for card in hand) for hand in seat.hands]
        self._barred, self._last, self._lengths = ([start] * len(seat.lines) for start in (0, -1, 0))
        self._laid = [[0] * len(seat.suits) for _ in seat.lines]
        for place, line in enumerate(seat.lines):
            for card in line.cards:
                self._lay(seat.suits.index(suit_of(card)), place, value_of(card))

    def copy(self) -> "Round":
        twin = object.__new__(Round)
        twin._seat = self._seat
        twin.player = self.player
        twin._laid = [laid[:] for laid in self._laid]
        twin._hands = self._hands[:]
        twin._barred = self._barred[:]
        twin._last = self._last[:]
        twin._lengths = self._lengths[:]
        return twin

    def _lay(self, player: int, place: int, value: int) -> None:
        self._barred[place] |= (value != MAY_REPEAT) << value
        self._laid[place][player] |= 1 << value
        self._last[place] = player
        self._lengths[place] += 1

    def turns(self) -> list[Turn]:
        """None when the round is over."""
        player = self.player
        hand = self._hands[self.player]
        barred = self._barred
        plays = [(n, v) for n, last in enumerate(self._last) if last != player for v in VALUES[hand & ~barred[n]]]
        return plays or [(ASIDE, value) for value in VALUES[hand]]

    def play(self, turn: Turn) -> None:
        if turn[0] != ASIDE:
            self._lay(self.player, *turn)
        self._hands[self.player] ^= 1 << turn[1]
        self.player = (self.player + 1) % len(self._hands)

    def scores(self) -> list[int]:
        scores = [0] * len(self._hands)
        explodes_on = max(self._lengths) if self._seat.longest_line else self._seat.explodes_on
        for line, laid, last, length in zip(self._seat.lines, self._laid, self._last, self._lengths, strict=True):
            # Of two sets with one total, the larger number has the higher card.
            claims = [(TOTALS[bits] + LAST_CARD_BONUS * (player == last), bits) for player, bits in enumerate(laid)]
            if claims.count(best := max(claims)) == 1:
                scores[claims.index(best)] += line.plus - BOTH_SIDES * (length >= explodes_on)
        return scores


@dataclass(slots=True)
class Node:
    player: int  # whose turn led here
    untried: list[Turn]
    after: dict[Turn, "Node"] = field(default_factory=dict)
    visits: int = 0
    margins: float = 0  # that player's, summed

    def most_promising(self) -> Turn:
        reach = CURIOSITY * math.sqrt(math.log(self.visits))
        return max((node.margins / node.visits + reach / node.visits**0.5, t) for t, node in self.after.items())[1]


def _play_out(root: Node, round_: Round, rng: Random) -> None:
    path = [node := root]
    while node.after and not node.untried:
        round_.play(turn := node.most_promising())
        path.append(node := node.after[turn])
    if node.untried:
        player = round_.player
        turn = node.untried.pop(rng.randrange(len(node.untried)))
        round_.play(turn)
        node.after[turn] = Node(player, round_.turns())
        path.append(node.after[turn])
    while turns := round_.turns():
        round_.play(turns[int(rng.random() * len(turns))])
    scores = round_.scores()
    total = sum(scores)
    rivals = len(scores) - 1
    for node in path:
        node.visits += 1
        node.margins += scores[node.player] - (total - scores[node.player]) / rivals


def name_a_card(seat: Seat) -> m.Name:
    round_ = Round(seat)
    rng = Random(repr(seat))
    root = Node(0, round_.turns())
    for _ in range(PLAY_OUTS[seat.strength] // len(seat.suits) if root.untried[1:] else 1):
        _play_out(root, round_.copy(), rng)
    place, value = max(root.after, key=lambda turn: (root.after[turn].visits, root.after[turn].margins))
    return m.Name(card=RANKS[value - 1] + seat.suits[0], line=m.DISCARDS if place == ASIDE else place + 1)
