"""Sorts the tiles and tokens in a scene into those that the mission knows of, and the rest."""

import cmath
import math
from collections import Counter
from itertools import combinations

from companion.games.bomb_busters.camera.rows import place
from companion.games.bomb_busters.rules import moves as m
from companion.games.bomb_busters.rules.state import State
from vision.scene import LATER_TOKENS, OTHER_TOKEN, SURE, TILES, TOKENS, Piece, Scene

NAMES = {*TILES, *TOKENS, *LATER_TOKENS, OTHER_TOKEN} - {"token X"}  # which lies there from the start, and is no news
OTHER = OTHER_TOKEN.split()[1]
UNMOVED, IN_PLACE, NUDGED, CROWDED = 0.15, 0.45, 5, 2.3  # in widths of the piece
BOARD = 0.2  # of the picture, each way from its middle. The numbers on it can pass for tokens
LARGEST_BOARD = 15  # likewise, in widths of a token along the picture's long side
FAINT, STRANGE, DOUBTFUL_S = 0.5, 0.97, 2
BEYOND_DOUBT = 0.995  # even beside a hand
CARRIED_S = 10  # a token that lands so soon after one like it has gone may be that one


class Sighting:
    def __init__(self, piece: Piece) -> None:
        self.at = piece.at
        self.width = piece.width
        self.landed = piece.landed
        self.confidence = piece.confidence
        self.is_hidden = False
        self.kind, self.value = str(piece.card).split()
        degrees = round(math.degrees(cmath.phase(piece.axis)))
        self.spot = m.Spot(x=round(self.at.real), y=round(self.at.imag), degrees=degrees, width=round(self.width))

    def lying(self, player: int | None = None) -> m.Lying:
        value = None if self.value == OTHER else self.value
        return m.Lying.model_validate({"kind": self.kind, "value": value, "player": player, "spot": self.spot})

    def off(self, known: m.Lying) -> float:
        return abs(self.at - place(known.spot)) / self.width if known.spot else math.inf

    def is_like(self, other: "m.Lying | Sighting") -> bool:
        return self.value == (other.value or OTHER) and self.kind == other.kind

    def is_dismissed(self, state: State) -> bool:
        """Until it is picked up, since nobody lays it down again in exactly the same place."""
        return any(self.kind == known.kind and self.off(known) < UNMOVED for known in state.dismissed)


class Trail:
    """Where a known piece was last seen, and when."""

    def __init__(self, known: m.Lying, at: complex, t: float) -> None:
        self.known = known
        self.at = at
        self.t = t
        self.spares = math.inf  # of its value, when it was last seen
        self.is_put_back = False  # among the spare ones, and so new when it next comes

    def follow(self, seen: Sighting | None, spares: int, t: float) -> None:
        is_a_token = self.known.kind == "token"
        if not seen:
            self.is_put_back |= is_a_token and spares > self.spares
            return
        self.t = t
        self.is_put_back = False
        if is_a_token and not seen.is_hidden:  # a tile that seems far from its place may only stand in for another
            self.at = seen.at
            self.spares = spares

    def may_have_become(self, seen: Sighting) -> bool:
        return seen.is_like(self.known) and not self.is_put_back

    def may_be(self, seen: Sighting) -> bool:
        off = abs(seen.at - self.at) / seen.width
        at_once = seen.landed - self.t < CARRIED_S
        if seen.kind != self.known.kind or (self.is_put_back and off > UNMOVED):  # it may only have been hidden
            return False
        if not seen.is_like(self.known):
            return off < IN_PLACE and at_once  # it may be read differently after a shadow
        # A cut tile stays on the table, wherever it is pushed.
        return seen.kind == "tile" or off < (NUDGED if at_once else 2 * IN_PLACE)


def _is_believable(piece: Piece, t: float) -> bool:
    """A fingertip on a stand can pass for a token, but faintly, and not for long as one with a number."""
    least = STRANGE if piece.card == OTHER_TOKEN else SURE if t - piece.landed < DOUBTFUL_S else FAINT
    return piece.card in NAMES and piece.confidence >= least


def _may_be_pushed(hidden: Piece, showing: Piece) -> bool:
    is_near = abs(hidden.at - showing.at) < NUDGED * hidden.width
    return is_near and hidden.card == showing.card and hidden.landed < showing.landed


class Sightings:
    def __init__(self) -> None:
        self.scene = Scene(0, (0, 0), ())
        self._all = dict[Piece, Sighting]()
        self._trails: dict[tuple[str, complex], Trail] = {}  # by its kind, and where it was first seen

    @property
    def all(self) -> list[Sighting]:
        """The earliest first."""
        return list(self._all.values())

    def look(self, scene: Scene) -> None:
        showing = [piece for piece in scene.pieces if _is_believable(piece, scene.t)]
        hidden = [piece for piece in scene.hidden_pieces if _is_believable(piece, piece.landed)]
        pieces = showing + [piece for piece in hidden if not any(_may_be_pushed(piece, now) for now in showing)]
        self.scene = scene
        self._all = {p: self._all.get(p) or Sighting(p) for p in sorted(pieces, key=lambda piece: piece.landed)}
        for piece, seen in self._all.items():
            seen.is_hidden = piece not in showing

    def is_spare(self, token: Sighting) -> bool:
        """Those lie on the board or in a heap, where those of a row lie in a line."""
        offset = token.at - self.scene.middle
        across, down = (
            min(BOARD * side, LARGEST_BOARD * token.width * side / max(self.scene.size)) for side in self.scene.size
        )
        if abs(offset.real) < across and abs(offset.imag) < down:
            return True
        others = ((other.at - token.at) / token.width for other in self.all if other.kind == "token")
        near = [offset for offset in others if 0 < abs(offset) < CROWDED]
        return len(near) > 3 or any(abs((a.conjugate() * b).imag) > 1.2 for a, b in combinations(near, 2))

    def _matched(self) -> dict[Trail, Sighting]:
        """The nearest first."""
        matched: dict[Trail, Sighting] = {}
        pairs = [(seen, trail) for seen in self.all for trail in self._trails.values() if trail.may_be(seen)]
        for seen, trail in sorted(pairs, key=lambda pair: abs(pair[0].at - pair[1].at)):
            if trail not in matched and seen not in matched.values():
                matched[trail] = seen
        return matched

    def new(self, state: State) -> tuple[list[Sighting], list[Trail]]:
        """What the mission does not know of, and the known pieces that are nowhere to be found."""
        t = self.scene.t
        known = {(piece.kind, place(piece.spot)): piece for piece in state.lying if piece.spot}
        self._trails = {key: self._trails.get(key) or Trail(piece, key[1], t) for key, piece in known.items()}
        matched = self._matched()
        new = [seen for seen in self.all if seen not in matched.values()]
        spares = Counter(seen.value for seen in new if seen.kind == "token" and self.is_spare(seen))
        for trail in self._trails.values():
            trail.follow(matched.get(trail), spares[str(trail.known.value)], t)
        return new, [trail for trail in self._trails.values() if trail not in matched]


def dismissal(pieces: list[Sighting]) -> m.Dismiss:
    return m.Dismiss(pieces=tuple(seen.lying() for seen in pieces))
