"""What a host enters, and where the broker's password must never turn up."""

import io
import socket
import stat
from zipfile import ZipFile

import pytest

from companion.storage.room import ROOM_FILE, RoomSettings, load_room
from companion.tools import backup
from companion.tools.data_check import check_own_files
from companion.tools.restore import restore
from errors import InputError
from hardware.room.addresses import MqttSettings, WledSettings
from tests.support.receivers import PASSWORD, USER, closed_port, retained

SECRET = "Sommer24"


@pytest.mark.parametrize(
    ("typed", "kept"),
    [
        (" Localhost ", "localhost"),
        ("mqtt://localhost:1883/", "localhost"),
        ("MQTTS://localhost:8883", "mqtts://localhost"),
        ("127.0.0.1:8883", "127.0.0.1:8883"),
        ("[::1]:1884", "[::1]:1884"),
    ],
)
def test_an_address_is_kept_in_its_shortest_form(typed, kept):
    assert MqttSettings(address=typed).address == MqttSettings(address=kept).address == kept


def test_a_lamp_that_is_entered_twice_counts_once():
    assert WledSettings(addresses=("http://localhost:80/json", "LOCALHOST")).addresses == ("localhost",)


def test_a_mistake_names_its_field_quotes_nothing_and_changes_nothing(parlour):
    here = parlour.lamp.address
    addresses = [f"me:{SECRET}@{here}", f"ftp://{here}", "127.0.1", "127.0.0.256", "localhost:0", f"localhost:{SECRET}"]
    addresses += [
        "localhost:65536",
        "[::1",
        "::1",
        "://",
        "a..b",
        "ü",
        "\ud800",
        "<b>",
        "x" * 64,
        f"{here}/{'x' * 200}",
    ]
    answers = [("address", parlour.enter_broker(address)) for address in [*addresses, f"http://{here}", "local host"]]
    answers += [("addresses", parlour.enter_lamps(address)) for address in [*addresses, f"{here} " * 9]]
    answers += [("topic", parlour.enter_broker(here, topic=topic)) for topic in ("", "a/b", "#", "ä", "x" * 41)]
    answers += [("user", parlour.enter_broker(here, user)) for user in ("a\0b", "x" * 201)]
    answers += [("password", parlour.enter_broker(here, *login)) for login in (("", SECRET), (USER, f"{SECRET}\nb"))]
    for field, answer in answers:
        assert (answer.status_code, answer.json["wrong"], SECRET in answer.text) == (422, field, False)
        assert answer.json["html"]
    assert parlour.kiosk.post("/room/wled/test", json={"addresses": [here]}).json["refused"] == "not_understood"
    assert not (parlour.data / ROOM_FILE).exists()


def test_with_no_address_nothing_is_sent_or_looked_up(parlour, monkeypatch):
    asked = []
    monkeypatch.setattr(socket, "getaddrinfo", lambda *arguments: asked.append(arguments) or [])
    parlour.enter_lamps("")
    parlour.enter_broker("")
    parlour.build("DSHC").after(1)
    assert "room" not in [line["check"] for line in parlour.diagnostics.lines(True)]
    assert (asked, load_room(parlour.data)) == ([], RoomSettings())


def test_what_cannot_be_saved_is_refused_and_not_used(parlour):
    (parlour.data / f".{ROOM_FILE}.part").mkdir()
    assert (parlour.enter_lamps().json["refused"], parlour.statuses("wled")) == ("cannot_store", [])


def test_the_password_is_kept_only_for_the_same_broker_and_user(parlour):
    first, second = parlour.lamp.address, f"localhost:{parlour.lamp.server.server_port}"
    for address, user, kept in (f"mqtt://{first}", USER, PASSWORD), (second, USER, ""), (first, "other", ""):
        parlour.enter_broker(first, USER, PASSWORD)
        parlour.enter_broker(address, user)
        assert load_room(parlour.data).mqtt.password == kept
    assert stat.S_IMODE((parlour.data / ROOM_FILE).stat().st_mode) == 0o600


def test_the_password_reaches_no_page_log_or_download_but_the_commands_backup(mosquitto, parlour, caplog):
    caplog.set_level("DEBUG")
    parlour.enter_lamps()
    seen = [parlour.enter_broker(mosquitto.address, "nobody", PASSWORD).data]
    parlour.after()
    seen += [parlour.kiosk.get(path).data for path in ("/room", "/room/forms", "/doctor", "/doctor/checks.json")]
    for name in "bundle", "backup":
        (parlour.data / "got.zip").write_bytes(download := parlour.kiosk.get(f"/doctor/{name}.zip").data)
        with ZipFile(io.BytesIO(download)) as archive:
            seen += map(archive.read, archive.namelist())
    assert b"refuses this user or password" in seen[1]
    assert b'data-check="room"' in seen[3]
    assert [text for text in (*seen, caplog.text.encode()) if SECRET.encode() in text] == []

    with (parlour.data / "whole.zip").open("wb") as file:
        backup.write(parlour.data, file)
    stored = load_room(parlour.data)
    assert (stored.mqtt.password, SECRET in repr(stored)) == (PASSWORD, False)
    for name, expected in ("got", stored.without_password()), ("whole", stored):
        restore(parlour.data / f"{name}.zip", parlour.data / name)
        assert load_room(parlour.data / name) == expected


def test_a_file_as_notepad_saves_it_reads_like_a_clean_one(tmp_path):
    text = '[WLED]\r\nAddresses = [" http://Localhost/ "]\r\nOn = False\r\n[mqtt]\r\naddress = "localhost"\r\n'
    (tmp_path / "Room.toml").write_text(text, "utf-16")
    lamps = WledSettings(on=False, addresses=("localhost",))
    assert load_room(tmp_path) == RoomSettings(wled=lamps, mqtt=MqttSettings(address="localhost"))


@pytest.mark.parametrize(
    ("text", "said"),
    [
        ("version = 2", "line 1: version = 2: the file is for a newer"),
        (f'[mqtt]\naddress = "mqtt://me:{SECRET}@localhost"', "line 2: address = .*and no login"),
        (f'[mqtt]\npassword = "{SECRET}"', "line 2: password: a password needs a user"),
        (f"[mqtt]\npassword = {SECRET}", "line 2: .*without its quotes"),
        (f'[mqtt]\npasword = "{SECRET}"', "did you mean 'password'"),
        ('[wled]\naddresses = "localhost"', "line 2: .*it is a list"),
    ],
)
def test_a_mistake_in_the_file_is_named_without_the_password(tmp_path, text, said):
    (tmp_path / ROOM_FILE).write_text(text)
    with pytest.raises(InputError, match=said) as raised:
        check_own_files(tmp_path)
    assert SECRET not in str(raised.value)


def test_the_doctor_asks_those_in_use_and_changes_nothing(mosquitto, parlour):
    def found():
        line = next(line for line in parlour.diagnostics.lines(True) if line["check"] == "room")
        return line["state"], line["found"]

    with closed_port() as dead:
        parlour.enter_lamps(f"{parlour.lamp.address}, {dead}")
        parlour.enter_broker(mosquitto.address, USER, "wrong")
        assert found() == ("failed", f"These cannot be used: {dead}, {mosquitto.address}.")
        parlour.kiosk.post("/room/wled/off", json={})
        parlour.enter_broker(mosquitto.address, USER, PASSWORD)
        assert found()[0] == "ok"
    assert (retained(mosquitto), [change for _, change in parlour.lamp.requests]) == ({}, [None])
