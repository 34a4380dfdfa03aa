"""What the camera has had the chance to see. Not having seen something is evidence only if it had that chance."""

from collections.abc import Hashable, Mapping
from math import inf

from companion.follow.gate import MOMENT_S
from companion.follow.timers import Timers
from vision.scene import SURE, Piece, Scene

AWAY_S = 2  # without sight of the game for this long, it may have missed more than one move
REREAD_S = 1.5  # the most that it then takes to read the whole table
RESTING_S = 2  # what covers a place for this long is a hand at rest, and is laying nothing


class Visibility:
    """Show it each scene in which the game's row is in place."""

    def __init__(self) -> None:
        self.catching_up = True  # after an absence, until the table has been read again
        self._now = self._back_at = -inf
        self._lasted = Timers()
        self._covered_for: dict[Hashable, float] = {}
        self._seen: set[Hashable] = set()
        self._tracks: dict[str | None, int] = {}
        self._present: set[int] = set()

    def look(self, scene: Scene) -> None:
        if scene.t - self._now > AWAY_S:
            # The tracker may have been started afresh, and know nothing of what is covered.
            self.catching_up = True
            self._back_at = scene.t
            self._lasted = Timers()
            self._seen = set()
            self._tracks = {}
        if not scene.covered or scene.t - self._back_at > REREAD_S:
            self.catching_up = False
        self._now = scene.t
        self._lasted.next_scene(scene.t)
        self._tracks |= {piece.card: piece.id for piece in scene.pieces if piece.confidence >= SURE}
        self._present = {piece.id for piece in (*scene.pieces, *scene.hidden_pieces)}

    def watch(self, showing: Mapping[Hashable, bool]) -> None:
        """Notes whether each of the places that matter to the game shows in this scene."""
        self._seen |= {place for place, shows in showing.items() if shows}
        self._covered_for = {place: self._lasted(place) for place, shows in showing.items() if not shows}

    def age(self, piece: Piece) -> float:
        """For how long it has lain there under that name."""
        return self._lasted((piece.id, piece.card, piece.landed))

    def missed(self, piece: Piece) -> bool:
        """Whether it landed before the camera came back."""
        return piece.landed <= self._back_at + MOMENT_S

    def has_seen(self, place: Hashable) -> bool:
        """Since the camera came back."""
        return place in self._seen

    def is_busy(self, place: Hashable) -> bool:
        """Whether a hand has just come over it."""
        return self._covered_for.get(place, inf) < RESTING_S

    def has_left(self, card: str, *places: Hashable) -> bool:
        """Whether a card that is not in sight is known to be gone, and not just unseen at one of these places."""
        if card in self._tracks:
            return self._tracks[card] not in self._present
        return all(map(self.has_seen, places))
