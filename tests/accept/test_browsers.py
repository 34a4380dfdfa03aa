"""One game of each kind by touch, in Debian's own Firefox and WebKit, which Playwright cannot drive."""

import os
import shutil
import subprocess
from contextlib import ExitStack
from pathlib import Path
from random import Random

import pytest
from selenium import webdriver
from selenium.common.exceptions import WebDriverException
from selenium.webdriver.common.by import By
from selenium.webdriver.support.ui import WebDriverWait

from companion.app.assembly import running
from companion.games.bomb_busters.rules import moves as m
from companion.storage.settings import Settings
from tests.install.scratch import output
from tests.support.bomb_busters.team import peeking
from tests.support.rounds import Round

pytestmark = pytest.mark.accept
HOSTS = "127.0.0.2", "127.0.0.3"  # each has its own cookies, and counts as a phone
NOTE_ERRORS = "window.errors = []; for (const kind of ['error', 'unhandledrejection']) addEventListener(kind, (e) => errors.push(e.message ?? String(e.reason)))"  # noqa: E501


def firefox(folder):
    if not (driver := shutil.which("geckodriver")):  # Debian has none
        output("micromamba", "create", "-qy", "-p", folder, "-c", "conda-forge", "geckodriver")
    options = webdriver.FirefoxOptions()
    options.binary_location = shutil.which("firefox-esr")
    return webdriver.Firefox(options, webdriver.FirefoxService(driver or str(folder / "bin/geckodriver")))


def webkit(_):
    options = webdriver.WebKitGTKOptions()
    options.binary_location = str(next(Path("/usr/lib").glob("*/webkit2gtk-*/MiniBrowser")))
    options.add_argument("--automation")
    return webdriver.WebKitGTK(options, webdriver.WebKitGTKService(shutil.which("WebKitWebDriver")))


@pytest.fixture(scope="module", params=[firefox, webkit])
def driver(request, tmp_path_factory):
    screen = ["Xvfb", "-displayfd", "1", "-screen", "0", "2400x1000x24"]
    with subprocess.Popen(screen, stdout=subprocess.PIPE, text=True) as xvfb, pytest.MonkeyPatch.context() as patch:
        try:
            patch.setenv("DISPLAY", f":{xvfb.stdout.readline().strip()}")
            patch.setenv("LANGUAGE", "en")
            with request.param(tmp_path_factory.mktemp("driver") / "env") as started:
                yield started
        finally:
            xvfb.terminate()


class Page:
    def __init__(self, driver, url, left, width, height):
        """Side by side, since a window that is covered counts as hidden."""
        self.driver = driver
        driver.switch_to.new_window("window")
        driver.set_window_rect(left, 0, width, height)
        driver.get(url)
        driver.execute_script(NOTE_ERRORS)
        self.window = driver.current_window_handle

    def until(self, is_so, what):
        self.driver.switch_to.window(self.window)
        return WebDriverWait(self.driver, 20, 0.05, [WebDriverException]).until(lambda _: is_so(), what)

    def _showing(self, selector, text):
        found = self.driver.find_elements(By.CSS_SELECTOR, selector)
        return next((e for e in found if text in e.get_property("textContent") and e.is_displayed()), None)

    def find(self, selector, text=""):
        return self.until(lambda: self._showing(selector, text), f"{selector} {text}")

    def tap(self, selector, text=""):
        def tapped():
            is_deaf = self.driver.find_elements(By.CSS_SELECTOR, "[aria-disabled]")  # anywhere, since a tap may scroll
            if not is_deaf and (element := self._showing(selector, text)):
                element.click()
                return True
            return False

        self.until(tapped, f"{selector} {text}")

    def choose(self, name, value):
        self.tap(f"label:has([name='{name}'][value='{value}'])")

    def close(self):
        self.driver.switch_to.window(self.window)
        errors = self.driver.execute_script("return errors")
        if folder := os.environ.get("SCREENSHOTS"):
            self.driver.save_screenshot(f"{folder}/{self.driver.name}-{len(list(Path(folder).iterdir()))}.png")
        self.driver.close()
        self.driver.switch_to.window(self.driver.window_handles[0])
        assert errors == []


@pytest.fixture
def party(driver, tmp_path):
    """The referee, the kiosk, and the phones of Anna and Ben."""
    (tmp_path / "explosiv.toml").write_text("explosives = [1, 2, 3, 4, 5]")  # for one round
    settings = Settings(port=0, camera="none", hosts=HOSTS, language="en", prop={"port": "none"})
    with running(settings, tmp_path) as table, ExitStack() as windows:
        pages = [Page(driver, f"http://localhost:{table.port}/kiosk", 0, 1024, 720)]
        for host, name in zip(HOSTS, ("Anna", "Ben"), strict=True):
            url = f"http://{host}:{table.port}/join?code={table.service.evening.code}"
            pages.append(phone := Page(driver, url, 500 + 600 * len(pages), 450, 900))
            phone.find("#arrive input").send_keys(name)
            phone.tap("#arrive form button")
            phone.find(".players", name)
        for page in pages:
            windows.callback(page.close)
        yield table.service._table.referee, *pages


def test_defuse(party):
    _, kiosk, anna, ben = party
    kiosk.tap("[data-open=options]")
    kiosk.choose("dealer", "expert")
    kiosk.tap("#options .main")
    for wire, suit in enumerate("DSHC", 1):
        anna.choose(f"suits.{wire}", suit)
    anna.tap(".code-form .main")
    kiosk.tap(".light")
    anna.tap("button", "Pin")
    anna.find("[data-suit]")
    for suit, said in (
        ("Hearts", "Spark"),
        ("Diamonds", "wire 2"),
        ("Spades", "wire 3"),
        ("Hearts", "wire 4"),
        ("Clubs", ""),
    ):
        ben.tap(".moves .main")
        ben.tap(f"dialog[open] button:has([aria-label={suit}])")
        kiosk.find("main", said)
    for page in kiosk, anna, ben:
        page.find("#ending", "Defused!")


def test_explosiv(party):
    referee, kiosk, *phones = party
    kiosk.choose("game", "explosiv")
    kiosk.tap(".offer.explosiv > .choices .main")
    kiosk.find(".board .head b")
    acted = Round("HS", [line.plus for line in referee.match.state.lines])
    for phone, suit in [*zip(phones, "HS", strict=True)] * 8:
        phone.find(f"#standings [aria-current] .colour-{suit}")
        if plays := acted.plays(suit):
            card, line = plays[0]
            acted.lines[line - 1].append(card)
            phone.tap(f'.board [data-line="{line}"]')
        else:
            acted.aside.append(card := acted.hand(suit)[0])
            phone.tap(".moves .main")
        phone.tap("dialog[open] .hand button", card[0])
    scores = acted.ending["scores"]
    kiosk.find("#ending h2", "shared" if scores["H"] == scores["S"] else "Anna" if scores["H"] > scores["S"] else "Ben")


def test_fuse(party):
    _, kiosk, anna, _ = party
    kiosk.choose("game", "fuse")
    kiosk.choose("way", "clock")
    kiosk.tap(".offer.voyage > .choices .main")
    for button in "Start the clock", "Pause", "Resume", "We have won":
        kiosk.tap("main button", button)
    for points in 3, 4:
        anna.tap(f'.ending [data-points="{points}"] .more')
    kiosk.find(".score", "2 bombs7")


def test_bomb_busters(party):
    referee, kiosk, *phones = party
    kiosk.choose("game", "bomb-busters")
    kiosk.tap(".squad > .choices .main")
    kiosk.find(".rack")
    rng = Random(1)
    while not (bomb := referee.match.state).outcome:
        move = peeking(bomb, rng)
        phone = phones[move.player - 1]
        phone.find(f".screen[data-turn='{bomb.actions}']")
        places = (
            (*move.targets, *move.own)
            if isinstance(move, m.Aim)
            else ()
            if isinstance(move, m.CutAlone)
            else [move.own]
        )
        for stand, place in places:
            phone.tap(f"main > form [data-place='{stand} {place}']")
        if isinstance(move, m.Aim | m.CutAlone):
            phone.tap("#cut" if places else ".solo")
        phone.until(lambda: referee.match.state is not bomb, move)
    for page in kiosk, *phones:
        page.find("#ending[data-outcome=defused]")
