"""The machine's own addresses, and which of them phones can reach."""

import ipaddress
import re
from collections.abc import Iterator

import ifaddr

# As Linux, macOS and Windows name the adapters of containers, virtual machines and VPNs; and those of a Wi-Fi.
VIRTUAL = (
    r"(?i)^(docker|br-|bridge|veth|virbr|lx[cd]|podman|cni|u?tun|tap|wg|zt|feth|ppp|ipsec|awdl|llw|ham|vnic)"
    r"|vmnet|vmware|vbox|virtual|hyper-v|tailscale|zerotier|wireguard|wintun|vpn|nordlynx|hamachi|anyconnect|bluetooth"
)
WIRELESS = r"(?i)^(wl|en0$)|wi-?fi|wireless|wlan|802\.11"
SHARED = ipaddress.ip_network("100.64.0.0/10")  # which Tailscale and other VPNs use


def _ranked() -> Iterator[tuple[tuple[bool, ...], str]]:
    for adapter in ifaddr.get_adapters():
        for text in (ip.ip for ip in adapter.ips if isinstance(ip.ip, str)):
            address = ipaddress.ip_address(text)
            is_virtual = bool(re.search(VIRTUAL, adapter.nice_name)) or address in SHARED
            is_wired = not re.search(WIRELESS, adapter.nice_name)
            yield (address.is_loopback, address.is_link_local, is_virtual, is_wired), text


def own() -> list[str]:
    """The likeliest for phones first. Read each time, because Wi-Fi comes and goes."""
    return [address for _, address in sorted(_ranked(), key=lambda ranked: ranked[0])]


def reachable() -> list[str]:
    return [address for address in own() if not address.startswith(("127.", "169.254."))]


def for_phones(chosen: str | None) -> list[str]:
    """A host's choice first, for as long as the machine has that address. There is always one."""
    return sorted(reachable(), key=lambda address: address != chosen) or own()[:1] or ["127.0.0.1"]
