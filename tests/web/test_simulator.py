"""Dice and tiles on the simulated table, with a mouse in Chromium."""

from playwright.sync_api import expect


def started(room, game, **options):
    room.serve("simulated")
    page = room.open("/simulator", 1500, 900)
    service = room.table.service
    for name in "Anna", "Ben":
        service.tap(None, {"id": name, "type": "arrive", "name": name})
    offered = service.view(None)["offers"][game]["options"]
    service.tap(None, {"id": "start", "type": "start", "game": game, "options": offered | options})
    kiosk = page.frame_locator(".kiosk-frame")
    expect(page.locator("#felt")).to_be_visible()
    expect(kiosk.locator("#lobby")).to_have_count(0)
    return page, kiosk


def drag(page, piece, x, y):
    """To a place on the table, in its own pixels."""
    piece.hover(force=True)
    felt = page.locator("#felt").bounding_box()
    page.mouse.down()
    page.mouse.move(felt["x"] + x * felt["width"] / 1920, felt["y"] + y * felt["width"] / 1920)
    page.mouse.up()


def test_dice_are_drawn_from_the_bag_and_read(room):
    page, kiosk = started(room, "fuse", way="referee")
    kiosk.locator("main .main:enabled").first.click()
    bag = page.locator('#felt [data-name="bag"]')
    for drawn in range(1, 5):
        drag(page, bag.last, 600 + 150 * drawn, 700)
        expect(bag).to_have_count(25 - drawn)
    expect(kiosk.locator(".loose:not(.stray)")).to_have_count(4)


def test_opening_tokens_and_a_cut_are_dragged(room):
    page, kiosk = started(room, "bomb-busters", way="box", number=8)
    kiosk.locator("main .main").first.click()
    for name, x, y in ("token 2", 1200, 830), ("token 6", 500, 250):
        drag(page, page.locator(f'#felt [data-name="{name}"]').last, x, y)
    expect(kiosk.locator("#moves .danger")).to_be_visible()
    standing = page.locator("#felt .standing")
    count = standing.count()
    drag(page, standing.first, 1100, 830)
    expect(standing).to_have_count(count - 1)
