"""The editor for the cards of a FUSE box."""

from flask import Blueprint, Response, abort, request

from companion.core.records import View
from companion.games.declaration import TableAccess
from companion.games.fuse.extras.editor import Editor
from companion.games.fuse.files.box import Box
from web.access import visitor


def routes(table: TableAccess) -> Blueprint:
    blueprint = Blueprint("fuse", __name__, url_prefix="/fuse")
    blueprint.before_request(visitor.require_a_host)
    editor = Editor(Box(table.data), table.open_view)

    @blueprint.get("/box")
    def box() -> str:
        return visitor.tool("fuse/box", cards=editor.cards())

    @blueprint.post("/box")
    def change() -> View:
        editor.change(request.get_json())
        return {}

    @blueprint.get("/box/preview")
    def preview() -> str:
        return visitor.render("fuse/preview.html", **editor.preview(request.args.get("dice", "")))

    @blueprint.get("/box/shown")
    def shown() -> Response:
        return Response(editor.shown(), mimetype="image/png")

    @blueprint.get("/box/<name>.png")
    def picture(name: str) -> Response:
        return Response(editor.picture(name) or abort(404), mimetype="image/png")

    return blueprint
