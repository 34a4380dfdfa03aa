"""The expected win rate, for the editor of a level."""

from flask import Blueprint, request

from companion.core.records import View
from companion.games.declaration import TableAccess
from companion.games.defuse.extras.forecast import Forecast
from web.access import visitor


def routes(table: TableAccess) -> Blueprint:
    blueprint = Blueprint("defuse", __name__, url_prefix="/defuse")
    rates_of = Forecast(table.game, table.think)

    @blueprint.post("/forecast/<int(min=1, max=20):batches>")
    def forecast(batches: int) -> View:
        visitor.token_for("forecast")
        with visitor.waiting():
            rates = rates_of(request.get_json(), table.players(), batches)
        return {"html": visitor.render("defuse/forecast.html", **rates), "more": rates["more"]}

    return blueprint
