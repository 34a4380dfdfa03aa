"""The page on which a host mixes missions of their own."""

from flask import Blueprint, request
from pydantic import ValidationError

from companion.core.records import View
from companion.games.bomb_busters.files.missions import MIXED_FROM, MOST_MIXES, Numbered, save_mixes
from companion.games.bomb_busters.lobby import BombBustersLobby
from companion.games.bomb_busters.rules import mixing
from companion.games.bomb_busters.rules.listed import HIGHEST_NUMBER, Listed
from companion.games.bomb_busters.rules.missions import Mission
from companion.games.declaration import TableAccess
from errors import RefusalError, require
from web.access import visitor


def _posted() -> Mission:
    try:
        mission = Mission.model_validate(request.get_json())
    except ValidationError:
        raise RefusalError("not_understood") from None
    require({*mission.mechanisms} <= mixing.MECHANISMS.keys(), "not_understood")
    texts = {
        part: " ".join("".join(filter(str.isprintable, getattr(mission, part))).split()) for part in ("name", "note")
    }
    return mission.model_copy(update=texts)


def routes(table: TableAccess) -> Blueprint:
    blueprint = Blueprint("bomb-busters", __name__, url_prefix="/bomb-busters")
    blueprint.before_request(visitor.require_a_host)
    lobby = table.game.lobby
    assert isinstance(lobby, BombBustersLobby)

    def keep(mixes: Numbered) -> View:
        try:
            if table.data:
                save_mixes(table.data, mixes)
        except OSError:
            raise RefusalError("cannot_store") from None
        lobby.mixes = mixes
        return {}

    @blueprint.get("/mixes")
    def page() -> str:
        mix = lobby.mixes.get(number := request.args.get("edit", 0, int))
        mixes = {number: listed.model_dump() for number, listed in lobby.mixes.items()}
        kinds = [(name, *mixing.kind_of(name)) for name in mixing.MECHANISMS]
        return visitor.tool(
            "bomb-busters/mixes",
            mixes=mixes,
            number=number if mix else 0,
            mix=(mix or Mission()).model_dump(),
            kinds=kinds,
        )

    @blueprint.post("/mixes/<int:number>")
    def save(number: int) -> View | tuple[View, int]:
        """0 is a new one."""
        mission = _posted()
        require(mission.name, "name_the_mix")
        if misfit := next(mixing.misfits(mixing.fitted(mission)), None):
            kinds = {part: name and mixing.kind_of(name) for part, name in misfit if part in ("mechanism", "other")}
            return {"html": visitor.render("bomb-busters/misfit.html", **dict(misfit) | kinds)}, 409
        require(number in lobby.mixes or len(lobby.mixes) < MOST_MIXES, "too_many_mixes")
        free = (n for n in range(MIXED_FROM + 1, MIXED_FROM + HIGHEST_NUMBER) if n not in lobby.mixes)
        number = number if number in lobby.mixes else next(free)
        return keep(lobby.mixes | {number: Listed(**dict(mission), number=number - MIXED_FROM)})

    @blueprint.post("/mixes/<int:number>/delete")
    def delete(number: int) -> View:
        return keep({other: mix for other, mix in lobby.mixes.items() if other != number})

    return blueprint
