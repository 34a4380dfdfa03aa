"""Who is asking, and in which language."""

import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import IO

from flask import Response, abort, current_app, jsonify, make_response, redirect, request, send_file

from errors import RefusalError
from web.access import origin
from web.access.rate_limit import WITHIN_S, RateLimit, TooManyError
from web.protocol import Table
from web.rendering.renderer import LANGUAGES, Renderer

TOKEN_COOKIE = "seat"


def table() -> Table:
    found: Table = current_app.config["TABLE"]
    return found


def language() -> str:
    for wish in request.cookies.get("language"), current_app.config["LANGUAGE"]:
        if wish in LANGUAGES:
            return str(wish)
    wishes = (tag[:2].lower() for tag, _ in request.accept_languages)
    return next((wish for wish in wishes if wish in LANGUAGES), "en")


def renderer() -> Renderer:
    found: Renderer = current_app.config["RENDERER"]
    return found


def render(template: str, **context: object) -> str:
    return renderer()(template, language(), **context)


def wants_a_page() -> bool:
    return "text/html" in request.headers.get("Accept", "")


def refusal(rule: str) -> Response:
    """For a script, with the rule in words."""
    return jsonify(refused=rule, html=render("refusal.html", rule=rule).strip())


def download(file: IO[bytes], name: str) -> Response:
    response = send_file(file, as_attachment=True, download_name=name)
    response.headers["Cache-Control"] = "no-store"
    return response


def posted(name: str) -> object:
    body = request.get_json()
    return body.get(name) if isinstance(body, dict) else None


def guess(text: str, token_for: Callable[[str], str | None]) -> str | None:
    limit: RateLimit = current_app.config["RATE_LIMIT"]
    try:
        return limit.judge(request.remote_addr or "", text, token_for)
    except TooManyError:
        abort(Response(render("join.html", wrong="too_often"), 429, {"Retry-After": str(WITHIN_S)}))


def joined() -> str | None:
    """A token begins with the code, so a made-up cookie is a guess too."""
    token = request.cookies.get(TOKEN_COOKIE)
    return guess(token, lambda _: token if table().admits(token) else None) if token else None


def token_for(page: str) -> str | None:
    """The machine's own browser is the kiosk. Every other device, and every phone page, must have joined."""
    if page != "phone" and origin.is_local():
        return None
    return joined() or abort(redirect("/join") if wants_a_page() else 403)


def require_a_host() -> None:
    if table().is_host(token_for("tool")):
        return
    abort(make_response(tool("hosts_only") if wants_a_page() else refusal("hosts_only"), 403))


@contextmanager
def waiting() -> Iterator[None]:
    """Around a request that has to wait for thinking, or for the disk."""
    free: threading.Semaphore = current_app.config["FREE_TO_WAIT"]
    if not free.acquire(blocking=False):
        abort(503, "The table is busy. Try again in a moment.")
    try:
        yield
    finally:
        free.release()


def tool(template: str, home: str | None = None, **context: object) -> str:
    home = home or ("kiosk" if token_for(template) is None else "phone")
    is_host = table().is_host(token_for(home))
    return render(f"{template}.html", home=home, page=home, is_host=is_host, **context)


def refused(error: RefusalError) -> tuple[str | Response, int]:
    """The one handler of refusals."""
    status = 404 if error.rule == "no_such_game" else 409
    if not wants_a_page():
        return refusal(error.rule), status
    return tool("refused", (request.view_args or {}).get("home"), rule=error.rule), status
