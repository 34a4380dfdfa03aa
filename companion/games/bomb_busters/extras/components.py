"""The later missions' cards, figures and map, for the printed set. The words and the drawings are the project's own."""

from collections.abc import Iterator
from dataclasses import dataclass

from reportlab.lib.colors import Color, HexColor, black, white
from reportlab.lib.units import mm
from reportlab.lib.utils import simpleSplit
from reportlab.pdfgen.canvas import Canvas

from companion.games.bomb_busters.rules import bunker_map
from companion.games.bomb_busters.rules.wires import HIGHEST

CARD = 45 * mm, 58 * mm
TURQUOISE, PURPLE, RED, ORANGE, BLUE, GREY = map(HexColor, "#2fb3a3 #8a45d8 #d8342c #e08b3a #3b82c4 #6d6a75".split())
CONSTRAINTS = {
    "A": "Name only even values.",
    "B": "Name only odd values.",
    "C": "Name only 1 to 6.",
    "D": "Name only 7 to 12.",
    "E": "Name only 4 to 9.",
    "F": "Never name 4 to 9.",
    "G": "Use no equipment.",
    "H": "No token for a miss by you or on you. Cut no wire that has a token.",
    "I": "Never point at a stand's rightmost uncut wire.",
    "J": "Never point at a stand's leftmost uncut wire.",
    "K": "Make no solo cut.",
    "L": "A miss costs you two steps.",
}
CHALLENGES = (
    "Call a teammate's red wire. An error explodes.",
    "Four turns in a row cut even values.",
    "One stand's uncut wires all stand in twos.",
    "The first three finished values add up to 18.",
    "Two solo cuts in a row.",
    "Five wires on one stand have no uncut neighbour.",
    "Three turns in a row count up, or down.",
    "Finish the two values on this card first.",
    "Six or more blues on one stand, all odd.",
    "Seven cut wires on one stand, and both ends uncut.",
)
EQUIPMENT = (
    ("Yellow pair", "False Bottom. At once: turn up two more equipment cards."),
    ("Four 2s", "Single Wire Label. Any time: lay x1 at a blue of yours that has no twin on its stand."),
    ("Four 3s", "Emergency Drop. At once: all spent equipment cards are ready again."),
    ("Four 9s", "Fast Pass. In your turn: cut two equal wires of yours alone."),
    ("Four 10s", "Disintegrator. At once: draw a number, and cut all its wires."),
    ("Four 11s", "Grappling Hook. Any time: take a teammate's wire, and sort it in."),
)
CHARACTERS = "Double Detector", "General Radar", "Walkie-Talkies", "Triple Detector", "X or Y ray"
OXYGEN = 30
SQUARES = {bunker_map.KEY: "Key", bunker_map.GUARD: "Guard", bunker_map.LEVER: "Lever", bunker_map.BOSS: "Boss"}
SQUARE = 32 * mm


@dataclass(frozen=True)
class Card:
    sign: str
    words: str
    colour: Color


def cards() -> Iterator[Card]:
    yield from (Card(f"{number}{'.' * (number in (6, 9))}", "", TURQUOISE) for number in range(1, HIGHEST + 1))
    yield from (Card(letter, words, PURPLE) for letter, words in CONSTRAINTS.items())
    yield from (Card(str(number), words, RED) for number, words in enumerate(CHALLENGES, 1))
    yield from (Card(*card, ORANGE) for card in EQUIPMENT)
    yield Card("Captain", f"{CHARACTERS[0]}, once a mission.", BLUE)
    yield from (Card("Character", f"{name}, once a mission.", BLUE) for name in (*CHARACTERS[:1] * 3, *CHARACTERS))
    yield from (
        Card(f"{count} >", f"The front card leaves once {count} of its wires are cut.", GREY) for count in (2, 4)
    )


def draw_card(canvas: Canvas, card: Card) -> None:
    """From its lower left corner, as are the others."""
    width, height = CARD
    canvas.setStrokeColor(card.colour)
    canvas.setLineWidth(1.5 * mm)
    canvas.roundRect(1.5 * mm, 1.5 * mm, width - 3 * mm, height - 3 * mm, 3 * mm)
    canvas.setFillColor(card.colour)
    canvas.setFont("Helvetica-Bold", 18 if len(card.sign) > 3 else 36 if card.words else 64)
    canvas.drawCentredString(width / 2, height - (19 if card.words else 37) * mm, card.sign)
    canvas.setFillColor(black)
    canvas.setFont("Helvetica", 10)
    for line, text in enumerate(simpleSplit(card.words, "Helvetica", 10, width - 9 * mm)):
        canvas.drawCentredString(width / 2, height - 28 * mm - 12 * line, text)


def draw_oxygen(canvas: Canvas) -> None:
    canvas.setFillColor(TURQUOISE)
    canvas.roundRect(2 * mm, 0, 12 * mm, 21 * mm, 4 * mm, stroke=0, fill=1)
    canvas.rect(6 * mm, 20 * mm, 4 * mm, 5 * mm, stroke=0, fill=1)
    canvas.setFillColor(white)
    canvas.setFont("Helvetica-Bold", 12)
    canvas.drawCentredString(8 * mm, 9 * mm, "O2")


def draw_figure(canvas: Canvas, name: str) -> None:
    """A strip that is folded at its top, to stand. Both sides look the same way."""
    canvas.rect(0, 0, 24 * mm, 60 * mm)
    canvas.translate(12 * mm, 30 * mm)
    for way in 1, -1:
        canvas.setFillColor(GREY if name == "Robot" else RED)
        canvas.roundRect(-7 * mm, -19 * mm, 14 * mm, 14 * mm, (1 if name == "Robot" else 7) * mm, stroke=0, fill=1)
        canvas.rect(0, -14 * mm, way * 10 * mm, 3 * mm, stroke=0, fill=1)
        canvas.setFillColor(white)
        canvas.circle(way * 3 * mm, -9.5 * mm, 1.5 * mm, stroke=0, fill=1)
        canvas.setFillColor(black)
        canvas.setFont("Helvetica", 9)
        canvas.drawCentredString(0, -25 * mm, name)
        canvas.rotate(180)


def draw_floor(canvas: Canvas, floor: int) -> None:
    """With north at the top. What opens in the course of the mission is dashed."""
    names = {square: SQUARES[task] for task, square in bunker_map.GOALS.items()} | dict.fromkeys(
        bunker_map.TRAPS, "Trap"
    )
    names |= {bunker_map.START: "Start", (floor, *bunker_map.STAIRS): "Stairs"}
    canvas.setFont("Helvetica-Bold", 13)
    for x in range(bunker_map.WIDTH):
        for y in range(bunker_map.HEIGHT):
            left, foot = x * SQUARE, (bunker_map.HEIGHT - 1 - y) * SQUARE
            canvas.saveState()
            canvas.setLineWidth(0.4)
            canvas.rect(left, foot, SQUARE, SQUARE)
            canvas.drawCentredString(left + SQUARE / 2, foot + SQUARE / 2, names.get((floor, x, y), ""))
            canvas.setLineWidth(1.5 * mm)
            for way, end in ("east", (left + SQUARE, foot + SQUARE)), ("south", (left, foot)):
                if not bunker_map.step((floor, x, y), way, bunker_map.DESCENT if floor else bunker_map.KEY):
                    opens = bunker_map.step((floor, x, y), way, bunker_map.THE_REST)
                    is_inside = x < bunker_map.WIDTH - 1 if way == "east" else y < bunker_map.HEIGHT - 1
                    canvas.setDash([5, 4] if opens else [])
                    if is_inside:
                        canvas.line(left + SQUARE, foot, *end)
            canvas.restoreState()
