"""Walks screens at every size, and notes what does not fit. `PICTURES` names a folder for their screenshots."""

import os
import re
from pathlib import Path

import pytest

MISFITS = Path(__file__).with_name("fit.js").read_text()
SIZES = {"kiosk": [(800, 480), (1920, 1080), (480, 800)], "phone": [(320, 568), (390, 844)]}
# As long as a name may be, and two are alike until their last letter.
LONG_NAMES = "Maximiliane-Sophie A", "Maximiliane-Sophie B", "Wolfgang Oberhausner", "Hannelore Mommsen", "Konstantinos"
LANGUAGES = ["de", pytest.param("en", marks=pytest.mark.accept)]


class Walk:
    def __init__(self):
        self.misfits = {}
        self._sheets = set()

    def look(self, name, *pages):
        """At each page as it stands, and at each kind of sheet when it is first met."""
        for page in pages:
            self.at_each_size(name, page)
            for id_ in page.eval_on_selector_all("dialog.sheet:not([open])", "sheets => sheets.map(s => s.id)"):
                self._sheet(id_, page)

    def _sheet(self, id_, page):
        kind = page, re.sub(r"-?\d+", "", id_)
        sheet = page.locator(f"[id='{id_}']")
        if kind not in self._sheets and sheet.evaluate("sheet => (sheet.showModal(), sheet.checkVisibility())"):
            self._sheets.add(kind)
            self.at_each_size(f"sheet-{kind[1]}", page)
        sheet.evaluate("sheet => sheet.close()")

    def at_each_size(self, name, page):
        before = page.viewport_size
        kind, language = page.evaluate("[document.documentElement.classList[0], document.documentElement.lang]")
        for width, height in SIZES[kind]:
            page.set_viewport_size({"width": width, "height": height})
            screen = f"{name}-{language}-{width}x{height}"
            for misfit in page.evaluate(MISFITS):
                self.misfits.setdefault(misfit, screen)
            if folder := os.environ.get("PICTURES"):
                page.screenshot(path=Path(folder, f"{screen}.png"), full_page=kind == "phone")
        page.set_viewport_size(before)

    def check(self):
        assert not self.misfits, "\n".join(f"{screen}: {misfit}" for misfit, screen in self.misfits.items())
