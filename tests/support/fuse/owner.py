"""An owner who enters a box in a real browser, and never overlooks a wrong proposal. The page counts their taps."""

import re

from playwright.sync_api import expect

from companion.games.fuse.rules import notation
from companion.games.fuse.rules.dice import COLOURS, SIGNS
from tests.support.room import Projector

COUNTING = "addEventListener('pointerdown', () => (sessionStorage.taps = Number(sessionStorage.taps ?? 0) + 1), true)"
NEAR = 4  # millimetres, within which a proposed space is left as it is


def keys(text):
    """A comma between two spaces comes by itself, except where the two might be one."""
    words = re.findall(r"[a-z]+|\S", text.replace(";", ""))
    for before, word, after in zip(["", *words], words, [*words[1:], ""], strict=False):
        if word != "," or not before or not after or (before in COLOURS and after in "123456#"):
            yield word


def _words(dice):
    return [word for line in notation.words(notation.read(dice)) for word in line]


def _layout(dice):
    return notation.read(dice).shape, [len(line) for line in notation.read(dice).lines]


class Owner:
    def __init__(self, room, design=None, opening=None):
        """Without a design there is no camera."""
        self.design, self.projector = design, Projector()
        if design:
            self.lay(None)
        room.serve(source=self.projector if design else None)
        self.page = opening() if opening else room.open("/fuse/box")
        self.page.add_init_script(COUNTING)
        self.page.reload()

    @property
    def taps(self):
        return int(self.page.evaluate("sessionStorage.taps ?? 0"))

    def lay(self, card):
        self.projector.show(self.design.shown(card) if card else self.design.camera.bare)

    def show(self, card):
        """Once the last one has been taken away."""
        self.lay(None)
        expect(self.page.locator("#no-card")).not_to_be_empty()
        self.lay(card)
        expect(self.page.locator("#no-card")).to_be_empty()
        self.settle()

    def settle(self):
        expect(self.page.locator("#editor")).to_have_attribute("aria-busy", "false")

    def press(self, text):
        for key in keys(text):
            self.page.click(f'[data-key="{key}"]')
        self.settle()

    def reloading(self, *selectors):
        with self.page.expect_event("load"):
            for selector in selectors:
                self.page.click(selector)

    def _mend(self, wanted):
        proposed = self.page.input_value("#dice")
        if proposed and _layout(proposed) == _layout(wanted):
            for place, (word, right) in enumerate(zip(_words(proposed), _words(wanted), strict=True)):
                if word != right:
                    self.page.locator("#preview :is(.space, .link:not(.upwards))").nth(place).click()
                    self.press(right)
            if self.page.locator("#preview [data-facts]").count():
                return
        if proposed:
            self.page.click("#clear")
            expect(self.page.locator("#dice")).not_to_have_value("")  # it is proposed again
            while self.page.input_value("#dice"):
                self.page.click('[data-key=""]')
        self.press(wanted)

    def _place(self, feet):
        shares = self.page.eval_on_selector_all("#feet b", "all => all.map(({style}) => [style.left, style.top])")
        found = [complex(float(x[:-1]) * 0.96, float(y[:-1]) * 0.63) for x, y in shares]
        if len(found) != len(feet) or any(abs(at - foot) > NEAR for at, foot in zip(found, feet, strict=True)):
            box = self.page.locator("#shown img").bounding_box()
            for at in [*feet[len(found) :], *feet]:
                self.page.click(
                    "#shown img", position={"x": at.real / 96 * box["width"], "y": at.imag / 63 * box["height"]}
                )

    def enter(self, card):
        if self.design:
            self.show(card)
        self._mend(notation.plain(card.dice))
        self.page.check(f'[name=points][value="{card.points}"]')
        if self.design:
            self._place(self.design.draw(card)[1])
        self.reloading("#save")

    def enter_fuses(self, signs=SIGNS):
        self.page.click("[data-open=fuse-card]")
        for sign in signs:
            self.show(sign)
            self.reloading(f'[data-fuse="{sign}"]')
