"""Runs the pages behind waitress."""

import logging
import socket
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from flask import Flask
from waitress import wasyncore
from waitress.server import create_server

MOST_STREAMS = 100
MOST_WAITING = 8  # for a debrief, a forecast or the checks
THREADS = MOST_STREAMS + MOST_WAITING + 8  # each of those holds a thread, and taps must always find one
LARGEST_BODY, LARGEST_HEADERS = 8 * 1024, 16 * 1024
LARGEST_PIECE = 256 * 1024  # of a file that is uploaded
UNHEARD_S = 10


@contextmanager
def serving(app: Flask, listener: socket.socket) -> Iterator[None]:
    logging.getLogger("waitress").setLevel(logging.ERROR)
    if hasattr(socket, "TCP_USER_TIMEOUT"):  # or a phone that sleeps or has left would keep its thread for good
        listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_USER_TIMEOUT, UNHEARD_S * 1000)
    channels: dict[int, Any] = {}
    server: Any = create_server(
        app,
        channels,
        sockets=[listener],
        threads=THREADS,
        connection_limit=400,
        channel_request_lookahead=1,  # so that it notices a page that has closed
        max_request_header_size=LARGEST_HEADERS,
        max_request_body_size=LARGEST_PIECE + 1,
        clear_untrusted_proxy_headers=False,  # they are believed for one thing: that this is not the kiosk
        outbuf_high_watermark=256 * 1024,  # a stream keeps what it has sent, up to this much
    )
    stopping = threading.Event()

    def run() -> None:
        while not stopping.is_set():
            wasyncore.loop(timeout=1, use_poll=True, map=channels, count=1)

    thread = threading.Thread(target=run, daemon=True)
    thread.start()
    try:
        yield
    finally:
        server.task_dispatcher.shutdown(timeout=2)
        stopping.set()
        server.pull_trigger()
        thread.join()
        wasyncore.close_all(channels)  # only now, or the loop could close the trigger while it is being pulled
