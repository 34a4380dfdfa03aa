"""The boards that the owner has flashed or confirmed as the prop, in `boards.toml` in the data folder."""

import json
from pathlib import Path

from companion.core.records import Record
from companion.storage import folder, toml_file
from errors import InputError

BOARDS_FILE = "boards.toml"
MOST_BOARDS = 16


class Boards(Record):
    version: toml_file.Version = 1
    boards: tuple[str, ...] = ()


def load_boards(data: Path) -> tuple[str, ...]:
    path = toml_file.own(data, BOARDS_FILE)
    return toml_file.load(path, Boards).boards if path else ()


def remember_board(data: Path, board: str) -> None:
    boards = [*(other for other in load_boards(data) if other != board), board][-MOST_BOARDS:]
    try:
        data.mkdir(0o700, parents=True, exist_ok=True)
        with folder.new_file(toml_file.own(data, BOARDS_FILE) or data / BOARDS_FILE, replacing=True) as file:
            file.write(f"version = 1\nboards = {json.dumps(boards, indent=4, ensure_ascii=False)}\n".encode())
    except OSError as error:
        raise InputError(f"cannot write {data / BOARDS_FILE}: {error.strerror}") from None
