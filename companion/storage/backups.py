"""The ZIP file of a backup, and the folder of those that the table makes by itself. See docs/develop/formats.md."""

import errno
import os
import shutil
import zlib
from contextlib import suppress
from pathlib import Path
from typing import IO
from zipfile import ZIP_DEFLATED, BadZipFile, ZipFile, ZipInfo

from pydantic import BaseModel

from errors import InputError

LABEL, VERSION = "backup.json", 1
LARGEST = 2 * 1024**3  # unpacked
AUTOMATIC = "backups"
BROKEN = BadZipFile, zlib.error, EOFError, LookupError, ValueError, RuntimeError


class Label(BaseModel):
    version: int
    files: list[str] = []
    games: int | None = None  # finished ones
    latest: str | None = None  # when the last of them began


def pack(paths: list[Path], file: IO[bytes], games: int, latest: str | None) -> None:
    label = Label(version=VERSION, files=[path.name for path in paths], games=games, latest=latest)
    # A Pi with no network may think that it is 1970, which a ZIP file cannot say.
    with ZipFile(file, "w", ZIP_DEFLATED, compresslevel=3, strict_timestamps=False) as archive:
        archive.writestr(ZipInfo(LABEL), label.model_dump_json())
        for path in paths:
            archive.write(path, path.name)


def _label(archive: ZipFile) -> Label:
    with archive.open(LABEL) as file:
        return Label.model_validate_json(file.read(10_000))


def unpack(path: Path, names: list[str], into: Path) -> None:
    """Only files of those names, so that none can land elsewhere."""
    with path.open("rb") as source:
        try:
            with ZipFile(source) as archive:
                if sum(member.file_size for member in archive.infolist()) > LARGEST:
                    raise InputError(f"{path} holds more than {LARGEST >> 30} GB")
                if (label := _label(archive)).version > VERSION:
                    raise InputError(
                        f"{path} is from a newer Bomb Companion (format {label.version}); upgrade this one"
                    )
                if archive.testzip():
                    raise BadZipFile
                for name in set(names) & {*archive.namelist(), *label.files}:
                    _extract(archive, name, into / name)
        except (*BROKEN, OSError) as error:
            if getattr(error, "errno", None) in (errno.ENOSPC, errno.EFBIG):
                raise
            raise InputError(f"{path} is not a whole backup of Bomb Companion") from None


def _extract(archive: ZipFile, name: str, path: Path) -> None:
    path.touch(0o600)
    with archive.open(name) as packed, path.open("wb") as file:
        shutil.copyfileobj(packed, file)
        file.flush()
        os.fsync(file.fileno())


def automatic(data: Path) -> list[Path]:
    """The newest first. They are numbered, since the clock may be wrong."""
    paths = (path for path in (data / AUTOMATIC).glob("*.zip") if path.stem.isdecimal())
    return sorted(paths, key=lambda path: -int(path.stem))


def labels(data: Path) -> dict[Path, Label]:
    """Of the automatic ones that have one."""
    found = {}
    for path in automatic(data):
        with suppress(*BROKEN, OSError), ZipFile(path) as archive:
            found[path] = _label(archive)
    return found
