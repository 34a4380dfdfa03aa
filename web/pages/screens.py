"""The kiosk and the phones: a page, a stream that keeps it current, and taps."""

import json
import threading
import time
from collections.abc import Callable, Hashable, Iterator
from functools import partial

from flask import Blueprint, Response, abort, current_app, request

from web.access import addresses, origin, visitor
from web.protocol import Table, View

HEARTBEAT_S = 2  # lets a page notice a dead line
GLANCE_S = 0.25  # how soon a page that has closed frees its thread

screens = Blueprint("screens", __name__, url_prefix="/<any(kiosk, phone):page>")
front = Blueprint("front", __name__)


def _screen(page: str, template: str) -> Callable[[], str]:
    table = visitor.table()
    language = visitor.language()
    token = visitor.token_for(page)
    render = visitor.renderer()
    port = request.environ["SERVER_PORT"]
    wifi = current_app.config["WIFI"]

    def draw() -> str:
        view = table.view(token, as_kiosk=page == "kiosk")
        invite = (
            {"addresses": addresses.for_phones(view["chosen_address"]), "port": port, "wifi": wifi}
            if page == "kiosk"
            else {}
        )
        return render(template, language, page=page, at_table=token is None, **invite, **view)

    return draw


@front.get("/")
def front_door() -> str:
    return _screen("kiosk" if origin.is_local() else "phone", "front.html")()


@screens.get("")
def show(page: str) -> str:
    if page == "kiosk" and "appliance" in request.args and origin.is_local():
        return visitor.render("appliance.html")
    return _screen(page, "screen.html")()


def _events(table: Table, draw: Callable[[], str], has_gone: Callable[[], bool]) -> Iterator[str]:
    """Says nothing when only another seat's view has changed: even the timing could tell."""
    version = -1
    sent = ""
    beat = time.monotonic()
    while table.running and not has_gone():
        changed = version != (version := table.wait(version, min(GLANCE_S, max(0, beat - time.monotonic()))))
        is_due = time.monotonic() >= beat
        if (changed or is_due) and sent != (sent := draw()):
            if has_gone():  # a guest who has just been removed must not be sent the new code
                return
            yield sent
        elif is_due:
            beat = time.monotonic() + HEARTBEAT_S
            yield "event: beat\ndata:\n\n"


@screens.get("/stream")
def stream(page: str) -> Response:
    table = visitor.table()
    language = visitor.language()
    token = visitor.token_for(page)
    screen = _screen(page, f"{page}.html")
    cached = current_app.config["SCREENS"]

    def viewer() -> tuple[int, Hashable]:
        version, seat = table.viewer(token)
        # Wi-Fi may come up while nothing happens at the table.
        return version, (seat, page, language, page == "kiosk" and tuple(addresses.own()))

    free: threading.Semaphore = current_app.config["FREE_STREAMS"]
    if not free.acquire(blocking=False):
        abort(503, "Too many pages are open.")
    draw = partial(cached, viewer, lambda: f"data: {json.dumps(screen())}\n\n")
    has_hung_up = request.environ.get("waitress.client_disconnected", lambda: False)

    def has_gone() -> bool:
        return has_hung_up() or not (token is None or table.admits(token))

    response = Response(_events(table, draw, has_gone), mimetype="text/event-stream")
    response.call_on_close(free.release)
    return response


@screens.post("/tap")
def tap(page: str) -> View:
    visitor.table().tap(visitor.token_for(page), request.get_json())
    return {}
