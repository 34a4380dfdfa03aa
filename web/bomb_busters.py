"""The log of missions."""

from flask import Blueprint

from web import visit

bomb_busters = Blueprint("bomb_busters", __name__, url_prefix="/bomb-busters")


@bomb_busters.get("/log")
def log() -> str:
    visit.token_for("log")
    return visit.tool("bomb-busters/log", log=visit.table().log("bomb-busters"))
