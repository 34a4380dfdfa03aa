"""Follows the cards: from the deck to the centre, from there to a player, and off the table."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from companion.core.camera import Proposal
from companion.games.fuse.camera import prints
from companion.games.fuse.rules import moves as m
from companion.games.fuse.rules.state import State
from vision.scene import Piece, Scene

GONE_S = 0.8
UNFILLED_GONE_S = 6  # for a card that was far from full. An arm of the table's colour is likelier to lie on it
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
        self._dealing = False
        self._spoken: set[str] = set()  # a fuse card speaks once, or nobody could undo it
        self._homes: dict[int, complex] = {}  # where each player's card first lay
        self._offered: dict[int, float] = {}  # when each card was last seen in the centre
        self._left: dict[int, Seen] = {}  # as the cards that were set aside were last seen
        self._t = self._taken_at = -math.inf

    def look(self, scene: Scene, state: State) -> None:
        before = self._t
        self._t = scene.t
        self.here, self._fuses = prints.named(scene.pieces)
        if not state.begun:  # a fuse card that lies there now is a spare one
            self._spoken = set(self._fuses)
            self._homes = {}
        self._spoken |= self._fuses.keys() & state.fuses  # which people have tapped in
        for card, piece in self.here.items():
            opened = self.seen[card].opened if card in self.seen and piece.taken is None else scene.t
            self.seen[card] = Seen(piece, scene.t, opened)
        covered, _ = prints.named(scene.hidden_pieces)
        for card, seen in [item for item in self.seen.items() if item[0] not in self.here]:
            if any(piece.holds(seen.piece.at) for piece in self.here.values()):
                seen.gone = -math.inf
            elif seen.gone is None and card not in covered:
                seen.gone = scene.t
            if seen.gone is not None and card not in (*state.loads, *state.centre):
                del self.seen[card]
        self._note_the_slots(state)
        self._homes = {
            card: self._homes.get(card) or self.seen[card].piece.at for card in state.loads if card in self.seen
        }
        offered = (card for card in state.on_offer if card in self.here and not self._zone(self.here[card]))
        # One that no longer shows there was taken between the two frames.
        self._offered |= {card: (before + scene.t) / 2 for card, t in self._offered.items() if t == before}
        self._offered |= dict.fromkeys(offered, scene.t)

    def _note_the_slots(self, state: State) -> None:
        owners = {
            card: owner
            for owner, cards in ({m.MIDDLE: state.centre} | dict(state.hands)).items()
            for card in cards
            if card
        }
        lying = {card: self.here[card] for card in owners if card in self.here}
        for card, piece in lying.items():
            owner = owners[card]
            slot = owner, (state.hands[owner] if owner else state.centre).index(card)
            if slot in self._slots:
                belongs = self._zone(piece) in (None, owner)
            else:  # after a restart, a card of the centre may lie with a player already
                others = ((abs(other.at - piece.at), owners[n]) for n, other in lying.items() if n != card)
                belongs = bool(owner) or min(others, default=(0, owner))[1] == m.MIDDLE
            if belongs or not state.begun or (owner and self._dealing):
                self._slots[slot] = piece.at
        self._dealing = not state.begun  # the seats may be turned between the last scene and the start

    def seats(self, state: State) -> dict[int, complex]:
        """The middle of each player's cards. Empty unless all are known."""
        slots = {p: [at for (owner, _), at in self._slots.items() if owner == p] for p in state.setup.players}
        return {player: sum(own) / len(own) for player, own in slots.items()} if all(slots.values()) else {}

    def is_with_a_player(self, at: complex) -> bool:
        """Where a card may lie that no hand has uncovered yet."""
        reach = max((piece.length for piece in self.here.values()), default=0) / 2
        return any(owner and abs(slot - at) < reach for (owner, _), slot in self._slots.items())

    def _zone(self, piece: Piece) -> int | None:
        """Among whose cards it lies."""
        distance, owner = min(
            ((abs(at - piece.at), owner) for (owner, _), at in self._slots.items()), default=(0, None)
        )
        return owner if distance < NEAR * piece.length else None

    def _has_gone(self, card: int, for_s: float = GONE_S) -> bool:
        gone = self.seen[card].gone if card in self.seen else None
        return gone is not None and self._t >= gone + for_s

    def _was_put_aside(self, card: int, state: State) -> bool:
        may_be_full = state.loads[card].count(None) <= state.setup.dice_each + 1
        is_succeeded = any(
            self._zone(piece) == state.owner(card) for other, piece in self.here.items() if other not in state.loads
        )
        return self._has_gone(card, GONE_S if may_be_full or is_succeeded else UNFILLED_GONE_S)

    def _is_replaced(self, card: int, state: State) -> bool:
        """Another lies where it lay, though it may have been put aside face up."""
        lying = (piece for other, piece in self.here.items() if other in state.centre or state.is_new(other))
        return card in self._homes and any(piece.holds(self._homes[card]) for piece in lying)

    def _is_in_the_centre(self, piece: Piece) -> bool:
        return piece.taken is not None and any(piece.holds(at) for (owner, _), at in self._slots.items() if not owner)

    def _is_back(self, card: int) -> bool:
        """Where it lay, in the centre, or with dice on it. Anywhere else, it may have been put aside face up."""
        piece = self.here.get(card)
        left = self._left.get(card)
        if not (piece and left) or piece.taken is None:
            return False
        in_place = abs(piece.at - left.piece.at) < piece.width
        return in_place or self._is_in_the_centre(piece) or any(piece.taken)

    def _take(self, player: int, card: int, landed: float) -> Proposal:
        """The clock stops with the last card to leave the centre, which need not be the last to be seen."""
        return Proposal(m.Take(player=player, card=card), max(self._taken_at, self._offered.get(card, landed)))

    def accepted(self, proposal: Proposal) -> None:
        match proposal.move:
            case m.Take():
                self._taken_at = max(self._taken_at, proposal.landed or -math.inf)
            case m.SetAside(card=card):
                seen = self.seen.pop(card)
                self._homes.pop(card, None)
                if card not in self.here:
                    self._left[card] = seen
            case m.BringBack(card=card):
                del self._left[card]
            case m.Fuse(sign=sign):
                self._spoken.add(sign)

    def _of_the_players(self, state: State, in_hand: Sequence[str]) -> Iterator[Proposal]:
        for card in state.loads:
            if card in self.here and self._is_in_the_centre(self.here[card]):
                yield Proposal(m.PutBack(card=card))
            elif card in self.seen and (self._was_put_aside(card, state) or self._is_replaced(card, state)):
                yield Proposal(m.SetAside(card=card, lifted=tuple(in_hand)), self.seen[card].opened)
        for defused in state.defused:
            if self._is_back(defused.card) and None in state.hands[defused.player]:
                yield Proposal(m.BringBack(card=defused.card))

    def moves(self, state: State, in_hand: Sequence[str]) -> Iterator[Proposal]:
        yield from self._of_the_players(state, in_hand)
        for card, piece in self.here.items():
            if state.is_new(card) or card in state.centre:
                zone = self._zone(piece)
                if zone and state.needs_a_card(zone):
                    yield self._take(zone, card, piece.landed)
                elif zone == m.MIDDLE and card not in state.centre:
                    yield Proposal(m.Reveal(card=card), piece.landed)
        for sign in self._fuses.keys() - self._spoken - set(state.fuses):
            yield Proposal(m.Fuse(sign=sign), self._fuses[sign].landed)
        # People wave the last card about, and may never lay it down.
        if state.taken == state.setup.to_defuse - 1 and state.setup.level != "insane":
            for card in filter(self._has_gone, state.on_offer):
                for player in filter(state.needs_a_card, state.setup.players):
                    yield self._take(player, card, self.seen[card].t)
