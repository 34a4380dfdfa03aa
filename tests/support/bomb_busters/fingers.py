"""Makes any move of Bomb Busters with the buttons that a real browser shows."""

import json

from playwright.sync_api import expect
from pydantic import TypeAdapter

from companion.games.bomb_busters.rules import moves as m

MOVE = TypeAdapter(m.Move)
GUARD_MS = 700  # past the guard against double taps
SCROLLS = """(element) => {
    const { top } = element.getBoundingClientRect();
    element.scrollIntoView({ block: "nearest" });
    return top !== element.getBoundingClientRect().top;
}"""
TAPS = "(buttons) => buttons.map((button) => button.dataset.tap)"


def reach(element):
    """Nobody scrolls so quickly that the next tap falls on the spot which the last has made deaf."""
    if element.evaluate(SCROLLS):
        expect(element.page.locator("[aria-disabled]")).to_have_count(0)
    return element


def show(element):
    """Opens the sheets that lead to it."""
    page = element.page
    if sheet := element.evaluate("(element) => element.closest('dialog:not([open])')?.id"):
        show(opener := page.locator(f"[data-open='{sheet}']").first)
        reach(opener).click()
    return element


def send(button):
    with button.page.expect_response("**/tap") as answered:
        reach(show(button)).click()
    assert answered.value.ok, answered.value.text()


def button_for(page, move):
    for tap in page.locator("[data-tap*=move]").evaluate_all(TAPS):
        if (sent := json.loads(tap).get("move")) and MOVE.validate_python(sent) == move:
            return page.locator(f"[data-tap='{tap}']").first
    return None


def tick(form, field, value):
    written = " ".join(map(str, value)) if isinstance(value, tuple) else value
    reach(form.locator(f"input:not([type=hidden])[name={field}][value='{written}']")).check()


def form_for(page, move):
    """Filled in."""
    kind = f"[name=about][value={move.about}]" if isinstance(move, m.Act) else f"[name=type][value={move.type}]"
    form = show(page.locator(f"form:has(> {kind})").first)
    if isinstance(move, m.Act):
        for field in {box.get_attribute("name") for box in form.locator("[type=radio]").all()}:
            tick(form, field, getattr(move, field))
        return form
    if isinstance(move, m.Aim) and move.detector is not None:
        tick(form, "detector", move.detector)
    if isinstance(move, m.Aim) and len(move.own) > 1:
        reach(form.locator("#ray")).check()
    for field in "targets", "own":
        for place in getattr(move, field, ()):
            tick(form, field, place)
    if isinstance(move, m.Aim) and move.value:
        tick(form, "value", move.value)
    return form


def make(page, move, bomb):
    expect(page.locator(".screen")).to_have_attribute("data-turn", str(bomb.actions))
    if isinstance(move, m.Begin):
        send(page.locator(".fetching .main").last)
    elif button := button_for(page, move):
        send(button)
    else:
        send(form_for(page, move).locator(".main").last)
    if isinstance(move, m.Character):  # no turn goes by, to tell when the screen has caught up
        page.wait_for_timeout(GUARD_MS)
