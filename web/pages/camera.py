"""The camera's set-up page, the invitation to a phone, and the simulated table that stands in for a camera."""

from typing import Annotated

from flask import Blueprint, Response, abort, current_app, jsonify, request
from pydantic import BaseModel, Field, ValidationError

from web.access import addresses, visitor
from web.protocol import Cameras, Simulated, View

camera = Blueprint("camera", __name__)


Share = Annotated[float, Field(ge=0, le=1)]


class Crop(BaseModel):
    box: tuple[Share, Share, Share, Share] | None


class Drop(BaseModel):
    card: int
    x: float = Field(ge=-500, le=2500)
    y: float = Field(ge=-500, le=1500)
    degrees: float = Field(ge=-360, le=360)
    face_up: bool


@camera.before_request
def _hosts_only() -> None:
    """But for the card in a question, which the game's players answer."""
    if request.endpoint != "camera.crop":
        visitor.require_a_host()
    elif not visitor.table().view(visitor.token_for("camera"))["may_play"]:
        abort(403)


def _image(data: bytes | None, kind: str) -> Response:
    return Response(data, mimetype=f"image/{kind}") if data else abort(404)


def _cameras() -> Cameras:
    found: Cameras = current_app.config["CAMERAS"]
    return found


@camera.get("/camera")
def set_up() -> str:
    return visitor.tool("camera", **_cameras().choices())


@camera.post("/camera/source")
def choose() -> View:
    _cameras().choose(visitor.posted("source"))
    return {}


@camera.post("/camera/<any(turn, mirror):change>")
def reframe(change: str) -> View:
    request.get_json()  # a form on another site cannot send JSON
    (_cameras().turn if change == "turn" else _cameras().mirror)()
    return {}


@camera.post("/camera/frame")
def reframe_by_a_box() -> View:
    try:
        _cameras().crop(Crop.model_validate(request.get_json()).box)
    except ValidationError:
        abort(400, "That is no part of the picture.")
    return {}


@camera.get("/camera/phone")
def invitation() -> str:
    address = addresses.for_phones(visitor.table().view(None)["chosen_address"])[0]
    return visitor.render("camera_invitation.html", address=address, **_cameras().phone.invitation())


@camera.get("/camera/outlines")
def outlines() -> str:
    table = visitor.table()
    return visitor.render("outlines.html", seen=table.camera(), simulated=bool(table.simulated), **_cameras().state())


@camera.get("/camera/picture.jpg")
def picture() -> Response:
    return _image(visitor.table().picture(), "jpeg")


@camera.get("/camera/crop/<question>.jpg")
def crop(question: str) -> Response:
    return _image(visitor.table().crop(question), "jpeg")


def _simulated() -> Simulated:
    return visitor.table().simulated or abort(404, "There is no simulated table while a camera is in use.")


@camera.get("/simulator")
def simulator() -> str:
    _simulated()
    return visitor.render("simulator.html", code=visitor.table().view(None)["code"])


def _faces(view: View) -> dict[int, str]:
    return dict((view["game"] or {}).get("faces", {}))


@camera.route("/simulator/cards", methods=["GET", "POST"])
def cards() -> Response:
    if request.method == "POST":
        try:
            _simulated().move(**Drop.model_validate(request.get_json()).model_dump())
        except ValidationError:
            abort(400, "That is no place for a card.")
    # Being a host shows no secret. Holding its seat does, as the phone beside the simulated table may.
    token = visitor.joined()
    public = visitor.table().view(None)
    own = visitor.table().view(token) if token else public
    return jsonify(_simulated().view(_faces(own), _faces(public)) | {"is_playing": bool(public["game"])})


@camera.get("/simulator/art/<name>.png")
def art(name: str) -> Response:
    response = _image(_simulated().art(name), "png")
    response.cache_control.max_age = 3600
    return response
