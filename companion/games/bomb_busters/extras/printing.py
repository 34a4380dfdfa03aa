"""The print-and-play tiles, tokens and stands as a PDF."""

import io
from collections.abc import Callable, Sequence

import cv2
from PIL import Image
from reportlab.lib.units import mm
from reportlab.lib.utils import ImageReader
from reportlab.pdfgen.canvas import Canvas

from companion.games.bomb_busters.extras import components
from companion.games.bomb_busters.rules import bunker_map
from companion.games.bomb_busters.rules.wires import COPIES, HIGHEST, RED, YELLOW, printed
from hardware.drawings.booklet import PAPERS
from vision.render import tiles as art
from vision.scene import Array

DESIGN = art.Design(width=200)
WIDTH = 16 * mm
ACROSS, GAP = 10, 2 * mm
NUMBERS = [str(number) for number in range(1, HIGHEST + 1)]
WIRES = [
    *sorted(NUMBERS * COPIES, key=int),
    *(printed(n, colour) for colour in (YELLOW, RED) for n in range(1, HIGHEST)),
]
MARGIN, CARDS_ACROSS = 15 * mm, 4
LATER_TOKENS = {"odd": 10, "even": 10, "x1": 8, "x2": 8, "x3": 4, "X": 5}
STANDS, STAND_LENGTH = 5, 245 * mm  # for 14 tiles
# A stand's strips, from one long edge to the other, and the fold that follows each.
STRIPS = (
    (8, "Lip", "valley"),
    (9, "The tiles stand here", "valley"),
    (40, "They lean on this side, facing you", "ridge"),
    (46, "This side faces the others", "ridge"),
    (45, "Base", None),
)
STAND_ADVICE = "Cut along the solid line. Fold dashes up and dots down, and glue the end of the base under the ledge."


class _Booklet:
    def __init__(self, paper: str) -> None:
        self.size = PAPERS[paper]
        self.pdf = io.BytesIO()
        self.canvas = Canvas(self.pdf, self.size, invariant=True)
        self.canvas.setTitle("Bomb Companion: tiles, tokens and stands for Bomb Busters")
        self.canvas.setViewerPreference("PrintScaling", "None")

    def end_page(self, advice: str) -> None:
        self.canvas.setFont("Helvetica", 8)
        words = f"Bomb Busters, page {self.canvas.getPageNumber()}. Print on matt card, at 100%, on one side."
        for line, text in enumerate((words, advice)):
            self.canvas.drawCentredString(self.size[0] / 2, (12 - 4 * line) * mm, text)
        self.canvas.showPage()

    def grid(self, pictures: Sequence[Array]) -> None:
        length = WIDTH * len(pictures[0]) / DESIGN.width
        left = (self.size[0] - ACROSS * (WIDTH + GAP) + GAP) / 2
        for place, picture in enumerate(pictures):
            row, column = divmod(place, ACROSS)
            image = ImageReader(Image.fromarray(cv2.cvtColor(picture, cv2.COLOR_BGRA2RGBA)))
            x, y = left + column * (WIDTH + GAP), self.size[1] - 15 * mm - (row + 1) * (length + 2 * GAP)
            self.canvas.drawImage(image, x, y, WIDTH, length, mask="auto")

    def put(self, x: float, y: float, draw: Callable[..., None], *more: object) -> None:
        """So far from the page's upper left corner."""
        self.canvas.saveState()
        self.canvas.translate(x, self.size[1] - y)
        draw(self.canvas, *more)
        self.canvas.restoreState()

    def later_missions(self) -> None:
        cards = list(components.cards())
        width, height = components.CARD
        for first in range(0, len(cards), CARDS_ACROSS**2):
            for place, card in enumerate(cards[first : first + CARDS_ACROSS**2]):
                row, column = divmod(place, CARDS_ACROSS)
                self.put(MARGIN + column * width, MARGIN + (row + 1) * height, components.draw_card, card)
            self.end_page("The later missions' cards. The table deals them on its screens too.")
        for place in range(components.OXYGEN):
            self.put(
                MARGIN + place % ACROSS * 18 * mm, MARGIN + (place // ACROSS + 1) * 28 * mm, components.draw_oxygen
            )
        for place, name in enumerate(("Robot", "Pawn")):
            self.put(MARGIN + place * 30 * mm, 175 * mm, components.draw_figure, name)
        self.end_page("Oxygen, and two figures to fold in the middle.")
        for floor in bunker_map.GROUND, bunker_map.BASEMENT:
            self.put(40 * mm, 120 * mm + floor * 115 * mm, components.draw_floor, floor)
        self.end_page(
            "The bunker's ground floor and basement. The dashed lines are the door, the stairs' gate and the laser."
        )

    def stand(self) -> None:
        canvas = self.canvas
        across = sum(width for width, *_ in STRIPS) * mm
        x, y = (self.size[0] - across) / 2, (self.size[1] - STAND_LENGTH) / 2 + 4 * mm
        canvas.setLineWidth(0.5)
        canvas.rect(x, y, across, STAND_LENGTH)
        for width, words, fold in STRIPS:
            canvas.saveState()
            canvas.setFont("Helvetica", 9)
            canvas.setFillGray(0.45)
            canvas.translate(x + width * mm / 2 - 3, y + STAND_LENGTH / 2)
            canvas.rotate(-90)
            canvas.drawCentredString(0, 0, words)
            canvas.restoreState()
            x += width * mm
            if fold:
                canvas.setDash([6, 4] if fold == "valley" else [1, 3])
                canvas.line(x, y, x, y + STAND_LENGTH)


def tiles_pdf(paper: str) -> bytes:
    booklet = _Booklet(paper)
    back = art.back(DESIGN)
    for first in range(0, len(WIRES), 2 * ACROSS):
        booklet.grid([cv2.vconcat([art.tile(DESIGN, wire), back]) for wire in WIRES[first : first + 2 * ACROSS]])
        booklet.end_page("Cut out each strip, fold it in the middle and glue it, so that no number shows through.")
    tokens = [art.token(DESIGN, value) for value in (*NUMBERS, YELLOW) for _ in range(2)]
    booklet.grid([*tokens, art.token(DESIGN, "=", (170, 170, 40)), art.token(DESIGN, "≠", art.YELLOW)])
    booklet.end_page("The info tokens and the two labels. The kiosk is the board, the dial and the equipment.")
    for _ in range(STANDS):
        booklet.stand()
        booklet.end_page(STAND_ADVICE)
    booklet.grid([art.token(DESIGN, sign) for sign, count in LATER_TOKENS.items() for _ in range(count)])
    booklet.end_page("From here on: the later missions, which you may want to leave unread. These are their tokens.")
    booklet.later_missions()
    booklet.canvas.save()
    return booklet.pdf.getvalue()
