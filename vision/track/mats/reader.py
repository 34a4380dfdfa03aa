"""Reads mats for the tracker. A mat and its dice are judged as soon as it is uncovered, whatever moves beside it."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import compress
from statistics import median

from vision.read.dice import look_at, zooms_for
from vision.read.mats.mat import EDGE, Deck, Known, Mat, Pose
from vision.read.mats.parallax import off_line
from vision.read.mats.stacks import side_of
from vision.scene import Array, Die, Piece
from vision.track.dice import Dice
from vision.track.hands import is_under_a_hand
from vision.track.mats.laid import IN_PLACE, Laid
from vision.track.mats.search import STILL_S, Search
from vision.track.reader import Reader, View
from vision.track.schedule import QUICK, Zone

FOUND_FIT, BETTER = 0.4, 0.02
BLEMISH_S, BLEMISHED_FIT = 2.5, 0.6  # what lies still on a mat for so long is glare or a crumb, and no hand
TRACE = 0.12  # the fit that an empty place may have
COVERED_S = 0.25  # between two comparisons of a covered mat, while nothing stirs on it
MISSING_S = 20
FORGOTTEN_S = 5  # for the place of a mat that has gone
BACK_FIT, BACK_S = 0.6, 0.5  # for one that has gone to be back, if in so long no search has found another there
LIKELY = 0.9  # that what stands on a space is a die


class Mats(Reader[Piece]):
    pace = QUICK
    lapse_s = math.inf  # hands are not looked for, and may rest on a mat for long
    inspects_all = True

    def __init__(self, deck: Deck) -> None:
        self._deck = deck
        self.dice = Dice(is_print=self._is_print)
        self._search: Search | None = None
        self._mats: dict[str, Laid] = {}
        self._scale: float | None = None
        self._shown: dict[Mat, float] = {}  # when each last lay open

    def _compare(self, view: View, laid: Laid) -> bool:
        """With this frame, unless it is untouched, and lies open or has just been compared. Returns whether it was."""
        since = view.t - laid.compared_at
        if since and (self._still_for(view, laid) < since or (not laid.is_open and since > COVERED_S)):
            laid.compare(view.picture, view.t)
        return laid.compared_at == view.t

    @staticmethod
    def _still_for(view: View, laid: Laid) -> float:
        piece = laid.pose.piece
        regions = view.regions
        return float(view.t - regions.stirred_at[regions.under(piece.at, piece.sides)].max(initial=-math.inf))

    def _near(self, at: complex, lengths: float) -> list[Laid]:
        return [laid for laid in self._mats.values() if abs(laid.pose.piece.at - at) < lengths * laid.pose.piece.length]

    def _is_print(self, view: View, at: complex) -> bool:
        for laid in (near := self._near(at, 0.6)):
            self._compare(view, laid)
        shares = (laid.share_unlike(laid.pose.on_mat(at)) for laid in near)
        return any(share is not None and share < 0.3 for share in shares)

    def _searcher(self, view: View) -> Search:
        self._search = self._search or Search(view.regions, self._deck, self._known)
        return self._search

    @property
    def is_busy(self) -> bool:
        return bool(self._search and self._search.is_busy)

    def search(self, view: View, zone: Zone) -> Sequence[Piece]:
        """`inspect` reports what is found."""
        self._searcher(view).share(view, zone)
        return ()

    def _known(self, view: View) -> Known:
        open_ = [laid.pose for laid in self._mats.values() if laid.is_settled]
        lately = (mat for mat, t in self._shown.items() if view.t - t < MISSING_S)
        return Known(self._scale, [mat for mat in lately if all(pose.mat is not mat for pose in open_)], open_)

    def _find(self, view: View) -> None:
        """The mats that have come to rest somewhere new."""
        search = self._searcher(view)
        for laid in self._mats.values():
            if not laid.is_settled and self._may_have_been_replaced(view, laid):
                search.owe(view.regions.under(laid.pose.piece.at, laid.pose.piece.sides))
                laid.searched_at = view.t
        open_ = [laid.pose.piece for laid in self._mats.values() if laid.is_settled]
        for pose in search.found(view, open_, view.lying.showing(Die)):
            if self._is_news(view, pose):
                self._lay(view, pose)

    def _may_have_been_replaced(self, view: View, laid: Laid) -> bool:
        """By a card that differs from it in a numeral alone, so that no square has changed."""
        return laid.fit > IN_PLACE and STILL_S <= self._still_for(view, laid) < view.t - laid.searched_at

    def _is_news(self, view: View, pose: Pose) -> bool:
        """Not if that mat is known to show, unless it is half covered and fits better here."""
        if not (old := self._mats.get(pose.mat.name)):
            return True
        self._compare(view, old)
        old.is_identified |= old.shows and old.pose.piece.holds(pose.piece.at)
        if not (old.shows and old.is_identified):
            return True
        return not old.is_open and pose.mat.fit(pose.seen(view.picture)) >= old.fit + BETTER

    def _lay(self, view: View, pose: Pose) -> None:
        """If it fits better than the mats that it would replace, and than itself wherever it still shows."""
        name = pose.mat.name
        near = self._near(pose.piece.at, 0.5)
        for other in near:
            self._compare(view, other)
        laid = Laid(pose.aligned(view.picture), view.picture, view.plumb)
        laid.compare(view.picture, view.t)
        below = [other for other in near if not other.shows] + self._near(pose.piece.at, 0.2)
        old = self._mats.get(name)
        rivals = [old, *below] if old and old.shows else [other for other in below if other is not old]
        if laid.fit >= max([FOUND_FIT, *(other.fit + BETTER for other in rivals)]):
            self._mats = {n: other for n, other in self._mats.items() if other not in below} | {name: laid}
            self._scale = median(abs(other.pose.across) for other in self._mats.values())
            self.dice.edge = self._scale * EDGE

    def inspect(self, view: View) -> Sequence[Piece | Die]:
        self._find(view)
        tracked = {piece.card for piece in (*view.lying.showing(Piece), *view.lying.hidden(Piece))}
        dice: list[Die] = []
        for name, laid in list(self._mats.items()):
            if self._compare(view, laid):
                self._judge(view, laid)
                dice += self._dice_on(view, laid, dice) if laid.is_open else ()
            if laid.is_open:
                self._shown[laid.pose.mat] = view.t
            is_back = laid.fit > BACK_FIT and self._still_for(view, laid) > BACK_S
            if laid.shows or name in tracked or is_back:
                laid.gone_at = None
            elif laid.gone_at is None:
                laid.gone_at = view.t
            elif view.t - laid.gone_at > FORGOTTEN_S:
                del self._mats[name]
        return [*(laid.piece for laid in self._mats.values() if laid.shows), *dice]

    def _judge(self, view: View, laid: Laid) -> None:
        if not laid.shows:
            laid.is_open = False
            return
        piece = laid.pose.piece
        tops = (die.at for die in view.lying.showing(Die) if abs(die.at - piece.at) < piece.length)
        bodies = [body for other in self._near(piece.at, 1.6) for body in other.bodies]
        bodies += [(top - laid.parallax.shift(top, 1), top) for top in tops]
        is_blemished = laid.fit > BLEMISHED_FIT and self._still_for(view, laid) > BLEMISH_S
        laid.is_open = is_blemished or laid.is_explained(bodies)

    def _dice_on(self, view: View, laid: Laid, others: list[Die]) -> list[Die]:
        """Those that are new to the tracker. `others` were found on other mats in this frame."""
        piece = laid.pose.piece
        found = list[Die]()
        for foot in compress(piece.marks, laid.taken):
            tops = [foot + laid.parallax.shift(foot, storey + 1) for storey in range(laid.pose.mat.storeys)]
            new = self._on_a_space(view, tops, piece.axis * laid.pose.edge)
            found += [die for die in new if not any(self.dice.is_same(die, other) for other in (*others, *found))]
        return found

    def _on_a_space(self, view: View, tops: Sequence[complex], edge: complex) -> Iterator[Die]:
        """Something stands there, with its top at one of these places. With no hand near, it is read at once."""

        def is_near(at: complex) -> bool:
            return off_line(at, tops[0], tops[-1]) < 0.7 * abs(edge)

        showing = view.lying.showing(Die)
        is_a_stack = len(tops) > 1
        known = [die for die in showing if is_near(die.at)]
        new: list[Die] = []
        if is_a_stack or not known:
            xs = [top.real for top in tops]
            ys = [top.imag for top in tops]
            box = complex(min(xs), min(ys)), complex(max(xs), max(ys))
            guesses = self.dice.guess(view, box, zooms_for(view.picture.image, abs(edge)), showing)
            new = self.dice.read(view, [guess for guess in guesses if is_near(guess[0])])
        if not known and not new:
            best = max(
                look_at(view.picture, [(top, edge, LIKELY) for top in tops], view.memory),
                key=lambda look: look.evidence,
            )
            new = [
                die
                for die in self.dice.read(view, [(best.at, best.edge, LIKELY)])
                if not any(self.dice.is_same(die, other) for other in showing)
            ]
        if not is_a_stack:
            yield from new
            return
        for die in (die for die in (*known, *new) if not die.side):
            yield replace(die, side=side_of(view.picture, die, tops[1] - tops[0]))

    def reread(self, view: View, piece: Piece) -> Piece | None:
        return None

    def is_concealed(self, view: View, piece: Piece, places: Array) -> bool:
        laid = self._mats.get(str(piece.card))
        has_left_a_trace = laid is not None and self.is_same(piece, laid.piece) and laid.fit > TRACE
        return has_left_a_trace or is_under_a_hand(view.picture, places, piece.width)

    def is_same(self, piece: Piece, seen: Piece) -> bool:
        return piece.card == seen.card and not self.has_moved(piece, seen)

    def has_moved(self, piece: Piece, seen: Piece) -> bool:
        return abs(piece.at - seen.at) > 0.08 * piece.length  # half a die

    def may_have_become(self, piece: Piece, seen: Piece, unseen_s: float) -> bool:
        return piece.card == seen.card
