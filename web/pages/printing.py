"""The games' printed sets."""

import io
from collections.abc import Callable, Mapping
from functools import cache

from flask import Blueprint, Response, abort, request

from web.access import visitor

PAPERS = "a4", "letter"


def printing(pdfs: Mapping[str, Callable[[str], bytes]]) -> Blueprint:
    """`pdfs` draw each game's set on a given paper."""
    blueprint = Blueprint("printing", __name__)
    drawn = cache(lambda game, paper: pdfs[game](paper))  # that takes seconds

    @blueprint.get("/print/<game>.pdf")
    def pdf(game: str) -> Response:
        visitor.token_for("tool")
        paper = request.args.get("paper", PAPERS[0]).lower()
        if game not in pdfs:
            abort(404, f"The games with a printed set are {', '.join(pdfs)}.")
        if paper not in PAPERS:
            abort(400, f"The paper can be {' or '.join(PAPERS)}.")
        with visitor.waiting():
            return visitor.download(io.BytesIO(drawn(game, paper)), f"{game}.pdf")

    return blueprint
