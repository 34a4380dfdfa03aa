"""What the conformance suite cannot know of a game: here, that its file, option, secret and follower all arrive."""

import json

import pytest
from click.testing import CliRunner
from playwright.sync_api import expect

from companion.cli.main import commands
from tests.support.room import Projector
from tests.vision.test_tracks import table
from vision.render.layout import Card

pytestmark = pytest.mark.usefixtures("with_the_fifth_game")


def test_its_file_and_its_option_reach_the_command_line(tmp_path):
    def wins(*flags):
        said = CliRunner().invoke(commands(), ["simulate", "hunch", "--json", "--data", tmp_path, *flags]).stdout
        return json.loads(said)["wins"]

    (tmp_path / "hunch.toml").write_text("tries = 1")
    assert (wins() < 25, wins("--tries", "9")) == (True, 100)


def test_it_is_played_in_a_browser_under_the_camera(room):
    (projector := Projector()).show(table())
    room.serve(source=projector)
    kiosk, anna, ben = room.open("/kiosk", locale="de"), room.phone("Anna"), room.phone("Ben")
    kiosk.check("[name=game][value=hunch]")
    expect(kiosk.locator(".offer:visible")).to_contain_text("Versuche")
    kiosk.click(".offer:visible .main")
    secret = anna.inner_text("#secret")
    assert "secret" not in kiosk.inner_html("main") + ben.inner_html("main")
    projector.show(table(Card(f"{secret}H", 400 + 300j)))
    expect(kiosk.locator(".hunches")).to_have_text(f"{secret} ✓")
    expect(kiosk.locator(".hunches")).to_have_css("display", "flex")
    kiosk.goto(f"{kiosk.url}/history")
    expect(kiosk.locator("#games")).to_contain_text("Hunch · 7")
