"""What the tracker asks of a reader, and what it shows one."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Generic, Protocol, TypeVar

from vision.pixels import Pyramid
from vision.read.corrections import Memory
from vision.scene import Array, Die, Piece, Plumb
from vision.track.arms import Arms
from vision.track.hands import Hands
from vision.track.regions import Regions
from vision.track.schedule import PATIENT, Zone

Kind = TypeVar("Kind", Piece, Die)


class Lying(Protocol):
    """The tracks, as a reader may know them."""

    def showing(self, kind: type[Kind]) -> list[Kind]: ...
    def hidden(self, kind: type[Kind]) -> list[Kind]: ...

    def new(self, kind: type[Kind], t: float) -> list[Kind]:
        """Those first seen in this frame."""

    def present(self, kind: type[Kind]) -> list[Kind]:
        """Those that show, at rest or not."""

    def unchanged(self, kind: type[Kind], t: float) -> list[Kind]:
        """Of those, the ones that have looked the same since before then."""


@dataclass(frozen=True)
class View:
    """One frame, and what is known of the table."""

    picture: Pyramid
    t: float
    memory: Memory
    regions: Regions
    hands: Hands
    arms: Arms
    lying: Lying
    blur: float  # in pixels
    is_focusing: bool  # so that a sharper frame may be worth waiting for
    plumb: Plumb | None


class Reader(Generic[Kind]):
    """Finds one kind of piece, and knows when two readings are of the same. The tracker does the rest."""

    pace = PATIENT
    lapse_s: float = 20  # for which a piece is kept under something still that is no hand
    held_s = math.inf  # for which a piece that does not move may yet be in a hand that touches it
    inspects_all = False  # then a piece shows just in the frames in which `inspect` gives it
    sees_still_hands = True  # the outliner tells them from the table around such pieces
    is_surveying = False

    @property
    def is_busy(self) -> bool:
        """Whether it has work for the next frame, even if nothing moves."""
        return self.is_surveying

    def survey(self, view: View) -> Sequence[Kind]:
        """Carries on with a first look at the whole picture, which presumes nothing of the pieces' size."""
        return ()

    def search(self, view: View, zone: Zone) -> Sequence[Kind]:
        """What lies in a zone. Pieces that show already may be left out."""
        raise NotImplementedError

    def catch_up(self, view: View) -> Sequence[Kind]:
        """What slow searches have found by now. It is asked in every frame."""
        return ()

    def reread(self, view: View, piece: Kind) -> Kind | None:
        """What lies just where that piece did."""
        raise NotImplementedError

    def inspect(self, view: View) -> Sequence[Piece | Die]:
        """Pieces that one frame proves to be at rest. It is asked in every frame."""
        return ()

    def is_concealed(self, view: View, piece: Kind, places: Array) -> bool:
        """The last word on a place that looks bare: a hand may have the table's own colour."""
        return False

    def most_blur(self, piece: Kind) -> float:
        """In pixels. Through more, the nets can be sure and wrong."""
        return math.inf

    def is_told_by_look(self, piece: Kind) -> bool:
        """Whether nothing else could look like it, so that it need not be read again."""
        return True

    def is_same(self, piece: Kind, seen: Kind) -> bool:
        """Whether two readings are of one place, so that at most one of them can be right."""
        raise NotImplementedError

    def has_moved(self, piece: Kind, seen: Kind) -> bool:
        raise NotImplementedError

    def may_have_become(self, piece: Kind, seen: Kind, unseen_s: float) -> bool:
        """Whether a piece that no longer shows may be the one that has come to rest elsewhere."""
        raise NotImplementedError

    def refutes(self, view: View, piece: Kind) -> bool:
        """Whether the other pieces show this one to be a misreading."""
        return False
