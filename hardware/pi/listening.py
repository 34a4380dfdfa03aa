"""Finds the table's port by who is listening. That needs no right to read its settings, nor that they are sound."""

import pwd
from contextlib import suppress
from http.client import HTTPConnection, HTTPException
from pathlib import Path

from hardware.pi.places import USER

LISTENING = "0A"


def ports_of(uid: int) -> list[int]:
    rows = (line.split() for line in Path("/proc/net/tcp").read_text().splitlines()[1:])
    return sorted(int(row[1].partition(":")[2], 16) for row in rows if row[3] == LISTENING and int(row[7]) == uid)


def table_port() -> int | None:
    with suppress(KeyError, IndexError):
        return ports_of(pwd.getpwnam(USER).pw_uid)[0]
    return None


def health(port: int | None) -> int | None:
    """200 from a table that is ready, and 503 from one that shows why it cannot start."""
    if port is None:
        return None
    connection = HTTPConnection("127.0.0.1", port, timeout=5)
    try:
        connection.request("GET", "/healthz")
        return connection.getresponse().status
    except (OSError, HTTPException):
        return None
    finally:
        connection.close()
