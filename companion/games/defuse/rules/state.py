"""A bomb at one moment, and how each event changes it."""

from collections import Counter
from dataclasses import dataclass, replace
from typing import cast

from companion.games.defuse.rules import moves as m
from companion.games.defuse.rules.setup import Setup

RED = "H", "D"
CODE_RANKS = "A", "2"
TOOLS = [rank + suit for rank in (*map(str, range(3, 11)), "J", "Q") for suit in "SHDC"]


def suit_of(card: str) -> m.Suit:
    return cast(m.Suit, card[-1])


def tool_of(card: str) -> m.Tool:
    return "JOKER" if card == "JOKER" else suit_of(card)


@dataclass(frozen=True)
class Bomb:
    setup: Setup
    code: tuple[m.Suit, ...] = ()  # secret
    missing_king: m.Suit | None = None  # secret
    begun: bool = False
    kings: tuple[m.King, ...] = ()
    hinted: bool = False  # this turn
    no_hint: bool = False  # this turn
    passed: frozenset[int] = frozenset()  # this turn
    verdicts: tuple[m.Verdict, ...] = ()
    waits: int = 0
    exposed: tuple[m.King, ...] = ()
    halted: bool = False  # until the table has chosen what to do about a false King
    ending: m.Ending | None = None
    disclosed: bool = False
    blemishes: frozenset[m.Blemish] = frozenset()
    # What the camera has told:
    flipped: bool = False
    hands: frozenset[str] = frozenset()
    dealt: int | None = None  # how many cards of the deal were seen
    draws: int = 0
    reveals: tuple[m.Reveal, ...] = ()
    overruled: frozenset[int] = frozenset()  # wires whose reveal was misread
    dismissed: frozenset[m.Dismiss] = frozenset()
    shown: tuple[m.Tool, ...] = ()  # all that had ever been in the open hands, when people last tapped one

    @property
    def wire(self) -> int:
        """The leftmost wire that is still uncut."""
        return len(self.verdicts) - self.sparks + 1

    @property
    def sparks(self) -> int:
        return sum(verdict.result == "spark" for verdict in self.verdicts)

    @property
    def turns(self) -> int:
        return len(self.verdicts) + self.waits

    @property
    def fuse(self) -> int | None:
        """Turns left. It burns with the turn, however late its card is drawn. The winning cut burns none."""
        if "sand_timer" in self.setup.variants:
            return None
        return self.setup.level.fuse - self.turns + (self.wire > self.setup.level.wires)

    @property
    def owed(self) -> int:
        return max(0, self.turns - self.draws)

    @property
    def deal_unseen(self) -> bool:
        """Some of the dealt cards have not been seen, so a new card need not be a drawn one."""
        return (self.dealt or 0) < self.setup.dealt

    @property
    def spent(self) -> frozenset[str]:
        return frozenset(verdict.card for verdict in self.verdicts if verdict.card)

    @property
    def ever_held(self) -> Counter[m.Tool]:
        """The camera, the taps and the cuts may each tell of the same card."""
        seen = Counter(map(tool_of, self.hands | self.spent))
        return seen | Counter(self.shown) | Counter(verdict.tool for verdict in self.verdicts)

    @property
    def held(self) -> Counter[m.Tool]:
        return self.ever_held - Counter(verdict.tool for verdict in self.verdicts)

    @property
    def unseen(self) -> int:
        """Cards in the open hands whose suit the Pi does not know."""
        return max(0, min(self.setup.tools, self.setup.dealt + self.turns) - self.ever_held.total())

    @property
    def false_king(self) -> m.King | None:
        """One that only the expert knows to be false. Secret."""
        last = self.kings[-1] if self.hinted else None
        return last if last and last not in self.exposed and not self.is_true(last) else None

    @property
    def dispute(self) -> m.Reveal | None:
        """A real code card that differs from the code tapped in."""
        wrong = (r for r in self.reveals if r.suit != self.code[r.wire - 1] and r.wire not in self.overruled)
        return next(wrong, None)

    def is_true(self, king: m.King) -> bool:
        suit = self.code[king.wire - 1]
        return suit == king.suit if king.lay == "upright" else (suit in RED) == (king.suit in RED)


def _next_turn(bomb: Bomb) -> Bomb:
    return replace(bomb, hinted=False, no_hint=False, passed=frozenset())


def _restored(bomb: Bomb, card: str | None) -> Bomb:
    return replace(bomb, dismissed=frozenset(dismissed for dismissed in bomb.dismissed if dismissed.card != card))


def _drawn(bomb: Bomb, card: str | None) -> Bomb:
    return replace(_restored(bomb, card), hands=bomb.hands | {card}, draws=bomb.draws + 1) if card else bomb


def _dealt(bomb: Bomb, cards: tuple[str, ...]) -> Bomb:
    if bomb.dealt is not None:
        return replace(bomb, hands=bomb.hands | set(cards), dealt=bomb.dealt + len(cards))
    # A camera that comes late sees the deal together with what has been drawn since.
    ever_held = len(cards) + len(bomb.verdicts)
    draws = min(bomb.turns, max(0, ever_held - bomb.setup.dealt))
    return replace(bomb, hands=frozenset(cards), dealt=ever_held - draws, draws=draws)


def unnamed_cut(bomb: Bomb, wire: int, card: str) -> int | None:
    """The place in `verdicts` of a tapped cut that this card accounts for."""
    fits = (i for i, v in enumerate(bomb.verdicts) if (v.wire, v.tool, v.card) == (wire, tool_of(card), None))
    return next(fits, None)


def _identified(bomb: Bomb, wire: int, card: str) -> Bomb:
    place = unnamed_cut(bomb, wire, card)
    verdicts = (v.model_copy(update={"card": card}) if i == place else v for i, v in enumerate(bomb.verdicts))
    drawn_unseen = card not in bomb.hands and not bomb.deal_unseen and bomb.owed > 0
    draws = bomb.draws + drawn_unseen
    return replace(_restored(bomb, card), verdicts=tuple(verdicts), hands=bomb.hands - {card}, draws=draws)


def evolve(bomb: Bomb, event: m.Event) -> Bomb:
    match event:
        case m.Code():
            return replace(bomb, code=event.suits)
        case m.MissingKing():
            return replace(bomb, missing_king=event.suit)
        case m.Flip():
            return replace(bomb, flipped=event.flipped)
        case m.Begin():
            return replace(bomb, begun=True)
        case m.King():
            return replace(_restored(bomb, event.card), kings=(*bomb.kings, event), hinted=True, no_hint=False)
        case m.NoHint():
            return replace(bomb, no_hint=True)
        case m.Withdraw():
            return replace(bomb, kings=bomb.kings[:-1], hinted=False)
        case m.Expose():
            return replace(bomb, exposed=(*bomb.exposed, bomb.kings[-1]), halted=True)
        case m.PlayOn():
            return replace(bomb, halted=False)
        case m.Verdict():
            bomb = _restored(_next_turn(bomb), event.card)
            return replace(bomb, verdicts=(*bomb.verdicts, event), hands=bomb.hands - {event.card})
        case m.Wait():
            return _drawn(replace(_next_turn(bomb), waits=bomb.waits + 1), event.drawn)
        case m.Pass():
            return replace(bomb, passed=bomb.passed | {event.player})
        case m.Deal():
            return _dealt(bomb, event.cards)
        case m.Draw():
            return _drawn(bomb, event.card)
        case m.Show():
            return replace(bomb, shown=(*bomb.ever_held.elements(), event.tool))
        case m.Identify():
            return _identified(bomb, event.wire, event.card)
        case m.Reveal():
            return replace(bomb, reveals=(*bomb.reveals, event))
        case m.KeepCode():
            return replace(bomb, overruled=bomb.overruled | {reveal.wire for reveal in bomb.reveals})
        case m.Dismiss():
            return replace(bomb, dismissed=bomb.dismissed | {event})
        case m.Restore():
            return _restored(bomb, event.card)
        case m.Mark():
            return replace(bomb, blemishes=bomb.blemishes | {event.blemish})
        case m.Disclose():
            return replace(bomb, disclosed=True)
        case m.Ending():
            return replace(bomb, ending=event)
