"""What the room's tests send to, all on loopback: a real Mosquitto, and a fake WLED lamp."""

import getpass
import json
import os
import shutil
import socket
import subprocess
import threading
from contextlib import contextmanager
from copy import deepcopy
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from itertools import count
from queue import Queue

from paho.mqtt.client import Client
from paho.mqtt.enums import CallbackAPIVersion

from hardware.room.receiver import Receiver

PATIENCE_S = 20
USER, PASSWORD = "table", 'Sommer24 "ä\\'
READER = "reader"  # who may not publish


def program(name):
    found = shutil.which(name, path=f"{os.environ['PATH']}:/usr/sbin")
    assert found, f"{name} is not installed; `make test` installs it"
    return found


@contextmanager
def closed_port():
    """Held, so that no other program can be behind it."""
    with socket.socket() as held:
        held.bind(("127.0.0.1", 0))
        yield f"127.0.0.1:{held.getsockname()[1]}"


@contextmanager
def silent_port():
    """It takes connections, and never says a word."""
    with socket.create_server(("127.0.0.1", 0)) as server:
        server.settimeout(PATIENCE_S)
        yield f"127.0.0.1:{server.getsockname()[1]}", server


class Mosquitto:
    """It lets in strangers, USER and READER. With a certificate it speaks only TLS."""

    def __init__(self, folder, certificate=None):
        with closed_port() as self.address:
            self.port = int(self.address.partition(":")[2])
        self.config = folder / "mosquitto.conf"
        (folder / "users").write_text(f"{USER}:{PASSWORD}\n{READER}:{PASSWORD}\n", "utf-8")
        subprocess.run([program("mosquitto_passwd"), "-U", folder / "users"], check=True, capture_output=True)
        (folder / "acl").write_text(f"topic #\nuser {USER}\ntopic #\nuser {READER}\ntopic read #\n")
        lines = [f"user {getpass.getuser()}", "allow_anonymous true", "set_tcp_nodelay true"]
        lines += ["log_type error", "log_type information", f"listener {self.port} 127.0.0.1"]
        lines += [f"password_file {folder / 'users'}", f"acl_file {folder / 'acl'}"]
        lines += [f"{name} {certificate}" for name in ("certfile", "keyfile") if certificate]
        self.config.write_text("".join(f"{line}\n" for line in lines))

    def start(self):
        self.process = subprocess.Popen([program("mosquitto"), "-c", self.config], stderr=subprocess.PIPE, text=True)
        said = []
        for line in self.process.stderr:
            if line.rstrip().endswith("running"):
                return self
            said.append(line)
        raise AssertionError("".join(said))

    def stop(self, *_):
        self.process.kill()
        self.process.communicate()

    __enter__, __exit__ = start, stop


class Listener:
    """A subscriber to everything, as Home Assistant might be."""

    marks = count()

    def __init__(self, mosquitto):
        self.messages = Queue()
        self.client = Client(CallbackAPIVersion.VERSION2)
        self.client.on_message = lambda _client, _data, message: self.messages.put(message)
        self.client.connect("127.0.0.1", mosquitto.port)
        self.client.socket().setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, True)
        self.client.subscribe("#")
        self.client.loop_start()
        self.retained = dict(self.news())

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.client.disconnect()
        self.client.loop_stop()

    def next(self):
        message = self.messages.get(timeout=PATIENCE_S)
        text = message.payload.decode()
        return message.topic, json.loads(text) if text.startswith("{") else text

    def news(self):
        """All that the broker has taken since last asked."""
        mark = "mark", str(next(self.marks))
        self.client.publish(*mark)
        return [message for message in iter(self.next, mark) if message[0] != "mark"]

    def events(self):
        return [payload["event_type"] for topic, payload in self.news() if topic.endswith("/event")]

    def wait_for(self, holds):
        while not holds(*(message := self.next())):
            pass
        return message[1]


def retained(mosquitto):
    with Listener(mosquitto) as listener:
        return listener.retained


def segment(id_, fx, *colours):
    return {"id": id_, "start": 30 * id_, "stop": 30 * id_ + 30, "on": True, "bri": 255, "col": list(colours)} | {
        "fx": fx,
        "sx": 90,
        "ix": 200,
        "pal": 11,
        "sel": not id_,
    }


EVENING = {
    "on": True,
    "bri": 77,
    "transition": 7,
    "ps": 3,
    "pl": -1,
    "udpn": {"send": True, "recv": True},
    "seg": [
        segment(0, 9, [0, 40, 200, 30], [1, 2, 3, 0], [0, 0, 0, 0]),
        segment(2, 0, [255, 160, 0, 255], [0, 0, 0, 0], [0, 0, 0, 0]),
    ],
}
PLAYLISTS = {20}


class FakeWled:
    """An RGBW strip, after the JSON API's page at kno.wled.ge. `pd` is from its source, `wled00/json.cpp`."""

    def __init__(self, now=lambda: 0, **own):
        self.now = now
        self.state = deepcopy(EVENING | own)
        self.requests = []  # (time, the change or None)
        self.broadcasts = 0
        self.answer = None  # a status, headers and a body to give instead
        self.before_a_change = lambda: None
        self.changed = threading.Condition()
        self.server = ThreadingHTTPServer(("127.0.0.1", 0), _Handler)
        self.server.lamp = self
        self.address = f"127.0.0.1:{self.server.server_port}"

    def __enter__(self):
        threading.Thread(target=self.server.serve_forever, args=(0.02,), daemon=True).start()
        return self

    def __exit__(self, *_):
        self.server.shutdown()
        self.server.server_close()

    @property
    def colour(self):
        """If the whole strip shows one."""
        looks = {(part["fx"], *part["col"][0]) for part in self.state["seg"]}
        (fx, *colour, white), *others = looks
        return tuple(colour) if self.state["on"] and not (others or fx or white) else None

    @property
    def changes(self):
        return [(t, change) for t, change in self.requests if change]

    def wait_for(self, holds):
        with self.changed:
            assert self.changed.wait_for(holds, PATIENCE_S), self.state

    def _change_a_segment(self, place, change):
        assert change.keys() <= {"id", *EVENING["seg"][0]}
        part = next(part for part in self.state["seg"] if part["id"] == change.get("id", place))
        for slot, colour in enumerate(change.get("col", ())):
            assert len(colour) in (3, 4) and all(type(value) is int and 0 <= value <= 255 for value in colour)
            part["col"][slot] = [*colour, 0][:4]
        if "fx" in change:
            self.state["pl"] = -1
        part.update({key: value for key, value in change.items() if key != "col"})

    def change(self, change):
        assert change.keys() <= {*EVENING, "tt", "pd"} and type(change.get("tt", 0)) is int
        self.state.update({key: change[key] for key in ("on", "bri", "transition") if key in change})
        for place, part in enumerate(change.get("seg", ())):
            self._change_a_segment(place, part)
        self.state["ps"] = change.get("pd", -1)
        if change.get("ps") in PLAYLISTS:
            self.state["pl"] = change["ps"]
        self.broadcasts += self.state["udpn"]["send"] and not change.get("udpn", {}).get("nn")


class _Handler(BaseHTTPRequestHandler):
    def _serve(self, change=None):
        lamp = self.server.lamp
        if change:
            lamp.before_a_change()
        with lamp.changed:
            lamp.requests.append((lamp.now(), change))
            if answer := lamp.answer or (self.path != "/json/state" and (404, {}, b"Not Found")):
                status, headers, body = answer
            else:
                if change:
                    lamp.change(change)
                status, headers, body = 200, {}, json.dumps({"success": True} if change else lamp.state).encode()
            lamp.changed.notify_all()
        self.send_response(status)
        for name, value in (headers | {"Content-Length": len(body)}).items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(body)

    def do_GET(self):
        self._serve()

    def do_POST(self):
        assert self.headers["Content-Type"] == "application/json"
        self._serve(json.loads(self.rfile.read(int(self.headers["Content-Length"]))))

    def log_message(self, *_):
        pass


def by_hand(monkeypatch):
    """Receivers get no threads. The function that is returned lets each take a step, at the test's own time."""
    running = []

    def step():
        for receiver in running:
            receiver.step()

    monkeypatch.setattr(Receiver, "start", lambda receiver: running.append(receiver))
    monkeypatch.setattr(Receiver, "stop", lambda receiver: running.remove(receiver))
    monkeypatch.setattr(Receiver, "join", lambda receiver, _: receiver.part())
    return step
