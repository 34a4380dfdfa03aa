"""What the environment tells the long checks, and the mark of a goal that is not met."""

import os
import shlex
from pathlib import Path

import pytest

from tests.support.server import COMMAND

SHARED = Path(os.environ.get("SHARED", "../shared"))
COMPANION = shlex.split(os.environ.get("COMPANION", "")) or COMMAND
ROOM_SEED = int(os.environ.get("ROOM_SEED", 9300))  # the first of several. Tune on others


def unmet(reason):
    """Such a check fails once the goal is met, so that the docs are mended. Another one holds today's figure."""
    return pytest.mark.xfail(strict=True, raises=AssertionError, reason=reason)
