"""The page that walks a builder through each lamp, tone and button, and the needle."""

from flask import Blueprint, Response, abort, request

from web import visit
from web.render import render

tryout = Blueprint("tryout", __name__, url_prefix="/hardware")
tryout.before_request(visit.require_a_host)


@tryout.get("")
def page() -> str:
    return visit.tool("hardware")


@tryout.post("/board")
def confirm() -> tuple[Response, int]:
    return visit.answer(visit.table().tryout.confirm(visit.posted("board")))


@tryout.get("/<build>/<int:number>")
def check(build: str, number: int) -> str:
    return render("check.html", visit.language(), **(visit.table().tryout.view(build, number) or abort(404)))


@tryout.post("/<build>/<int:number>")
def show(build: str, number: int) -> tuple[Response, int]:
    request.get_json()  # a form on another site cannot send JSON
    return visit.answer(visit.table().tryout.show(build, number))
