"""The Flask application, and the way in: joining with the table's code."""

import secrets
import threading
from collections.abc import Sequence

from flask import Blueprint, Flask, current_app, redirect, request
from flask.typing import ResponseReturnValue

from web import guard, visit
from web.camera import camera
from web.defuse import defuse
from web.doctor import doctor
from web.drawn import Drawn
from web.fuse import fuse
from web.guesses import Guesses
from web.history import history
from web.protocol import Doctor, Table, View
from web.render import render
from web.screens import screens
from web.server import LARGEST_BODY, MOST_STREAMS, MOST_WAITING
from web.teach import teach
from web.tryout import tryout

YEAR_S = 365 * 24 * 3600

door = Blueprint("door", __name__)


@door.get("/healthz")
def healthz() -> ResponseReturnValue:
    return "ok", {"Started": current_app.config["STARTED"]}  # by which a page knows that the table has restarted


@door.get("/")
def home() -> ResponseReturnValue:
    if not guard.is_local():
        return redirect("/phone")
    return redirect("/simulator" if visit.table().simulated else "/kiosk")


@door.get("/join")
def join() -> ResponseReturnValue:
    # Scanning the code again must not cost a phone its seat.
    code = request.args.get("code", "")
    token = visit.joined() or (code and visit.guess(code, visit.table().join))
    if not token:
        return render("join.html", visit.language(), wrong=bool(code)), 403 if code else 200
    response = redirect("/phone")
    response.set_cookie(visit.TOKEN_COOKIE, token, max_age=YEAR_S, httponly=True, samesite="Lax")
    return response


def create_app(
    table: Table, desk: Doctor, hosts: Sequence[str] = (), language: str = "auto", wifi: View | None = None
) -> Flask:
    app = Flask(__name__)
    app.config.update(TABLE=table, DOCTOR=desk, LANGUAGE=language, WIFI=wifi, GUESSES=Guesses(), DRAWN=Drawn())
    app.config.update(FREE_STREAMS=threading.Semaphore(MOST_STREAMS), FREE_TO_WAIT=threading.Semaphore(MOST_WAITING))
    app.config.update(MAX_CONTENT_LENGTH=LARGEST_BODY, STARTED=secrets.token_hex(8))
    app.before_request(lambda: guard.check_request(hosts))
    app.after_request(guard.add_headers)
    app.register_error_handler(RecursionError, lambda _: ("That JSON is nested too deeply.", 400))
    for blueprint in door, screens, camera, teach, defuse, fuse, history, tryout, doctor:
        app.register_blueprint(blueprint)
    return app
