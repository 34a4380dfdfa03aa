"""A match at one moment, and how each event changes it."""

from collections import Counter
from dataclasses import dataclass, replace
from functools import cached_property
from typing import cast

from companion.games.explosiv.rules import moves as m
from companion.games.explosiv.rules.setup import RANKS, Setup, Suit

LAST_CARD_BONUS = 2
BOTH_SIDES = 9  # what an explosive card's two digits add up to


def suit_of(card: str) -> Suit:
    return cast(Suit, card[-1])


def value_of(card: str) -> int:
    return RANKS.index(card[0]) + 1


@dataclass(frozen=True)
class Line:
    plus: int
    cards: tuple[str, ...] = ()
    exploded: bool = False

    @property
    def points(self) -> int:
        return self.plus - BOTH_SIDES * self.exploded

    @cached_property
    def totals(self) -> dict[Suit, int]:
        totals: Counter[Suit] = Counter()
        for place, card in enumerate(self.cards, 1):
            totals[suit_of(card)] += value_of(card) + LAST_CARD_BONUS * (place == len(self.cards))
        return dict(totals)

    @cached_property
    def leader(self) -> Suit | None:
        """The highest total, then the highest card as printed, then the next."""
        claims = {
            suit: (total, sorted((value_of(card) for card in self.cards if suit_of(card) == suit), reverse=True))
            for suit, total in self.totals.items()
        }
        best = [suit for suit, claim in claims.items() if claim == max(claims.values())]
        return best[0] if len(best) == 1 else None


@dataclass(frozen=True)
class Board:
    setup: Setup
    piles: tuple[tuple[int, ...], ...] = ()  # secret
    round: int = 0  # through the whole match
    lines: tuple[Line, ...] = ()
    turns: tuple[m.Turn, ...] = ()  # of this round
    turn: int = 1  # the next one's number
    named: m.Name | None = None
    scorings: tuple[m.Scoring, ...] = ()
    scored_lines: tuple[Line, ...] = ()  # as they lay at the last scoring
    ending: m.Ending | None = None
    hidden: bool = False
    marked: bool = False
    dismissed: frozenset[m.Dismiss] = frozenset()

    @property
    def in_round(self) -> bool:
        return self.round > len(self.scorings) and not self.ending

    @property
    def under_way(self) -> bool:
        return self.in_round and bool(self.turns)

    def suit_after(self, turns: int) -> Suit:
        """Whose turn it will be. Each round starts one seat further left, from game to game too."""
        suits = self.setup.suits
        return suits[(len(self.scorings) + len(self.turns) * self.in_round + turns) % len(suits)]

    @property
    def suit(self) -> Suit:
        """Whose turn it is, or who starts the next round."""
        return self.suit_after(0)

    @property
    def player(self) -> int:
        return self.setup.players[self.setup.suits.index(self.suit)]

    @property
    def places(self) -> dict[str, int]:
        """Where each card that has been played this round belongs."""
        return {turn.card: turn.line if isinstance(turn, m.Laid) else m.DISCARDS for turn in self.turns}

    @property
    def pile(self) -> Counter[int]:
        """The explosive cards that this game's rounds have not yet scored."""
        earlier = self.scorings[len(self.scorings) // self.setup.rounds * self.setup.rounds :]
        scored = (take.points % BOTH_SIDES for scoring in earlier for take in scoring.takes)
        return Counter(self.setup.explosives) - Counter(scored)

    def hand(self, suit: Suit) -> list[str]:
        played = self.places
        return [rank + suit for rank in self.setup.ranks if rank + suit not in played]

    def scores(self, rounds: slice = slice(None)) -> dict[Suit, int]:
        takes = [take for scoring in self.scorings[rounds] for take in scoring.takes]
        return {suit: sum(take.points for take in takes if take.suit == suit) for suit in self.setup.suits}


def _with_line(board: Board, number: int, line: Line) -> Board:
    return replace(board, lines=(*board.lines[: number - 1], line, *board.lines[number:]))


def _restored(board: Board, card: str) -> Board:
    return replace(board, dismissed=frozenset(dismissed for dismissed in board.dismissed if dismissed.card != card))


def _taken(board: Board, turn: m.Turn) -> Board:
    if isinstance(turn, m.Laid):
        line = board.lines[turn.line - 1]
        board = _with_line(board, turn.line, replace(line, cards=(*line.cards, turn.card)))
    return replace(board, turns=(*board.turns, turn), turn=turn.turn + 1, named=None)


def evolve(board: Board, event: m.Event) -> Board:
    match event:
        case m.Shuffle():
            return replace(board, piles=event.piles)
        case m.Deal():
            lines = tuple(map(Line, event.explosives))
            return replace(board, round=board.round + 1, lines=lines, turns=(), dismissed=frozenset())
        case m.Redeal():
            return replace(board, lines=tuple(map(Line, event.explosives)), named=None)
        case m.Name():
            return replace(board, named=event)
        case m.Laid() | m.Foul() | m.SetAside():
            return _taken(board, event)
        case m.Explosion():
            return _with_line(board, event.line, replace(board.lines[event.line - 1], exploded=True))
        case m.Scoring():
            return replace(board, scorings=(*board.scorings, event), scored_lines=board.lines)
        case m.Ending():
            return replace(board, ending=event)
        case m.Hide():
            return replace(board, hidden=event.hidden)
        case m.Dismiss():
            return replace(board, dismissed=board.dismissed | {event})
        case m.Restore():
            return _restored(board, event.card)
        case m.Mark():
            return replace(board, marked=True)
