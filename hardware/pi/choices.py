"""What the owner chose, remembered for the next upgrade. The system itself remembers its name and country."""

import json
import secrets
from dataclasses import asdict, dataclass, field

from hardware.pi.machine import InstallError, Machine
from hardware.pi.places import PROGRAM

FILE = PROGRAM / "choices.json"
UNMISTAKABLE = "abcdefghjkmnpqrstuvwxyz23456789"


def _password() -> str:
    return "".join(secrets.choice(UNMISTAKABLE) for _ in range(12))


@dataclass(frozen=True)
class Choices:
    kiosk: bool = True
    hotspot: bool = False
    hotspot_name: str = "Bomb Companion"
    hotspot_password: str = field(default_factory=_password)


def remembered(machine: Machine) -> Choices:
    try:
        saved = json.loads(machine.read(FILE) or "{}")
        choices = {name: saved.get(name, default) for name, default in asdict(Choices()).items()}
        if all(type(choices[name]) is type(default) for name, default in asdict(Choices()).items()):
            return Choices(**choices)
    except (ValueError, AttributeError):
        pass
    raise InstallError(f"{FILE} is damaged; delete it, and give your choices again")


def remember(machine: Machine, choices: Choices) -> None:
    machine.write(FILE, json.dumps(asdict(choices), indent=2) + "\n", 0o600)
