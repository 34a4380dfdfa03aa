"""“That was misread”: the tap that saves the last seconds, and the page from which a host fetches them."""

from flask import Blueprint, Response, request

from web.access import visitor
from web.protocol import View

misreads = Blueprint("misreads", __name__)


@misreads.post("/<any(kiosk, phone):page>/misread")
def save(page: str) -> View:
    token = visitor.token_for(page)
    request.get_json()  # a form on another site cannot send JSON
    with visitor.waiting():
        visitor.table().save_a_misread(token)
    return {}


@misreads.get("/misreads")
def listed() -> str:
    visitor.require_a_host()
    return visitor.tool("misreads", misreads=visitor.table().misreads())


@misreads.get("/misreads/<int:number>.zip")
def download(number: int) -> Response:
    visitor.require_a_host()
    with visitor.waiting():
        return visitor.download(visitor.table().misread(number), f"misread-{number}.zip")


@misreads.post("/misreads/<int:number>/delete")
def delete(number: int) -> View:
    visitor.require_a_host()
    request.get_json()
    visitor.table().delete_a_misread(number)
    return {}
