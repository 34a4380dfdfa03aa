"""The `companion` command, and the one place that prints its errors."""

import logging
import sys

import click

from companion.cli import camera, doctor, serve
from companion.cli.hardware import hardware
from companion.cli.printing import print_command
from companion.cli.simulate import simulate_command
from companion.cli.watch import watch_command
from errors import CompanionError


def commands() -> click.Group:
    @click.group(context_settings={"help_option_names": ["-h", "--help"]})
    @click.version_option(package_name="bomb-companion")
    def companion() -> None:
        """A referee for bomb games played with real cards."""

    for command in (
        *(serve.serve, serve.record, serve.allow),
        *(camera.see, camera.rolls, camera.follow, camera.replay, camera.bench),
        *(watch_command(), simulate_command(), print_command()),
        *(doctor.doctor, doctor.back_up, doctor.restore, hardware),
    ):
        companion.add_command(command)
    return companion


def main() -> None:
    logging.basicConfig(format="%(message)s")
    logging.getLogger("companion").setLevel(logging.INFO)
    try:
        commands()(standalone_mode=False)
    except click.exceptions.NoArgsIsHelpError as error:
        error.show()
        sys.exit(2)
    except click.ClickException as error:
        click.echo(f"companion: {' '.join(error.format_message().split())}", err=True)
        sys.exit(2)
    except CompanionError as error:
        sys.exit(f"companion: {error}")
    except click.Abort:
        sys.exit(130)
