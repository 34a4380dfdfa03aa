"""The deck as a PDF."""

import io
from collections.abc import Mapping
from itertools import chain, islice

from PIL import Image
from reportlab.lib.units import mm
from reportlab.lib.utils import ImageReader
from reportlab.pdfgen.canvas import Canvas

from companion.games.fuse.camera import prints
from companion.games.fuse.rules.deck import Card
from hardware.drawings.booklet import PAPERS
from vision.render import fuse as art
from vision.scene import Array

LENGTH, WIDTH = art.SIZE.real * mm, art.SIZE.imag * mm
ACROSS, DOWN = 2, 4
DETAIL = 12  # pixels to the millimetre: 300 to the inch
CROP_MARK = 3 * mm
ADVICE = "Print in colour, on matt card, at 100%, on one side. A card measures 96 by 63 mm."


def _page(canvas: Canvas, size: tuple[float, float], cards: list[Array]) -> None:
    left = (size[0] - ACROSS * LENGTH) / 2
    bottom = (size[1] - DOWN * WIDTH) / 2
    for place, card in enumerate(cards):
        row, column = divmod(place, ACROSS)
        picture = ImageReader(Image.fromarray(card[..., ::-1]))
        canvas.drawImage(picture, left + LENGTH * column, bottom + WIDTH * (DOWN - 1 - row), LENGTH, WIDTH)
    canvas.setLineWidth(0.3)
    canvas.setStrokeGray(0.3)
    for x in (left + cut * LENGTH for cut in range(ACROSS + 1)):
        canvas.line(x, bottom - CROP_MARK, x, size[1] - bottom + CROP_MARK)
    for y in (bottom + cut * WIDTH for cut in range(DOWN + 1)):
        canvas.line(left - CROP_MARK, y, size[0] - left + CROP_MARK, y)
    canvas.setFont("Helvetica", 8)
    canvas.drawCentredString(size[0] / 2, bottom - 6 * mm, f"FUSE, page {canvas.getPageNumber()}. {ADVICE}")
    canvas.showPage()


def cards_pdf(bombs: Mapping[int, Card], paper: str) -> bytes:
    size = PAPERS[paper]
    pdf = io.BytesIO()
    canvas = Canvas(pdf, size, invariant=True)
    canvas.setTitle("Bomb Companion: cards for FUSE")
    canvas.setViewerPreference("PrintScaling", "None")
    cards = chain(
        (prints.bomb_card(number, card, DETAIL)[0] for number, card in bombs.items()),
        (art.fuse_card(code, sign, DETAIL) for code, sign in prints.FUSE_CODES.items()),
    )
    while page := list(islice(cards, ACROSS * DOWN)):
        _page(canvas, size, page)
    canvas.save()
    return pdf.getvalue()
