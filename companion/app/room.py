"""Hands what is public at the table to the room's lamps and broker, and lets a host choose those."""

import re
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path

from pydantic import ValidationError

from companion.core.match import Match
from companion.core.records import View
from companion.storage.room import Loans, RoomSettings, load_room, save_room
from errors import InputError, RefusalError
from hardware.panel import Panel
from hardware.room.addresses import MqttSettings, WledSettings
from hardware.room.broker import Broker
from hardware.room.lamp import Lamp
from hardware.room.lighting import Lighting, Look
from hardware.room.moment import Moment
from hardware.room.receiver import Receiver, stop_all


def moment_of(kiosk: View, panel: Panel, match: Match | None) -> Moment:
    """The match is asked only who plays, who has won, and what time the table has been told."""
    if not match:
        return Moment(Panel(quiet=panel.quiet))
    status = match.status
    names = {player["id"]: player["name"] for player in kiosk["players"]}
    clock = kiosk["clock"]
    seconds = match.game.announcer.countdown(match.state, clock["seconds"]) if clock else None
    return Moment(
        replace(panel, button="dark", status="dark"),  # those are the prop's own
        kiosk["name"],
        kiosk["match"],
        tuple(names[player] for player in status.players),
        None if seconds is None else max(0, round(seconds)),
        bool(clock and clock["paused"]),
        ("won" if status.winners else "abandoned" if panel.mood == "idle" else "lost") if status.is_over else None,
        tuple(names[player] for player in status.winners),
    )


class Room:
    """Fulfils `web.pages.room.Room`. It sends nothing until it has been opened."""

    def __init__(self, now: Callable[[], float]) -> None:
        self._now = now
        self._lighting = Lighting()
        self._settings = RoomSettings()
        self._store: tuple[Path, Loans] | None = None
        self._lamps: dict[str, Lamp] = {}
        self._broker: Broker | None = None
        self._changing = threading.Lock()  # never taken on the table's thread, since a change waits for receivers

    def tell(self, moment: Moment) -> None:
        """On the table's thread. It only leaves things for the receivers' own threads to find."""
        self._lighting = self._lighting.after(moment, self._now())
        if broker := self._broker:
            broker.tell(moment)

    @contextmanager
    def opened(self, data: Path) -> Iterator[None]:
        self._settings = load_room(data)
        self._store = data, Loans(data)
        self._start(self._store[1])
        try:
            yield
        finally:
            with self._changing:
                self._store = None
                stop_all([*self._lamps.values(), *filter(None, [self._broker])])

    def _wanted(self, now: float) -> Look | None:
        return self._lighting.look(now) if self._settings.wled.on else None

    def _start(self, loans: Loans) -> None:
        """Even lamps that are switched off, in case one has yet to be given back."""
        for address in self._settings.wled.addresses:
            if address not in self._lamps:
                lamp = Lamp(address, self._wanted, loans, self._now)
                self._lamps = self._lamps | {address: lamp}
                lamp.start()
        if self._settings.mqtt.is_in_use and not self._broker:
            self._broker = Broker(self._settings.mqtt, self._lighting.moment, self._now)
            self._broker.start()

    def _stop_what_has_changed(self, loans: Loans) -> None:
        mqtt = self._settings.mqtt
        if (broker := self._broker) and broker.settings != mqtt:
            self._broker = None
            broker.leaves_for_good = (broker.address, broker.settings.topic) != (mqtt.address, mqtt.topic)
            stop_all([broker])
        removed = [lamp for lamp in self._lamps.values() if lamp.address not in self._settings.wled.addresses]
        self._lamps = {address: lamp for address, lamp in self._lamps.items() if lamp not in removed}
        stop_all(removed)
        for lamp in removed:
            loans.put(lamp.address, None)

    def _change(self, part: str, chosen: WledSettings | MqttSettings) -> None:
        settings = self._settings.model_copy(update={part: chosen})
        if settings == self._settings:
            return
        if not self._store:
            raise RefusalError("stale")
        data, loans = self._store
        try:
            save_room(data, settings)
        except (InputError, OSError):
            raise RefusalError("cannot_store") from None
        self._settings = settings
        self._stop_what_has_changed(loans)
        self._start(loans)

    def _typed(self, part: str, fields: dict[str, str]) -> WledSettings | MqttSettings:
        if part == "wled":
            return WledSettings(addresses=tuple(re.findall(r"[^\s,;]+", fields["addresses"])))
        typed = MqttSettings.model_validate(fields)
        stored = self._settings.mqtt
        if not typed.address:
            return MqttSettings(topic=typed.topic)
        # The page never has the password. It is kept only for the same broker, or another could be told it.
        if not typed.password and (typed.address, typed.user) == (stored.address, stored.user):
            return typed.model_copy(update={"password": stored.password})
        return typed

    # For the page

    def save_and_test(self, part: str, fields: dict[str, str]) -> str | None:
        with self._changing:
            try:
                chosen = self._typed(part, fields)
            except ValidationError as error:
                return str(error.errors()[0]["loc"][0])
            self._change(part, chosen)
            for each in self._receivers(part):
                each.test()
        return None

    def switch_off(self, part: str) -> None:
        with self._changing:
            if (chosen := getattr(self._settings, part)).is_in_use:
                self._change(part, chosen.model_copy(update={"on": False}))

    def _receivers(self, part: str) -> list[Receiver]:
        if part == "wled":
            return [*self._lamps.values()] if self._settings.wled.on else []
        return [*filter(None, [self._broker])]

    def view(self) -> View:
        mqtt = self._settings.mqtt
        return {
            "addresses": self._settings.wled.addresses,
            "broker": {"address": mqtt.address, "user": mqtt.user, "topic": mqtt.topic},
            "has_password": bool(mqtt.password),
            "statuses": {
                part: {each.address: each.shown_status() for each in self._receivers(part)} for part in ("wled", "mqtt")
            },
        }
