"""The Pi's own Wi-Fi, for when no known network is near.

Nothing here takes a connection up or down, since the installer may be running over it.
"""

import json
import re
from pathlib import Path

from hardware.pi.choices import Choices
from hardware.pi.machine import InstallError, Machine
from hardware.pi.places import DATA, FILES, PROGRAM, UNITS, USER

UNIT = "bomb-companion-hotspot.service"
FALLBACK = PROGRAM / "fall-back-to-hotspot"
PROFILE = Path("/etc/NetworkManager/system-connections/bomb-companion.nmconnection")
FOR_THE_KIOSK = DATA / "wifi.toml"
PACKAGES = "dnsmasq-base", "wpasupplicant"


def check(machine: Machine, country: str | None) -> None:
    # Installing NetworkManager could take the network from whatever runs it now.
    if not machine.has("nmcli"):
        raise InstallError("the hotspot needs NetworkManager, which this system lacks; use --no-hotspot")
    if machine.has("raspi-config") and not country:
        known = machine.ask("raspi-config", "nonint", "get_wifi_country")
        if not re.fullmatch("[A-Z]{2}", known):
            raise InstallError("Wi-Fi stays off until it has a country; add yours, such as --country DE")


def check_country(machine: Machine, country: str) -> None:
    if not machine.has("raspi-config"):
        raise InstallError("--country needs raspi-config, which this system lacks")
    countries = machine.read("/usr/share/zoneinfo/iso3166.tab")
    if countries and f"\n{country}\t" not in countries:
        raise InstallError(f"there is no country {country}; give its ISO code, such as DE, GB or US")


def set_country(machine: Machine, country: str) -> None:
    machine.run("raspi-config", "nonint", "do_wifi_country", country)


def profile(choices: Choices) -> str:
    # As a list of bytes, no character in the name can mean anything else.
    ssid = "".join(f"{byte};" for byte in choices.hotspot_name.encode())
    psk = choices.hotspot_password.replace("\\", "\\\\")
    return (FILES / PROFILE.name).read_text("utf-8").format(ssid=ssid, psk=psk)


def for_the_kiosk(choices: Choices) -> str:
    # Printable text is quoted alike in JSON and TOML.
    name, password = (json.dumps(text, ensure_ascii=False) for text in (choices.hotspot_name, choices.hotspot_password))
    return f"version = 1\nname = {name}\npassword = {password}\n"


def install(machine: Machine, choices: Choices) -> None:
    machine.copy(FALLBACK)
    machine.write(PROFILE, profile(choices), 0o600)
    machine.write(FOR_THE_KIOSK, for_the_kiosk(choices), 0o600, owner=USER)
    machine.copy(UNITS / UNIT)
    machine.start(UNIT)


def remove(machine: Machine) -> None:
    """NetworkManager is not told, so a hotspot that is up lasts until the Pi restarts."""
    machine.remove_unit(UNIT)
    if machine.at(FALLBACK).exists():  # otherwise a wifi.toml is the owner's own
        machine.remove(FOR_THE_KIOSK, PROFILE, FALLBACK)
