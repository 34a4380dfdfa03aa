import re
from types import SimpleNamespace

import pytest

from companion.games.registry import GAMES
from companion.tools.doctor import findings
from hardware import walk
from hardware.pins import Pins
from hardware.prop.lines import PropSettings
from tests.support.pages import german_in, render, texts_in
from tests.support.places import ROOT
from tests.support.site import CODE, Site
from web.access.rate_limit import MOST_WRONG, WITHIN_S
from web.rendering.renderer import WEB
from web.rendering.screen_cache import ScreenCache
from web.server import MOST_STREAMS


@pytest.fixture
def site():
    return Site()


@pytest.mark.parametrize(
    "path", ["/kiosk", "/kiosk/stream", "/phone", "/phone/stream", "/camera", "/camera/picture.jpg", "/simulator/cards"]
)
def test_a_device_that_has_not_joined_gets_nothing(site, path):
    stranger = site.stranger()
    stranger.set_cookie("seat", "WRONGONE.abc")
    assert stranger.get(path).status_code == 403
    assert stranger.get(path, headers={"Accept": "text/html,application/signed-exchange;v=b3"}).location == "/join"


def test_joining_needs_the_code_however_it_is_typed(site):
    stranger = site.stranger()
    assert stranger.get("/join?code=WRÖNG").status_code == stranger.post("/kiosk/tap", json={}).status_code == 403
    cookie = stranger.get("/join?code=test-code ").headers["Set-Cookie"]
    assert "HttpOnly" in cookie and "SameSite=Lax" in cookie
    assert stranger.get("/phone").status_code == 200


def test_scanning_again_keeps_the_seat(site):
    assert "data-suit" in site.build("DSHC").anna.get(f"/join?code={CODE}", follow_redirects=True).text


def test_a_kiosk_on_another_device_is_public_and_cannot_say_yes(site):
    site.build("DSHC").tap(site.ben, "sit", player=1)
    assert "data-suit" not in site.anna.get("/kiosk").text
    yes = {"id": "x", "type": "allow", "claim": site.service.view(None)["claims"][0]["number"], "yes": True}
    assert site.ben.post("/kiosk/tap", json=yes).json["refused"] == "yes_at_the_table"


@pytest.mark.parametrize(
    ("host", "status"),
    [("pi.test:8000", 200), ("127.0.0.1", 200), ("evil.test", 400), ("pi.test.evil.test", 400), ("203.0.113.9", 400)],
)
def test_a_foreign_host_header_is_refused(site, host, status):
    assert site.kiosk.get("/join", headers={"Host": host}).status_code == status


@pytest.mark.parametrize(
    ("headers", "status"),
    [
        ({"Origin": "http://localhost"}, 200),
        ({"Origin": "http://evil.test"}, 403),
        ({"Origin": "http://localhost:81"}, 403),
        ({"Origin": "null"}, 403),
        ({"Sec-Fetch-Site": "cross-site"}, 403),
        ({"Content-Type": "text/plain"}, 415),
    ],
)
def test_a_cross_site_post_is_refused(site, headers, status):
    body = '{"id": "x", "type": "arrive", "name": "Eve"}'
    response = site.kiosk.post("/kiosk/tap", data=body, headers={"Content-Type": "application/json"} | headers)
    assert (response.status_code, ">Eve<" in site.kiosk.get("/kiosk").text) == (status, status == 200)


def test_there_is_no_live_picture_while_a_secret_lives(site):
    site.service.feed = SimpleNamespace(picture=lambda: b"a frame")
    statuses = [site.kiosk.get("/camera/picture.jpg").status_code]
    site.build("DSHC")
    for move in "wait", "abandon", "disclose":
        site.move(site.ben, move)
        statuses.append(site.kiosk.get("/camera/picture.jpg").status_code)
    assert statuses == [200, 404, 404, 200]


def test_streams_are_capped_and_freed(site):
    streams = [site.kiosk.get("/kiosk/stream") for _ in range(MOST_STREAMS + 1)]
    assert [stream.status_code for stream in streams[-2:]] == [200, 503]
    streams[0].close()
    assert site.kiosk.get("/kiosk/stream").status_code == 200


def test_guessing_the_code_is_limited_by_link_and_by_cookie_and_shuts_nobody_else_out(site):
    guesses, guesser, neighbour = site.app.config["RATE_LIMIT"], site.stranger(), site.stranger()
    guesses.now, neighbour.environ_base["REMOTE_ADDR"] = lambda: 0, "192.0.2.8"
    for number in range(MOST_WRONG // 2):
        assert guesser.get(f"/join?code=GUESS{number}").status_code == 403
        guesser.set_cookie("seat", f"COOKIE{number}.x")
        assert guesser.get("/phone").status_code == 403
        guesser.delete_cookie("seat")
    assert "Too many wrong codes" in guesser.get(f"/join?code={CODE}").text
    guesser.set_cookie("seat", f"{CODE}.x")
    assert guesser.get("/phone").status_code == 429
    assert (site.anna.get("/phone").status_code, neighbour.get(f"/join?code={CODE}").status_code) == (200, 302)
    guesses.now = lambda: WITHIN_S
    assert guesser.get("/phone").status_code == 200


def test_a_phone_with_an_old_cookie_does_not_lock_itself_out(site):
    phone = site.stranger()
    phone.set_cookie("seat", "LASTYEAR.abc")
    assert {phone.get("/phone/stream").status_code for _ in range(3 * MOST_WRONG)} == {403}
    assert phone.get(f"/join?code={CODE}", follow_redirects=True).status_code == 200


def test_onlookers_share_one_drawing_but_never_that_of_a_phone_that_has_just_sat_down():
    drawn, seat, draws = ScreenCache(), [1, None], []

    def sitting_down():
        seat[:] = 2, "expert"
        return "the code"

    assert drawn(lambda: tuple(seat), sitting_down) == "the code"
    assert [drawn(lambda: (1, None), lambda: draws.append(1) or "public") for _ in range(3)] == ["public"] * 3
    assert len(draws) == 1


def test_the_language_is_the_cookies_then_the_settings_then_the_browsers(site):
    german = {"Accept-Language": "fr, de-AT;q=0.9, en;q=0.5"}
    assert "Wer spielt mit?" in site.kiosk.get("/kiosk", headers=german).text
    assert "Who is playing?" in Site("en").kiosk.get("/kiosk", headers=german).text
    site.kiosk.set_cookie("language", "en")
    assert "Who is playing?" in site.kiosk.get("/kiosk", headers=german).text


def test_german_has_every_text_and_no_other():
    checks = walk.breadboard(Pins()) + walk.prop(PropSettings())
    texts = texts_in(WEB) | {text for c in checks for text in (c.part, c.ask, c.remedy)}
    texts |= findings.TEXTS
    of_games = {text for game in GAMES.values() for text in texts_in(game.pages)}
    assert texts <= german_in(WEB) <= texts | of_games


def test_every_rule_that_refuses_has_words():
    source = "".join(path.read_text() for path in (ROOT / "companion").rglob("*.py"))
    rules = set(re.findall(r'(?:require\(.*, |RefusalError\()"(\w+)"\)', source))
    assert len(rules) > 25
    assert all(render("refusal.html", "de", rule=rule).strip() for rule in rules)
