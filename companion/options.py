"""Flags that several commands share, and what they name."""

from contextlib import closing
from pathlib import Path

import click
import platformdirs

from companion.records import InputError
from vision.read.corrections import Memory
from vision.teach.store import TAUGHT_FILE, Taught

FILE = click.Path(path_type=Path)
json_option = click.option("--json", "as_json", is_flag=True, help="Print JSON Lines.")
data_option = click.option(
    "--data",
    type=FILE,
    envvar="COMPANION_DATA",
    default=platformdirs.user_data_path("bomb-companion"),
    help="Games and settings.",
)
own_data_option = click.option("--data", type=FILE, help="A table's data folder, for its files and taught pieces.")
camera_option = click.option(
    "--camera", help="auto, none, simulated, ribbon, a webcam's number or device, a stream URL or a film."
)
paper_option = click.option(
    "--paper", type=click.Choice(["a4", "letter"], case_sensitive=False), default="a4", show_default=True
)


def taught_memory(data: Path | None, box: str | None = None) -> Memory:
    if data and not data.is_dir():
        raise InputError(f"there is no data folder {data}")
    with closing(Taught(data / TAUGHT_FILE if data and (data / TAUGHT_FILE).exists() else None)) as taught:
        return taught.memory_for(box)
