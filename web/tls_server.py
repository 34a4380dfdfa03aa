"""Runs the page of a phone that is the camera behind Cheroot, since waitress has no TLS."""

import threading
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from flask import Flask

from web.server import LARGEST_HEADERS

LARGEST_FRAME = 2 * 10**6
THREADS = 6
PATIENCE_S = 2  # a handshake that stalls holds up the frames for so long


def _prepared(app: Flask, port: int, certificate: Path) -> Any:
    from cheroot import wsgi
    from cheroot.ssl.builtin import BuiltinSSLAdapter

    server: Any = wsgi.Server(("0.0.0.0", port), app, THREADS, timeout=PATIENCE_S, shutdown_timeout=1)
    server.ssl_adapter = BuiltinSSLAdapter(str(certificate), str(certificate))
    server.max_request_body_size = LARGEST_FRAME
    server.max_request_header_size = LARGEST_HEADERS
    server.error_log = lambda *_, **__: None  # each browser that warns of the certificate breaks a handshake off
    server.prepare()
    return server


@contextmanager
def serving_over_tls(app: Flask, port: int, certificate: Path) -> Iterator[int]:
    """Gives its port. If that one is taken any will do, since the QR code names it."""
    try:
        server = _prepared(app, port, certificate)
    except OSError:
        server = _prepared(app, 0, certificate)
    thread = threading.Thread(target=server.serve, daemon=True)
    thread.start()
    try:
        yield server.bind_addr[1]
    finally:
        server.stop()
        thread.join()
