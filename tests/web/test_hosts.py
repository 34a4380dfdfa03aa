"""What a guest, a host and a proxy can reach, from an address that is not the kiosk's."""

import re
import subprocess

import pytest

from tests.support.server import COMMAND, Server
from tests.support.site import CODE, Site

OPEN_TO_GUESTS = "static", "join.", "front.", "screens.", "history.", "defuse.", "camera.crop", "misreads.save"


@pytest.fixture
def site(tmp_path):
    return Site(data=tmp_path)


def hosts_routes(site):
    """Any route that is added counts, unless it is named above."""
    for rule in site.app.url_map.iter_rules():
        if not rule.endpoint.startswith(OPEN_TO_GUESTS):
            path = re.sub("<[^>]*>", "1", re.sub(r"<any\((\w+)[^>]*>", r"\1", rule.rule))
            yield from ((method, path) for method in rule.methods & {"GET", "POST"})


def statuses(site, client, **options):
    return {client.open(path, method=method, json={}, **options).status_code for method, path in hosts_routes(site)}


def test_a_seat_opens_no_camera_teaching_backup_report_or_hardware(site):
    assert {"/camera/picture.jpg", "/doctor/backup.zip", "/teach", "/fuse/box"} < {p for _, p in hosts_routes(site)}
    assert statuses(site, site.ben) == statuses(site, site.stranger()) == {403}
    site.make_host(2)
    assert {site.ben.get(path).status_code for path in ("/camera", "/teach", "/doctor/backup.zip")} == {200}
    assert site.ben.post("/doctor/shut-down", json={}).status_code == 403


def test_a_removed_guest_is_out_and_the_code_that_they_know_no_longer_joins(site):
    site.make_host(2)
    stream = site.ben.get("/phone/stream")
    assert next(stream.response).startswith(b"data:")
    assert site.tap(site.kiosk, "leave", player=2).status_code == 200
    assert list(stream.response) == []
    assert statuses(site, site.ben) == {403}
    assert site.ben.get("/phone").status_code == site.ben.get("/phone/history").status_code == 403
    assert site.ben.get(f"/join?code={CODE}").status_code == 403
    assert site.anna.get("/phone").status_code == site.phone().get("/phone").status_code == 200


def test_a_new_evening_has_a_new_code_and_lets_nobody_in_by_the_old_one(site):
    site.make_host(1)
    site.tap(site.anna, "new_evening")
    assert {client.get("/phone").status_code for client in (site.anna, site.ben)} == {403}
    assert site.stranger().get(f"/join?code={CODE}").status_code == 403


@pytest.mark.parametrize(
    "headers",
    [
        {"X-Forwarded-For": "192.0.2.7"},
        {"X-Forwarded-For": "127.0.0.1"},
        {"Forwarded": "for=192.0.2.7"},
        {"X-Real-IP": "192.0.2.7"},
        {"Via": "1.1 proxy"},
        {"Host": "pi.test"},
    ],
)
def test_no_request_through_a_proxy_is_the_kiosk(site, headers):
    assert statuses(site, site.kiosk, headers=headers) == {403}
    assert site.kiosk.get("/kiosk", headers=headers).status_code == 403


def test_the_real_server_passes_a_proxys_header_on_and_a_table_without_a_screen_makes_a_host(tmp_path):
    proxied = {"X-Forwarded-For": "192.0.2.7"}
    with Server(tmp_path, "--camera", "none") as server:
        cookie = server.join()
        assert server.tap(cookie, "ask_to_host") == 200
        assert server.request("/camera", cookie=cookie, headers=proxied)[0] == 403
        number = re.search(r'claim-number">(\d+)', server.request("/phone", cookie=cookie)[1])[1]
        subprocess.run([*COMMAND, "allow", number, "--data", tmp_path], check=True)
        assert server.request("/camera", cookie=cookie, headers=proxied)[0] == 200
