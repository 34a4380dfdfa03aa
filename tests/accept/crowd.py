"""Phones as bare sockets on one event loop, so that the measuring costs little."""

import asyncio
import socket
import time
from contextlib import suppress


class Screen:
    """Notes what it shows, and when it changed."""

    def __init__(self, port, path, cookie, language):
        self.port, self.page, self.changes, self.connections = port, b"", [0.0], 0
        headers = f"Host: localhost\r\nCookie: {cookie}\r\nAccept-Language: {language}"
        self.request = f"GET {path} HTTP/1.1\r\n{headers}\r\n\r\n".encode()

    async def watch(self):
        reader, writer = await asyncio.open_connection("127.0.0.1", self.port, limit=1 << 22)
        try:
            writer.write(self.request)
            assert b" 200 " in await reader.readline()
            self.connections += 1
            while event := await reader.readuntil(b"\n\n"):
                if (page := event.partition(b'data: "')[2]) and page != self.page:
                    self.page = page
                    self.changes.append(time.perf_counter())
        finally:
            writer.transport.abort()

    async def storm(self, rng):
        """Drops its line and comes back at once, about once a second."""
        while True:
            with suppress(TimeoutError):
                await asyncio.wait_for(self.watch(), rng.uniform(0.3, 1.7))

    def stall(self):
        """Asks for the stream, and never reads it."""
        line = socket.socket()
        line.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, 2048)
        line.connect(("127.0.0.1", self.port))
        line.sendall(self.request)
        return line
