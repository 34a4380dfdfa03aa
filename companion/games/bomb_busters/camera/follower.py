"""Turns the tiles and tokens that people lay down into moves. It never sees a wire that is still on its stand."""

from collections.abc import Iterator

from companion.core.camera import Finding, Follower, Notice, Proposal, Question
from companion.core.records import View
from companion.games.bomb_busters.camera import cuts
from companion.games.bomb_busters.camera.rows import FAR, FITS, Rows
from companion.games.bomb_busters.camera.sightings import Sighting, Sightings, Trail
from companion.games.bomb_busters.camera.tokens import Tokens
from companion.games.bomb_busters.rules import moves as m
from companion.games.bomb_busters.rules.state import State
from companion.games.bomb_busters.rules.wires import RED
from vision.scene import SURE, Scene

LONELY_S = 12  # for the second tile of a pair


def _lacks_its_partner(tile: Sighting, rows: Rows, t: float) -> bool:
    return t - tile.landed > LONELY_S and tile.confidence >= SURE and bool(rows.likely_owners(tile.lying()))


class BombBustersFollower(Follower[State]):
    def __init__(self) -> None:
        self._sightings = Sightings()
        self._tokens = Tokens(self._sightings)
        self._rows: Rows | None = None
        self._new: list[Sighting] = []
        self._missing: list[Trail] = []

    def look(self, scene: Scene, state: State) -> None:
        self._sightings.look(scene)
        self._tokens.look(scene.t, state)
        self._compare(state)

    def accepted(self, proposal: Proposal, state: State) -> None:
        self._compare(state)

    def _compare(self, state: State) -> None:
        if state.setup.pi_deals or state.outcome:
            self._rows = None
            return
        if not (self._rows and self._rows.are_of(state)):
            self._rows = Rows(state, self._sightings.scene.middle)
        if not state.opening:
            self._new, self._missing = self._sightings.new(state)

    def _tapped_already(self, state: State, rows: Rows, new: list[Sighting]) -> Iterator[Finding]:
        tapped = (seen for seen in new if seen.kind == "tile" or self._tokens.is_the_tapped_one(state, seen, rows))
        for seen in tapped:
            owners = rows.owners(seen.lying())
            # People know best whose it is, if they have undone the camera's word or it has none to give.
            anyones = owners[0][0] > FITS or seen.is_dismissed(state)
            for player in [player for _, player in owners] if anyones else rows.likely_owners(seen.lying()):
                if state.awaited(seen.lying(player)) is not None:
                    yield Proposal(m.Locate(piece=seen.lying(player)))

    def _findings(self, state: State, rows: Rows) -> Iterator[Finding]:
        t = self._sightings.scene.t
        if state.opening:
            yield from self._tokens.open(state, rows)
            return
        # Tiles that this mission does not use may lie face up beside it.
        new = [seen for seen in self._new if seen.kind == "token" or seen.landed > self._tokens.unconfirmed_at]
        new = [seen for seen in new if rows.owners(seen.lying())[0][0] < 2 * FAR]
        yield from self._tapped_already(state, rows, new)
        live = [seen for seen in new if seen.value != RED and not seen.is_dismissed(state)]
        for seen in live:  # in the order in which they were laid, which for a cut is its second tile's
            alike = [other for other in live if other.is_like(seen)]
            if seen.kind == "token":
                yield from self._tokens.miss(state, rows, seen, self._missing)
            elif alike[1:2] == [seen]:
                yield from cuts.cut(state, rows, alike, t)
            elif alike == [seen] and _lacks_its_partner(seen, rows, t):
                yield Notice("lone_tile")
        # Last, since they may be revealed at once by the player whom a cut is about to give the turn.
        reds = [seen for seen in new if seen.value == RED and state.uncut(RED) and not seen.is_hidden]
        yield from cuts.reds(state, rows, reds, self._sightings.scene)
        if any(seen.kind == "tile" and seen.value != RED and seen not in live for seen in new):
            yield Notice("tile_does_not_count")

    def findings(self, state: State) -> list[Finding]:
        """Up to the first question, since whose turn it is next depends on the answer."""
        found: list[Finding] = []
        for finding in self._findings(state, self._rows) if self._rows else ():
            found.append(finding)
            if isinstance(finding, Question):
                break
        return found

    def view(self, state: State) -> View:
        known = [seen.at for seen in self._sightings.all if any(seen.off(piece) < 0.5 for piece in state.lying)]
        tokens = self._tokens.opening_ones(state) if state.opening else ()
        return {"found": {"tokens": len(tokens)}, "numbered": (), "public": known}
