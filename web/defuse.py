"""The expected win rate, for the editor of a level."""

from flask import Blueprint, Response, request

from web import visit
from web.render import render

defuse = Blueprint("defuse", __name__, url_prefix="/defuse")


@defuse.post("/forecast/<int(min=1, max=20):batches>")
def forecast(batches: int) -> dict[str, object] | tuple[Response, int]:
    visit.token_for("forecast")
    with visit.waiting():
        rates = visit.table().forecast(request.get_json(), batches)
    if isinstance(rates, str):
        return visit.answer(rates)
    return {"html": render("defuse/forecast.html", visit.language(), **rates), "more": rates["more"]}
