import os
import socket
import threading
import time
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest

from hardware.pi import kiosk
from hardware.pi.listening import health, ports_of


@contextmanager
def table(status):
    class Answer(BaseHTTPRequestHandler):
        def do_GET(self):
            self.send_error(status)

    with HTTPServer(("127.0.0.1", 0), Answer) as server:
        threading.Thread(target=server.serve_forever, args=(0.01,)).start()
        try:
            yield server.server_port
        finally:
            server.shutdown()


def test_a_port_is_found_by_its_user_while_it_listens():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        port = listener.getsockname()[1]
        with socket.create_connection(("127.0.0.1", port)) as caller:
            assert {port, caller.getsockname()[1]} & set(ports_of(os.geteuid())) == {port}
        assert port not in ports_of(os.geteuid() + 1)
    assert port not in ports_of(os.geteuid())


def test_health_tells_a_table_in_trouble_from_none():
    with table(503) as port:
        assert health(port) == 503
    assert health(None) is None


@pytest.fixture
def program(tmp_path, monkeypatch):
    monkeypatch.setattr(kiosk, "LOOK_S", 0.005)
    for name in "first", "second":
        (tmp_path / name).mkdir()
    (tmp_path / "current").symlink_to("first")
    return tmp_path / "current"


def test_the_kiosk_waits_for_the_table_and_follows_its_port_and_version(tmp_path, program):
    (log := tmp_path / "opened").touch()
    browser, now = ["sh", "-c", f'echo "$0" >>{log}; exec sleep 20'], {"port": None}

    def opened(count):
        deadline = time.monotonic() + 10
        while len(log.read_text().split()) < count and time.monotonic() < deadline:
            time.sleep(0.005)
        time.sleep(0.05)
        return log.read_text().split()

    showing = threading.Thread(target=kiosk.show, args=(browser, lambda: now["port"], program), daemon=True)
    showing.start()
    with table(503) as troubled, table(200) as mended:
        first, second = (f"http://localhost:{port}/kiosk?appliance" for port in (troubled, mended))
        steps = (None, []), (troubled, [first]), (None, [first]), (troubled, [first]), (mended, [first, second])
        for now["port"], pages in steps:
            assert opened(len(pages)) == pages
        (tmp_path / "next").symlink_to("second")
        (tmp_path / "next").replace(program)
        assert opened(3) == [first, second, second]
        program.unlink()
        showing.join(10)
        assert not showing.is_alive()


def test_a_kiosk_that_was_closed_stays_closed(tmp_path, program):
    with table(200) as port:
        kiosk.show(["sh", "-c", f"echo opened >>{tmp_path / 'log'}"], lambda: port, program)
    assert (tmp_path / "log").read_text() == "opened\n"
