"""The print-and-play cards as a PDF."""

import io
from collections.abc import Sequence

from PIL import Image
from reportlab.lib.units import mm
from reportlab.lib.utils import ImageReader
from reportlab.pdfgen.canvas import Canvas

from companion.games.explosiv.rules.setup import RANKS
from hardware.drawings.booklet import PAPERS
from vision.render import explosiv as art
from vision.scene import Array

WIDTH = 59 * mm
LENGTH = WIDTH * art.LENGTH
ACROSS, TO_A_PAGE = 3, 9
CROP_MARK = 4 * mm


def _page(canvas: Canvas, size: tuple[float, float], cards: Sequence[Array], words: str, back: bool = False) -> None:
    """The cards are centred, so that a back meets its front."""
    left = (size[0] - ACROSS * WIDTH) / 2
    bottom = (size[1] - ACROSS * LENGTH) / 2
    for place, card in enumerate(cards):
        row, column = divmod(place, ACROSS)
        x, y = left + WIDTH * (ACROSS - 1 - column if back else column), bottom + LENGTH * (ACROSS - 1 - row)
        canvas.drawImage(ImageReader(Image.fromarray(card[..., ::-1])), x, y, WIDTH, LENGTH)
    canvas.setLineWidth(0.2)
    canvas.setStrokeGray(0.6)
    for cut in range(0 if back else ACROSS + 1):
        x, y = left + cut * WIDTH, bottom + cut * LENGTH
        canvas.line(x, bottom - CROP_MARK / 2, x, size[1] - bottom + CROP_MARK)
        canvas.line(left - CROP_MARK, y, size[0] - left + CROP_MARK, y)
    canvas.setFont("Helvetica", 8)
    canvas.drawCentredString(size[0] / 2, bottom - 6 * mm, f"Explosiv, page {canvas.getPageNumber()}. {words}")
    canvas.showPage()


def cards_pdf(explosives: Sequence[int], paper: str) -> bytes:
    size = PAPERS[paper]
    pdf = io.BytesIO()
    canvas = Canvas(pdf, size, invariant=True)
    canvas.setTitle("Bomb Companion: cards for Explosiv")
    canvas.setViewerPreference("PrintScaling", "None")
    for suit in art.INKS:
        cards = [*(art.value_card(rank + suit) for rank in RANKS), art.colour_card(suit)]
        _page(canvas, size, cards, "One player's cards. Print in colour, on matt card, at 100%, on one side.")
    for first in range(0, len(explosives), TO_A_PAGE):
        pluses = sorted(explosives)[first : first + TO_A_PAGE]
        _page(canvas, size, list(map(art.plus_side, pluses)), "The next page is its back. Turn it on the long edge.")
        _page(canvas, size, list(map(art.minus_side, pluses)), "The back of the page before.", back=True)
    canvas.save()
    return pdf.getvalue()
