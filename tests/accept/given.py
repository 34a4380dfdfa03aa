"""What the environment tells the long checks."""

import os
import shlex
from pathlib import Path

from tests.support.server import COMMAND

SHARED = Path(os.environ.get("SHARED", "../shared"))
COMPANION = shlex.split(os.environ.get("COMPANION", "")) or COMMAND
ROOM_SEED = int(os.environ.get("ROOM_SEED", 9200))  # the first of several. Tune on others
