"""The builder's PDF. Run as a module, it writes the manual's pictures instead."""

import io
from pathlib import Path

from reportlab.graphics import renderPDF, renderSVG
from reportlab.lib.pagesizes import A4, LETTER
from reportlab.pdfgen.canvas import Canvas

from hardware.drawings import box, wiring
from hardware.pins import Pins

PAPERS = {"a4": A4, "letter": LETTER}


def booklet(pins: Pins, paper: str) -> bytes:
    width, height = PAPERS[paper]
    pdf = io.BytesIO()
    canvas = Canvas(pdf, (width, height), invariant=True)
    canvas.setTitle("Bomb Companion: wiring, dial and box")
    canvas.setViewerPreference("PrintScaling", "None")
    for pen in (
        wiring.breadboard(pins),
        wiring.prop(),
        box.front_and_top(),
        box.back_and_bottom(),
        box.sides_and_needle(),
    ):
        drawing = pen.drawing
        shrink = min(1, (height - 60) / drawing.height)  # only a breadboard with many LEDs needs it
        canvas.translate((width - shrink * drawing.width) / 2, (height - shrink * drawing.height) / 2)
        canvas.scale(shrink, shrink)
        renderPDF.draw(drawing, canvas, 0, 0)
        canvas.showPage()
    canvas.save()
    return pdf.getvalue()


def pictures() -> dict[str, str]:
    pens = {"breadboard.svg": wiring.breadboard(Pins()), "prop.svg": wiring.prop()}
    svgs = {name: renderSVG.drawToString(pen.drawing) for name, pen in pens.items()}
    # Browsers do not know PDF's name for the bold face.
    return {name: svg.replace("Helvetica-Bold", "Helvetica; font-weight: bold") for name, svg in svgs.items()}


if __name__ == "__main__":
    for name, svg in pictures().items():
        Path("docs/build", name).write_text(svg)
