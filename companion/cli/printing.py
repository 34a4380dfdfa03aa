"""The `print` command."""

from pathlib import Path

import click

from companion.cli import output
from companion.cli.options import FILE, data_option, paper_option, require_folder
from companion.games.registry import GAMES


def print_command() -> click.Command:
    pdfs = {name: game.pdf for name, game in GAMES.items() if game.pdf}

    @click.command("print")
    @click.argument("name", metavar="GAME", type=click.Choice(list(pdfs), case_sensitive=False))
    @click.argument("path", metavar="PDF", type=FILE)
    @paper_option
    @data_option
    def print_(name: str, path: Path, paper: str, data: Path) -> None:
        """Write a game's print-and-play cards or tiles as a PDF."""
        require_folder(data)
        output.save_pdf(pdfs[name](data, paper), path)

    return print_
