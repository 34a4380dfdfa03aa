"""Stands in for a table that cannot start, since a Pi in a box has no terminal to say why."""

from collections.abc import Callable
from dataclasses import asdict, dataclass

from flask import Flask, abort, request

from errors import RefusalError
from web.access import origin, visitor
from web.protocol import View
from web.rendering.renderer import renderer_for


@dataclass(frozen=True)
class Trouble:
    cause: str | None = None
    damaged: str | None = None  # a file's name
    backup: View | None = None  # the newest good one that has that file


def stand_in(trouble: Trouble, mend: Callable[[bool], None]) -> Flask:
    """`mend` is told whether to use the backup."""
    app = Flask("web")
    app.config.update(LANGUAGE="auto", RENDERER=renderer_for({}))
    app.register_error_handler(RefusalError, visitor.refused)
    app.before_request(lambda: origin.check_request(()))
    app.after_request(origin.add_headers)

    @app.errorhandler(404)
    def anywhere(_: Exception) -> tuple[str, int]:
        shown = trouble if origin.is_local() else Trouble()  # the cause may quote a file
        return visitor.render("start_failure.html", **asdict(shown)), 503

    @app.post("/<any(restore, 'start-afresh'):way>")
    def go_on(way: str) -> View:
        request.get_json()  # a form on another site cannot send JSON
        if not (origin.is_local() and trouble.damaged and (trouble.backup or way != "restore")):
            abort(403)
        mend(way == "restore")
        return {}

    return app
