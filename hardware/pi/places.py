"""What is installed where. The files in `files/` spell the same names out."""

from pathlib import Path

CHECKOUT = Path(__file__).parents[2]
FILES = Path(__file__).with_name("files")

USER = "bomb-companion"
DATA = Path("/var/lib/bomb-companion")
PROGRAM = Path("/opt/bomb-companion")
CURRENT = PROGRAM / "current"
RELEASES = PROGRAM / "releases"
UNITS = Path("/etc/systemd/system")
