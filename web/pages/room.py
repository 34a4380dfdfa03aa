"""The page on which a host enters the room's lamps and broker, and tests them."""

from typing import Protocol

from flask import Blueprint, Response, jsonify, request

from errors import require
from web.access import visitor
from web.protocol import View

FIELDS = {"wled": ("addresses",), "mqtt": ("address", "user", "password", "topic")}


class Room(Protocol):
    """A `part` is a key of FIELDS."""

    def view(self) -> View:
        """It holds no password."""

    def save_and_test(self, part: str, fields: dict[str, str]) -> str | None:
        """Names the field that is wrong, if one is. How the test went shows in later views."""

    def switch_off(self, part: str) -> None: ...


def routes(room: Room) -> Blueprint:
    pages = Blueprint("room", __name__, url_prefix="/room")
    pages.before_request(visitor.require_a_host)

    @pages.get("")
    def page() -> str:
        return visitor.tool("room/page", **room.view())

    @pages.get("/forms")
    def forms() -> str:
        return visitor.render("room/forms.html", **room.view())

    @pages.post("/<any(wled, mqtt):part>/<any(test, off):verb>")
    @visitor.waiting()
    def change(part: str, verb: str) -> View | tuple[Response, int]:
        request.get_json()  # a form on another site cannot send JSON
        if verb == "off":
            room.switch_off(part)
            return {}
        fields = {name: text for name in FIELDS[part] if isinstance(text := visitor.posted(name), str)}
        require(len(fields) == len(FIELDS[part]), "not_understood")
        if wrong := room.save_and_test(part, fields):
            return jsonify(wrong=wrong, html=visitor.render("room/mistake.html", field=wrong).strip()), 422
        return {}

    return pages
