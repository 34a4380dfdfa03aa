"""Where the lamps and the broker are, however a host has typed or pasted that."""

import ipaddress
import re
from dataclasses import dataclass
from typing import Annotated
from urllib.parse import urlsplit

from pydantic import AfterValidator, BaseModel, ConfigDict, Field, ValidationInfo, field_validator

MOST_LAMPS = 8
LONGEST_ADDRESS, LONGEST_LOGIN = 200, 200
LAMP_PORTS = {"http": 80}  # by scheme. The first needs no mention
BROKER_PORTS = {"mqtt": 1883, "mqtts": 8883}
NAME = r"([a-z0-9_-]{1,63}\.)*[a-z0-9_-]{1,63}\.?"


@dataclass(frozen=True)
class Endpoint:
    scheme: str
    host: str
    port: int


def endpoint(address: str, ports: dict[str, int]) -> Endpoint:
    """A path is dropped, since an address is often copied from a browser."""
    text = address.strip().lower()
    parts = urlsplit(text if "://" in text else f"{next(iter(ports))}://{text}")
    host = parts.hostname or ""
    if len(text) > LONGEST_ADDRESS or "@" in text or parts.scheme not in ports or parts.port == 0:
        raise ValueError
    if ":" in host or re.fullmatch(r"[\d.]+", host):  # or the system would take "192.168.1" for another address
        ipaddress.ip_address(host)
    elif not re.fullmatch(NAME, host):
        raise ValueError
    return Endpoint(parts.scheme, host, parts.port or ports[parts.scheme])


def _shortest(address: str, ports: dict[str, int]) -> str:
    try:
        place = endpoint(address, ports)
    except ValueError:  # whose own words may quote a password
        schemes = " or ".join(f"{scheme}://" for scheme in ports)
        raise ValueError(f"write a name or an IP address, perhaps with {schemes} and a :port, and no login") from None
    scheme = "" if place.scheme == next(iter(ports)) else f"{place.scheme}://"
    host = f"[{place.host}]" if ":" in place.host else place.host
    port = "" if place.port == ports[place.scheme] else f":{place.port}"
    return scheme + host + port


def _of_a_broker(address: str) -> str:
    return address.strip() and _shortest(address, BROKER_PORTS)


def _of_lamps(addresses: tuple[str, ...]) -> tuple[str, ...]:
    return tuple(dict.fromkeys(_shortest(address, LAMP_PORTS) for address in addresses))


def _login(text: str) -> str:
    if len(text) > LONGEST_LOGIN or not text.strip().isprintable():
        raise ValueError(f"write at most {LONGEST_LOGIN} characters that can be seen")
    return text.strip()


def _topic(text: str) -> str:
    """It is also the device's id in Home Assistant, which takes no other characters."""
    if not re.fullmatch(r"[A-Za-z0-9_-]{1,40}", text.strip()):
        raise ValueError("write 1 to 40 letters, digits, - or _")
    return text.strip()


class WledSettings(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True)

    on: bool = True
    addresses: Annotated[tuple[str, ...], Field(max_length=MOST_LAMPS), AfterValidator(_of_lamps)] = ()

    @property
    def is_in_use(self) -> bool:
        return self.on and bool(self.addresses)


class MqttSettings(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True, hide_input_in_errors=True)

    on: bool = True
    address: Annotated[str, AfterValidator(_of_a_broker)] = ""
    user: Annotated[str, AfterValidator(_login)] = ""
    password: Annotated[str, AfterValidator(_login), Field(repr=False)] = ""
    topic: Annotated[str, AfterValidator(_topic)] = "bomb-companion"

    @field_validator("password")
    @classmethod
    def _needs_a_user(cls, password: str, earlier: ValidationInfo) -> str:
        if password and not earlier.data.get("user"):
            raise ValueError("a password needs a user")
        return password

    @property
    def is_in_use(self) -> bool:
        return self.on and bool(self.address)
