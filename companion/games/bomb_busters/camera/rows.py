"""Whose stand a tile or a token lies in front of.

The stands themselves are not looked for. Each piece that is known to be someone's tells where their row runs and,
since wires are sorted, about where in it any other value belongs. A misfit is measured in such doubts.
"""

import cmath
import math

from companion.games.bomb_busters.rules import moves as m
from companion.games.bomb_busters.rules.state import State
from companion.games.bomb_busters.rules.wires import RED, YELLOW, is_blue, parity

FITS, UNKNOWN, FAR = 2.2, 3.5, 5  # misfits: in the row; in a row that is not known yet; nowhere near
CLEARLY = 1.2  # by so much one owner must fit better than the next
PITCH = 1.12  # from one tile to the next, in their widths
STAND = 20  # from one stand to the next, at most
ALONG, ACROSS = 2.6, 2  # the doubts, likewise
ASKEW = 0.45  # and the sine of an angle
SECOND_STAND = 0.9  # the misfit of a stand that is only presumed, beside its owner's first


def place(spot: m.Spot) -> complex:
    return complex(spot.x, spot.y)


def _axis(spot: m.Spot) -> complex:
    return cmath.rect(1, math.radians(spot.degrees))


class Rows:
    def __init__(self, state: State, middle: complex) -> None:
        self._bomb = state
        self._middle = middle
        self._tiles = max(state.setup.counts)
        self._owners: dict[m.Lying, list[tuple[float, int]]] = {}

    def are_of(self, state: State) -> bool:
        return state.lying is self._bomb.lying

    def _numbers(self, piece: m.Lying) -> list[float]:
        """By which it may have been sorted."""
        numbers = self._bomb.setup.numbers
        is_false = piece.kind == "token" and any(each.name == "false_tokens" for each in self._bomb.mechanisms)
        if is_blue(piece.value or "") and not is_false:
            return [int(piece.value or "")]
        if is_false or piece.value not in (RED, YELLOW):
            return [number for number in numbers if parity(number) == piece.value] or list(numbers)
        kit = self._bomb.kit
        return [number + 0.5 for number in (kit.reds if piece.value == RED else kit.yellows)] or [0]

    def _by(self, known: m.Lying, old: m.Spot, piece: m.Lying, new: m.Spot) -> float:
        # A token is laid less squarely than a tile, and tiles come in one size.
        guide = old if known.kind == "tile" and piece.kind == "token" else new
        out = _axis(guide) * math.copysign(1, ((place(guide) - self._middle) / _axis(guide)).real)
        offset = (place(new) - place(old)) / out / guide.width
        length = self._tiles * PITCH
        tiles = known.kind == piece.kind == "tile"
        across = offset.real / (ACROSS if tiles else ACROSS + min(1.5, abs(offset.imag) / 8))
        askew = (_axis(new) / _axis(old)).imag / ASKEW / (1 if tiles else 2)
        # The owner looks inwards, and so has the higher values on their right.
        steps = (now - was for now in self._numbers(piece) for was in self._numbers(known))
        alongs = [abs(offset.imag + step / self._bomb.setup.mission.blue * length) for step in steps]
        misfits = [math.hypot(along / ALONG, across, askew) for along in alongs]
        if self._bomb.setup.owners.count(known.player or 0) > 1:
            besides = (max(0, length - along, along - STAND) / ALONG for along in alongs)
            misfits += [SECOND_STAND + math.hypot(beside, across / 2, askew) for beside in besides]
        return min(misfits)

    def _misfit(self, piece: m.Lying, player: int) -> float:
        """By the best two, so that one piece that was laid astray does not draw others after it."""
        own = (known for known in self._bomb.lying if known.player == player)
        misfits = sorted(self._by(known, known.spot, piece, piece.spot) for known in own if known.spot and piece.spot)
        return sum(misfits[:2]) / len(misfits[:2]) if misfits else UNKNOWN

    def owners(self, piece: m.Lying) -> list[tuple[float, int]]:
        """The likeliest first."""
        if piece not in self._owners:  # the spare tokens come up in every scene
            self._owners[piece] = sorted((self._misfit(piece, player), player) for player in self._bomb.setup.players)
        return self._owners[piece]

    def likely_owners(self, piece: m.Lying) -> list[int]:
        owners = self.owners(piece)
        return [player for misfit, player in owners if misfit < min(FAR, owners[0][0] + CLEARLY)]

    def clockwise(self, tokens: list[m.Lying]) -> list[m.Lying]:
        """From the first of them."""
        bearings = {token: cmath.phase(place(token.spot) - self._middle) for token in tokens if token.spot}
        return sorted(tokens, key=lambda token: (bearings[token] - bearings[tokens[0]]) % math.tau)
