"""The page of checks, with the diagnostics bundle, backups and the off switch."""

import io

from flask import Blueprint, Response, abort, current_app, jsonify, request

from web.access import origin, visitor
from web.protocol import Doctor, View
from web.server import LARGEST_PIECE

doctor = Blueprint("doctor", __name__, url_prefix="/doctor")
doctor.before_request(visitor.require_a_host)


def _doctor() -> Doctor:
    found: Doctor = current_app.config["DOCTOR"]
    return found


@doctor.get("")
@visitor.waiting()
def page() -> str:
    at_table = origin.is_local()
    return visitor.tool(
        "doctor",
        findings=_doctor().findings(at_table),
        may_shut_down=at_table and bool(_doctor().shut_down),
        backups=_doctor().backups(),
        started=current_app.config["STARTED"],
    )


@doctor.get("/checks.json")
@visitor.waiting()
def checks() -> Response:
    return jsonify(_doctor().lines(origin.is_local()))


@doctor.get("/bundle.zip")
@visitor.waiting()
def bundle() -> Response:
    return visitor.download(io.BytesIO(_doctor().bundle("picture" in request.args)), "bomb-companion-report.zip")


@doctor.get("/backup.zip")
@visitor.waiting()
def backup() -> Response:
    return visitor.download(_doctor().backup(), "bomb-companion-backup.zip")


@doctor.post("/upload")
def upload() -> View:
    if request.mimetype != "application/octet-stream":  # which a form on another site cannot send
        abort(415)
    request.max_content_length = LARGEST_PIECE
    _doctor().upload(request.args.get("at", 0, type=int), request.get_data())
    return {}


@doctor.post("/restore")
@visitor.waiting()
def restore() -> View:
    _doctor().restore(visitor.posted("name"))
    return {}


@doctor.post("/shut-down")
def shut_down() -> View:
    request.get_json()  # a form on another site cannot send JSON
    if not (origin.is_local() and (switch_off := _doctor().shut_down)):
        abort(403)
    switch_off()
    return {}
