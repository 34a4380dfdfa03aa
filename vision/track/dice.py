"""Reads dice for the tracker."""

from collections.abc import Callable, Sequence
from statistics import median

from vision.pixels import grown
from vision.read.dice import SHOWN_EDGE, guess_dice, read_dice, usual_edge, zooms_for
from vision.read.outlines import DICE_ACROSS
from vision.read.photos import is_in_scale, largest_zoom, zooms_from
from vision.scene import SURE, Array, Die, Guess, Piece
from vision.track.hands import is_under_a_hand
from vision.track.reader import Reader, View
from vision.track.readings import name_of
from vision.track.schedule import QUICK, Zone
from vision.track.survey import Survey, likeliest

USUAL_EDGE = 0.28  # in card widths
SIZES = 0.7, 1.45  # of a die, against one of a known make. The top of a stack is nearer the camera
NUDGE, NUDGE_S = 1.5, 0.7  # edges that a die may slide, if it is out of sight for no longer, and be the same
SURVEYED, MOST_GUESSES = 350_000, 30  # pixels in each frame, and dice that are read at the end
SHARP = 1.4  # pixels of blur
MOST_BLUR, UNMOVED = 0.07, 0.1  # in edges


def _unknown(guesses: list[Guess], known: list[Die]) -> list[Guess]:
    return [guess for guess in guesses if all(abs(guess[0] - die.at) > 0.5 * abs(die.edge) for die in known)]


def _outranks(die: Die, twin: Die) -> bool:
    """Of two in one place, the clearer. If they lie differently, the later may lie on top."""
    return (
        (die.confidence, -die.id) > (twin.confidence, -twin.id) if die.is_posed_as(twin, UNMOVED) else die.id > twin.id
    )


class Dice(Reader[Die]):
    """`is_print` tells a place that may look much like a die, and is none."""

    pace = QUICK

    def __init__(self, is_print: Callable[[View, complex], bool] = lambda *_: False) -> None:
        self._is_print = is_print
        self.edge: float | None = None  # of all dice, if the game tells it
        self._survey: Survey | None = None
        self._last_edge: float | None = None

    def survey(self, view: View) -> Sequence[Die]:
        image = view.picture.image
        if self.edge:
            self.is_surveying = False
            return ()
        zooms = zooms_from(image, largest_zoom(image) / 2**0.5)
        self._survey = self._survey or Survey(view, zooms, guess_dice, SURVEYED)
        guesses = self._survey.advance(view)
        self.is_surveying = not self._survey.is_over
        return self.read(view, likeliest(_unknown(guesses, view.lying.present(Die)), MOST_GUESSES))

    def _cards(self, view: View) -> list[Piece]:
        return [] if self.edge else [card for card in view.lying.showing(Piece) if card.confidence >= SURE]

    def search(self, view: View, zone: Zone) -> Sequence[Die]:
        worth = zone.squares & ~view.hands.squares
        new = () if self.edge else view.lying.new(Piece, view.t)
        for card in (card for card in new if card.confidence >= SURE):  # it is that which has changed them
            worth[view.regions.under(card.at, (1.3 * card.sides[0], 1.3 * card.sides[1]))] = False
        if not worth.any():
            return ()
        self._last_edge = usual_edge(view.lying.showing(Die)) or self._last_edge
        widths = [card.width for card in self._cards(view)]
        edge = self.edge or self._last_edge or (USUAL_EDGE * median(widths) if widths else None)
        zooms = zooms_for(view.picture.image, edge)
        near = grown(worth)
        guesses = self.guess(view, view.regions.box(worth), zooms, view.lying.unchanged(Die, view.t))
        return self.read(view, [guess for guess in guesses if near[view.regions.between(guess[0], guess[0])].any()])

    def guess(self, view: View, box: tuple[complex, complex], zooms: list[float], known: list[Die]) -> list[Guess]:
        """What may be a die in a box, and is none of those known."""
        guesses = []
        for zoom in zooms:
            margin = 1.3 * SHOWN_EDGE / zoom * (1 + 1j)
            part, origin = view.picture.part(box[0] - margin, box[1] + margin)
            guesses += [(at + origin, edge, chance) for at, edge, chance in guess_dice(part, [zoom])]
        return _unknown(guesses, known)

    def read(self, view: View, guesses: list[Guess]) -> list[Die]:
        sized = (guess for guess in guesses if not self.edge or SIZES[0] < abs(guess[1]) / self.edge < SIZES[1])
        dice = read_dice(view.picture, [guess for guess in sized if not self._is_print(view, guess[0])], view.memory)
        return [die for die in dice if self._is_plausible(view, die)]

    def _is_plausible(self, view: View, die: Die) -> bool:
        """Through a little blur, a pip or a court card's sash passes for a die."""
        cards = () if self.edge or view.blur < SHARP else view.lying.present(Piece)
        is_a_print = any(card.holds(die.at) and card.width > DICE_ACROSS * abs(die.edge) for card in cards)
        return is_in_scale(die, self._cards(view)) and not is_a_print

    def reread(self, view: View, piece: Die) -> Die | None:
        dice = read_dice(view.picture, [(piece.at, piece.edge, piece.spotted)], view.memory)
        return next((die for die in dice if self.is_same(piece, die)), None)

    def is_concealed(self, view: View, piece: Die, places: Array) -> bool:
        return is_under_a_hand(view.picture, places, abs(piece.edge) / USUAL_EDGE)

    def most_blur(self, piece: Die) -> float:
        return MOST_BLUR * abs(piece.edge)

    def is_same(self, piece: Die, seen: Die) -> bool:
        return abs(piece.at - seen.at) < 0.6 * max(abs(piece.edge), abs(seen.edge))

    def has_moved(self, piece: Die, seen: Die) -> bool:
        return abs(piece.at - seen.at) > UNMOVED * abs(piece.edge) or not seen.is_posed_as(piece)

    def may_have_become(self, piece: Die, seen: Die, unseen_s: float) -> bool:
        is_near = abs(piece.at - seen.at) < NUDGE * abs(piece.edge)
        return is_near and unseen_s < NUDGE_S and name_of(piece) == name_of(seen) and not seen.tumbled

    def refutes(self, view: View, piece: Die) -> bool:
        near = (die for die in view.lying.showing(Die) if self.is_same(die, piece))
        twins = (die for die in near if name_of(die) == name_of(piece) or not self.has_moved(die, piece))
        if any(_outranks(twin, piece) for twin in twins):
            return True
        return self._is_print(view, piece.at) or not self._is_plausible(view, piece)
