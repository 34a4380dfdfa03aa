"""Stands in for a table that cannot start, since a Pi in a box has no terminal to say why."""

from collections.abc import Callable

from flask import Flask, Response, abort, request

from web import guard, visit
from web.render import render


def stand_in(cause: str, start_afresh: Callable[[], object] | None) -> Flask:
    app = Flask(__name__)
    app.config.update(LANGUAGE="auto")
    app.before_request(lambda: guard.check_request(()))
    app.after_request(guard.add_headers)

    @app.errorhandler(404)
    def anywhere(_: Exception) -> tuple[str, int]:
        shown = cause if guard.is_local() else None  # it may quote a password
        return render("trouble.html", visit.language(), cause=shown, may_start_afresh=bool(start_afresh)), 503

    @app.post("/start-afresh")
    def afresh() -> tuple[Response, int]:
        request.get_json()  # a form on another site cannot send JSON
        if not (start_afresh and guard.is_local()):
            abort(403)
        start_afresh()
        return visit.answer(None)

    return app
