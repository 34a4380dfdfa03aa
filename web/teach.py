"""The page on which owners show the camera their own deck and dice."""

from flask import Blueprint, Response, abort, request

from web import visit
from web.render import render

teach = Blueprint("teach", __name__, url_prefix="/teach")
teach.before_request(visit.require_a_host)


@teach.get("")
def page() -> str:
    return visit.tool("teach")


@teach.get("/lesson/<lesson>")
def show(lesson: str) -> str:
    return render("lesson.html", visit.language(), **(visit.table().teacher.view(lesson) or abort(404)))


@teach.post("/<any(learn, forget):verb>/<name>")
def change(verb: str, name: str) -> tuple[Response, int]:
    request.get_json()  # a form on another site cannot send JSON
    teacher = visit.table().teacher
    return visit.answer(teacher.learn(name) if verb == "learn" else teacher.forget(name))
