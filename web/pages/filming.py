"""All that a phone that is the camera can reach: its page, its request to a host, and the way in for its frames."""

import secrets

from flask import Blueprint, Response, abort, current_app, make_response, request

from web.access import visitor
from web.pages.join import YEAR_S
from web.protocol import PhoneCamera, View
from web.tls_server import LARGEST_FRAME

TOKEN_COOKIE = "camera"

filming = Blueprint("filming", __name__)


def _camera() -> PhoneCamera:
    found: PhoneCamera = current_app.config["PHONE_CAMERA"]
    return found


def _token() -> str:
    return request.cookies.get(TOKEN_COOKIE) or abort(403, "Open this page from the table's QR code.")


@filming.get("/")
def page() -> Response:
    response = make_response(visitor.render("filming.html"))
    if not request.cookies.get(TOKEN_COOKIE):
        token = secrets.token_urlsafe(18)
        response.set_cookie(TOKEN_COOKIE, token, max_age=YEAR_S, secure=True, httponly=True, samesite="Lax")
    return response


@filming.get("/standing")
def standing() -> View:
    return _camera().standing(_token())


@filming.post("/ask")
def ask() -> View:
    _camera().ask(_token(), str(visitor.posted("key")))
    return {}


@filming.post("/frame")
def frame() -> View:
    if not _camera().is_approved(_token()):  # before its bytes are read
        abort(403)
    if request.mimetype != "image/jpeg":
        abort(415)
    request.max_content_length = LARGEST_FRAME
    return _camera().post(_token(), request.get_data(), request.args.get("battery", type=float))
