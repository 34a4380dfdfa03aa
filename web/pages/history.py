"""Past games: the list and its records, the export, and each game's debrief and replay."""

from flask import Blueprint, Response, redirect, request
from flask.typing import ResponseReturnValue

from web.access import visitor
from web.protocol import View

LARGEST_ID = 2**53

PAGES = "/<any(kiosk, phone):home>/history"  # a laptop shows both, so the address must tell them apart

history = Blueprint("history", __name__)


@history.before_request
def _joined_only() -> None:
    visitor.token_for((request.view_args or {}).get("home", "export"))


def _choice() -> tuple[str | None, str | None]:
    return request.args.get("game") or None, request.args.get("player") or None


def _number(name: str) -> int:
    return max(0, min(request.args.get(name, 0, type=int), LARGEST_ID))


@history.get(PAGES)
def games(home: str) -> ResponseReturnValue:
    game, player = _choice()
    page = visitor.table().history.page(game, player, _number("before") or None)
    return visitor.tool("history/games", home, chosen={"game": game, "player": player}, **page)


@history.get(f"{PAGES}/evening")
def evening(home: str) -> ResponseReturnValue:
    return visitor.tool("history/evening", home, **visitor.table().history.evening())


@history.get("/history/games.<any(json, csv):kind>")
def export(kind: str) -> ResponseReturnValue:
    with visitor.waiting():
        file = visitor.table().history.export(*_choice(), as_csv=kind == "csv")
    return Response(
        file,
        mimetype="text/csv" if kind == "csv" else "application/json",
        headers={"Content-Disposition": f"attachment; filename=bomb-companion-games.{kind}"},
    )


def _looking_back(page: str, home: str, view: View) -> ResponseReturnValue:
    return visitor.tool(page, home, me=None, turn=0, advice=None, notices=(), **view)


@history.get(f"{PAGES}/<int(max={LARGEST_ID}):game>")
def debrief(home: str, game: int) -> ResponseReturnValue:
    with visitor.waiting():
        view = visitor.table().history.debrief(game)
    if not view["has_debrief"]:
        return redirect(f"/{home}/history/{game}/replay")
    return _looking_back("history/debrief", home, view)


@history.get(f"{PAGES}/<int(max={LARGEST_ID}):game>/replay")
def replay(home: str, game: int) -> ResponseReturnValue:
    return _looking_back("history/replay", home, visitor.table().history.replay(game, _number("step")))
