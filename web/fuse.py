"""The editor for the cards of a FUSE box."""

from flask import Blueprint, Response, abort, request

from web import visit
from web.render import render

fuse = Blueprint("fuse", __name__, url_prefix="/fuse")
fuse.before_request(visit.require_a_host)


@fuse.get("/box")
def box() -> str:
    return visit.tool("fuse/box", cards=visit.table().editor.cards())


@fuse.post("/box")
def change() -> tuple[Response, int]:
    return visit.answer(visit.table().editor.change(request.get_json()))


@fuse.get("/box/preview")
def preview() -> str:
    return render("fuse/preview.html", visit.language(), **visit.table().editor.preview(request.args.get("dice", "")))


@fuse.get("/box/shown")
def shown() -> Response | tuple[Response, int]:
    picture = visit.table().editor.shown()
    return visit.answer(picture) if isinstance(picture, str) else Response(picture, mimetype="image/png")


@fuse.get("/box/<name>.png")
def picture(name: str) -> Response:
    return Response(visit.table().editor.picture(name) or abort(404), mimetype="image/png")
