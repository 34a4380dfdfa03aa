"""Bots, debriefs and the level editor in a real browser, with the real thinking process."""

from playwright.sync_api import expect

from tests.support.room import outside


def served(room, **options):
    room.serve()
    referee = room.table.service._table.referee
    for game in referee.games.values():
        game.bots.pause_s = 0
    return referee, room.open("/kiosk", **options), room.phone("Anna", **options)


def tap(button):
    with button.page.expect_response("**/tap") as answered:
        button.click()
    assert answered.value.ok


def test_one_person_learns_on_the_first_bomb_and_reads_its_debrief(room):
    referee, kiosk, anna = served(room, locale="de")
    kiosk.check(".extras [value='0']")
    kiosk.click(".offer:visible > .choices > .main")
    kiosk.click(".light")
    code, lessons = referee.match.state.code, set()
    for turn, tool in enumerate((code[0], code[0], *code[1:])):
        for unseen, suit in zip(range(8, 0, -1), "SSHHDDCC", strict=True) if not turn else [(1, "H")]:
            tap(anna.locator(f"#coach [data-tap*='\"unseen\": {unseen}']:has(.suit-{suit})"))
        expect(anna.locator(".lesson")).to_be_visible()
        lessons.add(anna.inner_text(".lesson"))
        expect(kiosk.locator(".lesson")).to_have_text(anna.inner_text(".lesson"))
        assert outside(kiosk) == []
        anna.click("#moves .main")
        tap(anna.locator(f"dialog[open] .tool:has(.suit-{tool})"))
    assert len(lessons) == 5
    kiosk.click("#ending >> text=Auswertung")
    expect(kiosk.locator(".timeline li")).to_have_count(5)
    kiosk.click("[data-judgement=deducible] .turn")
    expect(kiosk.locator(".sparks .lit")).to_have_count(1)
    kiosk.click("[rel=prev]")
    expect(kiosk.locator(".sparks .lit")).to_have_count(0)
    kiosk.press("#frame", "End")
    expect(kiosk.locator(".wire.cut")).to_have_count(4)
    assert outside(kiosk) == []
    anna.click("#ending .main")
    expect(kiosk.locator(".set-up")).to_be_visible()  # a new game fetches the kiosk back


def test_an_edited_level_shows_its_win_rate_and_is_played(room, monkeypatch):
    monkeypatch.setattr("companion.games.defuse.extras.forecast.BATCHES", 1)
    referee, kiosk, _ = served(room)
    kiosk.check(".levels [value='2']")
    kiosk.click("text=Own level")
    expect(kiosk.locator("#sliders output")).to_have_text(["5", "2", "5", "11", "120"])
    for field, value in ("copies", 1), ("explodes_on", 1), ("fuse", 4):
        kiosk.fill(f"[name='own:{field}']", str(value))
    expect(kiosk.locator("#forecast")).to_contain_text("More than four wires take two code cards")
    kiosk.fill("[name='own:wires']", "4")
    expect(kiosk.locator("#forecast")).to_contain_text("50 and 10 trial bombs")
    assert 50 < int(kiosk.locator("#forecast b").first.inner_text()[:-1]) < 100  # every suit must come in time
    assert outside(kiosk) == []
    kiosk.click("#own-level .main")
    expect(kiosk.locator("h1")).to_contain_text("Own level")
    assert referee.match.setup.level.model_dump().items() >= {"wires": 4, "explodes_on": 1, "fuse": 4}.items()


def test_a_bot_names_its_card_in_explosiv(room):
    referee, kiosk, anna = served(room)
    anna.click("[name=game][value=explosiv]")
    anna.click(".explosiv > .choices .main")
    anna.click("[data-line='2']")
    tap(anna.locator("dialog[open] .hand button").first)
    expect(kiosk.locator("#named")).to_contain_text("Pi: Lay")
    named = referee.match.state.named
    tap(kiosk.locator("#moves .main"))
    assert referee.match.state.lines[named.line - 1].cards[-1] == named.card


def test_bots_play_up_to_a_persons_turn_and_the_assist_shows_her_odds(room):
    referee, kiosk, anna = served(room)
    anna.click("[name=game][value=bomb-busters]")
    anna.click(".squad > .choices .main")
    tap(anna.locator(".mine button.tile").first)
    expect(anna.locator("#cut")).to_be_visible()
    expect(kiosk.locator(".pennant")).to_have_count(4)
    expect(kiosk.locator(".tile.up")).to_have_count(0)
    anna.click("[data-open=menu]")
    anna.click("#menu >> text=Assist")
    anna.click("[data-open=odds]")
    expect(anna.locator("#odds dd")).to_have_count(18)
    expect(anna.locator("#odds dd", has_text="100%").nth(2)).to_be_visible()
    assert referee.match.state.assisted
