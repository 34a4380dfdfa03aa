"""Asks the lamps and the broker whether they are there, for the doctor. It changes and publishes nothing."""

from concurrent.futures import Future, ThreadPoolExecutor
from typing import Any

from hardware.room import wled
from hardware.room.addresses import MOST_LAMPS, MqttSettings, WledSettings
from hardware.room.mqtt import Connection


def failing(lamps: WledSettings, broker: MqttSettings) -> list[str]:
    """The addresses of those in use that do not answer as they should."""
    with ThreadPoolExecutor(MOST_LAMPS + 1) as pool:
        asked: list[tuple[str, Future[Any]]] = [(at, pool.submit(wled.read, at)) for at in lamps.addresses if lamps.on]
        if broker.is_in_use:
            asked.append((broker.address, pool.submit(lambda: Connection(broker).close())))
    return [address for address, answer in asked if answer.exception()]
