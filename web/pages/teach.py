"""The page on which owners show the camera their own deck and dice."""

from flask import Blueprint, abort, request

from web.access import visitor
from web.protocol import View

teach = Blueprint("teach", __name__, url_prefix="/teach")
teach.before_request(visitor.require_a_host)


@teach.get("")
def page() -> str:
    return visitor.tool("teach")


@teach.get("/lesson/<lesson>")
def show(lesson: str) -> str:
    return visitor.render("lesson.html", **(visitor.table().teacher.view(lesson) or abort(404)))


@teach.post("/<any(learn, forget):verb>/<name>")
def change(verb: str, name: str) -> View:
    request.get_json()  # a form on another site cannot send JSON
    teacher = visitor.table().teacher
    if verb == "learn":
        teacher.learn(name)
    else:
        teacher.forget(name)
    return {}
