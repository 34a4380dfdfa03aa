"""Installing and uninstalling, in order. Whatever needs the network comes before whatever touches a running table."""

from hardware.pi import hostname, hotspot, radio, release, screen, service
from hardware.pi.choices import Choices, remember
from hardware.pi.listening import table_port
from hardware.pi.machine import InstallError, Machine
from hardware.pi.places import DATA


def _check(machine: Machine, choices: Choices, country: str | None) -> None:
    if not (machine.has("apt-get") and machine.has("systemctl")):
        raise InstallError("this needs Raspberry Pi OS, or Debian with systemd; elsewhere, use `make run`")
    # Not the kernel's word: the 32-bit system boots a 64-bit kernel too.
    if (architecture := machine.ask("dpkg", "--print-architecture")) not in ("arm64", "amd64"):
        raise InstallError(f"this system is {architecture}; write the 64-bit Raspberry Pi OS to the card")
    if country:
        hotspot.check_country(machine, country)
    if choices.hotspot:
        hotspot.check(machine, country)


def install(machine: Machine, choices: Choices, name: str | None, country: str | None) -> list[str]:
    """Returns what the owner should know."""
    _check(machine, choices, country)

    print("Packages and the program (the first time, this takes some minutes)")
    wanted = (screen.packages(machine) if choices.kiosk else []) + list(hotspot.PACKAGES if choices.hotspot else ())
    machine.get_packages([*service.packages(machine), *hostname.PACKAGES, *wanted])
    version = release.build(machine)

    print("The table's user and its rights")
    service.prepare(machine)
    remember(machine, choices)

    print("The network")
    hostname.announce(machine, name)
    radio.install(machine)
    if country:
        hotspot.set_country(machine, country)
    if choices.hotspot:
        hotspot.install(machine, choices)
    else:
        hotspot.remove(machine)

    print("The table and its screen")
    trouble = service.switch_to(machine, version)
    if choices.kiosk:
        screen.install(machine)
    else:
        screen.remove(machine)
    if trouble:
        raise InstallError(f"all is installed, but the table cannot start: {trouble}")
    return _news(machine, choices)


def _news(machine: Machine, choices: Choices) -> list[str]:
    host = f"{hostname.current(machine)}.local"
    port = machine.is_booted and table_port()
    news = [f"The table is at http://{host}:{port}/" if port else f"The table starts at the next boot, as {host}."]
    if choices.kiosk and screen.has_desktop(machine):
        news.append("The kiosk opens with the desktop: restart the Pi, or choose Bomb Companion in its Games menu.")
    if not choices.kiosk:
        news.append(f"The join code is in `sudo journalctl -u {service.UNIT}`.")
    if choices.hotspot:
        news.append(
            f'After a minute without Wi-Fi, the Pi opens its own: "{choices.hotspot_name}", '
            f"with the password {choices.hotspot_password}"
        )
    return [*news, f"Games and settings are in {DATA}. `sudo companion doctor` checks the camera and the rest."]


def uninstall(machine: Machine) -> list[str]:
    print("Uninstalling")
    screen.remove(machine)
    hotspot.remove(machine)
    radio.remove(machine)
    service.remove(machine)
    kept = f" The saved games stay in {DATA}, where a new install finds them." if machine.at(DATA).exists() else ""
    return [f"Bomb Companion is uninstalled.{kept}"]
