"""The way in: joining with the table's code."""

from flask import Blueprint, current_app, redirect, request
from flask.typing import ResponseReturnValue

from web.access import visitor

YEAR_S = 365 * 24 * 3600

joining = Blueprint("join", __name__)


@joining.get("/healthz")
def healthz() -> ResponseReturnValue:
    return "ok", {"Started": current_app.config["STARTED"]}  # by which a page knows that the table has restarted


@joining.get("/join")
def join() -> ResponseReturnValue:
    # Scanning the code again must not cost a phone its seat.
    code = request.args.get("code", "")
    token = visitor.joined() or (code and visitor.guess(code, visitor.table().join))
    if not token:
        return visitor.render("join.html", wrong=bool(code)), 403 if code else 200
    response = redirect("/phone")
    response.set_cookie(visitor.TOKEN_COOKIE, token, max_age=YEAR_S, httponly=True, samesite="Lax")
    return response
