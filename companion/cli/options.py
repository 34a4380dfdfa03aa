"""Flags that several commands share, and what they name."""

import os
from pathlib import Path

import click
import platformdirs
from click.core import ParameterSource

from errors import InputError

FILE = click.Path(path_type=Path)
json_option = click.option("--json", "as_json", is_flag=True, help="Print JSON Lines.")
data_option = click.option(
    "--data",
    type=FILE,
    envvar="COMPANION_DATA",
    default=platformdirs.user_data_path("bomb-companion", appauthor=False),
    help="Games and settings.",
)
own_data_option = click.option("--data", type=FILE, help="A table's data folder, for its files and taught pieces.")
camera_option = click.option(
    "--camera", help="auto, none, simulated, ribbon, a webcam's number or device, a stream URL or a film."
)
paper_option = click.option(
    "--paper", type=click.Choice(["a4", "letter"], case_sensitive=False), default="a4", show_default=True
)


def require_folder(data: Path | None) -> None:
    """A mistyped --data must not quietly give the shipped files. The default folder need not be there yet."""
    is_named = click.get_current_context().get_parameter_source("data") == ParameterSource.COMMANDLINE
    if is_named and data and not os.path.isdir(data):  # noqa: PTH112 (pathlib raises on a name that is too long)
        raise InputError(f"there is no data folder {data}")
