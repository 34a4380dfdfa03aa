"""Keeps other web sites out: by the name that a request uses for us, and by where a post comes from."""

import ipaddress
import re
import socket
from collections.abc import Iterable
from contextlib import suppress
from urllib.parse import urlsplit

from flask import Response, abort, request

from web.access import addresses

HEADERS = {
    "Content-Security-Policy": "default-src 'self'; img-src 'self' data:; style-src 'self' 'unsafe-inline'; "
    "frame-ancestors 'self'; form-action 'self'; base-uri 'none'",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
}
LOCAL_NAMES = "localhost", "127.0.0.1"
PROXY_HEADERS = r"(?i)forwarded|-ip$|^via$|proxy|^x-original|^(cf|tailscale|ngrok)-"


def _name_asked_for() -> str | None:
    with suppress(ValueError):
        return urlsplit(f"//{request.headers.get('Host', '')}").hostname
    return None


def _is_proxied() -> bool:
    """A proxy tells of itself in a header, passes on the name that a phone asked for, or speaks HTTP/1.0."""
    has_told = any(re.search(PROXY_HEADERS, name) for name, _ in request.headers)
    return has_told or _name_asked_for() not in LOCAL_NAMES or request.environ["SERVER_PROTOCOL"] == "HTTP/1.0"


def is_local() -> bool:
    """Whether it is the machine's own browser, and so the kiosk."""
    return ipaddress.ip_address(request.remote_addr or "0.0.0.0").is_loopback and not _is_proxied()


def check_request(hosts: Iterable[str]) -> None:
    name = _name_asked_for()
    machine = socket.gethostname().lower()
    names = {*LOCAL_NAMES, machine, f"{machine}.local", *(host.lower() for host in hosts)}
    if not name or (name.rstrip(".") not in names and name not in addresses.own()):
        abort(400, "This table does not go by that name. Use its address, or add the name to hosts in settings.toml.")
    if request.method == "POST":
        origin = request.headers.get("Origin")
        own = f"{request.scheme}://{request.host}"
        if origin not in (None, own) or request.headers.get("Sec-Fetch-Site", "none") not in ("same-origin", "none"):
            abort(403, "Other sites may not post to this table.")


def add_headers(response: Response) -> Response:
    response.headers.update(HEADERS)
    response.headers.setdefault("Cache-Control", "no-store")
    return response
