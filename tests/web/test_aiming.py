"""The camera's page: choosing a source, and turning, mirroring and cropping its picture."""

import re

import cv2
import pytest
from playwright.sync_api import expect

from companion.storage.aim import load_aim
from errors import InputError
from tests.support.room import Projector, outside
from tests.support.slant import slanted
from tests.vision.test_viewfinder import NAMES, table
from vision.camera import sources


def cards(page):
    return page.locator("[data-card]")


def drag(page, *shares):
    box = page.locator(".outlines > rect").bounding_box()
    left, top, right, bottom = shares
    page.mouse.move(box["x"] + left * box["width"], box["y"] + top * box["height"])
    page.mouse.down()
    page.mouse.move(box["x"] + right * box["width"], box["y"] + bottom * box["height"], steps=3)
    page.mouse.up()


def test_a_host_turns_crops_and_mirrors_and_a_restart_keeps_that(room):
    (projector := Projector()).show(table())
    room.serve(source=projector)
    page = room.open("/camera", locale="de")
    expect(cards(page)).to_have_count(6)
    page.click("#crop")
    drag(page, 0.4, 0.4, 0.45, 0.45)
    expect(page.locator("#refusal")).to_contain_text("zu wenig")
    drag(page, 0.1, 0.02, 0.62, 0.98)
    expect(cards(page)).to_have_count(4)
    page.get_by_role("button", name="Drehen").click()
    expect(page.locator(".outlines")).to_have_attribute("viewBox", re.compile(r"0 0 10[34]\d (99|100)\d"))
    expect(cards(page)).to_have_count(4)
    assert outside(page) == []

    room.server.close()
    room.serve(source=projector)
    page = room.open("/camera")
    expect(cards(page)).to_have_count(4)
    page.click("#uncrop")
    expect(cards(page)).to_have_count(6)
    page.get_by_role("button", name="Mirror").click()
    expect(page.locator(".advice")).to_contain_text("The picture is mirrored")


def test_a_mirrored_and_tilted_camera_is_put_right_by_itself(room):
    (projector := Projector()).show(cv2.flip(slanted(table(), 30, zoom=1), 1))
    room.serve(source=projector)
    page = room.open("/camera")
    expect(page.locator(".advice")).to_contain_text("came mirrored, and has been flipped")
    expect(cards(page)).to_have_count(6)
    assert {card.get_attribute("data-card") for card in cards(page).all()} == set(NAMES)
    assert int(page.get_attribute("[data-degrees]", "data-degrees")) == pytest.approx(30, abs=3)
    assert outside(page) == []


def test_a_host_picks_among_the_cameras_that_are_found_with_no_restart(room, monkeypatch):
    pictures = {"/dev/laptop": table(NAMES[:1]), "/dev/boom": table()}

    def frames(source, _):
        (projector := Projector()).show(pictures[source])
        return projector()

    monkeypatch.setattr(sources.webcam, "webcams", lambda: {name: f"<b>{name[5:]}" for name in pictures})
    monkeypatch.setattr(sources.webcam, "frames", frames)
    room.serve("auto")
    page = room.open("/camera")

    def pick(name):
        page.click("[data-open=sources]")
        with page.expect_navigation():
            page.get_by_role("button", name=name).click()

    expect(cards(page)).to_have_count(1)
    pick("Simulated table")
    expect(page.locator(".advice")).to_contain_text("simulated table stands in")
    pick("None")
    expect(page.locator(".advice")).to_contain_text("No picture")
    assert room.table.service.view(None)["camera"] == "off"
    pick("<b>boom")
    expect(cards(page)).to_have_count(6)
    assert page.request.post(page.url + "/source", data={"source": "http://127.0.0.1:9/"}).status == 409

    room.server.close()
    room.serve("auto")
    expect(cards(room.open("/camera"))).to_have_count(6)


@pytest.mark.parametrize("text", ["crop = [0.5, 0, 0.5, 1]", "turns = 4", "version = 2"])
def test_a_mistake_in_the_stored_choice_is_named(tmp_path, text):
    (tmp_path / "camera.toml").write_text(text)
    with pytest.raises(InputError, match=r"camera\.toml"):
        load_aim(tmp_path)
