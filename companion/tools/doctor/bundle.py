"""A ZIP file to send with a call for help. It lists what it holds, so no name, code, game or password gets in."""

import io
import json
import logging
import platform
import re
import traceback
from collections import deque
from importlib import metadata
from pathlib import Path
from zipfile import ZIP_DEFLATED, ZipFile, ZipInfo

from companion.core.records import View
from companion.storage import folder
from companion.storage.settings import Settings
from companion.tools.data_check import stored_files
from hardware import health

VERSION = 1
LAST_LINES = 200


class RecentLog(logging.Handler):
    """An exception's own text may quote a move or a code, so only its kind and its place are kept."""

    def __init__(self) -> None:
        super().__init__(logging.WARNING)
        self.lines: deque[str] = deque(maxlen=LAST_LINES)

    def emit(self, record: logging.LogRecord) -> None:
        self.lines.append(f"{logging.Formatter().formatTime(record)} {record.getMessage()}")
        if record.exc_info and (error := record.exc_info[1]):
            frames = traceback.extract_tb(error.__traceback__)
            self.lines.append(
                " < ".join([type(error).__name__, *(f"{Path(f.filename).name}:{f.lineno}" for f in frames[::-1])])
            )


def _system(data: Path) -> View:
    needs = (re.split(r"[^\w.-]", need)[0] for need in metadata.requires("bomb-companion") or () if "extra" not in need)
    installed = {package.name.lower().replace("_", "-"): package.version for package in metadata.distributions()}
    return {
        "machine": health.pi_model() or platform.machine(),
        "system": platform.platform(),
        "python": platform.python_version(),
        "packages": {name: installed.get(name) for name in ("bomb-companion", *needs)},
        "bytes": {path.name: path.stat().st_size for path in folder.present(data, stored_files())},
    }


def bundle(data: Path, settings: Settings, checks: list[View], log: list[str], picture: bytes | None) -> bytes:
    shown = settings.model_dump() | ({"camera": "a stream"} if settings.camera_is_private else {})
    report = {"version": VERSION, **_system(data), "settings": shown, "checks": checks, "log": log}
    with ZipFile(file := io.BytesIO(), "w") as archive:
        # With no date, since a Pi's may be one that a ZIP file cannot say.
        archive.writestr(ZipInfo("report.json"), json.dumps(report, indent=2, ensure_ascii=False), ZIP_DEFLATED)
        if picture:
            archive.writestr(ZipInfo("picture.jpg"), picture)
    return file.getvalue()
