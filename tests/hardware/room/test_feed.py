import json
import re
import signal
import socket
from contextlib import ExitStack
from itertools import islice

import pytest
from jinja2.sandbox import SandboxedEnvironment

from companion.app.room import moment_of
from companion.games.registry import GAMES
from companion.storage import certificate
from hardware.panel import Cue, Panel
from hardware.room import feed
from hardware.room.addresses import MqttSettings
from hardware.room.broker import MOST_WAITING, STALE_S, Broker
from hardware.room.lighting import Lighting
from hardware.room.moment import Moment
from hardware.room.receiver import RETRY_S
from tests.companion.games.bomb_busters.test_timed import run, started
from tests.companion.games.test_conformance import parties, random_play
from tests.support.parlour import Parlour
from tests.support.places import ROOT
from tests.support.receivers import PASSWORD, READER, USER, Listener, Mosquitto, closed_port, retained, silent_port

STATUS, STATE, EVENT = (f"bomb-companion/{name}" for name in ("status", "state", "event"))
CONFIG = "homeassistant/device/bomb-companion/config"
IDLE = json.loads(json.dumps(feed.state(Moment())))


@pytest.fixture
def fed(mosquitto, listener, parlour):
    parlour.enter_broker(f"mqtt://{mosquitto.address}", USER, PASSWORD)
    parlour.after()
    assert (parlour.statuses("mqtt"), listener.events()) == (["passed"], ["test"])
    return parlour


def test_a_game_from_its_deal_to_the_lobby(fed, listener):
    fed.tap(fed.kiosk, "start", game="defuse", options={"number": 1, "expert": 1, "dealer": "expert"})
    fed.after()
    fed.move(fed.anna, "code", suits=list("DSHC"))
    fed.move(fed.kiosk, "begin")
    fed.move(fed.kiosk, "cut", wire=1, tool="H")
    fed.move(fed.kiosk, "cut", wire=1, tool="D")
    fed.after()
    news = listener.news()
    assert [payload.get("event_type") for _, payload in news] == [None, "new_game", None, "start", "spark", "cut"]
    assert news[2] == (
        STATE,
        {
            "version": 1,
            "game": "defuse",
            "match": 1,
            "players": ["Anna", "Ben"],
            "mood": "burning",
            "fuse": 0.75,
            "dial": 0.33,
            "strikes": 1,
            "digits": "6",
            "lamps": ["green", "white", "red", "red"],
            "seconds": None,
            "paused": False,
            "quiet": False,
            "colour": [255, 110, 39],
            "outcome": None,
            "winners": [],
        },
    )
    fed.after(30, 1)
    assert listener.news() == []
    for wire, tool in enumerate("SHC", 2):
        fed.move(fed.kiosk, "cut", wire=wire, tool=tool)
    fed.after()
    *_, (_, defused), (_, over) = listener.news()
    assert (defused["event_type"], over["event_type"]) == ("defused", "game_over")
    assert (over["outcome"], over["winners"], over["colour"]) == ("won", ["Anna", "Ben"], None)
    fed.tap(fed.kiosk, "lobby")
    fed.after()
    assert listener.news() == [(STATE, IDLE), (EVENT, IDLE | {"event_type": "lobby"})]


def test_a_clock_is_sent_by_the_second_with_its_pause_and_its_end(fed, listener):
    fed.build("DSHC", variants=["sand_timer"]).after()
    whole = listener.news()[0][1]["seconds"]
    fed.after(3)
    assert {state["seconds"] for _, state in listener.news()} - {whole} == {whole - 1, whole - 2, whole - 3}
    for kind in "pause", "resume":
        fed.tap(fed.kiosk, kind)
        fed.after()
    fed.after(whole + 10, whole + 10)
    events = [payload for topic, payload in listener.news() if topic == EVENT]
    assert [event["event_type"] for event in events] == ["paused", "resumed", "exploded", "game_over"]
    assert events[-1]["outcome"] == "lost"


def test_a_clock_that_lies_to_the_table_lies_to_the_room():
    party, told = started(19), []
    for seconds in 0, 299, 1:
        referee = run(party, seconds).table.referee
        told.append(moment_of(party.view(), referee.panel(), referee.match).seconds)
    assert told == [900, 601, 300]


def test_an_undo_is_no_event_and_a_game_given_up_is_not_lost(fed, listener):
    fed.build("DSHC").move(fed.kiosk, "wait")
    fed.after()
    listener.news()
    fed.tap(fed.kiosk, "revise", step=fed.party.last_step())
    fed.after()
    assert [(topic, state["fuse"]) for topic, state in listener.news()] == [(STATE, 1)]
    fed.move(fed.kiosk, "abandon")
    fed.after()
    assert [payload["outcome"] for _, payload in listener.news()] == ["abandoned"] * 2


@pytest.mark.parametrize("name", GAMES)
def test_every_game_begins_colours_the_room_ends_once_and_lets_go(name):
    for party, rng in islice(parties(name), 3):
        lighting, events, colours = Lighting(), [], set()
        for match in random_play(party, rng):
            moment = moment_of(party.view(), party.table.referee.panel(), match)
            events += feed.events(lighting.moment, moment)
            lighting = lighting.after(moment, 0)
            colours.add(feed.state(moment)["colour"])
        kinds = [event["event_type"] for event in events]
        assert (kinds[0], kinds.index("game_over"), set(kinds) <= set(feed.EVENTS)) == (
            "new_game",
            len(kinds) - 1,
            True,
        )
        assert (bool(colours - {None}), lighting.look(10)) == (True, None)
        assert len(events[-1]["winners"]) == len(match.status.winners)


def test_names_stay_text_and_are_in_no_topic(tmp_path, listener, mosquitto, stack, step):
    names = '#/+ "\\ {{ 7*7 }}', "<b>Zoë 💣"
    parlour = Parlour(tmp_path, stack, step, names=names)
    parlour.enter_broker(mosquitto.address)
    parlour.build("DSHC").after()
    news = listener.news()
    assert ({topic for topic, _ in news}, dict(news)[STATE]["players"]) == ({CONFIG, STATUS, STATE, EVENT}, [*names])


def test_home_assistant_finds_one_device_whose_sensors_read_the_state(fed, mosquitto):
    fed.build("DSHC").move(fed.kiosk, "wait")
    fed.after()
    kept = retained(mosquitto)
    assert (kept.keys(), kept[STATUS]) == ({CONFIG, STATUS, STATE}, "online")
    config = kept[CONFIG]
    assert (config["device"]["identifiers"], config["availability_topic"]) == (["bomb-companion"], STATUS)
    assert config["origin"]["name"]
    entities = config["components"]
    assert len({entity["unique_id"] for entity in entities.values()}) == len(entities)
    event = entities.pop("event")
    assert (event["platform"], event["state_topic"], event["event_types"]) == ("event", EVENT, [*feed.EVENTS])
    values = {
        key: SandboxedEnvironment().from_string(sensor["value_template"]).render(value_json=kept[sensor["state_topic"]])
        for key, sensor in entities.items()
    }
    assert values["mood"] in entities["mood"]["options"]
    expected = {"game": "defuse", "mood": "burning", "fuse": "88.0", "strikes": "0", "seconds": "None"}
    assert values == expected | {"colour": "[255, 153, 54]"}


def test_the_manual_has_every_key_and_event():
    manual = (ROOT / "docs/build/room.md").read_text("utf-8")

    def named(heading):
        section = manual.partition(f"### {heading}\n")[2].partition("\n#")[0]
        return {name for cell in re.findall(r"(?m)^\| (`.*?) \|", section) for name in re.findall(r"`(\w+)`", cell)}

    assert (named("The state"), named("Events")) == (IDLE.keys(), set(feed.EVENTS))


def test_switched_off_it_is_offline_and_nameless_and_removed_it_leaves_nothing(fed, mosquitto, listener):
    fed.build("DSHC").after()
    fed.kiosk.post("/room/mqtt/off", json={})
    kept = retained(mosquitto)
    assert (kept.keys(), kept[STATUS], kept[STATE]) == ({CONFIG, STATUS, STATE}, "offline", IDLE)
    listener.news()
    fed.move(fed.kiosk, "wait")
    fed.after()
    assert listener.news() == []
    fed.enter_broker(mosquitto.address, USER, topic="attic")
    fed.after()
    assert retained(mosquitto)["attic/state"]["game"] == "defuse"
    fed.enter_broker("")
    assert retained(mosquitto) == kept


def test_a_broker_that_restarts_gets_all_again_but_no_stale_event(fed, mosquitto):
    fed.build("DSHC").after()
    mosquitto.stop()
    fed.move(fed.kiosk, "cut", wire=1, tool="H")
    fed.after(STALE_S + 1, 1)
    assert fed.statuses("mqtt") == ["refused"]
    with Listener(mosquitto.start()) as listener:
        fed.move(fed.kiosk, "cut", wire=1, tool="D")
        fed.after(RETRY_S, 1)
        news = listener.news()
    assert [topic for topic, _ in news] == [CONFIG, STATE, STATUS, EVENT]
    assert (news[1][1]["strikes"], news[3][1]["event_type"], fed.statuses("mqtt")) == (1, "cut", ["answers"])


def test_a_broker_that_hangs_is_given_up_and_only_the_newest_events_wait(mosquitto, listener, impatient):
    now = 0
    broker = Broker(MqttSettings(address=mosquitto.address), Moment(), lambda: now)
    broker.step()
    mosquitto.process.send_signal(signal.SIGSTOP)
    broker.tell(Moment(Panel(strikes=1)))
    with impatient():
        broker.step()
    assert broker.status == "no_answer"
    for number in range(1000):
        broker.tell(Moment(Panel(strikes=number, cue=Cue("spark", number))))
    mosquitto.process.send_signal(signal.SIGCONT)
    listener.wait_for(lambda *message: message == (STATUS, "offline"))
    now = RETRY_S
    broker.step()
    assert [event["strikes"] for topic, event in listener.news() if topic == EVENT] == [*range(1000)][-MOST_WAITING:]
    broker.part()


def test_a_failed_test_names_its_cause(mosquitto, parlour, stack, impatient, caplog):
    parlour.enter_broker(stack.enter_context(silent_port())[0])
    with impatient():
        parlour.after()
    assert parlour.statuses("mqtt") == ["not_mqtt"]
    attempts = [
        ("refused", stack.enter_context(closed_port())),
        ("login", mosquitto.address, USER, "Sommer24"),
        ("hung_up", f"mqtts://{mosquitto.address}"),
        ("not_passed_on", mosquitto.address, READER, PASSWORD),
    ]
    for cause, *fields in attempts:
        parlour.enter_broker(*fields)
        parlour.after()
        assert parlour.statuses("mqtt") == [cause]
    parlour.after(RETRY_S + 1, 1)
    assert parlour.statuses("mqtt") == ["not_passed_on"]
    assert ("login" in caplog.text, "Sommer24" in caplog.text) == (True, False)


def test_an_answer_in_another_protocol_is_no_broker(parlour, monkeypatch):
    with silent_port() as (address, server), ExitStack() as stack:
        connect = socket.create_connection

        def answered(*arguments, **options):
            line = connect(*arguments, **options)
            stack.enter_context(server.accept()[0]).sendall(greetings.pop() * 9)
            return line

        greetings = [
            b"HTTP/1.1 400 Bad Request\r\n",
            b"SSH-2.0-OpenSSH\r\n",
            b"220 ready\r\n",
            b"\x20\x02\x00\x63",
            b"\xff",
        ]
        monkeypatch.setattr(socket, "create_connection", answered)
        while greetings:
            parlour.enter_broker(address)
            parlour.after()
            assert parlour.statuses("mqtt") == ["not_mqtt"]


def test_tls_needs_a_certificate_that_the_system_trusts(tmp_path_factory, parlour, monkeypatch):
    folder = tmp_path_factory.mktemp("broker")
    with Mosquitto(folder, pem := certificate.own(folder)) as mosquitto:
        for status in "certificate", "passed":
            parlour.enter_broker(f"mqtts://localhost:{mosquitto.port}", USER, PASSWORD)
            parlour.after()
            assert parlour.statuses("mqtt") == [status]
            monkeypatch.setenv("SSL_CERT_FILE", str(pem))
