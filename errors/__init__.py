"""Every error that the program can explain. Any other exception is a bug.

The command line prints one in `companion.cli.main`, and the pages put a refusal into words in `web.app`.
"""

from pathlib import Path


class CompanionError(Exception):
    """Its message is one line for the table's owner."""


class InputError(CompanionError):
    """A file, flag or setting that cannot be used."""


class DamagedError(InputError):
    """A database that cannot be read. The table can go on with a backup of it, or with a new one."""

    def __init__(self, path: Path | None, cause: object) -> None:
        first_line = str(cause).partition("\n")[0]
        super().__init__(f"{path} is damaged ({first_line})")
        self.path = path


class UnreadableError(CompanionError):
    """A photo, film or camera that gives no picture."""


class RefusalError(CompanionError):
    """A move or a request that changes nothing. `rule` names why, and the pages put it in words."""

    def __init__(self, rule: str) -> None:
        super().__init__(rule)
        self.rule = rule


def require(holds: object, rule: str) -> None:
    if not holds:
        raise RefusalError(rule)
