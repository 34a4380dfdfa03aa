"""A win or an explosion on every screen."""

import io
from itertools import pairwise

import numpy as np
import pytest
from PIL import Image
from playwright.sync_api import expect

from tests.support.fit import LONG_NAMES, SIZES
from tests.web.test_sound import cut, light_a_bomb, tap

FRAMES_A_SECOND = 15
SHOW = """async ([effect, lines]) => {
    const { showFinale } = await import("/static/finale.js");
    showFinale(effect, lines, false);
}"""
FREEZE = """(ms) => {
    window.frozen ??= document.getElementById("finale").getAnimations({ subtree: true });
    for (const animation of frozen) { animation.pause(); animation.currentTime = ms; }
}"""


def most_flashes_a_second(frames):
    """As WCAG 2.3.1 counts them, in each ninth of the screen: a rise and a fall by a tenth of full luminance."""
    ninths = [np.asarray(frame.convert("RGB").resize((3, 3), Image.Resampling.BOX)) / 255 for frame in frames]
    luminances = (np.array(ninths) ** 2.2 @ [0.2126, 0.7152, 0.0722]).reshape(len(frames), -1)
    most = 0
    for series in luminances.T:
        extreme, direction, turns = series[0], 0, []
        for frame, luminance in enumerate(series):
            change = luminance - extreme
            if abs(change) >= 0.1 and np.sign(change) != direction:
                extreme, direction = luminance, np.sign(change)
                turns.append(frame)
            elif np.sign(change) == direction:
                extreme = luminance
        most = max([most, *(sum(0 <= other - turn < FRAMES_A_SECOND for other in turns) for turn in turns)])
    return most / 2


def filmed(page, effect, seconds):
    """The page's timers stand, and its animations are stepped."""

    def frame():
        return Image.open(io.BytesIO(page.screenshot(caret="initial")))

    page.clock.install(time=0)
    page.clock.pause_at(1)
    frames = [frame()]
    page.evaluate(SHOW, [effect, ["Boom!", "One spark too many."]])
    for number in range(round(seconds * FRAMES_A_SECOND)):
        page.evaluate(FREEZE, 1000 * number / FRAMES_A_SECOND)
        frames.append(frame())
    return frames


@pytest.mark.parametrize(
    ("effect", "seconds"),
    [("blast", 1.7), *(pytest.param(effect, 3.5, marks=pytest.mark.accept) for effect in ("exploded", "defused"))],
)
def test_nothing_flashes_more_than_three_times_a_second(room, effect, seconds):
    room.serve()
    frames = filmed(room.open("/kiosk", 200, 120, reduced_motion="no-preference"), effect, seconds)
    assert 0 < most_flashes_a_second(frames) <= 3


def test_the_count_notices_a_strobe():
    frames = [Image.new("RGB", (9, 9), "white" if number % 4 < 2 else "black") for number in range(30)]
    assert most_flashes_a_second(frames) > 3


@pytest.mark.accept
def test_finales_in_quick_succession_wait_a_second_for_each_other(room):
    room.serve()
    kiosk = room.open("/kiosk")
    kiosk.clock.install()
    kiosk.evaluate("""async () => {
        const { showFinale, endFinale } = await import("/static/finale.js");
        window.shown = [];
        const note = ({ newState }) => newState === "open" && shown.push(performance.now());
        document.getElementById("finale").addEventListener("beforetoggle", note);
        for (let ms = 0; ms < 3000; ms += 100) setTimeout(() => (endFinale(), showFinale("blast", ["Boom!"])), ms);
    }""")
    kiosk.clock.run_for(4500)
    gaps = [later - earlier for earlier, later in pairwise(kiosk.evaluate("shown"))]
    assert (len(gaps) > 1, min(gaps) >= 1000) == (True, True)


def note_finales(page):
    page.evaluate("""() => {
        const finale = document.getElementById("finale");
        window.finales = [];
        new MutationObserver(() => finale.matches(":popover-open") && finales.push({
            headline: finale.querySelector(".headline").dataset.text,
            fills: finale.offsetWidth === innerWidth && finale.offsetHeight === innerHeight,
            moves: finale.getAnimations({ subtree: true }).length > 0,
        })).observe(finale, { attributeFilter: ["class"] });
    }""")
    return page


def test_a_win_fills_every_screen_with_the_prop_and_then_gives_way(room):
    room.serve()
    kiosk = note_finales(room.open("/kiosk", reduced_motion="no-preference"))
    anna = note_finales(room.phone("Anna", locale="de"))
    tap(room, "arrive", name="Ben")
    code = light_a_bomb(room)
    for page in kiosk, anna:
        expect(page.locator("#prompt")).to_be_visible()
    cut(room, code, *range(1, 9))
    for page, headline, moves in (kiosk, "Defused!", True), (anna, "Entschärft!", False):
        page.wait_for_function("() => finales.length")
        assert page.evaluate("finales") == [{"headline": headline, "fills": True, "moves": moves}]
        expect(page.locator("#finale")).to_be_hidden()
        expect(page.locator("#ending")).to_be_visible()
    assert room.table.service.panel.cue.sound == "defused"
    anna.reload()
    note_finales(anna)
    tap(room, "lobby")
    expect(anna.locator("#ending")).to_have_count(0)
    assert anna.evaluate("finales") == []


@pytest.mark.accept
@pytest.mark.parametrize(
    "headline", ["Boom!", "Entschärft!", "Schiff gerettet!", f"{LONG_NAMES[0]} gewinnt!", "W" * 20]
)
def test_its_words_and_the_longest_caption_fit(room, headline):
    room.serve()
    longest = f"{LONG_NAMES[0]}, leg einen Marker an ein Kabel, dessen Wert auf einer deiner Karten steht."
    for kind, page in ("kiosk", room.open("/kiosk")), ("phone", room.phone("Anna")):
        page.clock.install(time=0)
        page.clock.pause_at(1)
        page.evaluate(SHOW, ["defused", [headline, "Der Zeiger steht auf dem Totenkopf."]])
        page.evaluate("(text) => document.querySelector('#captions .speech').dataset.text = text", longest)
        for width, height in SIZES[kind]:
            page.set_viewport_size({"width": width, "height": height})
            for words in page.locator("#finale p, #captions").all():
                box = words.bounding_box()
                assert 0 <= box["x"] < box["x"] + box["width"] <= width
                assert 0 <= box["y"] < box["y"] + box["height"] <= height
                assert words.evaluate("(p) => p.scrollWidth <= p.clientWidth")
                assert words.evaluate("(p) => parseFloat(getComputedStyle(p).fontSize)") >= 11
