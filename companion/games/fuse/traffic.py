"""Follows the cards: from the deck to the centre, from there to a player, and off the table."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from companion.game import Proposal
from companion.games.fuse import moves as m
from companion.games.fuse import prints
from companion.games.fuse.setup import FUSES
from companion.games.fuse.state import Ship
from vision.scene import Piece, Scene

GONE_S = 0.8
NEAR = 1.6  # card lengths from a place where one has lain


@dataclass
class Seen:
    piece: Piece
    t: float
    opened: float  # when it was last seen whole
    gone: float | None = None  # since when the table shows where it lay


class Traffic:
    def __init__(self) -> None:
        self.seen: dict[int, Seen] = {}
        self.here: dict[int, Piece] = {}
        self._fuses: dict[str, Piece] = {}
        self._slots: dict[tuple[int, int], complex] = {}  # by player, or the middle, and place in that row
        self._offered: dict[int, float] = {}  # when each card was last seen in the centre
        self._left: dict[int, Seen] = {}  # as the cards that were set aside were last seen
        self._t = self._taken_at = self._dealt_at = -float("inf")

    def look(self, scene: Scene, ship: Ship) -> None:
        before, self._t, (self.here, self._fuses) = self._t, scene.t, prints.named(scene.pieces)
        if not ship.begun:
            self._dealt_at = scene.t  # a fuse card that lies there by then is a spare one
        for card, piece in self.here.items():
            opened = self.seen[card].opened if card in self.seen and piece.taken is None else scene.t
            self.seen[card] = Seen(piece, scene.t, opened)
        for card, seen in [item for item in self.seen.items() if item[0] not in self.here]:
            if any(piece.holds(seen.piece.at) for piece in self.here.values()):
                seen.gone = scene.t - GONE_S
            elif seen.gone is None and scene.shows(seen.piece.at):
                seen.gone = scene.t
            if seen.gone is not None and card not in (*ship.loads, *ship.centre):
                del self.seen[card]
        for owner, cards in {m.MIDDLE: ship.centre, **ship.hands}.items():
            for place, lying in enumerate(self.here.get(card or 0) for card in cards):
                if lying and (owner or not ship.begun or not self._zone(lying)):
                    self._slots[owner, place] = lying.at
        offered = (card for card in ship.on_offer if card in self.here and not self._zone(self.here[card]))
        # One that no longer shows there was taken between the two frames.
        self._offered |= {card: (before + scene.t) / 2 for card, t in self._offered.items() if t == before}
        self._offered |= dict.fromkeys(offered, scene.t)

    def _zone(self, piece: Piece) -> int | None:
        """Among whose cards it lies."""
        distance, owner = min(
            ((abs(at - piece.at), owner) for (owner, _), at in self._slots.items()), default=(0, None)
        )
        return owner if distance < NEAR * piece.length else None

    def _has_gone(self, card: int) -> bool:
        return (
            (seen := self.seen.get(card)) is not None and seen.gone is not None and self._t - seen.gone >= GONE_S - 1e-6
        )

    def _take(self, player: int, card: int, landed: float) -> Proposal:
        """The clock stops with the last card to leave the centre, which need not be the last to be seen."""
        self._taken_at = max(self._taken_at, self._offered.get(card, landed))
        return Proposal(m.Take(player=player, card=card), self._taken_at)

    def moves(self, ship: Ship, in_hand: Sequence[str]) -> Iterator[Proposal]:
        for card in ship.loads:
            if self._has_gone(card):
                self._left[card] = self.seen.pop(card)
                yield Proposal(m.SetAside(card=card, lifted=tuple(in_hand)), self._left[card].opened)
        for defused in ship.defused:
            piece, left = self.here.get(defused.card), self._left.get(defused.card)
            if (
                piece
                and piece.taken is not None
                and left
                and left.piece.holds(piece.at)
                and None in ship.hands[defused.player]
            ):
                del self._left[defused.card]
                yield Proposal(m.BringBack(card=defused.card))
        for card, piece in self.here.items():
            if ship.is_new(card) or card in ship.centre:
                zone = self._zone(piece)
                if zone and ship.needs_a_card(zone):
                    yield self._take(zone, card, piece.landed)
                elif zone == m.MIDDLE and card not in ship.centre:
                    yield Proposal(m.Reveal(card=card), piece.landed)
        for sign, piece in self._fuses.items():
            if sign not in ship.fuses and len(ship.fuses) < FUSES and piece.landed > self._dealt_at:
                yield Proposal(m.Fuse(sign=sign), piece.landed)
        # People wave the last card about, and may never lay it down.
        if ship.taken == ship.setup.to_defuse - 1 and ship.setup.level != "insane":
            for card in filter(self._has_gone, ship.on_offer):
                for player in filter(ship.needs_a_card, ship.setup.players):
                    yield self._take(player, card, self.seen[card].t)
