"""The editor for the cards of a FUSE box."""

import io

from flask import Blueprint, Response, abort, request

from companion.core.records import View
from companion.games.declaration import TableAccess
from companion.games.fuse.extras.editor import Editor
from companion.games.fuse.files import deck
from companion.games.fuse.files.box import Box
from companion.games.fuse.rules.known_cards import KNOWN
from errors import InputError
from web.access import visitor
from web.server import LARGEST_PIECE


def routes(table: TableAccess) -> Blueprint:
    blueprint = Blueprint("fuse", __name__, url_prefix="/fuse")
    blueprint.before_request(visitor.require_a_host)
    stored = Box(table.data)
    editor = Editor(stored, table.open_view)

    @blueprint.get("/box")
    def box() -> str:
        return visitor.tool("fuse/box", added=request.args.get("added", type=int), **editor.contents())

    @blueprint.post("/box")
    def change() -> View:
        editor.change(request.get_json())
        return {}

    @blueprint.get("/box/preview")
    def preview() -> str:
        asked = request.args
        view = editor.preview(asked.get("dice", ""), asked.get("number", type=int), bool(asked.get("shot")))
        return visitor.render("fuse/preview.html", **view)

    @blueprint.get("/box/shown")
    def shown() -> View:
        return editor.shown(request.args.get("seen"))

    @blueprint.get("/box/<name>.png")
    def picture(name: str) -> Response:
        return Response(editor.picture(name) or abort(404), mimetype="image/png")

    @blueprint.post("/box/known")
    def add_known() -> View:
        request.get_json()  # which a form on another site cannot send
        return {"added": editor.add(KNOWN)}

    @blueprint.get("/box/deck.toml")
    def export() -> Response:
        text = deck.exported(stored.bombs() or abort(404))
        return visitor.download(io.BytesIO(text.encode()), "my-fuse-box.toml")

    @blueprint.post("/box/deck.toml")
    @visitor.waiting()
    def import_() -> View | tuple[View, int]:
        if request.mimetype != "application/octet-stream":  # nor this
            abort(415)
        request.max_content_length = LARGEST_PIECE
        try:
            cards = deck.imported(request.get_data())
        except InputError as error:
            return {"html": visitor.render("fuse/box_bad_file.html", cause=str(error))}, 400
        return {"added": editor.add(cards.values())}

    return blueprint
