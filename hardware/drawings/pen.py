"""Draws in millimetres from the top left, with places as complex numbers."""

import cmath
import math
from typing import Any, Literal

from reportlab.graphics import shapes
from reportlab.lib.colors import HexColor
from reportlab.lib.units import mm

INK, PAPER, GREY, PALE = "#1b1720", "#ffffff", "#77727f", "#eeece6"
RED, AMBER, GREEN, BLUE, VIOLET = "#cf1f2e", "#f2a900", "#1d9a50", "#1a5ac8", "#7a3bd1"

Anchor = Literal["start", "middle", "end"]


def on_dial(degrees: float) -> complex:
    """Clockwise from straight up."""
    return cmath.rect(1, math.radians(degrees - 90))


class Pen:
    def __init__(self, width: float, height: float) -> None:
        self.drawing = shapes.Drawing(width * mm, height * mm)
        self._height = height
        self.box(0, complex(width, height), PAPER, None)

    def _xy(self, at: complex) -> tuple[float, float]:
        return at.real * mm, (self._height - at.imag) * mm

    @staticmethod
    def _style(fill: str | None, edge: str | None) -> dict[str, Any]:
        return {"fillColor": fill and HexColor(fill), "strokeColor": edge and HexColor(edge), "strokeWidth": 0.25 * mm}

    def box(self, at: complex, size: complex, fill: str | None, edge: str | None = INK, round_: float = 0) -> None:
        x, y = self._xy(at + size.imag * 1j)
        corners = round_ * mm, round_ * mm
        self.drawing.add(shapes.Rect(x, y, size.real * mm, size.imag * mm, *corners, **self._style(fill, edge)))

    def dot(self, at: complex, radius: float, fill: str | None, edge: str | None = None) -> None:
        self.drawing.add(shapes.Circle(*self._xy(at), radius * mm, **self._style(fill, edge)))

    def line(self, *points: complex, colour: str = INK, width: float = 0.25) -> None:
        places = [c for point in points for c in self._xy(point)]
        style: dict[str, Any] = {"strokeColor": HexColor(colour), "strokeWidth": width * mm}
        self.drawing.add(shapes.PolyLine(places, strokeLineCap=1, strokeLineJoin=1, **style))

    def shape(self, points: list[complex], fill: str, edge: str | None = None) -> None:
        self.drawing.add(shapes.Polygon([c for point in points for c in self._xy(point)], **self._style(fill, edge)))

    def text(
        self, at: complex, words: str, size: float = 3, colour: str = INK, anchor: Anchor = "start", bold: bool = False
    ) -> None:
        """`at` is level with the middle of the letters."""
        style: dict[str, Any] = {"fontName": "Helvetica-Bold" if bold else "Helvetica", "fillColor": HexColor(colour)}
        self.drawing.add(
            shapes.String(*self._xy(at + 0.35j * size), words, fontSize=size * mm, textAnchor=anchor, **style)
        )

    def paragraph(self, at: complex, *lines: str) -> None:
        for number, line in enumerate(lines):
            self.text(at + 4.4j * number, line)
