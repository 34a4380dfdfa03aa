"""WLED's JSON API, as far as it is needed: https://kno.wled.ge/interfaces/json-api/"""

from collections.abc import Sequence
from http import HTTPStatus
from typing import Annotated, Any

import urllib3
from pydantic import BaseModel, Field, ValidationError

from hardware.room.addresses import LAMP_PORTS, endpoint
from hardware.room.lighting import Look
from hardware.room.receiver import ANSWER_S, ReceiverError, cause_of

SOLID = 0  # the effect
LARGEST_ANSWER = 64 * 1024
RETURN_S = 1.5  # that the fade to a lamp's own look takes


class Segment(BaseModel):
    id: int = 0  # the oldest versions have only one
    fx: int
    col: Annotated[list[list[int]], Field(min_length=3)]


class State(BaseModel):
    """The parts that the table changes. Brightness, palettes and the rest stay the owner's."""

    on: bool
    ps: int = -1  # the preset
    pl: int = -1  # the playlist
    seg: Annotated[list[Segment], Field(min_length=1)]

    @property
    def is_painted(self) -> bool:
        """The table gives all three colours one value. A restart, a preset or a colour wheel undoes that."""
        return any(s.fx == SOLID and any(s.col[0]) and s.col[0] == s.col[1] == s.col[2] for s in self.seg)


def _request(address: str, change: dict[str, Any] | None = None) -> bytes:
    place = endpoint(address, LAMP_PORTS)
    try:
        # Without retries it follows no redirect, so nothing goes to an address that no host has entered.
        with urllib3.HTTPConnectionPool(place.host, place.port, timeout=ANSWER_S, retries=False) as pool:
            method = "POST" if change else "GET"
            with pool.request(method, "/json/state", json=change, redirect=False, preload_content=False) as answer:
                body = answer.read(LARGEST_ANSWER)
    except urllib3.exceptions.HTTPError as error:
        raise ReceiverError(cause_of(error)) from None
    if answer.status != HTTPStatus.OK:
        raise ReceiverError("busy" if answer.status == HTTPStatus.SERVICE_UNAVAILABLE else "not_wled")
    return body


def read(address: str) -> State:
    try:
        return State.model_validate_json(_request(address))
    except ValidationError:
        raise ReceiverError("not_wled") from None


def _change(address: str, fade_s: float, change: dict[str, Any]) -> None:
    """`tt` and `nn` hold for this request alone. `nn` keeps it from other lamps that are synced to this one."""
    _request(address, change | {"tt": round(10 * fade_s), "udpn": {"nn": True}})


def paint(address: str, segments: Sequence[Segment], look: Look, switch_on: bool) -> None:
    painted = [{"id": segment.id, "fx": SOLID, "col": [look.colour] * 3} for segment in segments]
    _change(address, look.fade_s, {"seg": painted} | ({"on": True} if switch_on else {}))


def restore(address: str, own: State, is_on: bool) -> None:
    """A lamp that someone has switched off meanwhile stays off."""
    change: dict[str, Any] = {"on": own.on and is_on, "seg": [segment.model_dump() for segment in own.seg]}
    if own.pl > 0 and change["on"]:
        change["ps"] = own.pl  # a playlist is started as a preset is
    elif own.ps > 0:
        change["pd"] = own.ps  # names the preset that it shows, without loading it
    _change(address, RETURN_S, change)
