"""The Flask application."""

import mimetypes
import secrets
import threading
from collections.abc import Mapping, Sequence
from pathlib import Path

from flask import Blueprint, Flask

from errors import RefusalError
from web.access import origin, visitor
from web.access.rate_limit import RateLimit
from web.pages.camera import camera
from web.pages.doctor import doctor
from web.pages.filming import filming
from web.pages.hardware_test import hardware_test
from web.pages.history import history
from web.pages.join import joining
from web.pages.misreads import misreads
from web.pages.screens import front, screens
from web.pages.teach import teach
from web.protocol import Cameras, Doctor, PhoneCamera, Table, View
from web.rendering.renderer import renderer_for
from web.rendering.screen_cache import ScreenCache
from web.server import LARGEST_BODY, MOST_STREAMS, MOST_WAITING


def _bare_app(games: Mapping[str, Path], hosts: Sequence[str], language: str) -> Flask:
    # Windows' registry may call these plain text, which a browser would not run.
    mimetypes.add_type("text/javascript", ".js")
    mimetypes.add_type("text/css", ".css")
    app = Flask(__name__)
    app.config.update(LANGUAGE=language, RENDERER=renderer_for(games), MAX_CONTENT_LENGTH=LARGEST_BODY)
    app.before_request(lambda: origin.check_request(hosts))
    app.after_request(origin.add_headers)
    app.register_error_handler(RecursionError, lambda _: ("That JSON is nested too deeply.", 400))
    for name, folder in games.items():
        app.register_blueprint(Blueprint(f"static_{name}", __name__, folder / "static", f"/static/{name}"))
    return app


def create_camera_app(phone: PhoneCamera, games: Mapping[str, Path], hosts: Sequence[str], language: str) -> Flask:
    """It has none of the table's pages."""
    app = _bare_app(games, hosts, language)
    app.config.update(PHONE_CAMERA=phone)
    app.register_error_handler(RefusalError, lambda error: (visitor.refusal(error.rule), 409))
    app.register_blueprint(filming)
    return app


def create_app(
    table: Table,
    diagnostics: Doctor,
    cameras: Cameras,
    games: Mapping[str, Path],
    hosts: Sequence[str] = (),
    language: str = "auto",
    wifi: View | None = None,
) -> Flask:
    """`games` has each one's folder of pages."""
    app = _bare_app(games, hosts, language)
    app.config.update(
        TABLE=table,
        DOCTOR=diagnostics,
        CAMERAS=cameras,
        WIFI=wifi,
        RATE_LIMIT=RateLimit(),
        SCREENS=ScreenCache(),
        FREE_STREAMS=threading.Semaphore(MOST_STREAMS),
        FREE_TO_WAIT=threading.Semaphore(MOST_WAITING),
        STARTED=secrets.token_hex(8),
    )
    app.register_error_handler(RefusalError, visitor.refused)
    for blueprint in joining, front, screens, camera, misreads, teach, history, hardware_test, doctor:
        app.register_blueprint(blueprint)
    return app
