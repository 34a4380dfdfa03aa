"""Rows of wire tiles and tokens in invented designs, among what else lies on such a table."""

import cmath
import string
from dataclasses import dataclass

import cv2
import numpy as np
from numpy.random import Generator

from vision.pixels import resized
from vision.read import nets
from vision.render import art, tiles
from vision.render.cloth import any_colour
from vision.render.stage import centre_of, lay, placing
from vision.render.tiles import Design
from vision.scene import LATER_TOKENS, OTHER_TOKEN, TILES, TOKENS, Array
from vision.training import artwork, decks, decoys, scenes
from vision.training.camera import photographed

SIZE, DETAIL = 208, 1.25
ANY_TOKEN = (*TOKENS, *LATER_TOKENS, OTHER_TOKEN, OTHER_TOKEN)
LETTERS = sorted(set(string.ascii_letters) - set("BIbgijlqSsXxZz"))  # those can be taken for numerals, or a cross


@dataclass(frozen=True)
class Lying:
    name: str  # one of `nets.TILE_LABELS`
    at: complex
    down: complex  # as long as the piece is wide


@dataclass(frozen=True)
class Corner:
    """Of a table."""

    image: Array
    pieces: list[Lying]


def _around(rng: Generator, colour: art.Colour, by: float) -> art.Colour:
    blue, green, red = (colour + rng.normal(0, by, 3)).clip(0, 255).tolist()
    return blue, green, red


def any_design(rng: Generator, font: str | None = None) -> Design:
    """Mostly white on black, as the box is described."""
    u = rng.uniform
    face = _around(rng, (u(10, 60),) * 3, 7) if u() < 0.85 else any_colour(rng)
    length = u(2.8, 3.7)
    return Design(
        length=length,
        face=face,
        ink=_around(rng, (u(215, 255) if sum(face) < 400 else 25,) * 3, 6),
        blue=_around(rng, ((235, 150, 60), (150, 150, 50), (125, 135, 105))[rng.integers(3)], 18),
        red=_around(rng, tiles.RED, 16),
        yellow=_around(rng, tiles.YELLOW, 14),
        font=font or (rng.choice(decks.fonts()) if u() < 0.88 else None),
        weight=int(rng.integers(4)),
        numeral=u(0.42, 0.68),
        margin=u(0.07, 0.28),
        wire=u(0.1, 0.42),
        waves=u(0, 2.5),
        sway=u(0, 0.22),
        mark=u(0.42, 0.85),
        through=u() < 0.35,
        token_length=u(1.2, 1.8),
        token_point=u(0.25, 0.6),
        token_notch=u(0.05, 0.25) * (u() < 0.5),
        hatched=u() < 0.7,
        chevron=any_colour(rng) if u() < 0.6 else (240, 240, 240),
        token_upright=u() < 0.65,
    )


def _board(rng: Generator) -> Array:
    """With numbers on it, which are no tokens."""
    image = artwork.ground(rng, 420, 300)
    font = rng.choice(decks.fonts())
    step = rng.uniform(55, 120)
    spot = any_colour(rng)
    ink = (240, 240, 240) if rng.random() < 0.7 else any_colour(rng)
    for x in np.arange(step / 2, 420 - step / 2, step):
        if step > 75:
            cv2.circle(image, (int(x), 60), 32, spot, -1, cv2.LINE_AA)
        number = art.glyph(str(rng.integers(1, 13)), font)
        art.stamp(image, number, (x, 60), (34 * number.shape[1] / len(number), 34), ink)
    return art.cut_out(image)


def _other_sign(rng: Generator) -> str:
    """What the tokens of another game may show."""
    number = str(rng.choice([1, 1, 2, 3, 4]))
    kinds = (
        ["x4", "x5", f"{number}x"],
        [f"+{number}", f"#{number}", f"{number}?"],
        ["?", "!", "%", "*", "1/3", "2/4"],
        LETTERS,
        [rng.choice(LETTERS) + number, str(rng.integers(13, 60))],
    )
    return str(rng.choice(kinds[rng.choice(5, p=[0.15, 0.25, 0.2, 0.2, 0.2])]))


def _stand(rng: Generator) -> Array:
    """A red or yellow one, between the backs of two tiles, has much of a wire."""
    colour = (any_colour(rng), any_colour(rng), tiles.RED, tiles.YELLOW)[rng.integers(4)]
    body = np.array(_around(rng, colour, 20)) * rng.uniform(0.5, 1)
    depth = int(rng.uniform(60, 210))
    image = art.blank(int(rng.uniform(500, 1100)), depth, body.tolist())
    for _ in range(rng.integers(4)):  # its slot and its edges
        top = rng.integers(depth)
        image[top : top + rng.integers(3, 30)] = (body * rng.uniform(0.3, 1.3)).clip(0, 255)
    return art.cut_out(image)


def _card(rng: Generator) -> Array:
    """Equipment, with a number that unlocks it and some lines of text."""
    image = artwork.ground(rng, 240, 340)
    image[rng.integers(170, 260) :] = _around(rng, (235, 235, 235), 15)
    font = rng.choice(decks.fonts())
    for y in range(260, 330, 18):
        line = art.glyph.__wrapped__("".join(rng.choice(LETTERS, 22)), font, 0)
        art.stamp(image, line, (120, y), (200, 12), (30, 30, 30))
    for x in (45, 105)[: rng.integers(1, 3)]:
        cv2.circle(image, (x, 45), int(rng.uniform(22, 40)), any_colour(rng), -1, cv2.LINE_AA)
        number = art.glyph(str(rng.integers(1, 13)), font)
        art.stamp(image, number, (x, 45), (36 * number.shape[1] / len(number), 36), (245, 245, 245))
    return art.cut_out(image)


def _back(rng: Generator, design: Design) -> Array:
    return tiles.back(design, _around(rng, (170, 210, 130), 40), _around(rng, (120, 120, 120), 15))


def _other(rng: Generator, design: Design) -> Array:
    """A tile's back, a label or a validation token."""
    if (kind := rng.random()) < 0.4:
        return _back(rng, design)
    if kind < 0.7:
        return tiles.token(
            design, rng.choice(["=", "≠"]), _around(rng, (design.yellow, (170, 170, 40))[rng.integers(2)], 15)
        )
    image = art.blank(64, 64, _around(rng, (70, 170, 60), 20))
    cv2.polylines(image, [np.array([(16, 34), (28, 46), (48, 18)])], False, design.ink, 7, cv2.LINE_AA)
    return np.dstack([image, cv2.circle(np.zeros((64, 64), np.uint8), (32, 32), 31, 255, -1, cv2.LINE_AA)])


def _later_token(rng: Generator, design: Design, sign: str) -> Array:
    """Its colour is known only from retouched scans, so the print must tell."""
    face = _around(rng, tiles.LATER[sign][0], 16)
    if sign not in ("odd", "X") and rng.random() < 0.25:
        face = _around(rng, (rng.uniform(20, 110),) * 3, 25)
    return tiles.token(design, sign, face)


def corner(props: scenes.Props, design: Design) -> Corner:
    rng = props.rng
    u = props.rng.uniform
    full = round(SIZE * DETAIL)
    width = DETAIL * 2 * u(*nets.TILE_WIDTHS)
    middle = complex(*u(0.3, 0.7, 2)) * full
    image = scenes.bare_table(props, full, 4 * width)
    out = cmath.rect(1, u(0, 7))
    pieces: list[tuple[Lying, float]] = []
    owners = np.full((full, full), -1)

    def put(sprite: Array, at: complex, down: complex, name: str | None = None, lift: float = 1.5) -> None:
        where = placing(
            centre_of(sprite), (at.real, at.imag), np.degrees(cmath.phase(down / 1j)), abs(down) / design.width
        )
        hidden = lay(image, sprite, where, lift)
        owners[hidden] = len(pieces) if name else -1
        if name:
            pieces.append(
                (
                    Lying(name, at / DETAIL, down / DETAIL),
                    np.count_nonzero(sprite[..., 3]) * (abs(down) / design.width) ** 2,
                )
            )

    def any_piece(names: tuple[str, ...], at: complex, down: complex) -> None:
        name = rng.choice(names)
        shown = f"token {_other_sign(rng)}" if name == OTHER_TOKEN else name
        if name in LATER_TOKENS:
            sprite = _later_token(rng, design, name.split()[1])
        else:
            sprite = tiles.named(design, shown, int(rng.integers(1, 12)))
        put(sprite, at, down * rng.choice([1, -1]), name)

    def anywhere() -> complex:
        return complex(*u(0.05, 0.95, 2)) * full

    for _ in range(rng.choice([0, 0, 1, 2])):
        thing = (_board, _board, _card, decoys.any_decoy, artwork.busy_card)[rng.integers(5)](rng)
        put(thing, anywhere(), cmath.rect(width * u(0.7, 1.3), u(0, 7)))
    pitch = width * u(1.02, 1.35)
    filled = u(0, 1.1)
    askew = u(0.005, 0.09)
    middle -= out * width * u(0, 3)  # so that the stand is often in the middle of the picture
    places = [middle + out * 1j * pitch * n for n in range(-5, 6)]
    if u() < 0.6:  # a stand, whose tiles are seen from above. Their faces must not count as cut.
        short = u(0.15, 0.55)
        gap = width * (design.length / 2 + u(0.9, 2))
        put(_stand(rng), middle + out * complex(gap, width * u(-3, 3)), out * width, lift=4)
        rear = _back(rng, design)
        faces = u() < 0.25
        left = u(0.1, 1)
        for at in (at for at in places if u() < left):
            standing = tiles.named(design, rng.choice(TILES)) if faces else rear
            put(resized(standing, design.width, len(standing) * short), at + out * gap, out * width, lift=3)
    for at in places:
        down = out * width * cmath.rect(1, rng.normal(0, askew))
        if u() < filled:
            any_piece((*TILES, "tile red", "tile yellow"), at + out * rng.normal(0, 2.5 * askew * width), down)
        elif u() < 0.6:
            any_piece(ANY_TOKEN, at + out * width * u(-1, 1.5), down * cmath.rect(u(0.85, 1.1), rng.normal(0, 0.2)))
    for _ in range(rng.integers(4)):
        at = anywhere()
        down = cmath.rect(width, u(0, 7))
        if u() < 0.35:
            put(_other(rng, design), at, down)
        else:
            any_piece(ANY_TOKEN if u() < 0.85 else TILES, at, down * u(0.9, 1.25))
    if u() < 0.2:
        arm = props.hands[rng.integers(len(props.hands))][:240]
        fingers_in_the_middle = np.pad(arm, ((200, 0), (0, 0), (0, 0)))
        put(fingers_in_the_middle, anywhere(), cmath.rect(width * 5.5, u(0, 7)), lift=6)
    shown = np.bincount(owners.ravel() + 1, minlength=len(pieces) + 1)[1:]
    # A piece that is partly hidden may be read or not.
    lying = [
        piece if seen > 0.78 * area else Lying("", piece.at, piece.down)
        for (piece, area), seen in zip(pieces, shown, strict=True)
        if seen > 0.3 * area
    ]
    return Corner(photographed(rng, image, SIZE, harsh=u() < 0.25), lying)
