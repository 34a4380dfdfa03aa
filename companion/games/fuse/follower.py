"""Turns what the camera sees into moves. Nothing here waits for a still table, or for an answer."""

from collections.abc import Iterator

from companion.game import Finding, Proposal, View
from companion.games.fuse import seating
from companion.games.fuse.sightings import Sightings
from companion.games.fuse.state import Ship
from companion.games.fuse.throws import Throws
from companion.games.fuse.traffic import Traffic
from vision.read.mats.mat import EDGE, LENGTH
from vision.scene import Die, Scene

CARRIED_S = 0.25


class Follower:
    def __init__(self) -> None:
        self._scene = Scene(0, (0, 0), ())
        self._traffic, self._throws = Traffic(), Throws()
        self._sightings: Sightings | None = None

    def look(self, scene: Scene, state: Ship) -> None:
        self._traffic.look(scene, state)
        if (cards := list(self._traffic.here.values())) and (not self._sightings or scene.size != self._scene.size):
            self._sightings = Sightings(scene.size, cards[0].length * EDGE / LENGTH)
        self._scene = scene
        loose = [die for die in scene.dice if self._is_loose(die, state)]
        self._throws.look(loose, [die for die in scene.dice if die not in loose], scene.t, state)

    def _is_loose(self, die: Die, ship: Ship) -> bool:
        sightings, held = (
            self._sightings,
            ((c, seen.piece) for c, seen in self._traffic.seen.items() if c not in ship.centre),
        )
        if self._traffic.is_with_a_player(die.at) or self._may_be_carried(die):
            return False
        return not sightings or not any(
            sightings.is_on(die, card, piece, ship) or sightings.may_have_fallen(die, card, piece, ship)
            for card, piece in held
        )

    def _may_be_carried(self, die: Die) -> bool:
        """Over a card, one frame is enough for a die, and fingertips may have held it there just then."""
        is_over_a_card = any(card.holds(die.at) for card in self._traffic.here.values())
        return is_over_a_card and self._scene.t - die.landed < CARRIED_S

    def _findings(self, ship: Ship) -> Iterator[Finding]:
        here = self._traffic.here
        if not ship.begun:
            if deal := seating.deal(ship, {card: piece.at for card, piece in here.items()}):
                yield Proposal(deal)
            return
        yield from self._throws.findings(ship)
        if self._sightings:
            yield from self._sightings.findings(self._scene, ship, here, self._throws.in_hand(ship))
        yield from self._traffic.moves(ship, self._throws.in_hand(ship))

    def findings(self, state: Ship) -> list[Finding]:
        """Up to the first move, since each is worked out from the ship as the one before leaves it."""
        found: list[Finding] = []
        for finding in () if state.outcome or state.setup.way == "clock" else self._findings(state):
            found.append(finding)
            if isinstance(finding, Proposal):
                break
        return found

    def view(self, state: Ship) -> View:
        return {"found": {"cards": len(self._traffic.here)}, "numbered": (), "public": ()}
