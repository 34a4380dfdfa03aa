"""Searches the whole picture in every size, as a photo is searched, but a band in each frame."""

from collections.abc import Callable, Iterator

from vision.pixels import Pyramid
from vision.read.nets import FINDER_REACH
from vision.scene import Guess
from vision.track.reader import View

SURVEY_S, MOST_ROUNDS = 0.9, 4  # a small picture is searched again and again, since no single frame shows it all


def _bands(view: View, zooms: list[float], most_pixels: int) -> Iterator[tuple[float, float, float]]:
    """The zoom, top and bottom of each. The coarse ones come first, which a blur hinders least."""
    height, width = view.picture.image.shape[:2]
    for zoom in sorted(zooms):
        count = -(-round(height * width * zoom**2) // most_pixels)
        yield from ((zoom, height * n / count, height * (n + 1) / count) for n in range(count))


def likeliest(guesses: list[Guess], count: int) -> list[Guess]:
    """A patterned cloth gives hundreds."""
    return sorted(guesses, key=lambda guess: -guess[2])[:count]


class Survey:
    """`guess` is a finder, which is shown about `most_pixels` in each frame."""

    def __init__(
        self, view: View, zooms: list[float], guess: Callable[[Pyramid, list[float]], list[Guess]], most_pixels: int
    ) -> None:
        self._guess = guess
        self._most_pixels = most_pixels
        self._began = view.t
        self._bands = list(_bands(view, zooms, most_pixels))
        self._left = self._bands.copy()
        self._rounds = 0
        self._guesses: list[Guess] = []

    @property
    def is_over(self) -> bool:
        return not self._left

    def advance(self, view: View) -> list[Guess]:
        """Nothing, until it has all the guesses."""
        corner = view.regions.corner
        width = view.picture.image.shape[1]
        pixels = 0.0
        if self.is_over:
            return []
        while self._left and pixels < self._most_pixels / 2:
            zoom, top, bottom = self._left.pop(0)
            margin = FINDER_REACH / zoom
            part, origin = view.picture.part(corner + (top - margin) * 1j, corner + complex(width, bottom + margin))
            placed = ((at + origin, size, chance) for at, size, chance in self._guess(part, [zoom]))
            self._guesses += [guess for guess in placed if top <= (guess[0] - corner).imag < bottom]
            pixels += width * (bottom - top) * zoom**2
        if self._left:
            return []
        guesses = self._guesses
        self._guesses = []
        self._rounds += 1
        has_time = (view.t - self._began) * (1 + 1 / self._rounds) < SURVEY_S
        self._left = self._bands.copy() if has_time and self._rounds < MOST_ROUNDS else []
        return guesses
