"""Stands in for a table that cannot start, since a Pi in a box has no terminal to say why."""

from collections.abc import Callable
from dataclasses import asdict, dataclass

from flask import Flask, Response, abort, request

from web import guard, visit
from web.protocol import View
from web.render import render


@dataclass(frozen=True)
class Trouble:
    cause: str | None = None
    damaged: str | None = None  # a file's name
    backup: View | None = None  # the newest good one that has that file


def stand_in(trouble: Trouble, mend: Callable[[bool], str | None]) -> Flask:
    """`mend` is told whether to use the backup."""
    app = Flask(__name__)
    app.config.update(LANGUAGE="auto")
    app.before_request(lambda: guard.check_request(()))
    app.after_request(guard.add_headers)

    @app.errorhandler(404)
    def anywhere(_: Exception) -> tuple[str, int]:
        shown = trouble if guard.is_local() else Trouble()  # the cause may quote a file
        return render("trouble.html", visit.language(), **asdict(shown)), 503

    @app.post("/<any(restore, 'start-afresh'):way>")
    def go_on(way: str) -> tuple[Response, int]:
        request.get_json()  # a form on another site cannot send JSON
        if not (guard.is_local() and trouble.damaged and (trouble.backup or way != "restore")):
            abort(403)
        return visit.answer(mend(way == "restore"))

    return app
