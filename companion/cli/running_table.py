"""Lets a command ask the table that is running on this machine."""

import json
from contextlib import closing
from http.client import HTTPConnection, HTTPException

from errors import InputError


def ask_the_table(port: int, path: str, tap: object = None, refused: str = "refuses") -> bytes:
    try:
        with closing(HTTPConnection("127.0.0.1", port, timeout=120)) as connection:
            body = json.dumps(tap) if tap else None
            connection.request("POST" if tap else "GET", path, body, {"Content-Type": "application/json"})
            response = connection.getresponse()
            answer = response.read()
    except (OSError, HTTPException) as error:
        raise InputError(f"the table on port {port} does not answer ({error}); restart it") from None
    if response.status != 200:
        raise InputError(
            f"the table on port {port} {refused if response.status == 409 else f'answers {response.status}'}"
        )
    return answer
