"""axe-core on every page and sheet, over plain http under another name than localhost."""

from pathlib import Path
from random import Random

import pytest
from playwright.sync_api import expect

from companion.games.registry import GAMES
from tests.companion.games.test_conformance import OPTIONS
from tests.support.room import Projector
from tests.support.server import Server
from tests.support.teaching import dutch_deck, suit_laid_out

AXE = Path(__file__).parent / "node_modules/axe-core/axe.min.js"
AUDIT = """async (sheets) => {
    const audit = async (part) => (await axe.run(part, { resultTypes: ["violations"] })).violations
        .filter(({ impact }) => ["serious", "critical"].includes(impact))
        .flatMap(({ id, nodes }) => nodes.map((node) => `${id}: ${node.html.slice(0, 150)}: ${node.any[0]?.message}`));
    const found = await audit(document);
    window.audited ??= new Set();
    for (const sheet of sheets ? document.querySelectorAll("dialog") : []) {
        const kind = sheet.id.replace(/\\d+/g, "");
        if (audited.has(kind) || !sheet.isConnected) continue;
        audited.add(kind);
        sheet.showModal();
        sheet.querySelector("details")?.setAttribute("open", "");
        await Promise.all(sheet.firstElementChild.getAnimations().map((animation) => animation.finish()));
        found.push(...await audit(sheet));
        sheet.close();
    }
    return found;
}"""
TOOLS = "/camera", "/teach", "/hardware", "/fuse/box", "/bomb-busters/mixes", "/doctor", "/misreads"
TOOLS += "/kiosk/history", "/phone/history/9"


def faults(page, sheets=True):
    for frame in page.frames:
        if frame.evaluate("!window.axe"):
            frame.evaluate(AXE.read_text())
    return set(page.evaluate(AUDIT, sheets))


def test_the_audit_finds_a_fault_that_is_put_there_and_none_in_the_lobby(room):
    room.serve()
    phone = room.phone("Anna")
    assert phone.evaluate("isSecureContext") is False
    assert faults(phone, sheets=False) == set()
    phone.evaluate("document.body.append(document.createElement('button'))")
    assert [fault[:11] for fault in faults(phone, sheets=False)] == ["button-name"]


@pytest.mark.accept
def test_the_pages_beside_the_games(room):
    (projector := Projector()).show(suit_laid_out("S", dutch_deck))
    room.serve(source=projector)
    kiosk, phone, found = room.open("/kiosk"), room.host("Anna"), set()
    found |= faults(kiosk) | faults(phone)
    for page, host in (kiosk, "localhost"), (phone, "pi.test"):
        for path in TOOLS:
            page.goto(f"http://{host}:{room.table.port}{path}")
            expect(page.locator("main > *").first).to_be_attached()
            found |= faults(page)
    guest = room.phone("Ben")
    guest.goto(f"http://pi.test:{room.table.port}/camera")
    found |= faults(guest)
    guest.click("#hosts-only .main")
    expect(kiosk.goto(f"http://localhost:{room.table.port}/kiosk").frame.locator("#claims")).to_be_visible()
    found |= faults(guest, sheets=False) | faults(kiosk, sheets=False)
    for path in "/join?code=WRONG", f"/join?code={room.table.service.view(None)['code']}":
        found |= faults(room.open(path, 380, 720, "pi.test"))
    assert found == set()


@pytest.mark.accept
def test_the_simulator_and_a_table_that_cannot_start(room, tmp_path):
    room.serve("simulated")
    found = faults(room.open("/simulator", 1400, 900))
    (data := tmp_path / "damaged").mkdir()
    (data / "journal.sqlite").write_text("junk" * 500)
    with Server(data, "--camera", "none", "--stay") as server:
        (page := room.open("/healthz")).goto(f"http://localhost:{server.port}/")
        assert found | faults(page) == set()


@pytest.mark.accept
@pytest.mark.parametrize(("name", "options"), [(name, options) for name in GAMES for options in [{}, *OPTIONS[name]]])
def test_each_game_from_its_set_up_to_its_debrief(room, name, options):
    room.serve()
    service, rng, found = room.table.service, Random(1), set()
    referee, kiosk = service._table.referee, room.open("/kiosk")
    anna, _ = room.phone("Anna"), room.phone("Ben")
    for page in kiosk, anna:
        page.click(f"[name=game][value={name}]")
        found |= faults(page, sheets=False)
    referee.games[name].bots.pause_s = 1e9
    options = service.view(None)["offers"][name]["options"] | options
    assert service.tap(None, {"id": "1", "type": "start", "game": name, "options": options}) is None
    for number in range(1000):
        game, state = referee.match.game, referee.match.state
        if number in (0, 4, 9, 25) or game.rules.status(state).is_over:
            for page in kiosk, anna:
                page.reload()
                found |= faults(page)
        if game.rules.status(state).is_over:
            break
        service.queue.change(lambda: referee.play(game.bots.random_move(state, rng), "test"))  # noqa: B023
    assert service.tap(None, {"id": "2", "type": "lobby", "match": 1}) is None
    for page, host, home in (kiosk, "localhost", "kiosk"), (anna, "pi.test", "phone"):
        for path in "", "/1", "/1/replay?step=6":
            assert page.goto(f"http://{host}:{room.table.port}/{home}/history{path}").ok
            found |= faults(page)
    assert found == set()
