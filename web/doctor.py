"""The page of checks, with the diagnostics bundle, backups and the off switch."""

import io
from typing import IO

from flask import Blueprint, Response, abort, current_app, jsonify, request, send_file
from flask.typing import ResponseReturnValue

from web import guard, visit
from web.protocol import Doctor
from web.server import LARGEST_PIECE

doctor = Blueprint("doctor", __name__, url_prefix="/doctor")
doctor.before_request(visit.require_a_host)


def _doctor() -> Doctor:
    found: Doctor = current_app.config["DOCTOR"]
    return found


def _page(refused: str | None = None) -> str:
    findings, may_shut_down = _doctor().findings(guard.is_local()), guard.is_local() and bool(_doctor().shut_down)
    restoring = {"backups": _doctor().backups(), "started": current_app.config["STARTED"]}
    return visit.tool("doctor", findings=findings, may_shut_down=may_shut_down, rule=refused, **restoring)


def _download(file: IO[bytes] | bytes | str, name: str) -> ResponseReturnValue:
    if isinstance(file, str):
        return _page(file), 409
    response = send_file(io.BytesIO(file) if isinstance(file, bytes) else file, as_attachment=True, download_name=name)
    response.headers["Cache-Control"] = "no-store"
    return response


@doctor.get("")
@visit.waiting()
def page() -> str:
    return _page()


@doctor.get("/checks.json")
@visit.waiting()
def checks() -> Response:
    return jsonify(_doctor().lines(guard.is_local()))


@doctor.get("/bundle.zip")
@visit.waiting()
def bundle() -> ResponseReturnValue:
    return _download(_doctor().bundle("picture" in request.args), "bomb-companion-report.zip")


@doctor.get("/backup.zip")
@visit.waiting()
def backup() -> ResponseReturnValue:
    return _download(_doctor().backup(), "bomb-companion-backup.zip")


@doctor.post("/upload")
def upload() -> tuple[Response, int]:
    if request.mimetype != "application/octet-stream":  # which a form on another site cannot send
        abort(415)
    request.max_content_length = LARGEST_PIECE
    return visit.answer(_doctor().upload(request.args.get("at", 0, type=int), request.get_data()))


@doctor.post("/restore")
@visit.waiting()
def restore() -> tuple[Response, int]:
    return visit.answer(_doctor().restore(visit.posted("name")))


@doctor.post("/shut-down")
def shut_down() -> tuple[Response, int]:
    request.get_json()  # a form on another site cannot send JSON
    if not (guard.is_local() and (switch_off := _doctor().shut_down)):
        abort(403)
    switch_off()
    return visit.answer(None)
