"""Turns what the camera sees into moves. Nothing here waits for a still table, or for an answer."""

from collections.abc import Iterator

from companion.core.camera import Finding, Follower, Notice, Proposal
from companion.core.records import View
from companion.games.fuse.camera import seating
from companion.games.fuse.camera.loose import Loose
from companion.games.fuse.camera.sightings import Sightings
from companion.games.fuse.camera.throwers import Throwers
from companion.games.fuse.camera.throws import Throws
from companion.games.fuse.camera.traffic import Traffic
from companion.games.fuse.rules.state import State
from vision.read.mats.mat import EDGE, LENGTH
from vision.scene import Die, Scene

CARRIED_S = 0.25


class FuseFollower(Follower[State]):
    def __init__(self) -> None:
        self._scene = Scene(0, (0, 0), ())
        self._traffic = Traffic()
        self._loose = Loose()
        self._throwers = Throwers()
        self._throws = Throws(self._loose, self._throwers)
        self._sightings: Sightings | None = None
        self._found: list[Finding] = []

    def look(self, scene: Scene, state: State) -> None:
        self._traffic.look(scene, state)
        is_reframed = (scene.size, scene.plumb) != (self._scene.size, self._scene.plumb)
        self._sightings = None if is_reframed else self._sightings
        if (cards := list(self._traffic.here.values())) and not self._sightings:
            self._sightings = Sightings(scene, cards[0].length * EDGE / LENGTH)
        self._scene = scene
        self._loose.look([die for die in scene.dice if self._is_loose(die, state)], scene, state)
        self._throwers.look(scene, self._traffic.seats(state))
        self._throws.look(state)
        self._judge(state)

    def accepted(self, proposal: Proposal, state: State) -> None:
        self._traffic.accepted(proposal)
        self._judge(state)

    def _is_loose(self, die: Die, state: State) -> bool:
        sightings = self._sightings
        held = ((c, seen.piece) for c, seen in self._traffic.seen.items() if c not in state.centre)
        if self._traffic.is_with_a_player(die.at) or self._may_be_carried(die):
            return False
        return not sightings or not any(
            sightings.is_on(die, card, piece, state) or sightings.may_have_fallen(die, card, piece, state)
            for card, piece in held
        )

    def _may_be_carried(self, die: Die) -> bool:
        """Over a card, one frame is enough for a die, and fingertips may have held it there just then."""
        is_over_a_card = any(card.holds(die.at) for card in self._traffic.here.values())
        return is_over_a_card and self._scene.t - die.landed < CARRIED_S

    def _of_the_dice(self, state: State) -> Iterator[Finding]:
        here = self._traffic.here
        yield from self._throws.findings(state)
        if self._sightings:
            yield from self._sightings.findings(self._scene, state, here, self._loose.in_hand(state))

    def _judge(self, state: State) -> None:
        """Up to the dice's first move, since each is worked out from the state as the one before leaves it."""
        self._found = []
        if state.outcome or not state.setup.watches_dice:
            return
        if not state.begun:
            deal = seating.deal(state, {card: piece.at for card, piece in self._traffic.here.items()})
            self._found = [Proposal(deal)] if deal else []
            return
        for finding in self._of_the_dice(state):
            self._found.append(finding)
            if isinstance(finding, Proposal):
                return
        self._found += self._traffic.moves(state, self._loose.in_hand(state))
        greedy = (player for player in state.hands if state.turn.takers.count(player) > state.setup.dice_each)
        self._found += (Notice("over_share", place=player, loud=True) for player in greedy)

    def findings(self, state: State) -> list[Finding]:
        return list(self._found)

    def view(self, state: State) -> View:
        return {"found": {"cards": len(self._traffic.here)}, "numbered": (), "public": ()}
