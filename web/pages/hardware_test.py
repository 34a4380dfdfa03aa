"""The page that walks a builder through each lamp, tone and button, and the needle."""

from flask import Blueprint, abort, request

from web.access import visitor
from web.protocol import View

hardware_test = Blueprint("hardware_test", __name__, url_prefix="/hardware")
hardware_test.before_request(visitor.require_a_host)


@hardware_test.get("")
def page() -> str:
    return visitor.tool("hardware")


@hardware_test.post("/board")
def confirm() -> View:
    visitor.table().hardware_test.confirm(visitor.posted("board"))
    return {}


@hardware_test.get("/<build>/<int:number>")
def check(build: str, number: int) -> str:
    return visitor.render("check.html", **(visitor.table().hardware_test.view(build, number) or abort(404)))


@hardware_test.post("/<build>/<int:number>")
def show(build: str, number: int) -> View:
    request.get_json()  # a form on another site cannot send JSON
    visitor.table().hardware_test.show(build, number)
    return {}
